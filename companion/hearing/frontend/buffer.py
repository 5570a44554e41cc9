"""The last few seconds of sound. They stay in memory and are never written anywhere."""

import numpy as np

from companion.base.samples import RATE, Samples
from companion.base.span import Span

LEVEL_STEP_S = 0.02
_LEVEL_SPAN = 5  # steps, about a syllable's vowel
_KEPT = 14 * RATE


class SoundBuffer:
    def __init__(self) -> None:
        self._buffer = np.zeros(2 * _KEPT, np.float32)
        self._filled = 0
        self._total = 0

    @property
    def now(self) -> float:
        return self._total / RATE

    def add(self, samples: Samples) -> None:
        if self._filled + len(samples) > len(self._buffer):
            self._buffer[:_KEPT] = self._buffer[self._filled - _KEPT : self._filled]
            self._filled = _KEPT
        self._buffer[self._filled : self._filled + len(samples)] = samples
        self._filled += len(samples)
        self._total += len(samples)

    def forget(self) -> None:
        self._filled = 0

    def kept_since(self, t: float) -> float:
        """`t`, or the time of the oldest sample if that is later."""
        return max(round(t * RATE), self._total - self._filled) / RATE

    def during(self, start: float, end: float) -> Samples:
        """As much of the span as has come and is still kept."""
        oldest = self._total - self._filled
        first, last = (max(0, round(t * RATE) - oldest) for t in (start, end))
        return self._buffer[: self._filled][first:last]

    def levels(self, start: float, end: float) -> Samples:
        return levels_of(self.during(start, end))

    def peak(self, span: Span) -> float:
        return float(self.levels(span.start, span.end).max())


def levels_of(samples: Samples) -> Samples:
    """Decibels every LEVEL_STEP_S, smoothed so that a clink weighs less than a vowel."""
    step = int(LEVEL_STEP_S * RATE)
    frames = np.zeros((len(samples) // step + 1, step), np.float32)
    frames.reshape(-1)[: len(samples)] = samples
    around = np.arange(len(frames))[:, None] + np.arange(_LEVEL_SPAN) - _LEVEL_SPAN // 2
    windows = frames.var(axis=1).take(around, mode="clip")
    windows.sort()
    decibels: Samples = 10 * np.log10(windows[:, _LEVEL_SPAN // 2] + np.float32(1e-12))
    return decibels
