"""The hearing thread: sound in, speech events out, and never far behind."""

import time
from collections.abc import Callable, Iterable

from companion.app.inbox import Inbox
from companion.audio.connections import Connections
from companion.audio.levels import FLOOR_DBFS, dbfs
from companion.audio.microphone import Microphone
from companion.base.samples import RATE, Samples
from companion.base.worker import Worker
from companion.events.inputs import Speech, SpeechBegan, Unclear
from companion.events.outputs import Level
from companion.hearing.ear import Ear

POLL_SECONDS = 0.1
LEVEL_SECONDS = 0.2
BEHIND_SECONDS = 2.0  # a backlog of this much ...
PATIENCE_SECONDS = 6.0  # ... for this long, or of this much at all, means that it cannot keep up
KEEPING_UP_SECONDS = 30.0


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
        self, sound: Connections, ear: Ear, inbox: Inbox, note: Callable[[str], None]
    ) -> None:
        self.heard_until = 0.0  # all speech up to this time is in the inbox
        self.worker = Worker(
            "hearing", self._step, on_fault=inbox.post, finish=lambda: self._post(ear.finish())
        )
        self._sound = sound
        self._ear = ear
        self._inbox = inbox
        self._note = note
        self._meter = LevelMeter()
        self._speech = False
        self._is_hearing = False
        self._behind_since: float | None = None
        self._gave_up = -KEEPING_UP_SECONDS

    @property
    def quiet(self) -> bool:
        """Nobody is speaking, and no sound waits to be heard."""
        return not self._speech and self._inbox.clock() - self.heard_until < 4 * POLL_SECONDS

    @property
    def fault(self) -> str | None:
        if self._inbox.clock() - self._gave_up < KEEPING_UP_SECONDS:
            return "this machine cannot keep up, and sound was lost. Stop other programs."
        return None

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
        self._post(self._ear.feed(samples, t))
        self.heard_until = t + len(samples) / RATE
        for level in self._meter.feed(samples):
            self._inbox.post(level)

    def _post(self, events: Iterable[Speech]) -> None:
        for event in events:
            self._speech = isinstance(event, SpeechBegan)
            self._inbox.post(event)

    def _lost_sound(self) -> None:
        """A call may have been in what was lost, and nobody must be punished for that."""
        if self._is_hearing:
            self._is_hearing, now = False, self._inbox.clock()
            self._post([*self._ear.finish(), Unclear(now, min(self.heard_until, now), now)])
            self._inbox.post(Level(FLOOR_DBFS))

    def _keep_up(self, microphone: Microphone) -> None:
        now, backlog = time.monotonic(), microphone.backlog
        self._behind_since = (self._behind_since or now) if backlog >= BEHIND_SECONDS else None
        if max(backlog, now - (self._behind_since or now)) < PATIENCE_SECONDS:
            return
        self._behind_since, had_both = None, self._ear.second_opinion
        if had_both:
            # Not said aloud: on a small Pi it would be said every evening, and nobody can mend it.
            self._ear.drop_second_opinion()
            self._note("this machine cannot keep up with the second opinion; on Vosk alone now.")
        else:
            self._gave_up = self._inbox.clock()
        if backlog >= PATIENCE_SECONDS or not had_both:
            microphone.discard_backlog()
            self._lost_sound()
