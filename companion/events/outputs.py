"""What the loop hands to the voice, the panel, the terminal and the table view."""

from dataclasses import dataclass
from typing import Protocol

from companion.events.actions import Confirmed, SayKind, Signal, Understood, Verdict
from companion.events.state import TableState


@dataclass(frozen=True)
class Sentence:
    kind: SayKind
    text: str
    verdict: Verdict | None = None  # of a ruling
    players: tuple[int, ...] = ()  # the seats that a ruling names


@dataclass(frozen=True)
class Level:
    """The microphone's level, a few times a second."""

    dbfs: float


Notice = Signal | Sentence | Understood | Confirmed | TableState | Level


class Output(Protocol):
    def notify(self, t: float, notice: Notice) -> None:
        """Called from the loop's thread, and must return at once."""
