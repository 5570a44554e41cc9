"""How loud a microphone is, and whether it is muted."""

from collections import deque

import numpy as np

from companion.base.samples import RATE, Samples

FLOOR_DBFS = -90.0
SILENT_DBFS = -89.0  # a muted microphone may flicker by one bit of sixteen
MUTED_SECONDS = 10.0
MUTED_AT_A_PRESS_SECONDS = 60.0

_FRAME = RATE // 10
_HISS_FRAMES = 20
_HISS_RANGE_DB = 8.0
_PAUSE_FRAMES = 3
_UNBROKEN_FRAMES = 300
_AFTER_PRESS_FRAMES = 5  # the sound of the press itself may still be on its way


def dbfs(samples: Samples) -> float:
    """A constant offset is no sound."""
    power = float(np.var(samples)) if len(samples) else 0.0
    return max(FLOOR_DBFS, 10 * float(np.log10(power + 1e-20)))


def is_silent(samples: Samples) -> bool:
    return dbfs(samples) < SILENT_DBFS


class MuteDetector:
    """A speakerphone is silent between words, for as long as nobody speaks. So silence is a fault
    only in a microphone that was giving the room's steady hiss, or that has never given a sound,
    or where a press of the button shows that people are at the table."""

    def __init__(self, is_speakerphone: bool = False) -> None:
        self.has_sounded = False
        self._is_gated = is_speakerphone
        self._rest = np.zeros(0, np.float32)
        self._run: deque[float] = deque(maxlen=_UNBROKEN_FRAMES)
        self._silent_frames = 0
        self._waited_frames = 0
        self._pressed_at: int | None = None  # in silent frames

    @property
    def muted(self) -> bool:
        if (at := self._pressed_at) is not None and self._silent_frames >= at + _AFTER_PRESS_FRAMES:
            return True
        return not self._is_gated and self._waited_frames * _FRAME >= MUTED_SECONDS * RATE

    def button_pressed(self) -> None:
        silent = self._silent_frames
        if self._pressed_at is None and silent * _FRAME >= MUTED_AT_A_PRESS_SECONDS * RATE:
            self._pressed_at = silent

    def feed(self, samples: Samples, device_sounds: bool = False) -> None:
        """A speakerphone also shuts its microphone while it plays."""
        samples = np.concatenate([self._rest, samples])
        whole = len(samples) - len(samples) % _FRAME
        self._rest = samples[whole:]
        for level in map(dbfs, samples[:whole].reshape(-1, _FRAME)):
            if level < SILENT_DBFS:
                self._silent_frames += 1
                self._waited_frames += not device_sounds
            else:
                self._sound(level)

    def _sound(self, level: float) -> None:
        if self._silent_frames >= _PAUSE_FRAMES or not self.has_sounded:
            self._run.clear()
            self._is_gated = True
        self.has_sounded = True
        self._silent_frames = self._waited_frames = 0
        self._pressed_at = None
        self._run.append(level)
        lately = list(self._run)[-_HISS_FRAMES:]
        hisses = len(lately) == _HISS_FRAMES and max(lately) - min(lately) < _HISS_RANGE_DB
        if hisses or len(self._run) == _UNBROKEN_FRAMES:
            self._is_gated = False
