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
    PLAY_AGAIN = "play-again"  # "da spiller vi igjen": the same, but in a rest it is "fortsett"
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
    ASK_LAST = "ask-last"  # "hva skjedde?"
    ASK_WHERE = "ask-where"  # "hvor var vi?"
    ASK_LISTENING = "ask-listening"
    ASK_PLAYERS = "ask-players"
    ASK_WINNER = "ask-winner"  # of the last game
    ASK_HAND = "ask-hand"  # a count, a card or a call of somebody's: it never says
    ASK_OTHER = "ask-other"  # anything else that is said to it by name
    UNKNOWN_RULE = "unknown-rule"
    TEACH = "teach"  # "lær oss spillet"
    KNOWS_RULES = "knows-rules"
    WANTS_IN = "wants-in"  # "kan jeg være med?"
    CANNOT_LAY = "cannot-lay"  # a draw, or a pass from one who has drawn all
    HANDS_ON = "hands-on"  # "din tur": a pass from one who has drawn all, and else talk


class RuleTopic(StrEnum):
    """What can be asked about. Those that are a house rule have its name."""

    LAYING = "laying"
    STOCK = "stock"
    DEALING = "dealing"
    DIRECTION = "direction"
    SPECIAL_CARDS = "special-cards"
    CALL = "call"
    KNOCK = "knock_penalty"
    DRAWING = "draw_limit"
    SEVERAL = "several_of_a_rank"
    FIRST_ROUND = "first_round_eights"
    OUT_ON_EIGHT = "out_on_eight"
    ENDING = "ends"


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
class BareName:
    """A first name on its own, which only a roll call gives a meaning."""

    name: str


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
class StepsOut:
    """To be passed by for a while: "vi hopper over Ola"."""

    player: int | None  # None: the speaker


@dataclass(frozen=True)
class IsBack:
    player: int | None  # None: the speaker


@dataclass(frozen=True)
class Joins:
    """One more player, and no roll call: "Sara vil være med"."""

    name: str


@dataclass(frozen=True)
class Sits:
    """In the order of play. With both neighbours it is "between", in either order."""

    name: str  # empty for the speaker
    after: int | None = None
    before: int | None = None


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
class AskMayLay:
    card: Card  # with neither suit nor rank: "hva kan jeg legge?"
    on: Card | None = None  # if not on the top card


@dataclass(frozen=True)
class AskCard:
    """What a rank does."""

    rank: Rank


@dataclass(frozen=True)
class AskRule:
    topic: RuleTopic


@dataclass(frozen=True)
class AskWins:
    player: int | None  # None: everybody's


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
    | BareName
    | Introduces
    | UnusableName
    | Won
    | IsOut
    | NotOut
    | Players
    | CardsEach
    | Starts
    | Leaves
    | StepsOut
    | IsBack
    | Joins
    | Sits
    | SetTop
    | SetSuit
    | SetTurn
    | SetCount
    | AskLaid
    | AskMayLay
    | AskCard
    | AskRule
    | AskWins
    | SetRule
    | SetRobot
    | SetNames
    | SetVolume
)
AboutAPlayer = (
    BarePlayer
    | Won
    | IsOut
    | NotOut
    | Starts
    | Leaves
    | SetTurn
    | SetCount
    | Accuses
    | StepsOut
    | IsBack
    | AskWins
)


class Asked(StrEnum):
    """The kinds of bare answer that a question can wait for."""

    RANK = "rank"
    SUIT = "suit"
    NUMBER = "number"
    YES_NO = "yes-no"
    PLAYER = "player"


START_OF_A_CALL = CardsEach(1)  # "ett kort" is far likelier to go on with "igjen"


def is_a_question(meaning: Meaning) -> bool:
    """To the referee. It changes nothing."""
    if isinstance(meaning, Plain):
        return meaning.startswith("ask-")
    return isinstance(meaning, AskLaid | AskMayLay | AskCard | AskRule | AskWins)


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
        BareName: Asked.PLAYER,
    }
    return kinds.get(type(meaning))
