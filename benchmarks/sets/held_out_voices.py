"""The synthetic voices that are kept out of training, and what they have said so far."""

import random
import zlib
from collections.abc import Sequence
from functools import cached_property
from math import ceil
from pathlib import Path

import numpy as np

from companion.events.labels import labels
from companion.language.parser import parse
from models.recipe.data import synthesis
from models.recipe.data.clips import RATE, Wave, to_mono_16k, trim
from models.recipe.data.norwegian import HALVES
from models.recipe.data.script import pronounce

# A child-like voice is a woman's played this much faster: pitch and formants rise.
CHILD_FACTORS = {"af_sky": 1.25, "hf_beta": 1.2, "ef_dora": 1.3}
_IN_ONE_GO = 8
_CHATTER = Path(__file__).with_name("chatter.txt")
ESPEAK_VOICES = synthesis.ESPEAK_TEST_VOICES[:2]
VOICES = (*synthesis.KOKORO_TEST_VOICES, *ESPEAK_VOICES)


def speaker_name(voice: str) -> str:
    if voice in ESPEAK_VOICES:
        return f"espeak-{voice}"
    return f"kokoro-{voice}" + ("-child" if voice in CHILD_FACTORS else "")


def chatter_of(voice: str, half: str) -> list[str]:
    """This voice's share of the table talk that is full of game words."""
    lines = [t for t in _CHATTER.read_text("utf-8").splitlines() if not t.startswith("#")]
    return lines[HALVES.index(half) :: 2][VOICES.index(voice) % 3 :: 3]


def meaning_of(plain: str) -> str:
    """As a manifest writes it."""
    reading = parse(plain)
    assert reading, plain
    return ", ".join(labels(reading.meanings))


class HeldOutVoices:
    def __init__(self, work: Path, take: str = "") -> None:
        """In another `take` the same words are spoken anew."""
        self._work, self._take = work, take

    @cached_property
    def _kokoro(self) -> synthesis.Kokoro:
        return synthesis.Kokoro(self._work)

    def say(self, voice: str, texts: Sequence[str]) -> list[Wave]:
        """Kokoro adds stray syllables to a lone short phrase, so several are said in one go."""
        folder = self._work / f"said{self._take}" / voice
        folder.mkdir(parents=True, exist_ok=True)
        paths = {text: folder / f"{zlib.crc32(text.encode()):08x}.npy" for text in texts}
        missing = [text for text, path in paths.items() if not path.exists()]
        groups = ceil(len(missing) / _IN_ONE_GO)
        for group in (missing[first::groups] for first in range(groups)):
            for text, wave in zip(group, self._synthesise(voice, group), strict=True):
                np.save(paths[text], trim(wave))
        return [np.load(paths[text]) for text in texts]

    def _synthesise(self, voice: str, texts: list[str]) -> list[Wave]:
        rng = random.Random(voice + texts[0] + self._take)
        lines = [pronounce(text, rng) for text in texts]
        if voice in ESPEAK_VOICES:
            return [synthesis.espeak_say(line, voice, rng) for line in lines]
        factor = CHILD_FACTORS.get(voice, 1)
        speed = rng.uniform(0.7, 0.85) / factor**0.7
        filler = pronounce("så", rng)
        style = self._kokoro.styles[voice]
        waves = self._kokoro.say([filler, *lines, filler], style, speed, rng, apart=True)
        return [to_mono_16k(wave, int(RATE * factor)) for wave in waves[1:-1]]
