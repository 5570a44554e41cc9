"""Short pieces of speech as a microphone on a table gets them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from models.recipe.augment import rooms
from models.recipe.cache import cached
from models.recipe.data import open_corpus
from models.recipe.data.clips import RATE, Wave

# A voice played at another speed is another person. These keep the transforms' sizes fast.
SPEEDS = (7 / 8, 1.0, 9 / 8, 5 / 4)
_RING = 3648  # samples of a room's response that are kept
_SIZES = (10240, 16384, 20480)
LENGTHS = tuple(size - _RING for size in _SIZES)
# One table has one microphone, so a voice's own colour is evidence, and is only lightly disguised.
_COLOUR_DB = 2.0


def _unit(waves: Wave) -> Wave:
    power = np.einsum("...i,...i", waves, waves)[..., None] / np.float32(waves.shape[-1])
    return np.asarray(waves / np.sqrt(power + 1e-10), np.float32)


class Scenes:
    def __init__(self, work: Path, corpora: Sequence[Path]) -> None:
        def make(path: Path) -> None:
            rng = np.random.default_rng(0)
            made = [
                rooms.shoebox(rng, rng.uniform(0.25, 0.6), rng.uniform(0.5, 1.2)) for _ in range(80)
            ]
            made += [rooms.statistical(rng) for _ in range(300)]
            made += [room for folder in corpora for room in open_corpus.read_rooms(folder)]
            noises = [n[: 5 * RATE] for folder in corpora for n in open_corpus.read_noises(folder)]
            noises += [
                rng.standard_normal(5 * RATE, np.float32) for _ in range(1 + len(noises) // 12)
            ]
            np.savez(
                path,
                rooms=[np.pad(room, (0, _RING))[:_RING].astype(np.float32) for room in made],
                noise=np.concatenate([_unit(noises[n]) for n in rng.permutation(len(noises))]),
            )

        with np.load(cached(work / "voice-print/scenes.npz", make, *corpora, _RING)) as file:
            self._rooms, self._noise = file["rooms"], file["noise"]
        self._room_spectra = cache(lambda size: fft.rfft(self._rooms, size))
        self._colours = cache(_colours)

    def heard(
        self,
        pieces: Sequence[NDArray[np.floating]],
        length: int,
        noise_below_db: NDArray[np.floating],
        rng: np.random.Generator,
        speeds: Sequence[float] | None = None,
    ) -> Wave:
        """(pieces, length), each in a room and a noise of its own."""
        size = length + _RING
        spectra = np.zeros((len(pieces), size // 2 + 1), np.complex64)
        for spectrum, piece, speed in zip(
            spectra, pieces, speeds or [1] * len(pieces), strict=True
        ):
            dry = fft.rfft(piece.astype(np.float32), round(size * speed))[: len(spectrum)]
            spectrum[: len(dry)] = dry
        for bank in (self._room_spectra(size), self._colours(size)):
            spectra *= bank[rng.integers(len(bank), size=len(pieces))]
        waves = _unit(fft.irfft(spectra)[:, :length])
        starts = rng.integers(len(self._noise) - length, size=len(pieces))
        for wave, start, below_db in zip(waves, starts, noise_below_db, strict=True):
            wave += self._noise[start : start + length] * np.float32(10 ** (-below_db / 20))
        return waves


def _colours(size: int) -> Wave:
    rng, knots = np.random.default_rng(0), (0, 200, 500, 1200, 2500, 4500, 8000)
    hz = fft.rfftfreq(size, 1 / RATE)
    decibels = [np.interp(hz, knots, rng.normal(0, _COLOUR_DB, len(knots))) for _ in range(200)]
    return np.asarray(10 ** (np.array(decibels) / 20), np.float32)
