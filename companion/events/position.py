"""The likeliest state of one game. Players are numbered from 1."""

from dataclasses import dataclass
from typing import NamedTuple

from companion.rules.cards import DECK, Card, Suit
from companion.rules.game import LEFT, next_player
from companion.rules.house import HouseRules
from companion.rules.legality import Lead


class Effects(NamedTuple):
    """Of the special cards, on the turn in hand."""

    direction: int = LEFT
    owed: int = 0  # cards, by the player to move
    passed_by: int = 0  # who has just lost the turn, and may yet say "pass"
    paying: int = 0  # of that player's cards, those that are counted and may yet be said

    def on(self, top: Card, rules: HouseRules) -> "Effects":
        return self if top.rank is rules.draw_two else self._replace(owed=0)


NO_EFFECTS = Effects()


@dataclass(frozen=True, slots=True)
class Position:
    hands: tuple[int, ...]
    pile: tuple[Card, ...]  # as heard since the last shuffle, the top card last
    suit: Suit | None  # in force
    turn: int
    twisted: bool = False  # the suit is one that a player names, and not the top card's own
    drawn: int = 0  # in this turn
    just_laid: bool = False  # nobody has drawn or passed since the top card was laid
    waiting: tuple[int, ...] = ()  # for their first turn
    layer: int | None = None  # the person who laid last
    mover: int | None = None  # who laid, drew or passed last
    called: tuple[int, ...] = ()
    exposed: tuple[int, ...] = ()  # open to a knock
    out: tuple[int, ...] = ()
    left: tuple[int, ...] = ()
    over: bool = False
    stopped: bool = False  # by the table, before it was played out
    turn_is_sure: bool = True
    winner_is_sure: bool = True  # of whoever is first in `out`
    effects: Effects = NO_EFFECTS
    robot: int | None = None  # its seat
    robot_on_top: bool = False  # its card ends the pile until the next is laid
    away: tuple[int, ...] = ()  # from the table, with their cards still in the game

    @property
    def top(self) -> Card:
        return self.pile[-1]

    @property
    def real_pile(self) -> tuple[Card, ...]:
        """As it lies on the table."""
        return self.pile[:-1] if self.robot_on_top else self.pile

    @property
    def lead(self) -> Lead:
        return Lead(self.suit, self.top.rank, self.turn in self.waiting, self.effects.owed)

    @property
    def follower(self) -> int:
        """Whose turn it is if this one ends with no special card."""
        return next_player(self.turn, len(self.hands), self.turnless, self.effects.direction)

    @property
    def turnless(self) -> tuple[int, ...]:
        return self.out + self.left + self.away

    @property
    def may_move(self) -> tuple[int, ...]:
        """What is owed may be drawn in silence, but the robot never moves unheard."""
        may_have_drawn = self.effects.owed and self.robot not in (self.turn, self.follower)
        return (self.turn, self.follower) if may_have_drawn else (self.turn,)

    @property
    def may_call_ahead(self) -> bool:
        """A person is about to lay the next-to-last card."""
        return self.turn != self.robot and self.hands[self.turn - 1] == 2

    @property
    def exposed_people(self) -> tuple[int, ...]:
        return tuple(p for p in self.exposed if p != self.robot)

    @property
    def wants_suit(self) -> bool:
        return self.suit is None and (self.just_laid or self.turn == self.robot) and not self.over

    @property
    def seats(self) -> range:
        return range(1, len(self.hands) + 1)

    @property
    def people(self) -> tuple[int, ...]:
        return tuple(p for p in self.seats if p != self.robot)

    @property
    def active(self) -> tuple[int, ...]:
        return tuple(p for p in self.seats if p not in self.out and p not in self.left)

    @property
    def in_hands(self) -> int:
        """Of the real deck."""
        return sum(self.hands[p - 1] for p in self.people)

    @property
    def stock(self) -> int:
        return max(len(DECK) - self.in_hands - len(self.real_pile), 0)

    @property
    def drawable(self) -> int:
        """The stock, and the pile under its top card."""
        return max(len(DECK) - self.in_hands - 1, 0)

    @property
    def olsen(self) -> int | None:
        """The one left with cards, if the game was played out that far."""
        decided = self.over and not self.stopped and self.out and len(self.active) == 1
        return self.active[0] if decided else None

    def laid_of(self, suit: Suit) -> int:
        """A card that was announced twice counts once."""
        return len({card for card in self.real_pile if card.suit is suit})
