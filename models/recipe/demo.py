"""Speaks the demo game and the tests' clips, in voices that the models were not trained on."""

import re
from pathlib import Path

import numpy as np
import soundfile

from models.recipe.clips import RATE
from models.recipe.held_out_voices import HeldOutVoices
from models.recipe.kitchen import levelled, with_pauses

_VOICES = {"A": "af_bella", "B": "im_nicola"}


def speak_game(work: Path, transcript: Path) -> None:
    voices = HeldOutVoices(work)
    script = transcript.read_text("utf-8")
    lines = re.findall(r"^@(\d+) \[stemme (\w+)\] ([^#?\n]+)", script, re.MULTILINE)
    seconds = int(lines[-1][0]) + 3
    game = np.random.default_rng(0).normal(0, 2e-4, seconds * RATE).astype(np.float32)
    for label, voice in _VOICES.items():
        mine = [(start, text) for start, speaker, text in lines if speaker == label]
        waves = voices.say(voice, [text.strip().lower() for _, text in mine])
        for (start, _), wave in zip(mine, waves, strict=True):
            game[int(start) * RATE :][: len(wave)] += levelled(wave) * 2
    soundfile.write(transcript.with_suffix(".opus"), game, RATE, "OPUS", format="OGG")


def speak_test_clips(work: Path, listing: Path) -> None:
    """`listing` has a voice and a text on each line. The clips are saved beside it."""
    voices = HeldOutVoices(work)
    lines = re.findall(r"^(\w+) +(.+)", listing.read_text("utf-8"), re.MULTILINE)
    for voice in dict(lines):
        texts = [text for speaker, text in lines if speaker == voice]
        (folder := listing.parent / voice).mkdir(exist_ok=True)
        for text, wave in zip(texts, voices.say(voice, texts), strict=True):
            path = folder / f"{text.replace(',', '').replace(' ', '-')}.opus"
            soundfile.write(path, with_pauses([levelled(wave)], 0.1), RATE, "OPUS", format="OGG")
