"""The things that the referee and the journal can say, before they are put into words."""

from dataclasses import dataclass
from enum import Enum, auto

from companion.events.actions import Remark
from companion.events.meanings import RuleTopic
from companion.events.state import TallyRow
from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import HouseRules, RuleValue
from companion.rules.legality import Lead


class Fixed(Remark, Enum):
    """Remarks with nothing to fill in."""

    READY = auto()
    HOW_TO_START = auto()
    HOW_MANY_PLAYERS = auto()
    NEXT_NAME = auto()
    UNUSABLE_NAME = auto()
    HOW_MANY_CARDS = auto()
    PLAYERS_OUT_OF_RANGE = auto()
    CARDS_OUT_OF_RANGE = auto()
    NUMBER_OUT_OF_RANGE = auto()
    FROM_THE_NEXT_GAME = auto()
    NO_GAME = auto()
    NO_FIRST_ROUND_TWIST = auto()
    ONE_CARD_AT_A_TIME = auto()
    NO_OUT_ON_EIGHT = auto()
    WHICH_SUIT = auto()
    WHICH_ON_TOP = auto()
    SAY_IT_AGAIN = auto()
    CONFIRM_NEW_GAME = auto()
    CONFIRM_END_GAME = auto()
    WHO_WON = auto()
    WHO_HAS_ONE = auto()
    NO_CAUSE = auto()
    NO_MORE_CAUSE = auto()
    NO_KNOCK = auto()
    NO_CALL_NEEDED = auto()
    PENALTY_TAKEN_BACK = auto()
    PENALTY_STANDS = auto()
    TABLE_DECIDES = auto()
    LET_PASS = auto()
    NOT_IN_THE_LAST_GAME = auto()
    PRACTICE_LATER = auto()
    UNDONE = auto()
    NOTHING_TO_UNDO = auto()
    PLAYING_ON = auto()
    RESTING = auto()
    HELP_IN_PLAY = auto()
    NO_COACH = auto()
    LOUDER = auto()
    QUIETER = auto()
    LOUDEST = auto()
    QUIETEST = auto()
    TALKS_LITTLE = auto()
    TALKS_NORMALLY = auto()
    TALKS_EVERY_CARD = auto()
    SAYS_TURNS = auto()
    HIDES_TURNS = auto()
    LISTENING = auto()
    NO_TELLING = auto()
    NO_WINS_TONIGHT = auto()
    NO_PLAYERS_YET = auto()
    UNKNOWN_RULE = auto()
    SAY_CARDS_ALOUD = auto()
    REMEMBER_TO_SAY = auto()
    WILL_GUIDE = auto()
    WILL_NOT_GUIDE = auto()
    WHAT_IS_YOUR_NAME = auto()
    WAIT_FOR_THE_NEXT = auto()
    WHO_STEPS_OUT = auto()
    JOURNAL_DAMAGED = auto()
    JOURNAL_TOO_NEW = auto()
    GAMES_MISSING = auto()
    CANNOT_SAVE = auto()


@dataclass(frozen=True)
class Misfit(Remark):
    card: Card
    top: Card


@dataclass(frozen=True)
class MustFollow(Remark):
    suit: Suit


@dataclass(frozen=True)
class SuitInForce(Remark):
    suit: Suit | None
    twisted: bool


@dataclass(frozen=True)
class DrawLimit(Remark):
    limit: int


@dataclass(frozen=True)
class DidYouSay(Remark):
    card: Card


@dataclass(frozen=True)
class TakenBack(Remark):
    card: Card


@dataclass(frozen=True)
class LetLie(Remark):
    card: Card


@dataclass(frozen=True)
class WonTheLast(Remark):
    player: int


@dataclass(frozen=True)
class Named:
    """A player, or while the seat is unsure, the card to know them by."""

    player: int | None
    laid: Card | None = None


@dataclass(frozen=True)
class Penalty(Remark):
    caught: tuple[Named, ...]
    cards: int
    call: str  # the house rule


@dataclass(frozen=True)
class IfOneCard(Remark):
    who: Named | None  # None: the table can see who, and the referee cannot
    cards: int
    call: str


@dataclass(frozen=True)
class WhoWasFirst(Remark):
    call_after: float | None  # seconds from the knock to the call; None if none was heard
    in_time: bool
    call: str


@dataclass(frozen=True)
class Safe(Remark):
    who: Named | None
    call: str


@dataclass(frozen=True)
class DidForget(Remark):
    who: Named | None  # None: whoever it was
    call: str


@dataclass(frozen=True)
class DidCall(Remark):
    player: int | None
    call: str


@dataclass(frozen=True)
class WentOut(Remark):
    player: int
    place: int | None = None
    variant: int = 0  # of the wording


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
class Welcome(Remark):
    player: int


@dataclass(frozen=True)
class WaitsForTheNext(Remark):
    name: str


@dataclass(frozen=True)
class WhereDoYouSit(Remark):
    player: int


@dataclass(frozen=True)
class Seating(Remark):
    players: int


@dataclass(frozen=True)
class PassedBy(Remark):
    player: int


@dataclass(frozen=True)
class WaitingFor(Remark):
    player: int


@dataclass(frozen=True)
class WelcomeBack(Remark):
    player: int


@dataclass(frozen=True)
class WhichPlayer(Remark):
    players: tuple[int, ...]


@dataclass(frozen=True)
class NoSuchPlayer(Remark):
    players: int


@dataclass(frozen=True)
class GameOver(Remark):
    out: tuple[int, ...]
    olsen: int | None
    variant: int = 0


@dataclass(frozen=True)
class Tally(Remark):
    rows: tuple[TallyRow, ...]


@dataclass(frozen=True)
class Leader(Remark):
    rows: tuple[TallyRow, ...]


@dataclass(frozen=True)
class Goodbye(Remark):
    rows: tuple[TallyRow, ...]


@dataclass(frozen=True)
class Wins(Remark):
    rows: tuple[TallyRow, ...]
    in_all: bool = False  # and not only tonight


@dataclass(frozen=True)
class LastWinner(Remark):
    name: str  # as in the tally


@dataclass(frozen=True)
class NthWin(Remark):
    player: int
    wins: int
    in_a_row: bool = False


@dataclass(frozen=True)
class MatchPoint(Remark):
    player: int


@dataclass(frozen=True)
class Fits(Remark):
    card: Card


@dataclass(frozen=True)
class FitsOnlyAs(Remark):
    """To a question about a suit alone, or a rank."""

    card: Card
    is_a_no: bool  # to what was hoped for: a change of suit


@dataclass(frozen=True)
class DoesNotFit(Remark):
    card: Card


@dataclass(frozen=True)
class WhatFits(Remark):
    lead: Lead
    eights: bool


@dataclass(frozen=True)
class WhoLaid(Remark):
    player: int | None  # None if the turn was unsure
    cards: tuple[Card, ...]
    twist: Suit | None


class NotUnderstood(Remark, Enum):
    """By the example that goes with it."""

    PLAYERS = auto()
    CARDS = auto()
    NAME = auto()
    TURNED_UP = auto()
    YES_NO = auto()
    SUIT = auto()
    PLAYER = auto()
    IN_PLAY = auto()
    AT_REST = auto()
    BETWEEN_GAMES = auto()


@dataclass(frozen=True)
class OnTop(Remark):
    top: Card
    suit: Suit | None


@dataclass(frozen=True)
class Turn(Remark):
    player: int
    sure: bool = True


@dataclass(frozen=True)
class YourTurn(Remark):
    player: int
    sure: bool = True


@dataclass(frozen=True)
class Echo(Remark):
    rank: Rank | None
    top_suit: Suit | None
    count: int
    twist: Suit | None


@dataclass(frozen=True)
class Offer(Remark):
    players: int  # the people
    cards: int
    with_robot: bool = False


@dataclass(frozen=True)
class LaidSoFar(Remark):
    suit: Suit
    count: int


@dataclass(frozen=True)
class DrawTwo(Remark):
    player: int | None  # None while the turn is unsure
    cards: int


@dataclass(frozen=True)
class Skips(Remark):
    players: tuple[int, ...]  # empty while the turn is unsure
    count: int


@dataclass(frozen=True)
class Reverses(Remark):
    player: int | None  # whose turn it is, if that is sure
    times: int


@dataclass(frozen=True)
class MustDraw(Remark):
    cards: int
    rank: Rank | None  # that may be laid instead


@dataclass(frozen=True)
class RankHasAJob(Remark):
    rank: Rank
    job: str | None  # None for the eight


@dataclass(frozen=True)
class OpensTheGame(Remark):
    player: int


@dataclass(frozen=True)
class MatchStands(Remark):
    rows: tuple[TallyRow, ...]
    wins: int  # that it takes


@dataclass(frozen=True)
class RuleIs(Remark):
    name: str
    value: RuleValue


@dataclass(frozen=True)
class AboutARule(Remark):
    topic: RuleTopic
    rules: HouseRules
    direction: int


@dataclass(frozen=True)
class AboutARank(Remark):
    rank: Rank
    rules: HouseRules


@dataclass(frozen=True)
class CallAndKnock(Remark):
    rules: HouseRules


@dataclass(frozen=True)
class TheRules(Remark):
    rules: HouseRules
