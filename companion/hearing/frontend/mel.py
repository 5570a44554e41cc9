"""Whisper's input: log mel bands every 10 ms."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WINDOW = 400
HOP = 160
BIN_HZ = np.linspace(0, 8000, WINDOW // 2 + 1)


def mel_bank(bands: int, bin_hz: NDArray[np.float64] = BIN_HZ) -> Floats:
    """Slaney's filters, (bins, bands). Training passes warped frequencies to imitate children."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(8) / log_step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp((mels - 15) * log_step))
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    hz = bin_hz[:, None]
    triangles = np.minimum((hz - low) / (centre - low), (high - hz) / (high - centre)).clip(0)
    return np.asarray(triangles * 2 / (high - low), dtype=np.float32)


_plain_bank = cache(mel_bank)


def log_mel(samples: Floats, count: int) -> Floats:
    """(frames, bands), scaled by the loudest band so that the microphone's gain does not matter."""
    padded = np.pad(samples, WINDOW // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP][:-1]
    spectrum = np.fft.rfft(frames * np.hanning(WINDOW + 1)[:-1].astype(np.float32))
    power = (spectrum.real**2 + spectrum.imag**2).astype(np.float32)
    bands = np.log10(np.maximum(power @ _plain_bank(count), 1e-14))
    return np.asarray(np.maximum(bands - bands.max(), -8) / 4 + 1.25, dtype=np.float32)
