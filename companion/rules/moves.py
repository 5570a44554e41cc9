"""Every move that a known hand may make."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import HouseRules
from companion.rules.legality import Lead, eights_are_plain, lay_foul


class Move(NamedTuple):
    """A lay, a draw or, with neither, a pass."""

    cards: tuple[Card, ...] = ()  # of one rank, the last on top
    twist: Suit | None = None
    draws: int = 0


DRAW, PASS = Move(draws=1), Move()


def legal_moves(
    hand: Sequence[Card], lead: Lead, rules: HouseRules, drawn: int, stock: int, discards: int
) -> list[Move]:
    """`drawn` in this turn, and the `discards` under the top card, which can be a new stock.
    What is owed is drawn in one move, which ends the turn."""
    moves = list(_lays(hand, lead, rules))
    if lead.owed:
        return [*moves, Move(draws=min(lead.owed, stock + discards))]
    may_draw = drawn < rules.draw_limit and stock + discards > 0
    may_pass = not may_draw or (drawn > 0 and not stock)
    return moves + [DRAW] * may_draw + [PASS] * may_pass


def _lays(hand: Sequence[Card], lead: Lead, rules: HouseRules) -> Iterator[Move]:
    for first in hand:
        if lay_foul(lead, rules, [first], None):
            continue
        is_eight = first.rank is Rank.EIGHT
        twists = Suit if is_eight and not eights_are_plain(lead, rules) else (None,)
        others = [card for card in hand if card.rank is first.rank and card != first]
        for more in range(len(others) + 1 if rules.several_of_a_rank else 1):
            if is_eight and more + 1 == len(hand) and not rules.out_on_eight:
                continue
            for rest in permutations(others, more):
                yield from (Move((first, *rest), twist) for twist in twists)
