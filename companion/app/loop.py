"""The one loop. Live play, a recording and a transcript differ only in where events come from."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import TYPE_CHECKING, Protocol

from companion.events.actions import Action, RobotRemark, Say, SayKind, Signal, Understood
from companion.events.inputs import Clock, Event, Heard, Reading, Silence, Source
from companion.events.meanings import Plain
from companion.events.outputs import Level, Notice, Output, PracticeState, Sentence
from companion.language.notices import VIEW_OFF, view_at
from companion.language.sentences import sentence
from companion.referee.referee import Referee
from companion.robot import player

if TYPE_CHECKING:
    from companion.journal.journal import Journal

RUN_ON_SECONDS = 5.0  # after the input ends, so that pending rulings and questions come out
KNOCK_IS_OPEN_SECONDS = 6.0  # at most, from the knock until the ruling
MOST_ROBOT_MOVES = 200  # in a row, which is more than its deck allows
DISK_PATIENCE_SECONDS = 0.25
_GLANCE_SECONDS = 0.001


@dataclass(frozen=True)
class Announcement:
    """The device speaks of itself. The referee has no say in it."""

    text: str
    alarm: bool = False


class TapRequest(Protocol):
    @property
    def ago(self) -> float:
        """Seconds since the finger touched."""

    @property
    def seat(self) -> int | None:
        """Whose it is, if the page has asked."""

    def resolve(self) -> Reading | None:
        """Called just before it is applied, with nothing between. None is a refusal."""

    def finish(self) -> None:
        """Called once the outputs have been told what it led to."""


@dataclass(frozen=True)
class Tap:
    t: float
    request: TapRequest


class View(Protocol):
    @property
    def code(self) -> str: ...

    @property
    def url(self) -> str: ...


Input = (
    Event | Silence | Tap | Announcement | Level | Sentence | Signal | Understood | PracticeState
)


class Loop:
    def __init__(
        self,
        referee: Referee,
        outputs: Sequence[Output],
        *,
        journal: "Journal | None" = None,
        view: View | None = None,
        clock: Callable[[], float] | None = None,
        is_pressed: Callable[[], bool] = lambda: False,
    ) -> None:
        """Live, the referee's time is that of the sound heard so far, and `clock` is the true
        time, with which the notices are stamped. `is_pressed`: a press or a tap is waiting."""
        self._referee = referee
        self._outputs = outputs
        self._journal = journal
        self._view = view
        self._clock = clock
        self._is_pressed = is_pressed
        self._now = self._last_input = 0.0
        self._last_stamp = 0.0
        self._knocked = -math.inf

    def run(self, inputs: Iterable[Input], *, greets: bool = True) -> None:
        """However it ends, the last notice is the state."""
        try:
            first = self._referee.start(self._now)
            self._carry_out([each for each in first if greets or not isinstance(each, Say)])
            for given in inputs:
                match given:
                    case Announcement(text, alarm):
                        self._tell([*[Signal.FAULT] * alarm, Sentence(SayKind.INFO, text)])
                    case Level() | Sentence() | Signal() | Understood() | PracticeState():
                        self._tell([given])
                    case Silence(t):
                        self._leave_it_to_the_robot(t)
                    case _:
                        self._handle(given)
                        self._last_input = self._now
            self._handle(Clock(self._last_input + RUN_ON_SECONDS))
            self._leave_it_to_the_robot(self._now)
        finally:
            self._tell([self._referee.state])

    def would_hurry_a_ruling(self, t: float) -> bool:
        """Whether an event at this time would have a knock judged before it."""
        due = self._referee.deadline
        return due is not None and due <= t < self._knocked + KNOCK_IS_OPEN_SECONDS

    def _handle(self, event: Event | Tap) -> None:
        if self._journal:
            for news in self._journal.take_events(self._now):
                self._decide(news)
            self._tell(self._remarks())
        self._catch_up(event.t)
        t = max(event.t, self._now)
        if not isinstance(event, Tap):
            self._decide(event if event.t == t else replace(event, t=t))
            return
        if reading := event.request.resolve():
            touched = event.t - event.request.ago
            self._decide(
                Heard(t, touched, touched, (reading,), source=Source.TAP, seat=event.request.seat)
            )
        event.request.finish()

    def _catch_up(self, t: float) -> None:
        """The referee's timers and the robot's moves that fall due before this time, in order."""
        met = -math.inf
        while True:
            due, plays = self._referee.deadline, self._referee.robot_due
            due = math.inf if due is None or due <= met else due
            if plays is not None and plays < min(due, t):
                self._decide(player.play(max(plays, self._now), self._referee.robot_turn()))
            elif due < t:
                self._decide(Clock(max(due, self._now)))
                met = due
            else:
                return

    def _leave_it_to_the_robot(self, t: float) -> None:
        self._catch_up(t)
        for _ in range(MOST_ROBOT_MOVES):
            if not self._referee.robot_may_hurry:
                return
            self._decide(player.play(max(t, self._now), self._referee.robot_turn()))

    def _decide(self, event: Event) -> None:
        self._now = event.t
        due = self._referee.deadline
        if isinstance(event, Clock) and (due is None or due > event.t):
            return
        began = event.began if isinstance(event, Heard) else None
        self._carry_out(self._referee.handle(event), began)

    def _carry_out(self, actions: Sequence[Action], began: float | None = None) -> None:
        notices = [notice for action in actions for notice in self._notices(action)]
        if Signal.KNOCK in notices:
            self._knocked = self._now
            self._tell(filter(_is_urgent, notices), began)
            notices = list(filterfalse(_is_urgent, notices))
        if self._journal and (records := self._referee.take_records()):
            self._journal.append(records)
            if self._clock is None:
                self._journal.wait()
            elif Signal.TICK in notices:
                self._give_the_disk_a_moment(self._journal)
        self._tell([*notices, *self._remarks()], began)

    def _give_the_disk_a_moment(self, journal: "Journal") -> None:
        """A tick means that the move is safe, unless the disk has stalled or a press has come."""
        until = time.monotonic() + DISK_PATIENCE_SECONDS - journal.busy_seconds
        while time.monotonic() < until and not self._is_pressed():
            if journal.wait(_GLANCE_SECONDS):
                return

    def _remarks(self) -> list[Notice]:
        remarks = self._journal.take_remarks() if self._journal else ()
        return [Sentence(SayKind.INFO, sentence(remark, ())) for remark in remarks]

    def _notices(self, action: Action) -> list[Notice]:
        match action:
            case Say(kind, remark, names, verdict, players, played):
                text, by_robot = sentence(remark, names), isinstance(remark, RobotRemark)
                return [Sentence(kind, text, verdict, players, by_robot, played)]
            case Understood(reading) if Plain.ASK_CODE in reading.meanings:
                texts = view_at(self._view.url, self._view.code) if self._view else [VIEW_OFF]
                return [action, *(Sentence(SayKind.INFO, text) for text in texts)]
        return [action]

    def _tell(self, notices: Iterable[Notice], began: float | None = None) -> None:
        """Notices that belong together share one stamp, and stamps never go backwards."""
        now = self._clock() if self._clock else self._now
        for notice in notices:
            t = began if began is not None and isinstance(notice, Understood) else now
            t = max(t, self._last_stamp)
            if not isinstance(notice, Level):
                self._last_stamp = t
            for output in self._outputs:
                output.notify(t, notice)


def _is_urgent(notice: Notice) -> bool:
    return notice is Signal.KNOCK or isinstance(notice, Understood)
