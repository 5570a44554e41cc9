"""What is legal. An unknown suit or rank gets the benefit of the doubt."""

from collections.abc import Sequence
from enum import Enum, auto

from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import Game
from companion.rules.house import HouseRules


class Foul(Enum):
    MISFIT = auto()
    FIRST_ROUND_EIGHT = auto()
    SEVERAL_OF_A_RANK = auto()
    OUT_ON_EIGHT = auto()
    TOO_MANY_DRAWS = auto()


def follows(game: Game, card: Card) -> bool:
    """By suit or by rank, as a plain card must."""
    if None in (game.suit, game.top.rank, card.suit, card.rank):
        return True
    return card.suit is game.suit or card.rank is game.top.rank


def eights_are_plain(game: Game, rules: HouseRules) -> bool:
    return game.in_first_round and not rules.first_round_eights


def lay_foul(
    game: Game, rules: HouseRules, cards: Sequence[Card], twist: Suit | None
) -> Foul | None:
    """The cards are of one rank, and the last is on top."""
    if cards[0].rank is not Rank.EIGHT:
        if not follows(game, cards[0]):
            return Foul.MISFIT
    elif eights_are_plain(game, rules) and not is_plain_eight(game, cards, twist):
        return Foul.FIRST_ROUND_EIGHT
    if len(cards) > 1 and not rules.several_of_a_rank:
        return Foul.SEVERAL_OF_A_RANK
    return None


def is_plain_eight(game: Game, cards: Sequence[Card], twist: Suit | None) -> bool:
    own_suit = cards[-1].suit or twist
    first = cards[0] if len(cards) > 1 else Card(own_suit, Rank.EIGHT)
    return follows(game, first) and twist in (None, own_suit)


def suit_after(
    game: Game, rules: HouseRules, cards: Sequence[Card], twist: Suit | None
) -> Suit | None:
    top = cards[-1]
    if top.rank is not Rank.EIGHT:
        return top.suit
    if twist or not (eights_are_plain(game, rules) and is_plain_eight(game, cards, twist)):
        return twist
    must_have_followed_suit = len(cards) == 1 and game.top.rank is not Rank.EIGHT
    return top.suit or (game.suit if must_have_followed_suit else None)


def draw_foul(game: Game, rules: HouseRules, count: int) -> Foul | None:
    """Once the table has let a turn go past the limit, there is no more to say about it."""
    return Foul.TOO_MANY_DRAWS if game.drawn <= rules.draw_limit < game.drawn + count else None


def is_call(rules: HouseRules, words: str) -> bool:
    return rules.call in ("either", words)
