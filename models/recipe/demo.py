"""Speaks the demo game, in voices that the models were not trained on."""

import re
from pathlib import Path

import numpy as np
import soundfile

from models.recipe.clips import RATE
from models.recipe.held_out_voices import HeldOutVoices
from models.recipe.kitchen import levelled

_VOICES = ("af_bella", "im_nicola")


def speak_game(work: Path, transcript: Path) -> None:
    voices = HeldOutVoices(work)
    lines = re.findall(r"^@(\d+) ([^#\n]+)", transcript.read_text("utf-8"), re.MULTILINE)
    seconds = int(lines[-1][0]) + 3
    game = np.random.default_rng(0).normal(0, 2e-4, seconds * RATE).astype(np.float32)
    for number, (start, text) in enumerate(lines):
        wave = levelled(voices.say(_VOICES[number % len(_VOICES)], text.strip()))
        game[int(start) * RATE :][: len(wave)] += wave * 2
    soundfile.write(transcript.with_suffix(".opus"), game, RATE, "OPUS", format="OGG")
