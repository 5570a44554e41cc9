"""Scenes as batches of network input, with the vocal tract and the tempo changed at random."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from companion.hearing.frontend import mel
from models.recipe.augment.scenes import Rng, Scene, Scenes

KALDI_BANDS = 40
KALDI_LOW_HZ = 60
KALDI_HIGH_HZ = 7600

_WARPS = np.geomspace(0.9, 1.13, 16)
_TEMPO = (0.87, 1.13)
_POVEY_WINDOW = torch.hann_window(400, periodic=False) ** 0.85
_Hertz = NDArray[np.float64]


@dataclass(frozen=True)
class Batch:
    features: Tensor  # (scenes, frames, bands)
    phones: list[list[int]]
    speaking: Tensor  # (scenes, 10 ms frames)
    unfair: Tensor

    def to(self, device: str) -> "Batch":
        features, speaking, unfair = (
            t.to(device) for t in (self.features, self.speaking, self.unfair)
        )
        return Batch(features, self.phones, speaking, unfair)


def kaldi_bank(bands: int, bin_hz: _Hertz) -> NDArray[np.float32]:
    def to_mel(hz: _Hertz) -> _Hertz:
        return 1127 * np.log1p(hz / 700)

    lowest, highest = to_mel(np.array([KALDI_LOW_HZ, KALDI_HIGH_HZ], float))
    edges, step = np.linspace(lowest, highest, bands + 2, retstep=True)
    triangles = 1 - np.abs(to_mel(bin_hz)[:, None] - edges[1:-1]) / step
    return np.asarray(triangles.clip(0), dtype=np.float32)


@cache
def _warped_banks(
    bank: Callable[[int, _Hertz], NDArray[np.float32]], bands: int, bins: int
) -> Tensor:
    hz = np.linspace(0, 8000, bins)
    banks = [bank(bands, np.interp(hz, [0, 5000, 8000], [0, 5000 * warp, 8000])) for warp in _WARPS]
    return torch.from_numpy(np.stack(banks))


def kaldi_fbank(waves: Tensor, rng: Rng | None = None) -> Tensor:
    """With `rng`, each wave gets a vocal tract of another length."""
    frames = functional.pad(waves[:, 1:] - 0.97 * waves[:, :-1], (1, 240)).unfold(1, 400, 160)
    spectrum = torch.fft.rfft(frames * _POVEY_WINDOW, 512)
    banks = torch.from_numpy(kaldi_bank(KALDI_BANDS, np.linspace(0, 8000, 257)))
    if rng:
        banks = _warped_banks(kaldi_bank, KALDI_BANDS, 257)[
            rng.integers(len(_WARPS), size=len(waves))
        ]
    return torch.log(((spectrum.real**2 + spectrum.imag**2) @ banks).clamp(min=1))


def whisper_mel(count: int, waves: Tensor, rng: Rng) -> Tensor:
    window = torch.hann_window(mel.WINDOW)
    spectrum = torch.stft(waves, mel.WINDOW, mel.HOP, window=window, return_complex=True).mT[:, :-1]
    banks = _warped_banks(mel.mel_bank, count, 201)[rng.integers(len(_WARPS), size=len(waves))]
    bands = ((spectrum.real**2 + spectrum.imag**2) @ banks).clamp(min=1e-5).log10()
    return (bands - bands.amax((1, 2), keepdim=True)).clamp(min=-8) / 4 + 1.25


def make_batch(
    source: Scenes,
    front_end: Callable[[Tensor, Rng], Tensor],
    shape: tuple[int, int],
    longest_gap_s: float,
    rng: Rng,
) -> Batch:
    """`shape` is (scenes, frames). Few shapes keep the CPU kernels' caches warm."""
    count, frames = shape
    length = int(frames * rng.uniform(*_TEMPO)) * 160
    scenes: list[Scene] = [
        source.scene(length, rng, longest_gap_s=longest_gap_s) for _ in range(count)
    ]
    features = front_end(torch.from_numpy(np.stack([scene.wave for scene in scenes])), rng)
    position = torch.linspace(0, features.shape[1] - 1, frames)
    nearest = position.round().long()
    features = features[:, nearest]
    _mask_bands(features.numpy(), rng)
    return Batch(
        features,
        [scene.phones for scene in scenes],
        torch.from_numpy(np.stack([scene.speaking for scene in scenes]))[:, nearest],
        torch.from_numpy(np.stack([scene.unfair for scene in scenes]))[:, nearest],
    )


def _mask_bands(features: NDArray[np.float32], rng: Rng) -> None:
    bands = features.shape[2]
    for scene in features:
        if rng.random() < 0.5:
            start = rng.integers(bands - 1)
            masked = scene[:, start : start + rng.integers(1, bands // 8 + 1)]
            masked[:] = masked.mean()
