"""What the box says as a player, before it is put into words."""

from dataclasses import dataclass
from enum import Enum, auto

from companion.events.actions import RobotRemark
from companion.events.public import RobotLevel
from companion.rules.moves import Move


class Line(RobotRemark, Enum):
    """With nothing to fill in."""

    OFFERS = auto()
    DECLINED = auto()
    LEAVES = auto()
    TABLE_IS_FULL = auto()
    JOINS_THE_NEXT = auto()
    HAS_ITS_OWN_DECK = auto()
    MY_TURN = auto()
    TAKES_BACK = auto()
    HAS_NOT_MOVED = auto()
    ASSUMES_THE_DRAW = auto()
    MISSED_IT = auto()
    SAY_PASS = auto()


@dataclass(frozen=True)
class Joins(RobotRemark):
    level: RobotLevel


@dataclass(frozen=True)
class Moves(RobotRemark):
    move: Move
    call: str | None = None  # its words, as in the house rule
    is_last: bool = False
    drawn: int = 0  # before it, in this turn


@dataclass(frozen=True)
class Moved(RobotRemark):
    move: Move


@dataclass(frozen=True)
class Has(RobotRemark):
    cards: int


@dataclass(frozen=True)
class Caught(RobotRemark):
    cards: int
    variant: int = 0  # of the wording


@dataclass(frozen=True)
class WaitsFor(RobotRemark):
    player: int
    is_alone: bool


@dataclass(frozen=True)
class Thanks(RobotRemark):
    has_won: bool
    variant: int = 0
