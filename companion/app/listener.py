"""The hearing thread: sound in, speech events out, and never far behind."""

import queue
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from companion.app.inbox import Inbox
from companion.app.pace import Pace
from companion.audio.connections import Connections
from companion.audio.levels import FLOOR_DBFS, dbfs
from companion.audio.microphone import Microphone
from companion.base.samples import RATE, Samples
from companion.base.worker import Worker
from companion.events.inputs import Speech, SpeechBegan, Unclear
from companion.events.outputs import Level
from companion.hearing.recogniser import Recogniser

POLL_SECONDS = 0.1
LEVEL_SECONDS = 0.2
KEEPING_UP_SECONDS = 30.0
NO_SOUND_SECONDS = 5.0  # then a borrower is told that there will be none

Block = tuple[float, Samples]  # with its time


class LevelMeter:
    """The loudest block of each fifth of a second."""

    def __init__(self) -> None:
        self._loudest, self._count = FLOOR_DBFS, 0

    def feed(self, block: Samples) -> list[Level]:
        self._loudest, self._count = max(self._loudest, dbfs(block)), self._count + len(block)
        if self._count < LEVEL_SECONDS * RATE:
            return []
        level, self._loudest, self._count = Level(self._loudest), FLOOR_DBFS, 0
        return [level]


class Listener:
    def __init__(
        self, sound: Connections, recogniser: Recogniser, inbox: Inbox, pace: Pace
    ) -> None:
        self.heard_until = 0.0  # all speech up to this time is in the inbox
        self.worker = Worker("hearing", self._step, on_fault=inbox.post, finish=self._finish)
        self._sound = sound
        self._recogniser = recogniser
        self._inbox = inbox
        self._pace = pace
        self._meter = LevelMeter()
        self._speech = False
        self._is_hearing = False
        self._dropped_sound = -KEEPING_UP_SECONDS
        self._feeding = threading.Lock()
        self._borrower: queue.SimpleQueue[Block] | None = None

    @property
    def quiet(self) -> bool:
        """Nobody is speaking, and no sound waits to be heard."""
        is_heard = self._inbox.clock() - self.heard_until < 4 * POLL_SECONDS
        return is_heard and not self._speech and not self._borrower

    @property
    def fault(self) -> str | None:
        if self._inbox.clock() - self._dropped_sound < KEEPING_UP_SECONDS:
            return "this machine cannot keep up, and sound was lost. Stop other programs."
        return None

    @property
    def weakness(self) -> str | None:
        """Why it hears worse than it should."""
        if not self._pace.budget_s:
            return "this machine cannot keep up, so the second opinion is left out for a while."
        return self._recogniser.builder.fault

    @contextmanager
    def lent(self) -> Iterator[Iterator[Block]]:
        """Meanwhile the caller has the sound and the recogniser, and the game hears nothing."""
        borrower = queue.SimpleQueue[Block]()

        def blocks() -> Iterator[Block]:
            with suppress(queue.Empty):
                while True:
                    yield borrower.get(timeout=NO_SOUND_SECONDS)

        with self._feeding:
            self._post(self._recogniser.finish())
            self._borrower = borrower
        try:
            yield blocks()
        finally:
            with self._feeding:
                self._recogniser.finish()
                self._borrower = None

    def _step(self) -> float:
        microphone = self._sound.microphone
        if microphone is None:
            if self._sound.microphone_fault or self._speech:
                self._lost_sound()
            self.heard_until = self._inbox.clock()
            return POLL_SECONDS
        if block := microphone.read(POLL_SECONDS):
            self._hear(block[0] - self._inbox.origin, block[1])
        self._keep_up(microphone)
        return 0

    def _hear(self, t: float, samples: Samples) -> None:
        self._is_hearing = True
        with self._feeding:
            if self._borrower:
                self._borrower.put((t, samples))
            else:
                self._post(self._recogniser.feed(samples, t))
        self.heard_until = t + len(samples) / RATE
        for level in self._meter.feed(samples):
            self._inbox.post(level)

    def _post(self, events: Iterable[Speech]) -> None:
        for event in events:
            self._speech = isinstance(event, SpeechBegan)
            self._inbox.post(event)

    def _finish(self, *more: Speech) -> None:
        with self._feeding:
            if not self._borrower:
                self._post([*self._recogniser.finish(), *more])

    def _lost_sound(self) -> None:
        """A call may have been in what was lost, and nobody must be punished for that."""
        if self._is_hearing:
            self._is_hearing, now = False, self._inbox.clock()
            self._finish(Unclear(now, min(self.heard_until, now), now))
            self._inbox.post(Level(FLOOR_DBFS))

    def _keep_up(self, microphone: Microphone) -> None:
        if self._pace.must_drop_sound(microphone.backlog, self._inbox.clock()):
            self._dropped_sound = self._inbox.clock()
            microphone.discard_backlog()
            self._lost_sound()
        self._recogniser.budget_s = self._pace.budget_s
