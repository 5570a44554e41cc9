"""A stretch of mono sound, as the synthesisers make it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import soxr
from numpy.typing import NDArray

FULL_SCALE = 32_767
_TONE_RATE = 24_000
_FADE_SECONDS = 0.005  # a tone that starts at full strength clicks
_QUIET = 100
_SPEECH_RMS = 400  # -38 dBFS, well above a synthesiser's hiss
_FRAME_SECONDS = 0.02
_ONSET_SECONDS = 0.15  # an "f" or an "h" may be as faint as hiss


@dataclass(frozen=True)
class Sound:
    pcm: NDArray[np.int16]
    rate: int

    @classmethod
    def silence(cls, seconds: float = 0.0, rate: int = _TONE_RATE) -> "Sound":
        return cls(np.zeros(round(seconds * rate), np.int16), rate)

    @property
    def seconds(self) -> float:
        return len(self.pcm) / self.rate

    def at_rate(self, rate: int) -> NDArray[np.float32]:
        samples = self.pcm.astype(np.float32) / FULL_SCALE
        return np.asarray(soxr.resample(samples, self.rate, rate, quality="MQ"), np.float32)

    def trimmed(self) -> "Sound":
        """Silence at the ends would delay a ruling, and make the ear wary for longer."""
        (loud,) = np.nonzero((self.pcm > _QUIET) | (self.pcm < -_QUIET))
        kept = self.pcm[loud[0] : loud[-1] + 1] if len(loud) else self.pcm[:0]
        return Sound(kept.copy(), self.rate)

    def without_leading_hiss(self) -> "Sound":
        size = round(_FRAME_SECONDS * self.rate)
        frames = self.pcm[: len(self.pcm) // size * size].reshape(-1, size)
        (spoken,) = np.nonzero(frames.std(axis=1) > _SPEECH_RMS)
        start = spoken[0] * size - round(_ONSET_SECONDS * self.rate) if len(spoken) else 0
        return Sound(self.pcm[max(0, start) :], self.rate)


def joined(parts: Sequence[Sound], gap_seconds: float) -> Sound:
    """They must have one rate."""
    gap = Sound.silence(gap_seconds, parts[0].rate)
    return Sound(np.concatenate([s.pcm for part in parts for s in (gap, part)][1:]), gap.rate)


def tones(notes: Iterable[tuple[int, float]]) -> Sound:
    """Each note is hertz and seconds. 0 Hz is a pause."""
    parts = []
    for hertz, seconds in notes:
        t = np.arange(round(seconds * _TONE_RATE)) / _TONE_RATE
        fade = np.minimum(1, np.minimum(t, seconds - t) / _FADE_SECONDS)
        parts.append(0.5 * fade * np.sin(2 * np.pi * hertz * t))
    return Sound((np.concatenate(parts) * FULL_SCALE).astype(np.int16), _TONE_RATE)
