"""What a phrase or a tap means. Players are numbered from 1."""

from dataclasses import dataclass
from enum import StrEnum

from companion.events.public import RobotLevel
from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import RuleValue


class Plain(StrEnum):
    """Meanings with nothing to fill in. The values are their names in the JSON output."""

    PASS = "pass"
    KNOCK = "knock"
    OUT = "out"
    YES = "yes"
    NO = "no"  # before a card or a repair, it corrects the last move: "nei, spar seks"
    PROTEST = "protest"  # "det er juks": against what a player has just claimed
    VOUCHES = "vouches"  # "hun sa det jo": for a player who has just been ruled against
    ME = "me"  # to "hvem vant?"
    UNDO = "undo"
    JOKING = "joking"  # "bare tuller"
    NEW_GAME = "new-game"
    END_GAME = "end-game"
    PAUSE = "pause"
    RESUME = "resume"
    LOUDER = "louder"
    QUIETER = "quieter"
    TALK_MORE = "talk-more"
    TALK_LESS = "talk-less"
    REPEAT = "repeat"
    HELP = "help"
    ASK_TOP = "ask-top"
    ASK_SUIT = "ask-suit"
    ASK_TURN = "ask-turn"
    ASK_RULES = "ask-rules"
    ASK_TALLY = "ask-tally"
    ASK_CODE = "ask-code"
    ASK_FIRST = "ask-first"  # the knock or the call
    AGAIN = "again"  # "en gang til": a new game with the last one's players and cards
    SAID_CALL = "said-call"  # "jeg sa Olsen"
    SAY_TURNS = "say-turns"
    HIDE_TURNS = "hide-turns"
    OTHER_WAY = "other-way"  # "det går andre veien"
    ALONE = "alone"  # "jeg spiller alene"
    ASK_ROBOT_MOVE = "ask-robot-move"
    ASK_ROBOT_COUNT = "ask-robot-count"
    PRACTICE = "practice"  # "vi vil øve"
    STOP_PRACTICE = "stop-practice"
    FORGET_PRACTICE = "forget-practice"


@dataclass(frozen=True)
class Lay:
    card: Card


@dataclass(frozen=True)
class LaySeveral:
    """Cards named by their rank alone: "to firere, ruter øverst"."""

    rank: Rank
    count: int
    top_suit: Suit | None


@dataclass(frozen=True)
class Twist:
    suit: Suit


@dataclass(frozen=True)
class Draw:
    count: int = 1
    only_after_a_draw: bool = False  # "ett til" is table talk at any other time


@dataclass(frozen=True)
class Call:
    words: str  # "olsen" or "ett-kort-igjen", as in the house rule `call`
    twice: bool = False  # "Olsen Olsen", which on the last card means "ferdig"


@dataclass(frozen=True)
class Accuses:
    """More of the knock before it."""

    player: int | None  # if it names one
    blames: bool = False  # "du glemte å si Olsen", which may also answer a claim to have said it


@dataclass(frozen=True)
class Holds:
    """A count with no name, which only a knock gives a meaning: "jeg har to kort"."""

    count: int
    own: bool = True  # or else "hun har to kort"


@dataclass(frozen=True)
class BareSuit:
    suit: Suit


@dataclass(frozen=True)
class BareRank:
    rank: Rank


@dataclass(frozen=True)
class BareNumber:
    """A word such as "fem" is offered both as a BareRank and as a BareNumber."""

    number: int


@dataclass(frozen=True)
class BarePlayer:
    player: int


@dataclass(frozen=True)
class Introduces:
    """A player's part of the roll call: "jeg heter Ingrid"."""

    name: str  # empty for a name that the device does not know


@dataclass(frozen=True)
class UnusableName:
    """An introduction by a name that would be a game word, or a seat's number."""

    name: str


@dataclass(frozen=True)
class Won:
    player: int


@dataclass(frozen=True)
class IsOut:
    player: int


@dataclass(frozen=True)
class NotOut:
    player: int


@dataclass(frozen=True)
class Players:
    count: int


@dataclass(frozen=True)
class CardsEach:
    count: int


@dataclass(frozen=True)
class Starts:
    player: int


@dataclass(frozen=True)
class Leaves:
    player: int


@dataclass(frozen=True)
class SetTop:
    card: Card


@dataclass(frozen=True)
class SetSuit:
    suit: Suit


@dataclass(frozen=True)
class SetTurn:
    player: int


@dataclass(frozen=True)
class SetCount:
    player: int
    count: int


@dataclass(frozen=True)
class AskLaid:
    suit: Suit


@dataclass(frozen=True)
class SetRule:
    name: str
    value: RuleValue


@dataclass(frozen=True)
class SetRobot:
    level: RobotLevel | None  # None: it plays, and the level was not said


@dataclass(frozen=True)
class SetNames:
    names: tuple[str, ...]


@dataclass(frozen=True)
class SetVolume:
    volume: int  # 1 to 10


Meaning = (
    Plain
    | Lay
    | LaySeveral
    | Twist
    | Draw
    | Call
    | Accuses
    | Holds
    | BareSuit
    | BareRank
    | BareNumber
    | BarePlayer
    | Introduces
    | UnusableName
    | Won
    | IsOut
    | NotOut
    | Players
    | CardsEach
    | Starts
    | Leaves
    | SetTop
    | SetSuit
    | SetTurn
    | SetCount
    | AskLaid
    | SetRule
    | SetRobot
    | SetNames
    | SetVolume
)
AboutAPlayer = BarePlayer | Won | IsOut | NotOut | Starts | Leaves | SetTurn | SetCount | Accuses


class Asked(StrEnum):
    """The kinds of bare answer that a question can wait for."""

    RANK = "rank"
    SUIT = "suit"
    NUMBER = "number"
    YES_NO = "yes-no"
    PLAYER = "player"


START_OF_A_CALL = CardsEach(1)  # "ett kort" is far likelier to go on with "igjen"


def answers(meaning: Meaning) -> Asked | None:
    """The kind of question that a meaning is a bare answer to."""
    if meaning in (Plain.YES, Plain.NO, Plain.PROTEST, Plain.VOUCHES) or isinstance(meaning, Holds):
        return Asked.YES_NO
    if meaning is Plain.ME:
        return Asked.PLAYER
    kinds = {
        BareRank: Asked.RANK,
        BareSuit: Asked.SUIT,
        BareNumber: Asked.NUMBER,
        BarePlayer: Asked.PLAYER,
    }
    return kinds.get(type(meaning))
