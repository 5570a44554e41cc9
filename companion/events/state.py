"""What the referee believes, as the outputs see it."""

from dataclasses import dataclass, field
from enum import StrEnum

from companion.events.meanings import Asked
from companion.events.public import RobotLevel
from companion.rules.cards import Card, Suit
from companion.rules.game import LEFT
from companion.rules.house import HouseRules


class Phase(StrEnum):
    SETUP = "setup"
    PLAYING = "playing"
    RESTING = "resting"
    OVER = "over"


class Talk(StrEnum):
    """How much the device says."""

    LITTLE = "little"
    NORMAL = "normal"
    EVERY_CARD = "every-card"


@dataclass(frozen=True)
class Preferences:
    """Set in the settings file, and changed at the table by voice or tap."""

    rules: HouseRules = field(default_factory=HouseRules)
    names: tuple[str, ...] = ()  # by seat; an empty or missing name is "spiller N"
    volume: int = 7  # 1 to 10
    talk: Talk = Talk.NORMAL
    say_turns: bool = False  # "din tur, Ola" after each move
    robot: RobotLevel = RobotLevel.NONE
    seed: int | None = None  # of the robot's cards; with None they are new each time


@dataclass(frozen=True)
class TallyRow:
    player: str  # the name, or "Spiller N"
    games: int
    wins: int
    olsens: int


@dataclass(frozen=True)
class TableState:
    phase: Phase
    preferences: Preferences
    top: Card | None = None
    suit: Suit | None = None
    turn: int | None = None
    hands: tuple[int, ...] = ()  # true counts: showing them in play would betray a forgotten call
    out: tuple[int, ...] = ()
    asked: Asked | None = None
    turn_is_sure: bool = True
    can_undo: bool = False
    cards_each: int | None = None  # as last agreed
    last_mover: int | None = None  # who most likely made the last move
    owed: tuple[
        int, ...
    ] = ()  # a seat for each card of an outright penalty that is yet to be drawn
    direction: int = LEFT
    to_draw: int = 0  # by the player to move, for the draw-twos
    next_rules: HouseRules | None = None  # if the table has changed them in mid-game
    robot: int | None = None  # its seat
    robot_on_top: bool = False  # the top card is the robot's, and is not on the real pile
    left: tuple[int, ...] = ()
    away: tuple[int, ...] = ()
    # The rest is filled in when the game is over.
    olsen: int | None = None
    hands_by_move: tuple[tuple[int, ...], ...] = ()
    tally: tuple[TallyRow, ...] = ()  # of every saved game
    evening: tuple[TallyRow, ...] = ()
    match: tuple[TallyRow, ...] = ()
    wins_by_game: tuple[tuple[int, ...], ...] = ()  # for each row of `tally`: so far, from none
