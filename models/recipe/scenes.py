"""Clips put into a room with noise: what the networks are trained on."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage, signal

from models.recipe import noises, rooms, sources
from models.recipe.clips import RATE, Clip, Wave, frame_power, read_shard

# Each corpus's share of the clips that are drawn.
CORPUS_SHARES = {
    "fillets": 0.17,
    "tuxpaint": 0.25,
    "asterisk": 0.10,
    "klettres": 0.07,
    "kokoro": 0.14,
    "announced": 0.15,
    "piper": 0.09,
    "espeak": 0.06,
    "recorded": 0.15,  # only with --recordings
}
_SHORTEST_PAUSE = 25  # in 10 ms frames; a shorter gap counts as part of the speech
_MEMORY = 70  # how long a listener can be asked to remember how loud the near speaker was
_NO_HUM = signal.butter(2, 150, "high", fs=RATE, output="sos")
_EQ_HZ = [0, 150, 400, 900, 1800, 3200, 5000, 8000]
_EQ_SPREAD_DB = [8, 5, 3.5, 3.5, 3.5, 4, 5, 7]

Rng = np.random.Generator
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Scene:
    wave: Wave  # on the 16-bit scale
    phones: list[int]
    speaking: Mask  # for each 10 ms: the near speaker is at it
    unfair: Mask  # only far talk, with no near speaker lately to tell its distance by


def _activity(clip: Clip) -> tuple[Mask, float]:
    """Which 10 ms frames are speech rather than the recording's own hum and hiss, and its level."""
    wave = clip.samples.astype(np.float32)
    power = frame_power(signal.sosfilt(_NO_HUM, wave))
    peak = np.quantile(power, 0.97)
    floor = min(np.quantile(power, 0.05) * 5, peak * 0.01)
    loud = power > max(peak * 3e-3, floor)
    # Weak first and last sounds, such as the f of "fem", are speech too.
    faint = ndimage.binary_dilation(loud, iterations=6) & (power > max(peak * 4e-4, floor / 2))
    return loud | faint, float(np.sqrt(power[loud].mean()))


class Stage:
    def __init__(self, work: Path) -> None:
        shards = sorted((work / "shards").glob("*.npz"))
        self.clips = sorted(
            (c for s in shards for c in read_shard(s)), key=lambda c: len(c.samples)
        )
        self._lengths = np.array([len(clip.samples) for clip in self.clips])
        self._activity = [_activity(clip) for clip in self.clips]
        corpora = [clip.source.split("/")[0] for clip in self.clips]
        sizes = Counter(corpora)
        self._odds = np.cumsum([CORPUS_SHARES[corpus] / sizes[corpus] for corpus in corpora])
        with np.load(self._backdrops(work)) as file:
            self._rooms, self._household = file["rooms"], file["household"]
            self._talker, self._babble = file["talker"], file["babble"]
        self._cries = noises.wordless_voices(self.clips, self._rooms, np.random.default_rng(1))

    def _backdrops(self, work: Path) -> Path:
        path = work / "backdrops.npz"
        if not path.exists():
            rng = np.random.default_rng(0)
            responses = rooms.training_rooms(rng)
            np.savez(
                partial := path.with_suffix(".partial.npz"),
                rooms=np.stack(responses),
                household=noises.household(sources.debian_share(work), responses, rng),
                talker=noises.talk(self.clips, 1, responses, rng),
                babble=noises.talk(self.clips, 5, responses, rng),
            )
            partial.rename(path)
        return path

    def scene(self, length: int, rng: Rng, *, longest_gap_s: float) -> Scene:
        speed = np.exp(rng.uniform(np.log(0.86), np.log(1.32 if rng.random() < 0.4 else 1.08)))
        size = fft.next_fast_len(length + 5000, real=True)
        dry_size = fft.next_fast_len(int(size * speed), real=True)
        speed = dry_size / size
        dry = np.zeros(dry_size, np.float32)
        speaking = np.zeros(dry_size // 160 + 1, bool)
        phones = []
        if rng.random() > 0.04:
            phones = self._fill(dry[: int(length * speed)], speaking, rng, longest_gap_s)
        speaking = speaking[(np.arange(length // 160) * speed).astype(int)]
        speaking = ndimage.binary_closing(np.pad(speaking, 30), np.ones(_SHORTEST_PAUSE))[30:-30]
        wave = self._colour(dry, size, rng)[:length]
        if speaking.any():
            wave /= np.sqrt(frame_power(wave)[speaking].mean())
        far_talk = self._add_noise(wave, rng, speech=bool(phones))
        wave *= 10 ** rng.uniform(1.9, 3.9)
        wave = np.clip(np.rint(wave), -32768, 32767)
        lately = np.convolve(speaking, np.ones(_MEMORY))[: len(speaking)] > 0
        return Scene(wave, phones, speaking, ~lately & far_talk)

    def _fill(self, dry: Wave, speaking: Mask, rng: Rng, longest_gap_s: float) -> list[int]:
        phones: list[int] = []
        at = int(rng.uniform(0.05, 0.35) * RATE)
        while fitting := int(np.searchsorted(self._lengths, len(dry) - at - 1600)):
            if phones and len(dry) - at < 0.75 * RATE:
                break
            number = int(np.searchsorted(self._odds, rng.random() * self._odds[fitting - 1]))
            clip, (spoken, level) = self.clips[number], self._activity[number]
            wave = clip.samples * np.float32(10 ** rng.uniform(-0.13, 0.13) / level)
            dry[at : at + len(wave)] = wave
            speaking[at // 160 : at // 160 + len(spoken)] = spoken
            phones += clip.phones
            at += len(wave) + int(rng.random() ** 1.5 * longest_gap_s * RATE)
        return phones

    def _colour(self, dry: Wave, size: int, rng: Rng) -> Wave:
        """Resampling to `size` moves pitch and formants; then the room and the microphone."""
        spectrum = np.zeros(size // 2 + 1, np.complex64)
        source = fft.rfft(dry)[: len(spectrum)]
        spectrum[: len(source)] = source
        if rng.random() < 0.75:
            choices = rooms.SIMULATED if rng.random() < 0.45 else len(self._rooms)
            spectrum *= fft.rfft(self._rooms[rng.integers(choices)], size)
        curve = np.interp(
            np.linspace(0, 8000, 256), _EQ_HZ, 10 ** (rng.normal(0, _EQ_SPREAD_DB) / 20)
        )
        if rng.random() < 0.12:
            curve[rng.integers(115, 230) :] = 0.003
        spectrum *= curve.astype(np.float32).repeat(len(spectrum) // 256 + 1)[: len(spectrum)]
        return np.asarray(fft.irfft(spectrum, size), dtype=np.float32)

    def _add_noise(self, wave: Wave, rng: Rng, *, speech: bool) -> bool:
        """Returns whether far talk was added."""

        def add(bank: Wave, least_db: float, most_db: float) -> None:
            start = rng.integers(noises.LENGTH - len(wave))
            noise = bank[rng.integers(len(bank)), start : start + len(wave)]
            wave[:] += noise * np.float32(10 ** (-rng.uniform(least_db, most_db) / 20))

        if speech and rng.random() < 0.1:
            return False
        add(self._household, 16, 50)
        if not speech:
            add(self._household if rng.random() < 0.75 else self._cries, -5, 10)
        elif rng.random() < 0.7:
            add(self._household if rng.random() < 0.75 else self._cries, 5, 16)
        if rng.random() < 0.1:
            beep = noises.beep(rng)[: len(wave) - 1]
            start = rng.integers(len(wave) - len(beep))
            wave[start : start + len(beep)] += beep * np.float32(10 ** rng.uniform(-0.6, 0.6))
        if speech and rng.random() < 0.2:
            add(self._talker if rng.random() < 0.6 else self._babble, 8, 22)
            return True
        return False
