"""The one thing that the table may answer: a question, or a decision that it can contest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf

from companion.events.actions import Action, Remark, Say, SayKind
from companion.events.observations import Evidence, Observation
from companion.referee import thresholds
from companion.referee.announcements import Spoken
from companion.referee.floor import Floor

Answer = Callable[[Spoken], None]


class Topic(Enum):
    LEAVING = auto()  # "nytt spill" or "avslutt spillet" in mid-game
    WHO_WON = auto()
    WHICH_PLAYER = auto()
    WHICH_CARD = auto()
    IS_OUT = auto()
    WENT_OUT = auto()
    OBJECTION = auto()
    DID_FORGET = auto()
    DID_CALL = auto()
    PENALTY = auto()
    NO_CAUSE = auto()


@dataclass(frozen=True)
class Question:
    topic: Topic
    yes: Answer | None = None
    no: Answer | None = None
    named: Callable[[int, Spoken], None] | None = None  # takes a player for an answer
    ignored: Observation | None = None  # what playing on shows
    about: int | None = None
    words: tuple[Action, ...] = ()
    put_at: float = inf  # when the words are due, if they are held back
    until: float = inf


class Questions:
    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self.open: Question | None = None

    @property
    def topic(self) -> Topic | None:
        return self.open.topic if self.open else None

    @property
    def due(self) -> float:
        return min(self._floor.when_quiet(self.open.put_at), self.open.until) if self.open else inf

    def on_time(self) -> None:
        if self.open and self.open.put_at < inf:
            self._floor.emit(*self.open.words)
            self.open = replace(self.open, put_at=inf)
        else:
            self.open = None

    def ask(self, remark: Remark, question: Question, at: float = inf) -> None:
        self.expect(replace(question, words=(Say(SayKind.QUESTION, remark),)), at)

    def expect(self, question: Question, at: float = inf) -> None:
        """Its words come at once, unless `at` holds them back."""
        self.open = replace(question, put_at=at, until=self._floor.now + thresholds.ANSWER_WAIT)
        if at == inf:
            self._floor.emit(*question.words)

    def answer(self, handler: Answer, spoken: Spoken) -> None:
        words = self.open.words if self.open else ()
        self._floor.unsay(
            *(w.remark for w in words if isinstance(w, Say) and w.kind is SayKind.QUESTION)
        )
        self.open = None
        handler(spoken)

    def play_on(self) -> list[Evidence]:
        """Any question can be ignored by playing on."""
        question, self.open = self.open, None
        was_put = question and question.put_at == inf
        return [Evidence(question.ignored)] if question and was_put and question.ignored else []

    def close(self) -> None:
        self.open = None
