"""The test condition: RT60 0.45 s, the speaker 0.6 to 1 m away, and household noise."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyroomacoustics
import soundfile
from scipy import signal

from companion.audio.recordings import read_whole
from companion.clips.manifest import NOISE, read_manifest
from models.recipe.augment import rooms
from models.recipe.data.clips import RATE, Wave, frame_power
from models.recipe.data.norwegian import HALVES, half_of

NOISE_BELOW_DB = {"calm": 20, "loud": 10}
_RT60_S = 0.45
_SPEECH_LEVEL = 0.05


def speech_level(wave: Wave) -> float:
    """The root mean square of the frames within 20 dB of the loudest."""
    power = frame_power(wave)
    return float(np.sqrt(power[power > power.max() / 100].mean()))


def levelled(wave: Wave) -> Wave:
    return wave * np.float32(_SPEECH_LEVEL / speech_level(wave))


class Kitchen:
    def __init__(self, speech: Path, half: str) -> None:
        self.rng = np.random.default_rng(HALVES.index(half) + 1000)
        rows = read_manifest(speech / "manifest.tsv")
        self._noises = [
            read_whole(r.path) for r in rows if r.meaning == NOISE and half_of(r) == half
        ]
        self._rooms = [
            rooms.shoebox(self.rng, _RT60_S, self.rng.uniform(0.6, 1)) for _ in range(16)
        ]

    def in_room(self, wave: Wave) -> Wave:
        """Longer than `wave` by the room's ring."""
        room = self._rooms[self.rng.integers(len(self._rooms))]
        return levelled(signal.fftconvolve(wave, room).astype(np.float32))

    def noise(self, length: int, below_db: float = NOISE_BELOW_DB["loud"]) -> Wave:
        """Recordings one after another, each so far below the speech for as long as it lasts."""
        pieces: list[Wave] = []
        while sum(map(len, pieces)) < length:
            recording = self._noises[self.rng.integers(len(self._noises))]
            piece = np.roll(recording, self.rng.integers(len(recording)))[: 5 * RATE]
            pieces.append(piece / (piece.std() + np.float32(1e-5)))
        gain = _SPEECH_LEVEL * 10 ** (-below_db / 20)
        return np.concatenate(pieces)[:length] * np.float32(gain)

    def heard(self, wave: Wave) -> Wave:
        reverberant = self.in_room(wave)[: len(wave)]
        return reverberant + self.noise(len(wave))


def seats(rng: np.random.Generator, count: int, places: int, reflections: int) -> list[list[Wave]]:
    """For each seat round one table, the response from each place where a head may be held."""
    size, microphone = [4.5, 3.8, 2.4], np.array([2.1, 1.7, 0.8])
    absorption = pyroomacoustics.Material(pyroomacoustics.inverse_sabine(_RT60_S, size)[0])
    responses = []
    for seat in range(count):
        room = pyroomacoustics.ShoeBox(size, RATE, materials=absorption, max_order=reflections)
        angles = 2 * np.pi * seat / count + rng.normal(0, 0.12, places)
        for angle, away in zip(angles, rng.uniform(0.6, 1, places), strict=True):
            room.add_source(
                microphone + np.array([away * np.cos(angle), away * np.sin(angle), 0.3])
            )
        room.add_microphone(microphone)
        room.compute_rir()
        responses.append([response.astype(np.float32) for response in room.rir[0]])
    return responses


def from_seat(wave: Wave, seat: Sequence[Wave], rng: np.random.Generator) -> Wave:
    """Longer than `wave` by the room's ring."""
    place = seat[int(rng.integers(len(seat)))]
    return levelled(signal.fftconvolve(wave, place).astype(np.float32))


def save(path: Path, wave: Wave) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, wave / max(1, np.abs(wave).max()), RATE)
    return path


def with_pauses(waves: Sequence[Wave], before_s: float, between_s: float = 0) -> Wave:
    gap, edge = (np.zeros(int(s * RATE), np.float32) for s in (between_s, before_s))
    return np.concatenate([edge, *(part for wave in waves for part in (wave, gap)), edge])
