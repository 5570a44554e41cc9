"""The things that the referee and the journal can say, before they are put into words."""

from dataclasses import dataclass
from enum import Enum, auto

from companion.events.actions import Remark
from companion.events.state import TallyRow
from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import HouseRules, RuleValue


class Fixed(Remark, Enum):
    """Remarks with nothing to fill in."""

    READY = auto()
    HOW_TO_START = auto()
    HOW_MANY_PLAYERS = auto()
    HOW_MANY_CARDS = auto()
    PLAYERS_OUT_OF_RANGE = auto()
    CARDS_OUT_OF_RANGE = auto()
    NUMBER_OUT_OF_RANGE = auto()
    RULES_BETWEEN_GAMES = auto()
    NO_GAME = auto()
    NO_FIRST_ROUND_TWIST = auto()
    ONE_CARD_AT_A_TIME = auto()
    NO_OUT_ON_EIGHT = auto()
    WHICH_SUIT = auto()
    WHICH_ON_TOP = auto()
    CONFIRM_NEW_GAME = auto()
    CONFIRM_END_GAME = auto()
    NO_CAUSE = auto()
    NO_CALL_NEEDED = auto()
    PENALTY_TAKEN_BACK = auto()
    UNDONE = auto()
    NOTHING_TO_UNDO = auto()
    PLAYING_ON = auto()
    RESTING = auto()
    STOPPED = auto()
    HELP_IN_PLAY = auto()
    NO_COACH = auto()
    NO_TALLY = auto()
    LOUDER = auto()
    QUIETER = auto()
    TALKS_LITTLE = auto()
    TALKS_NORMALLY = auto()
    TALKS_EVERY_CARD = auto()
    JOURNAL_DAMAGED = auto()
    JOURNAL_TOO_NEW = auto()
    CANNOT_SAVE = auto()


@dataclass(frozen=True)
class Misfit(Remark):
    card: Card
    top: Card


@dataclass(frozen=True)
class SuitInForce(Remark):
    suit: Suit | None
    twisted: bool


@dataclass(frozen=True)
class DrawLimit(Remark):
    limit: int


@dataclass(frozen=True)
class Named:
    """A player, and the card to know them by in case the turn has drifted."""

    player: int
    laid: Card | None


@dataclass(frozen=True)
class Penalty(Remark):
    caught: tuple[Named, ...]  # none: the table knows who, and the referee does not
    cards: int


@dataclass(frozen=True)
class Safe(Remark):
    who: Named
    call: str  # the house rule


@dataclass(frozen=True)
class DidForget(Remark):
    who: Named | None  # None: anyone
    call: str


@dataclass(frozen=True)
class IsOut(Remark):
    player: int


@dataclass(frozen=True)
class AskIfOut(Remark):
    player: int


@dataclass(frozen=True)
class StillIn(Remark):
    player: int


@dataclass(frozen=True)
class HasLeft(Remark):
    player: int


@dataclass(frozen=True)
class NoSuchPlayer(Remark):
    players: int


@dataclass(frozen=True)
class GameOver(Remark):
    out: tuple[int, ...]
    olsen: int | None


@dataclass(frozen=True)
class Tally(Remark):
    rows: tuple[TallyRow, ...]


@dataclass(frozen=True)
class OnTop(Remark):
    top: Card
    suit: Suit | None


@dataclass(frozen=True)
class Turn(Remark):
    player: int


@dataclass(frozen=True)
class Echo(Remark):
    rank: Rank | None
    top_suit: Suit | None
    count: int
    twist: Suit | None


@dataclass(frozen=True)
class Offer(Remark):
    players: int
    cards: int


@dataclass(frozen=True)
class LaidSoFar(Remark):
    suit: Suit
    count: int


@dataclass(frozen=True)
class RuleIs(Remark):
    name: str
    value: RuleValue


@dataclass(frozen=True)
class TheRules(Remark):
    rules: HouseRules
