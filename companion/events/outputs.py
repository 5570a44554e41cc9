"""What the loop hands to the voice, the panel, the terminal and the table view."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from companion.events.actions import Confirmed, SayKind, Signal, Understood, Verdict
from companion.events.meanings import Meaning
from companion.events.state import TableState
from companion.rules.cards import Card


@dataclass(frozen=True)
class Sentence:
    kind: SayKind
    text: str
    verdict: Verdict | None = None  # of a ruling
    players: tuple[int, ...] = ()  # the seats that a ruling names
    by_robot: bool = False
    played: tuple[Meaning, ...] = ()  # if saying it is the robot's move
    meaning: tuple[str, ...] = ()  # of the words that a practice prompt asks for


class PracticeStage(StrEnum):
    ASKING = "asking"  # for a yes or a no
    PROMPTING = "prompting"
    OVER = "over"


@dataclass(frozen=True)
class PracticeState:
    stage: PracticeStage
    text: str = ""  # the question, or the words to say
    player: str = ""
    card: Card | None = None
    done: int = 0
    total: int = 0
    stars: int = 0


@dataclass(frozen=True)
class Level:
    """The microphone's level, a few times a second."""

    dbfs: float


Notice = Signal | Sentence | Understood | Confirmed | TableState | PracticeState | Level


class Output(Protocol):
    def notify(self, t: float, notice: Notice) -> None:
        """Called from the loop's thread, and must return at once."""
