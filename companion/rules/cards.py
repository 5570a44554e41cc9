"""The deck. The enum values are the names that the JSON output uses."""

from dataclasses import dataclass
from enum import StrEnum


class Suit(StrEnum):
    SPADES = "spar"
    HEARTS = "hjerter"
    DIAMONDS = "ruter"
    CLUBS = "kløver"


class Rank(StrEnum):
    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    NINE = "9"
    TEN = "10"
    JACK = "knekt"
    QUEEN = "dame"
    KING = "konge"
    ACE = "ess"


@dataclass(frozen=True)
class Card:
    """A part that is None was never heard."""

    suit: Suit | None
    rank: Rank | None

    def __str__(self) -> str:
        return f"{self.suit or '?'} {self.rank or '?'}"


DECK = tuple(Card(suit, rank) for suit in Suit for rank in Rank)
