"""An utterance as a point on a sphere, near the other utterances of the same voice."""

from functools import cache
from pathlib import Path

import numpy as np

from companion.base.samples import RATE, Samples
from companion.hearing.inference import open_network

BANDS = 80
PITCHES = 48
SIZE = 128
# The window is long enough to show a man's harmonics, which tell voices apart in any noise.
_WINDOW = 640
_HOP = 320
_BIN_HZ = np.fft.rfftfreq(_WINDOW, 1 / RATE)
_FLOOR = 1e-3  # of the mean band's power, so that a quiet room and a noisy one look more alike
SHORTEST = int(0.2 * RATE)


@cache
def _band_filters() -> Samples:
    """(bins, bands): triangles on the mel scale, with the treble lifted."""
    edges = np.geomspace(750, 8400, BANDS + 2) - 700
    widths = np.maximum(np.diff(edges)[1:], _BIN_HZ[1])
    triangles = (1 - np.abs(_BIN_HZ[:, None] - edges[1:-1]) / widths).clip(0)
    lift = 1 + edges[1:-1] / 400
    return np.asarray(triangles / triangles.sum(0) * lift, np.float32)


@cache
def _pitch_combs() -> Samples:
    """(bins, pitches): each has a tooth at every harmonic, and sums to nothing on a flat sound."""
    pitches = np.geomspace(70, 500, PITCHES)
    harmonic = _BIN_HZ[:, None] / pitches
    fade = np.exp(-harmonic / 5) * (harmonic > 0.6)
    teeth = np.cos(2 * np.pi * harmonic)
    combs = fade * (teeth - (teeth * fade).sum(0) / fade.sum(0))
    return np.asarray(combs / np.linalg.norm(combs, axis=0), np.float32)


def features(samples: Samples) -> Samples:
    """(..., frames, BANDS + PITCHES) every 20 ms, whatever the microphone's gain."""
    frames = np.lib.stride_tricks.sliding_window_view(samples, _WINDOW, axis=-1)[..., ::_HOP, :]
    frames = frames[..., : frames.shape[-2] // 2 * 2, :]  # the network takes them in pairs
    magnitude = np.abs(np.fft.rfft(frames * np.hanning(_WINDOW).astype(np.float32)))
    magnitude = magnitude.astype(np.float32, copy=False)
    bands = np.square(magnitude) @ _band_filters()
    level = bands.mean((-2, -1), keepdims=True) + np.float32(1e-20)
    pitches = np.sqrt(magnitude) @ _pitch_combs() / level**0.25
    return np.concatenate([np.log(bands / level + _FLOOR) / 2 + 1.5, pitches], -1, dtype=np.float32)


class SpeakerEncoder:
    def __init__(self, network: Path) -> None:
        self._network = open_network(network)

    def embed(self, samples: Samples) -> Samples:
        """A unit vector. `samples` are at least SHORTEST."""
        voice_print: Samples = self._network.run(None, {"features": features(samples)[None]})[0][0]
        return voice_print
