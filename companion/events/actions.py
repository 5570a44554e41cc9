"""What the referee wants done. It does none of it itself."""

from dataclasses import dataclass
from enum import StrEnum

from companion.events.inputs import Reading
from companion.events.meanings import Meaning
from companion.events.state import TableState
from companion.rules.cards import Card


class Signal(StrEnum):
    TICK = "tick"
    FOUL = "foul"
    KNOCK = "knock"
    FAULT = "fault"


class SayKind(StrEnum):
    OBJECTION = "objection"
    QUESTION = "question"
    RULING = "ruling"
    INFO = "info"


class Verdict(StrEnum):
    PENALTY = "penalty"
    CONDITIONAL = "conditional"
    SAFE = "safe"
    NONE = "none"


class Remark:
    """Base of the things the referee can say. `language.sentences` puts them into words."""


class RobotRemark(Remark):
    """Base of those that it says as a player."""


@dataclass(frozen=True)
class Say:
    kind: SayKind
    remark: Remark
    names: tuple[str, ...] = ()  # by seat, as they were when it was said
    verdict: Verdict | None = None  # of a ruling
    players: tuple[int, ...] = ()  # the seats that a ruling names
    played: tuple[Meaning, ...] = ()  # if saying it is the robot's move


@dataclass(frozen=True)
class Understood:
    """The reading that the referee acted on. Table talk and unasked answers get none."""

    reading: Reading


@dataclass(frozen=True)
class Confirmed:
    """The table has said which card an utterance was. Never the referee's own guess."""

    utterance: int
    card: Card


Action = Signal | Say | Understood | Confirmed | TableState
