"""What poor microphones do to sound that has a speech level of 1."""

import numpy as np
from scipy import ndimage, signal

from models.recipe.data.clips import Wave, frame_power

Rng = np.random.Generator
_FRAME = 160
_SHARE = 0.06  # of the scenes, for each fault


def with_faults(wave: Wave, rng: Rng) -> Wave:
    for fault in (_gated, _with_automatic_gain, _clipped):
        if rng.random() < _SHARE:
            wave = fault(wave, rng)
    return wave


def _gated(wave: Wave, rng: Rng) -> Wave:
    """Exact zeros between words, and the first sound of each phrase cut off."""
    power = frame_power(wave)
    loud = power > max(10 ** rng.uniform(-2.2, -1.2), 2 * float(np.quantile(power, 0.1)))
    held = count_lately(loud, int(rng.integers(12, 35))) > 0
    late = int(rng.integers(1, 8))
    return _scaled(wave, count_lately(held, late) == late)


def _with_automatic_gain(wave: Wave, rng: Rng) -> Wave:
    """It turns the noise up in the pauses, and the words down as they start."""
    keep = rng.uniform(0.9, 0.99)
    level = signal.lfilter([1 - keep], [1, -keep], frame_power(wave)) + 10 ** rng.uniform(-2.5, -1)
    return _scaled(wave, level ** -rng.uniform(0.2, 0.5))


def _clipped(wave: Wave, rng: Rng) -> Wave:
    ceiling = np.float32(10 ** rng.uniform(-0.6, 0.3))
    return np.asarray(wave.clip(-ceiling, ceiling) / min(ceiling, np.float32(1)))


def count_lately(frames: np.ndarray, count: int) -> np.ndarray:
    """For each frame, how many of the last `count` were true."""
    return np.convolve(frames, np.ones(count))[: len(frames)]


def _scaled(wave: Wave, gain_by_frame: np.ndarray) -> Wave:
    gain = np.resize(gain_by_frame.astype(np.float32).repeat(_FRAME), len(wave))
    return np.asarray(wave * ndimage.uniform_filter1d(gain, _FRAME // 2), dtype=np.float32)
