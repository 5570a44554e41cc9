"""Synthetic speech in voices that the models were not trained on, and rooms to put it in."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import soxr

from companion.audio.recordings import read_whole
from companion.base.samples import RATE
from companion.evaluation.listening import listen
from companion.hearing.models import ModelFolder
from companion.hearing.recogniser import Recogniser
from companion.voice import espeak

CLIPS = Path(__file__).parent / "clips"
SHARED_SPEECH = Path(__file__).resolve().parents[3] / "shared/speech"
needs_shared_speech = pytest.mark.skipif(
    not SHARED_SPEECH.is_dir(), reason="the human test speech in ../shared/speech is absent"
)
needs_espeak = pytest.mark.skipif(
    not shutil.which("espeak-ng"), reason="espeak-ng is not installed"
)
LEVEL = 0.05


def new_recogniser(**options):
    return Recogniser(ModelFolder.open(), **options)


def levelled(wave):
    power = (wave[: len(wave) // 160 * 160].reshape(-1, 160) ** 2).mean(axis=1)
    loud = np.flatnonzero(power > power.max() / 1000)
    trimmed = wave[loud[0] * 160 : (loud[-1] + 1) * 160]
    return trimmed * np.float32(LEVEL / np.sqrt(power[power > power.max() / 100].mean()))


def said(text, voice="af_bella"):
    return levelled(read_whole(CLIPS / voice / f"{text.replace(',', '').replace(' ', '-')}.opus"))


def timeline(*parts):
    """A number is that many seconds of a quiet room."""
    waves = [np.zeros(int(p * RATE)) if np.isscalar(p) else p for p in (0.6, *parts, 0.8)]
    wave = np.concatenate(waves)
    return (wave + np.random.default_rng(0).normal(0, 1e-4, len(wave))).astype(np.float32)


def spoken(text):
    sound = espeak.synthesise(text, "nb+f4")
    return timeline(soxr.resample(sound.pcm / 65536, sound.rate, RATE))


def in_kitchen(wave, rng, noise=None):
    """RT60 0.45 s with as much room as direct sound, and noise 10 dB below the speech."""
    tail = rng.standard_normal(RATE // 2) * 10 ** (-3 * np.arange(RATE // 2) / RATE / 0.45)
    tail[:80] = 0
    tail /= np.linalg.norm(tail)
    tail[0] = 1
    size = len(wave) + len(tail)
    heard = np.fft.irfft(np.fft.rfft(wave, size) * np.fft.rfft(tail, size), size)[: len(wave)]
    if noise is None:
        noise = np.convolve(rng.standard_normal(len(wave)), 0.9 ** np.arange(50))
    noise = np.resize(np.roll(noise, rng.integers(len(noise))), len(wave))
    return (heard / np.sqrt(2) + noise / noise.std() * LEVEL / np.sqrt(10)).astype(np.float32)


def meanings(recogniser, wave, asked=None):
    return listen(recogniser, [wave], [(0, asked)]).labels


def events(recogniser, wave, kind):
    return [
        event
        for event in (*recogniser.feed(wave, 0), *recogniser.finish())
        if isinstance(event, kind)
    ]
