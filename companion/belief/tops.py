"""What lies on top in one account, and how likely each card is to be laid on it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from companion.belief.habits import Floats
from companion.rules.cards import DECK, Card, Rank, Suit

Rivals = tuple[tuple[Card, float], ...]


@dataclass(frozen=True, eq=False)
class Top:
    """The last card heard. Accounts share it, and comparing by identity keeps merging quick."""

    card: Card
    suit: Suit | None
    twisted: bool = False
    rivals: Rivals = ()


MOST_UNHEARD = 3  # after so many, any card is as likely as another
_SUITS = np.array([list(Suit).index(card.suit) for card in DECK if card.suit])
_RANKS = np.array([list(Rank).index(card.rank) for card in DECK if card.rank])
_IS_EIGHT = np.array([card.rank is Rank.EIGHT for card in DECK])
_EIGHTS_ARE_SAVED = 0.7
_ON_TOP_OF_ITS_RANK = 0.15  # another of the same rank went down with it


def _after_one_card() -> Floats:
    """From the suit in force and the top rank, as a card, to the card that is laid."""
    fits = (_SUITS[:, None] == _SUITS) | (_RANKS[:, None] == _RANKS) | _IS_EIGHT
    odds = fits * np.where(_IS_EIGHT, _EIGHTS_ARE_SAVED, 1)
    return np.asarray(odds / odds.sum(1, keepdims=True))


_NEXT = _after_one_card()
_OF_ITS_RANK = (_RANKS[:, None] == _RANKS) / len(Suit)
_CHANGES_SUIT = np.where(_IS_EIGHT, 1, _ON_TOP_OF_ITS_RANK)[:, None]
_UNHEARD_LAY = _NEXT @ (_CHANGES_SUIT * _OF_ITS_RANK + (1 - _CHANGES_SUIT) * np.eye(len(DECK)))


def chance(top: Top, unheard: int, card: Card, rivals: Rivals) -> float:
    """That a legal lay began with this card, or with one that sounds like it, after so many
    lays that went unheard."""
    return float(next_cards(top, unheard) @ _either(card, rivals))


@lru_cache(maxsize=128)
def next_cards(top: Top, unheard: int) -> Floats:
    """By card of the deck, the chance that the next legal lay begins with it."""
    lying = _either(Card(top.suit, top.card.rank), top.rivals)
    for _ in range(unheard):
        lying = lying @ _UNHEARD_LAY
    return np.asarray(lying @ _NEXT)


@lru_cache(maxsize=128)
def _either(card: Card, rivals: Rivals) -> Floats:
    odds = _like(card) + sum(odds * _like(rival) for rival, odds in rivals)
    return np.asarray(odds / odds.sum())


@lru_cache(maxsize=128)
def _like(card: Card) -> Floats:
    alike = [card.suit in (None, one.suit) and card.rank in (None, one.rank) for one in DECK]
    return np.asarray(np.array(alike) / sum(alike))
