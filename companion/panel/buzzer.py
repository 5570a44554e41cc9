"""The signals as rhythms, which an active buzzer can play too, and the thread that times them."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from companion.base.worker import Worker
from companion.events.actions import Signal

SILENT = 0
GAP_BETWEEN_SIGNALS = 0.12
MOST_NOTES_WAITING = 12  # a signal that comes seconds late would only confuse


class Note(NamedTuple):
    hertz: int
    seconds: float


def _beeps(count: int, hertz: int, seconds: float, pause: float) -> tuple[Note, ...]:
    return ((Note(hertz, seconds), Note(SILENT, pause)) * count)[:-1]


# Small buzzers are loudest between 2 and 4 kHz, and nearly mute under 500 Hz.
TUNES = {
    Signal.TICK: (Note(2700, 0.03),),
    Signal.FOUL: _beeps(2, 900, 0.15, 0.08),
    Signal.KNOCK: (Note(2000, 0.5),),
    Signal.FAULT: _beeps(3, 1400, 0.3, 0.2),
}
LET_GO = _beeps(5, 3200, 0.04, 0.04)


class Buzzer:
    def __init__(self, set_tone: Callable[[int], None]) -> None:
        self._set_tone = set_tone
        self._lock = threading.RLock()
        self._waiting: deque[Note] = deque()
        self._note_ends: float | None = None
        self._worker = Worker("buzzer", self._keep_time).__enter__()

    def play(self, tune: Sequence[Note], *, interrupt: bool = False) -> None:
        """The first note starts in the caller's thread, so a knock waits for no other."""
        with self._lock:
            if self._worker.stopping:
                return
            if interrupt:
                self._waiting.clear()
            if len(self._waiting) < MOST_NOTES_WAITING:
                self._waiting.extend((*tune, Note(SILENT, GAP_BETWEEN_SIGNALS)))
            if interrupt or self._note_ends is None:
                self._next_note()
                self._worker.wake()

    def close(self) -> None:
        self._worker.stop()
        with self._lock:
            self._set_tone(SILENT)

    def _next_note(self) -> None:
        self._note_ends = None
        if self._waiting:
            note = self._waiting.popleft()
            self._set_tone(note.hertz)
            self._note_ends = time.monotonic() + note.seconds

    def _keep_time(self) -> float | None:
        with self._lock:
            if self._note_ends is not None and self._note_ends <= time.monotonic():
                self._next_note()
            return None if self._note_ends is None else self._note_ends - time.monotonic()
