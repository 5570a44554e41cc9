"""Training clips, and the shard files that hold them between the recipe's steps."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

RATE = 16000
Wave = NDArray[np.float32]

_HOP = 160
_LONGEST_S = 9


@dataclass(frozen=True)
class Clip:
    samples: NDArray[np.int16]
    phones: tuple[int, ...]
    source: str  # the corpus, then after a slash its speaker or language, or a synthetic text

    @property
    def corpus(self) -> str:
        return self.source.partition("/")[0]

    @property
    def text(self) -> str:
        """Of a synthetic line or a lone word."""
        return self.source.partition("/")[2]


def to_mono_16k(samples: Wave, rate: int) -> Wave:
    mono = samples.mean(axis=1) if samples.ndim > 1 else samples
    return np.asarray(soxr.resample(mono.astype(np.float32), rate, RATE), dtype=np.float32)


def frame_power(wave: Wave) -> Wave:
    """Mean square of each 10 ms."""
    frames = wave[: len(wave) // _HOP * _HOP].reshape(-1, _HOP)
    return np.asarray(np.einsum("ij,ij->i", frames, frames) / _HOP, dtype=np.float32)


def trim(wave: Wave) -> Wave:
    """Cut the silence off both ends."""
    power = frame_power(wave)
    if not power.any():
        return wave[:0]
    loud = np.flatnonzero(power > power.max() * 2e-4)
    return wave[max(0, loud[0] - 2) * _HOP : (loud[-1] + 3) * _HOP]


def to_pcm(wave: Wave) -> NDArray[np.int16]:
    return np.asarray(wave / (np.abs(wave).max() + 1e-9) * 30000, dtype=np.int16)


def make_clips(wave: Wave, phones: tuple[int, ...], source: str) -> list[Clip]:
    """One clip, or none where the sound's length shows that the text cannot be its transcript."""
    wave = trim(wave)
    seconds = len(wave) / RATE
    if 0.15 < seconds < _LONGEST_S and 1.5 < len(phones) / seconds < 20:
        return [Clip(to_pcm(wave), phones, source)]
    return []


def write_shard(path: Path, clips: Iterable[Clip]) -> None:
    clips = list(clips)
    with path.open("wb") as file:
        np.savez(
            file,
            samples=np.concatenate([clip.samples for clip in clips]),
            sample_ends=np.cumsum([len(clip.samples) for clip in clips]),
            phones=np.array([phone for clip in clips for phone in clip.phones], dtype=np.int8),
            phone_ends=np.cumsum([len(clip.phones) for clip in clips]),
            sources=np.array([clip.source for clip in clips]),
        )


def read_shard(path: Path) -> list[Clip]:
    with np.load(path) as shard:
        samples = np.split(shard["samples"], shard["sample_ends"][:-1])
        phones = np.split(shard["phones"], shard["phone_ends"][:-1])
        return [
            Clip(wave, tuple(units.tolist()), str(source))
            for wave, units, source in zip(samples, phones, shard["sources"], strict=True)
        ]
