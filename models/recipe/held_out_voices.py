"""The synthetic voices that are kept out of training, and what they have said so far."""

import random
import zlib
from functools import cached_property
from pathlib import Path

import numpy as np

from models.recipe import synthesis
from models.recipe.clips import RATE, Wave, to_mono_16k, trim
from models.recipe.script import pronounce

# A child-like voice is a woman's, spoken slowly and played this much faster: pitch and formants rise.
CHILD_FACTORS = {"af_sky": 1.25, "hf_beta": 1.2, "ef_dora": 1.3}
ESPEAK_VOICES = synthesis.ESPEAK_TEST_VOICES[:2]
VOICES = (*synthesis.KOKORO_TEST_VOICES, *ESPEAK_VOICES)


def speaker_name(voice: str) -> str:
    if voice in ESPEAK_VOICES:
        return f"espeak-{voice}"
    return f"kokoro-{voice}" + ("-child" if voice in CHILD_FACTORS else "")


class HeldOutVoices:
    def __init__(self, work: Path) -> None:
        self._work = work

    @cached_property
    def _kokoro(self) -> synthesis.Kokoro:
        return synthesis.Kokoro(self._work)

    def say(self, voice: str, text: str) -> Wave:
        path = self._work / "said" / voice / f"{zlib.crc32(text.encode()):08x}.npy"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, trim(self._synthesise(voice, text)))
        wave: Wave = np.load(path)
        return wave

    def _synthesise(self, voice: str, text: str) -> Wave:
        rng = random.Random(voice + text)
        line = pronounce(text, rng)
        if voice in ESPEAK_VOICES:
            return synthesis.espeak_say(line, voice, rng)
        factor = CHILD_FACTORS.get(voice, 1)
        speed = rng.uniform(0.85, 1.05) / factor
        (wave,) = self._kokoro.say([line], self._kokoro.styles[voice], speed, rng)
        return to_mono_16k(wave, int(RATE * factor))
