"""What anyone at the table has heard, and all that the robot is told.

It holds no other player's count and no call, so nothing in it can show who has forgotten one.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from companion.rules.cards import Card, Suit
from companion.rules.house import HouseRules
from companion.rules.legality import Lead

ROBOT_NAME = "Roboten"


class RobotLevel(StrEnum):
    NONE = "none"
    EASY = "easy"
    HARD = "hard"


class Announced(NamedTuple):
    """A lay, a draw or a pass."""

    seat: int
    laid: tuple[Card, ...] = ()
    drew: int = 0
    lacked: Suit | None = None  # the suit in force, for a pass or a draw that was not owed


@dataclass(frozen=True)
class Public:
    rules: HouseRules
    cards_each: int
    seat: int  # to move
    rivals: tuple[int, ...]  # the others who are still in, in the order of play
    lead: Lead
    drawn: int = 0  # in this turn
    moves: tuple[Announced, ...] = ()  # since the deal
    holds: int | None = None  # its own count, which a penalty adds to


class RobotTurn(NamedTuple):
    """All that a move depends on."""

    level: RobotLevel
    seed: str
    public: Public
