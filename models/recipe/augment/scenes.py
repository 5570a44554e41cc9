"""Clips put into a room with noise: what the networks are trained on."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage, signal

from models.recipe.augment import drawl, noises, rooms
from models.recipe.augment.microphones import count_lately, with_faults
from models.recipe.data.clips import RATE, Clip, Wave, frame_power

# Each corpus's share of the clips that are drawn. Long clips fit fewer scenes, so they get more.
CORPUS_SHARES = {
    "common-voice": 0.6,
    "speechocean762": 0.2,
    "speech-commands": 0.03,
    "an4": 0.04,
    "swedish": 0.1,
    "norwegian": 0.6,  # only from a corpus of your own
    "recorded": 0.15,  # only with --recordings
    "fillets": 0.11,
    "tuxpaint": 0.14,
    "asterisk": 0.04,
    "klettres": 0.02,
    "kokoro": 0.42,
    "piper": 0.05,
    "espeak": 0.06,
}
_OTHER_CORPUS_SHARE = 0.2
_SLOWEST = 0.86
_DRAWN_OUT_SHARE = 0.45
_MOST_DRAWN_OUT = 2.3
_MOST_ADDED = int(0.8 * RATE)  # people draw out a word, but not a sentence
_LEAD = RATE // 2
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


def _said(clip: Clip, spoken: Mask, level: float, spare: int, rng: Rng) -> tuple[Wave, Mask]:
    """The clip at about unit level, and often drawn out by at most `spare` samples."""
    wave = clip.samples * np.float32(10 ** rng.uniform(-0.13, 0.13) / level)
    if rng.random() > _DRAWN_OUT_SHARE:
        return wave, spoken
    most = min(_MOST_DRAWN_OUT, 1 + min(spare, _MOST_ADDED) / len(wave))
    wave, origins = drawl.drawn_out(wave, most ** rng.uniform(0.3, 1), rng)
    return wave, spoken[origins]


@dataclass(frozen=True)
class Backdrops:
    """Rooms, and banks of noise with unit power."""

    rooms: Wave
    recorded: Wave
    household: Wave
    hiss: Wave
    cries: Wave
    talker: Wave
    babble: Wave

    @classmethod
    def make(
        cls,
        clips: Sequence[Clip],
        recordings: Sequence[Wave],
        measured: Sequence[Wave],
        share: Path,
    ) -> "Backdrops":
        rng = np.random.default_rng(0)
        responses = rooms.training_rooms(measured, rng)
        household = noises.household(share, responses, rng)
        return cls(
            rooms=np.stack(responses),
            recorded=noises.recorded(recordings, responses, rng) if recordings else household,
            household=household,
            hiss=noises.hisses(rng),
            cries=noises.wordless_voices(clips, responses, rng),
            talker=noises.talk(clips, 1, responses, rng),
            babble=noises.talk(clips, 5, responses, rng),
        )

    @classmethod
    def load(cls, path: Path) -> "Backdrops":
        with np.load(path) as file:
            return cls(*(file[field.name] for field in fields(cls)))

    def save(self, path: Path) -> None:
        np.savez(path, **vars(self))


class Scenes:
    def __init__(self, clips: Sequence[Clip], backdrops: Backdrops) -> None:
        self.clips = sorted(clips, key=lambda clip: len(clip.samples))
        self._backdrops = backdrops
        self._lengths = np.array([len(clip.samples) for clip in self.clips])
        self._activity: dict[int, tuple[Mask, float]] = {}
        corpora = [clip.source.split("/")[0] for clip in self.clips]
        sizes = Counter(corpora)
        self._odds = np.cumsum(
            [CORPUS_SHARES.get(corpus, _OTHER_CORPUS_SHARE) / sizes[corpus] for corpus in corpora]
        )

    def scene(self, length: int, rng: Rng, *, longest_gap_s: float) -> Scene:
        """Clips drawn at random, and now and then none."""

        def fill(dry: Wave, speaking: Mask) -> list[int]:
            return self._fill(dry, speaking, rng, longest_gap_s) if rng.random() > 0.04 else []

        return self._scene(length, rng, fill)

    def alone(self, clip: Clip, rng: Rng) -> Scene:
        def fill(dry: Wave, speaking: Mask) -> list[int]:
            dry[_LEAD : _LEAD + len(wave)] = wave
            speaking[_LEAD // 160 :][: len(spoken)] = spoken
            return list(clip.phones)

        wave, spoken = _said(clip, *_activity(clip), _MOST_ADDED, rng)
        return self._scene(int(len(wave) / _SLOWEST) + 2 * _LEAD + RATE // 4, rng, fill)

    def at_a_table(self, wave: Wave, noise_below_db: float, rng: Rng) -> Scene:
        """In a room and its noise, but in the speaker's own voice and pace."""
        room = self._backdrops.rooms[rng.integers(rooms.SIMULATED)]
        dry = np.pad(wave, (RATE // 3, RATE // 2))
        speaking = np.pad(np.ones(len(wave) // 160, bool), (RATE // 480, RATE // 320))
        heard = signal.fftconvolve(dry, room)[: len(dry)].astype(np.float32)
        heard /= np.sqrt(frame_power(heard)[np.flatnonzero(speaking)].mean())
        bank, start = self._backdrops.recorded, rng.integers(noises.LENGTH - len(dry))
        heard += bank[rng.integers(len(bank)), start:][: len(dry)] * 10 ** (-noise_below_db / 20)
        heard += rng.normal(0, 0.01, len(dry))
        return Scene(heard * np.float32(1300), [], speaking, np.zeros_like(speaking))

    def _scene(self, length: int, rng: Rng, fill: Callable[[Wave, Mask], list[int]]) -> Scene:
        speed = np.exp(rng.uniform(np.log(_SLOWEST), np.log(1.32 if rng.random() < 0.4 else 1.08)))
        size = fft.next_fast_len(length + 5000, real=True)
        dry_size = fft.next_fast_len(int(size * speed), real=True)
        speed = dry_size / size
        dry = np.zeros(dry_size, np.float32)
        speaking = np.zeros(dry_size // 160 + 1, bool)
        phones = fill(dry[: int(length * speed)], speaking)
        speaking = speaking[(np.arange(length // 160) * speed).astype(int)]
        speaking = ndimage.binary_closing(np.pad(speaking, 30), np.ones(_SHORTEST_PAUSE))[30:-30]
        wave = self._colour(dry, size, rng)[:length]
        if speaking.any():
            wave /= np.sqrt(frame_power(wave)[speaking].mean())
        far_talk = self._add_noise(wave, rng, speech=bool(speaking.any()))
        wave = with_faults(wave, rng) * np.float32(10 ** rng.uniform(1.9, 3.9))
        wave = np.clip(np.rint(wave), -32768, 32767)
        lately = count_lately(speaking, _MEMORY) > 0
        return Scene(wave, phones, speaking, ~lately & far_talk)

    def _fill(self, dry: Wave, speaking: Mask, rng: Rng, longest_gap_s: float) -> list[int]:
        phones: list[int] = []
        at = int(rng.uniform(0.05, 0.35) * RATE)
        while fitting := int(np.searchsorted(self._lengths, len(dry) - at - 1600)):
            if phones and len(dry) - at < 0.75 * RATE:
                break
            number = int(np.searchsorted(self._odds, rng.random() * self._odds[fitting - 1]))
            clip = self.clips[number]
            if number not in self._activity:
                self._activity[number] = _activity(clip)
            spare = len(dry) - at - 1600 - len(clip.samples)
            wave, spoken = _said(clip, *self._activity[number], spare, rng)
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
        if rng.random() < 0.82:
            choices = rooms.SIMULATED if rng.random() < 0.4 else len(self._backdrops.rooms)
            spectrum *= fft.rfft(self._backdrops.rooms[rng.integers(choices)], size)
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
        banks = self._backdrops
        add(banks.household, 18, 50)
        kind = rng.random()
        loud = banks.recorded if kind < 0.55 else banks.household if kind < 0.85 else banks.cries
        if not speech:
            add(loud, -5, 10)
        elif rng.random() < 0.7:
            add(loud, 5, 18)
        if rng.random() < 0.28:
            add(banks.hiss, 6, 20)
        if rng.random() < 0.1:
            beep = noises.beep(rng)[: len(wave) - 1]
            start = rng.integers(len(wave) - len(beep))
            wave[start : start + len(beep)] += beep * np.float32(10 ** rng.uniform(-0.6, 0.6))
        if speech and rng.random() < 0.17:
            add(banks.talker if rng.random() < 0.5 else banks.babble, 8, 22)
            return True
        return False
