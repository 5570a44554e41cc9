"""Button and buzzer as the loop sees them, with their stand-ins off a Pi."""

import os
import select
import sys
from collections.abc import Callable
from contextlib import suppress

from companion.audio.loudspeaker import Loudspeaker
from companion.audio.sound import Sound, tones
from companion.base.worker import Worker
from companion.events.actions import Signal
from companion.events.outputs import Notice
from companion.panel import Panel
from companion.panel.buzzer import TUNES


def loudspeaker_tune(signal: Signal) -> Sound:
    """The buzzer's rhythm, an octave down, where it is kinder to the ear."""
    return tones((hertz // 2, seconds) for hertz, seconds in TUNES[signal])


class Signals:
    """The output that sounds the signals."""

    def __init__(self, panel: Panel | None, loudspeaker: Loudspeaker) -> None:
        self._panel = panel
        self._loudspeaker = loudspeaker
        self._tunes = {} if panel else {signal: loudspeaker_tune(signal) for signal in TUNES}

    def notify(self, t: float, notice: Notice) -> None:
        if not isinstance(notice, Signal):
            return
        if self._panel:
            self._panel.sound(notice)
        elif notice is not Signal.TICK or not self._loudspeaker.signalling:
            self._loudspeaker.signal(self._tunes[notice])


def enter_key(on_press: Callable[[], None]) -> Worker:
    """A newline on standard input is a press. At its end there are just no more presses."""

    def watch() -> float | None:
        with suppress(OSError, ValueError, AttributeError):  # closed, or not a file at all
            keys = sys.stdin.fileno()
            if not select.select([keys], [], [], 0.2)[0]:
                return 0
            if typed := os.read(keys, 4096):
                if b"\n" in typed:
                    on_press()
                return 0.05  # an endless pipe must not take the CPU
        return None

    return Worker("enter", watch)
