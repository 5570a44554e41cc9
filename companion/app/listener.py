"""The hearing thread: sound in, speech events out, and never far behind."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import Self

from companion.app.health import Fault, Trouble
from companion.app.inbox import Inbox
from companion.app.loop import Announcement
from companion.app.reconnecting import ReconnectingMicrophone
from companion.audio.microphone import SILENCE_DBFS, Microphone, dbfs
from companion.base.samples import RATE, Samples
from companion.events.inputs import Speech, SpeechBegan, Unclear
from companion.events.outputs import Level
from companion.hearing.ear import Ear
from companion.language.announcements import HEARING_SIMPLY

LEVEL_SECONDS = 0.2
BEHIND_SECONDS = 2.0  # a backlog of this much ...
PATIENCE_SECONDS = 6.0  # ... for this long, or of this much at all, means that it cannot keep up
KEEPING_UP_SECONDS = 30.0


class LevelMeter:
    """The loudest block of each fifth of a second."""

    def __init__(self) -> None:
        self._loudest, self._count = SILENCE_DBFS, 0

    def feed(self, block: Samples) -> list[Level]:
        self._loudest, self._count = max(self._loudest, dbfs(block)), self._count + len(block)
        if self._count < LEVEL_SECONDS * RATE:
            return []
        level, self._loudest, self._count = Level(self._loudest), SILENCE_DBFS, 0
        return [level]


class Listener:
    def __init__(
        self,
        name: str,
        ear: Ear,
        inbox: Inbox,
        device_is_quiet: Callable[[], bool],
        note: Callable[[str], None],
    ) -> None:
        self.heartbeat = time.monotonic()
        self.heard_until = 0.0  # all speech up to this time is in the inbox
        self._ear = ear
        self._inbox = inbox
        self._note = note
        self._meter = LevelMeter()
        self._speech = False
        self._has_heard = False
        self._behind_since: float | None = None
        self._gave_up: float | None = None
        self._tried, self._stopping = threading.Event(), threading.Event()
        self._line = ReconnectingMicrophone(
            name,
            inbox.post,
            self._lost_sound,
            lambda: not self._speech and device_is_quiet(),
            self._stopping,
        )
        self._thread = threading.Thread(target=self._work, name="hearing", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self._tried.wait(timeout=5)  # "Klar" must mean that the microphone is open
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if not self._stopping.is_set():
            self._stopping.set()
            self._thread.join(timeout=2)

    def _work(self) -> None:
        try:
            while not self._stopping.is_set():
                self._step()
                self._tried.set()
            self._post(self._ear.finish())
        except Exception as error:
            self._inbox.post(error)
        finally:
            self._tried.set()
            self._line.close()

    def _step(self) -> None:
        self.heartbeat = time.monotonic()
        block = self._line.read()
        if block is not None:
            self._hear(block[0] - self._inbox.origin, block[1])
        if self._line.microphone:
            self._keep_up(self._line.microphone)
        else:
            self.heard_until = self._inbox.clock()

    def _hear(self, t: float, samples: Samples) -> None:
        self._has_heard = True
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
        self._post(self._ear.finish())
        self._inbox.post(Level(SILENCE_DBFS))
        if self._has_heard:
            now = self._inbox.clock()
            self._post([Unclear(now, min(self.heard_until, now), now)])

    def _keep_up(self, microphone: Microphone) -> None:
        now, backlog = time.monotonic(), microphone.backlog
        if backlog < BEHIND_SECONDS:
            self._behind_since = None
            if self._gave_up and now - self._gave_up > KEEPING_UP_SECONDS:
                self._gave_up = None
                self._inbox.post(Trouble(Fault.TOO_SLOW, None))
            return
        self._behind_since = self._behind_since or now
        if max(backlog, now - self._behind_since) >= PATIENCE_SECONDS:
            self._behind_since = None
            self._catch_up(microphone, now)

    def _catch_up(self, microphone: Microphone, now: float) -> None:
        if self._ear.second_opinion:
            self._ear.drop_second_opinion()
            self._note("this machine cannot keep up with the second opinion; on Vosk alone now.")
            self._inbox.post(Announcement(HEARING_SIMPLY))
        else:
            self._gave_up = now
            reason = "this machine cannot keep up, and sound was lost. Stop other programs."
            self._inbox.post(Trouble(Fault.TOO_SLOW, reason))
        if microphone.backlog >= PATIENCE_SECONDS or self._gave_up == now:
            microphone.discard_backlog()
            self._lost_sound()
