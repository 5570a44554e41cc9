"""The robot's cards, from a deck that nobody else handles."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from companion.rules.cards import DECK, Card
from companion.rules.game import LARGEST_HAND


def shuffled(seed: str) -> tuple[Card, ...]:
    return tuple(Random(seed).sample(DECK, len(DECK)))


@dataclass(frozen=True)
class Hand:
    """Laid cards go under the stock, so the deck's order decides every draw of the game."""

    cards: tuple[Card, ...]
    stock: tuple[Card, ...]

    @staticmethod
    def dealt(deck: Sequence[Card], count: int) -> "Hand":
        return Hand(tuple(deck[:count]), tuple(deck[count:]))

    def after_drawing(self, count: int) -> "Hand":
        count = min(count, LARGEST_HAND - len(self.cards))
        return Hand(self.cards + self.stock[:count], self.stock[count:])

    def after_laying(self, laid: Sequence[Card]) -> "Hand":
        kept = tuple(card for card in self.cards if card not in laid)
        return Hand(kept, self.stock + tuple(card for card in self.cards if card in laid))
