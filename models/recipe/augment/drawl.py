"""Speech drawn out as a person does it: long vowels and closures, but bursts as quick as ever."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from models.recipe.data.clips import Wave

HOP = 160
_SEARCH = 100  # samples to each side: half the period of a deep voice
_WINDOW = np.hanning(2 * HOP + 1)[:-1].astype(np.float32)
_BAND_EDGES = [1, 8, 16, 28, 44, 64, 100]  # in bins of 50 Hz
_CHANGE = 0.35  # of the bands' log power in a hop, at which sound is half as steady


def drawn_out(wave: Wave, factor: float, rng: np.random.Generator) -> tuple[Wave, NDArray[np.intp]]:
    """At most `factor` times as long, and for each of its hops the one that it is from."""
    padded = np.pad(wave, (HOP // 2 + _SEARCH, 3 * HOP + _SEARCH))
    hops = len(wave) // HOP
    whim = np.exp(ndimage.gaussian_filter1d(rng.normal(0, 3.5, hops), 7))
    give = _steadiness(padded[_SEARCH:], hops) * whim
    ends = np.cumsum(1 + give * (factor - 1) * hops / give.sum())
    positions = np.interp(np.arange(int(ends[-1])), [0, *ends], np.arange(hops + 1))
    return _overlapped(padded, (positions * HOP).astype(int)), positions.astype(np.intp)


def _steadiness(wave: Wave, hops: int) -> NDArray[np.float64]:
    frames = np.lib.stride_tricks.sliding_window_view(wave, 2 * HOP)[::HOP][:hops]
    bands = np.add.reduceat(np.abs(fft.rfft(frames * _WINDOW)) ** 2, _BAND_EDGES, axis=1)
    levels = np.log(bands + bands.max() * 1e-4 + 1e-9)
    change = np.abs(np.diff(levels, axis=0, prepend=levels[:1])).mean(1)
    return np.asarray(1 / (1 + (ndimage.maximum_filter1d(change, 2) / _CHANGE) ** 3), np.float64)


def _overlapped(padded: Wave, starts: NDArray[np.int_]) -> Wave:
    """WSOLA: each frame is taken from where it best goes on from the one before."""
    slow = np.zeros((len(starts) + 1) * HOP, np.float32)
    natural = _SEARCH
    for number, start in enumerate(starts.tolist()):
        if not start <= natural <= start + 2 * _SEARCH:
            near = padded[start : start + 2 * _SEARCH + HOP]
            natural = start + int(np.correlate(near, padded[natural : natural + HOP]).argmax())
        slow[number * HOP : (number + 2) * HOP] += padded[natural : natural + 2 * HOP] * _WINDOW
        natural += HOP
    return slow[HOP // 2 : -HOP // 2]
