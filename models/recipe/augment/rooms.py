"""Impulse responses of rooms."""

from collections.abc import Sequence

import numpy as np
import pyroomacoustics
from scipy import signal

from models.recipe.data.clips import RATE, Wave

LENGTH = 9600
SIMULATED = 120  # of the training rooms, which come first


def shoebox(rng: np.random.Generator, rt60: float, distance: float) -> Wave:
    """A simulated kitchen-sized room, with the microphone on a table in it."""
    size = rng.uniform([3.4, 3.2, 2.3], [5.5, 4.5, 2.7])
    absorption, order = pyroomacoustics.inverse_sabine(rt60, size)
    room = pyroomacoustics.ShoeBox(
        size, RATE, materials=pyroomacoustics.Material(absorption), max_order=min(order, 45)
    )
    microphone = np.array([*(size[:2] / 2 + rng.uniform(-0.2, 0.2, 2)), 0.8])
    angle, rise = rng.uniform(0, 2 * np.pi), rng.uniform(0.15, 0.45)
    direction = np.array([np.cos(angle) * np.cos(rise), np.sin(angle) * np.cos(rise), np.sin(rise)])
    room.add_source(microphone + distance * direction)
    room.add_microphone(microphone)
    room.compute_rir()
    response = room.rir[0][0]
    direct = int(np.argmax(np.abs(response) > np.abs(response).max() / 3))
    return _normalised(response[max(0, direct - 8) :][:LENGTH])


def statistical(rng: np.random.Generator) -> Wave:
    """Direct sound, a few reflections, and a tail whose treble dies sooner."""
    seconds = np.arange(LENGTH) / RATE
    rt60, hiss = rng.uniform(0.15, 0.75), rng.standard_normal(LENGTH)
    bass = signal.lfilter(*signal.butter(1, rng.uniform(800, 3000), fs=RATE), hiss)
    tail = bass * 10 ** (-3 * seconds / rt60)
    tail += (hiss - bass) * 10 ** (-3 * seconds / (rt60 * rng.uniform(0.5, 1)))
    tail[: rng.integers(30, 200)] = 0
    tail[rng.integers(10, 400, 6)] += rng.normal(0, 4, 6)
    tail *= 10 ** (rng.uniform(-14, 7) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return _normalised(tail)


def training_rooms(measured: Sequence[Wave], rng: np.random.Generator) -> list[Wave]:
    simulated = [
        shoebox(rng, rng.uniform(0.2, 0.65), rng.uniform(0.4, 1.4)) for _ in range(SIMULATED)
    ]
    real = [_normalised(response[:LENGTH]) for response in measured]
    return simulated + real + [statistical(rng) for _ in range(160)]


def _normalised(response: Wave) -> Wave:
    padded = np.pad(response, (0, LENGTH - len(response)))
    return np.asarray(padded / np.linalg.norm(padded), dtype=np.float32)
