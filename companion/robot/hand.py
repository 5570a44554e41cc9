"""The robot's cards, from a deck that nobody else handles."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from companion.events.public import Public
from companion.rules.cards import DECK, Card
from companion.rules.game import LARGEST_HAND


def shuffled(seed: str) -> tuple[Card, ...]:
    """The journal keeps the seed, so this order must be the same in every release."""
    return tuple(sorted(DECK, key=lambda card: sha256(f"{seed} {card}".encode()).digest()))


@dataclass(frozen=True)
class Hand:
    """Laid cards go under the stock, so the seed decides every draw of the game."""

    cards: tuple[Card, ...]
    stock: tuple[Card, ...]

    @staticmethod
    def held(seed: str, public: Public) -> "Hand":
        """After the robot's moves so far. So it follows "angre" and a restart by itself."""
        hand = Hand((), shuffled(seed)).after_drawing(public.cards_each)
        for move in public.moves:
            if move.seat == public.seat:
                hand = hand.after_laying(move.laid).after_drawing(move.drew)
        if public.holds is None:
            return hand
        # Cards that no move accounts for, as those of a penalty, are the next in the stock.
        in_order = hand.cards + hand.stock
        return Hand(in_order[: public.holds], in_order[public.holds :])

    def after_drawing(self, count: int) -> "Hand":
        count = min(count, LARGEST_HAND - len(self.cards))
        return Hand(self.cards + self.stock[:count], self.stock[count:])

    def after_laying(self, laid: Sequence[Card]) -> "Hand":
        kept = tuple(card for card in self.cards if card not in laid)
        stock = tuple(card for card in self.stock if card not in laid)
        under = tuple(card for card in self.cards + self.stock if card in laid)
        return Hand(kept, stock + under)
