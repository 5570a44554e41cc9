"""Whom a knock may be meant for."""

from collections.abc import Collection
from dataclasses import dataclass

from companion.rules.game import CallState, Certainty, Game, Hand


@dataclass(frozen=True)
class Suspects:
    caught: tuple[int, ...]  # one card by a sure count, and nothing like a call
    muffled: tuple[int, ...]  # one card, but may have called
    doubtful: tuple[int, ...]  # whom to ask about, in order
    evident: bool  # the count points at the first of them, and at nobody else
    likeliest: tuple[int, ...]  # one at most, for when the table says that someone forgot
    safe: int | None


def suspects_in(game: Game, laid_since: Collection[int], just_called: bool) -> Suspects:
    """`laid_since` are those who laid after the knock, which cannot have been meant for them."""
    latest_first = dict.fromkeys((*game.layers, *game.seats))
    players = [p for p in latest_first if p in game.active and p not in laid_since]
    uncalled = sorted(
        (p for p in players if not game.hand(p).called), key=lambda p: _innocence(game.hand(p))
    )
    counted_one = [p for p in uncalled if _is_down_to_one(game.hand(p))]
    caught = [p for p in counted_one if _is_caught(game.hand(p))]
    muffled = [p for p in counted_one if game.hand(p).call is CallState.MAYBE]
    possible = [p for p in uncalled if not game.hand(p).sure or game.hand(p).count == 1]
    safe = next((p for p in players if game.hand(p).called), None)
    last_is_possible = bool(players) and players[0] in possible and game.hand(players[0]).laid
    if safe and not counted_one and (just_called or not last_is_possible):
        possible = []
    doubtful = dict.fromkeys((*possible[:1], *muffled))
    evident = bool(counted_one) and counted_one[0] == players[0]
    return Suspects(
        tuple(caught), tuple(muffled), tuple(doubtful), evident, tuple(uncalled[:1]), safe
    )


def _is_down_to_one(hand: Hand) -> bool:
    credible = hand.certainty is not Certainty.GUESSED and hand.call is not CallState.WAIVED
    return hand.open_to_knock and credible


def _is_caught(hand: Hand) -> bool:
    return hand.sure and hand.call is CallState.NONE


def _innocence(hand: Hand) -> tuple[bool, ...]:
    """Sorts the likeliest first. Among equals, the latest to lay stays first."""
    return (hand.laid is None, hand.call is CallState.WAIVED, not _is_down_to_one(hand))
