"""Whom a knock may catch, from the belief after it."""

from collections.abc import Collection
from dataclasses import dataclass

from companion.belief import habits, hands
from companion.events.observations import Dealt
from companion.events.remarks import Named
from companion.referee import thresholds
from companion.referee.game import Game


@dataclass(frozen=True)
class Suspects:
    open: tuple[int, ...]  # perhaps one card, and nothing like a call; the likeliest first
    certain: tuple[int, ...]  # all of those, if each almost surely has one card
    named: tuple[Named, ...]  # how to say who they are; none if only the table can tell
    muffled: tuple[int, ...] = ()  # probably one card, but may have called
    safe: int | None = None
    has_cause: bool = True


def suspects(game: Game, spared: Collection[int]) -> Suspects:
    belief, position = game.belief, game.position
    seats = [p for p in position.seats if p not in spared]
    exposed, as_counted = (c.in_states(*hands.EXPOSED) for c in (belief.chances, belief.leaning))
    muffled = belief.leaning.in_states(hands.MUFFLED)
    safe = next((p for p in (position.layer, *position.called) if p in position.called), None)

    least = (
        thresholds.CONDITIONAL_AFTER_A_CALL
        if safe and safe == position.layer
        else thresholds.CONDITIONAL
    )
    chance = {p: max(exposed[p], as_counted[p]) for p in seats}
    asked = tuple(p for p in seats if muffled[p] > max(thresholds.WORTH_ASKING, chance[p]))
    if any(chance[p] > thresholds.EXPLAINS_THE_KNOCK for p in seats if p not in asked):
        asked = tuple(p for p in asked if p == position.layer)
    total = sum(chance[p] for p in seats if p not in asked)
    if total < (thresholds.WORTH_ASKING if asked else least):
        return Suspects((), (), (), asked, safe, has_cause=bool(asked))

    ranked = sorted((p for p in seats if p not in asked), key=lambda p: -chance[p])
    caught = tuple(p for p in ranked if chance[p] > max(least / 2, 0.02 * total) or p == ranked[0])
    is_certain = all(exposed[p] >= thresholds.OUTRIGHT for p in caught) and _trusts_the_counts(game)
    by_the_card = sum(belief.chances.of_the_last_card(*hands.EXPOSED).values())
    says_all = habits.says_all(belief.leaning.kinds) > 0.5 and not belief.knows_voices
    if says_all and as_counted[caught[0]] > 0.95 * sum(as_counted[p] for p in ranked):
        named: tuple[Named, ...] = (Named(caught[0]),)
    elif len(caught) > 1 and by_the_card > 0.9 * total:
        named = (Named(None, position.top),)
    elif len(caught) > 2 and not is_certain:
        named = ()
    else:
        named = tuple(Named(p) for p in sorted(caught))
    return Suspects(caught, caught if is_certain else (), named, asked, safe, has_cause=total > 0.5)


def _trusts_the_counts(game: Game) -> bool:
    """A careless table can pass for a careful one for a while, so that takes an earlier game."""
    if habits.says_all(game.belief.chances.kinds) < 0.5:
        return True
    *_, first = game.history
    learned = first.observation.habits if isinstance(first.observation, Dealt) else ()
    return habits.says_all(habits.at_the_deal(learned)) > thresholds.SURE
