"""What is believed about one game. Cards may be unknown and counts unsure.

Players are numbered from 1. The hands, the pile and the stock always add up to 52 cards.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from companion.rules.cards import DECK, Card, Suit

PLAYER_COUNTS = range(2, 7)
HAND_SIZES = range(5, 9)


class Certainty(StrEnum):
    STATED = "stated"  # the table said so, and the hand has not changed since
    COUNTED = "counted"
    UNSURE = "unsure"
    GUESSED = "guessed"  # one card, for want of better: the count has run out or lost its seat


class CallState(StrEnum):
    NONE = "none"
    MADE = "made"
    MAYBE = "maybe"  # something was heard that may have been the call
    WAIVED = "waived"  # the table has said no to a penalty


@dataclass(frozen=True, slots=True)
class Hand:
    count: int
    certainty: Certainty = Certainty.COUNTED
    call: CallState = CallState.NONE
    laid: Card | None = None  # the player's last card, until the hand changes again
    had_turn: bool = False

    @property
    def sure(self) -> bool:
        return self.certainty in (Certainty.STATED, Certainty.COUNTED)

    @property
    def called(self) -> bool:
        return self.call is CallState.MADE

    @property
    def open_to_knock(self) -> bool:
        return self.count == 1 and self.laid is not None and not self.called


@dataclass(frozen=True, slots=True)
class Game:
    hands: tuple[Hand, ...]
    pile: tuple[Card, ...]  # since the last shuffle, the top card last
    stock: int
    suit: Suit | None  # in force
    turn: int
    drawn: int = 0  # in this turn
    just_laid: bool = False  # nobody has drawn or passed since the top card was laid
    layers: tuple[int, ...] = ()  # who has laid, the latest first
    out: tuple[int, ...] = ()
    left: tuple[int, ...] = ()
    over: bool = False
    stopped: bool = False  # by the table, before it was played out

    @property
    def top(self) -> Card:
        return self.pile[-1]

    @property
    def seats(self) -> range:
        return range(1, len(self.hands) + 1)

    @property
    def active(self) -> tuple[int, ...]:
        return tuple(p for p in self.seats if p not in self.out and p not in self.left)

    @property
    def counts(self) -> tuple[int, ...]:
        return tuple(hand.count for hand in self.hands)

    @property
    def last_layer(self) -> int | None:
        return self.layers[0] if self.layers else None

    @property
    def in_first_round(self) -> bool:
        return not self.hand(self.turn).had_turn

    @property
    def open_to_knock(self) -> tuple[int, ...]:
        """The latest to lay comes first."""
        return tuple(p for p in self.layers if self.hand(p).open_to_knock)

    @property
    def olsen(self) -> int | None:
        """The one left with cards, if the game was played out that far."""
        decided = self.over and self.out and len(self.active) == 1
        return self.active[0] if decided else None

    def hand(self, player: int) -> Hand:
        return self.hands[player - 1]

    def with_hand(self, player: int, hand: Hand) -> "Game":
        return replace(self, hands=(*self.hands[: player - 1], hand, *self.hands[player:]))

    def after(self, player: int) -> int:
        """The next player to the left who is still in."""
        return min(self.active, key=lambda p: (p - player - 1) % len(self.hands), default=player)

    def laid_of(self, suit: Suit) -> int:
        """A card that was announced twice counts once."""
        return len({card for card in self.pile if card.suit is suit})


def deal(players: int, cards: int, turned_up: Card, starter: int = 1) -> Game:
    stock = len(DECK) - players * cards - 1
    return Game((Hand(cards),) * players, (turned_up,), stock, turned_up.suit, starter)
