"""The size of a game, the order of play, and when it ends. Players are numbered from 1."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from companion.rules.cards import Card
from companion.rules.house import UNTIL_PLAYABLE, HouseRules

PLAYER_COUNTS = range(2, 7)
HAND_SIZES = range(5, 9)
LARGEST_HAND = 46  # leaves the top card, and one card for each of five others
LEFT, RIGHT = 1, -1  # the direction of play


class Turn(NamedTuple):
    """Whose it is, and how it came to them."""

    player: int
    direction: int = LEFT
    owed: int = 0  # cards, unless the player lays a draw-two too
    skipped: tuple[int, ...] = ()  # on the way here


def next_player(player: int, players: int, gone: Collection[int], direction: int = LEFT) -> int:
    """The nearest who is still in."""
    for step in range(1, players + 1):
        if (seat := (player - 1 + step * direction) % players + 1) not in gone:
            return seat
    return player


def turn_after(
    turn: Turn, laid: Sequence[Card], players: int, gone: Collection[int], rules: HouseRules
) -> Turn:
    """With nothing `laid`, the player passed or drew what was owed. Each special card counts,
    but nobody skips themself."""
    job = rules.job_of(laid[-1].rank) if laid else None
    direction, skipped = turn.direction, []
    if job == "reverse" and players > 2:
        direction *= (-1) ** len(laid)
    player = next_player(turn.player, players, gone, direction)
    others = sum(seat not in gone and seat != turn.player for seat in range(1, players + 1))
    for _ in laid[:others] if job == "skip" else ():
        skipped.append(player)
        player = next_player(player, players, gone, direction)
    owed = turn.owed + 2 * len(laid) if job == "draw_two" else 0
    return Turn(player, direction, owed, tuple(skipped))


def is_over(players: int, out: Collection[int], left: Collection[int], rules: HouseRules) -> bool:
    return players - len(out) - len(left) < 2 or (rules.ends == "first-out" and bool(out))


def draws_before_a_pass(drawn: int, stock: int, discards: int, rules: HouseRules) -> int:
    """Up to the limit, unless the player has drawn the last of the stock and left it at that."""
    if drawn and not stock:
        return 0
    if rules.draw_limit == UNTIL_PLAYABLE:
        return stock or discards
    return max(min(rules.draw_limit - drawn, stock + discards), 0)


def next_starter(
    began: int, winner: int | None, olsen: int | None, players: int, rules: HouseRules
) -> int:
    """Whoever `began` the game before begins again, where it had no such winner or Olsen."""
    by_rule = {"next": next_player(began, players, ()), "winner": winner, "olsen": olsen}
    return by_rule.get(rules.starts) or began
