"""Seeded, legal games, and the plain words for their moves."""

import random
from collections.abc import Iterator
from enum import Enum, auto

from companion.rules.cards import DECK, Card, Rank, Suit

CARDS_EACH = 5
RANK_WORDS = dict(
    zip(Rank, "to tre fire fem seks sju åtte ni ti knekt dame konge ess".split(), strict=True)
)
_DRAW_LIMIT = 3


class Move(Enum):
    LAY = auto()
    DRAW = auto()
    PASS = auto()


class Game:
    def __init__(self, players: int, rng: random.Random) -> None:
        self._rng = rng
        self._stock = rng.sample(DECK, len(DECK))
        self.hands = [[self._stock.pop() for _ in range(CARDS_EACH)] for _ in range(players)]
        self.top = self._stock.pop()
        self.suit = self.top.suit
        self._turns = 0

    @property
    def seat(self) -> int:
        """Of the player whose move was the last."""
        return self._turns % len(self.hands)

    @property
    def next_seat(self) -> int | None:
        after = [(self.seat + step) % len(self.hands) for step in range(1, len(self.hands))]
        return None if self.over else next(seat for seat in after if self.hands[seat])

    @property
    def over(self) -> bool:
        return sum(map(bool, self.hands)) < 2

    def moves(self) -> Iterator[Move]:
        """Each once it is made, until the game is over or the stock runs short."""
        while not self.over and len(self._stock) >= _DRAW_LIMIT:
            if hand := self.hands[self.seat]:
                yield from self._turn(hand)
            self._turns += 1

    def twist(self) -> str:
        """The words that follow the card just laid. An eight's player names a suit."""
        if not self._twists(self.top):
            return ""
        self.suit = self._rng.choice(list(Suit))
        return f", vrir til {self.suit}"

    def _twists(self, card: Card) -> bool:
        return card.rank == Rank.EIGHT and self._turns >= len(self.hands)

    def _fits(self, card: Card) -> bool:
        return card.suit == self.suit or card.rank == self.top.rank or self._twists(card)

    def _turn(self, hand: list[Card]) -> Iterator[Move]:
        for draws in range(_DRAW_LIMIT + 1):
            if fitting := list(filter(self._fits, hand)):
                self.top = self._rng.choice(fitting)
                self.suit = self.top.suit
                hand.remove(self.top)
                yield Move.LAY
                return
            if draws < _DRAW_LIMIT:
                hand.append(self._stock.pop())
                yield Move.DRAW
        yield Move.PASS


def name_of(card: Card) -> str:
    assert card.rank
    return f"{card.suit} {RANK_WORDS[card.rank]}"


def announcements(rng: random.Random) -> list[str]:
    """What three players would say, with a needless knock now and then."""
    game = Game(3, rng)
    said = [_spoken(game.top, rng)]
    for move in game.moves():
        if move is Move.LAY:
            words = rng.choice([""] * 7 + ["jeg legger "]) + _spoken(game.top, rng) + game.twist()
            said += _with_call(words, rng) if len(game.hands[game.seat]) == 1 else [words]
        else:
            said.append(rng.choice(["trekker", "jeg trekker"]) if move is Move.DRAW else "pass")
    return said


def _spoken(card: Card, rng: random.Random) -> str:
    return f"{card.suit} syv" if card.rank == Rank.SEVEN and rng.random() < 0.4 else name_of(card)


def _with_call(words: str, rng: random.Random) -> list[str]:
    call = rng.choice(["olsen", "olsen", "ett kort igjen"])
    return rng.choice([[f"{words}, {call}"], [words, call], [words, call, "bank i bordet"]])
