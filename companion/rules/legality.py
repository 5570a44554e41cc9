"""What is legal. A suit or rank that was not named breaks no rule."""

from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import HouseRules


class Foul(StrEnum):
    MISFIT = auto()
    FIRST_ROUND_EIGHT = auto()
    SEVERAL_OF_A_RANK = auto()
    OUT_ON_EIGHT = auto()
    TOO_MANY_DRAWS = auto()
    OWES_CARDS = auto()


class Lead(NamedTuple):
    """What the player to move must follow."""

    suit: Suit | None  # in force
    rank: Rank | None
    first_round: bool
    owed: int = 0  # cards, for the draw-twos that nobody has drawn for


def follows(lead: Lead, card: Card) -> bool:
    """By suit or by rank, as a plain card must."""
    if None in (lead.suit, lead.rank, card.suit, card.rank):
        return True
    return card.suit is lead.suit or card.rank is lead.rank


def eights_are_plain(lead: Lead, rules: HouseRules) -> bool:
    return lead.first_round and not rules.first_round_eights


def lay_foul(
    lead: Lead, rules: HouseRules, cards: Sequence[Card], twist: Suit | None
) -> Foul | None:
    """The cards are of one rank, and the last is on top."""
    if lead.owed:
        if cards[0].rank not in (None, rules.draw_two):
            return Foul.OWES_CARDS
    elif cards[0].rank is not Rank.EIGHT:
        if not follows(lead, cards[0]):
            return Foul.MISFIT
    elif eights_are_plain(lead, rules) and not _is_plain_eight(lead, cards, twist):
        return Foul.FIRST_ROUND_EIGHT
    if len(cards) > 1 and not rules.several_of_a_rank:
        return Foul.SEVERAL_OF_A_RANK
    return None


def twists(lead: Lead, rules: HouseRules, cards: Sequence[Card], twist: Suit | None) -> bool:
    """Whether the player names the suit."""
    is_plain = eights_are_plain(lead, rules) and _is_plain_eight(lead, cards, twist)
    return cards[-1].rank is Rank.EIGHT and not is_plain


def suit_after(
    lead: Lead, rules: HouseRules, cards: Sequence[Card], twist: Suit | None
) -> Suit | None:
    top = cards[-1]
    if top.rank is not Rank.EIGHT:
        return top.suit
    if twist or twists(lead, rules, cards, twist):
        return twist
    must_have_followed_suit = len(cards) == 1 and lead.rank is not Rank.EIGHT
    return top.suit or (lead.suit if must_have_followed_suit else None)


def draw_foul(drawn: int, rules: HouseRules, count: int) -> Foul | None:
    """Once the table has let a turn go past the limit, there is no more to say about it."""
    return Foul.TOO_MANY_DRAWS if drawn <= rules.draw_limit < drawn + count else None


def is_call(rules: HouseRules, words: str) -> bool:
    return rules.call in ("either", words)


def _is_plain_eight(lead: Lead, cards: Sequence[Card], twist: Suit | None) -> bool:
    own_suit = cards[-1].suit or twist
    first = cards[0] if len(cards) > 1 else Card(own_suit, Rank.EIGHT)
    return follows(lead, first) and twist in (None, own_suit)
