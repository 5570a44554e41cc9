"""Speaks the demo game and the tests' clips, in voices that the models were not trained on."""

import random
import re
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.sets import games
from benchmarks.sets.held_back_sayings import held_back
from benchmarks.sets.held_out_voices import HeldOutVoices, meaning_of, speaker_name
from benchmarks.sets.kitchen import levelled, with_pauses
from companion.clips.manifest import Row, write_manifest
from companion.language.parser import parse
from models.recipe.data.clips import RATE, Wave
from models.recipe.data.synthesis import KOKORO_TEST_VOICES

_VOICES = {"A": "af_bella", "B": "im_nicola"}
_PLAIN_LINES, _LOOSE_LINES = 8, 2  # for each voice of the accuracy test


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
            _save(folder / f"{text.replace(',', '').replace(' ', '-')}.opus", wave)


def speak_accuracy_clips(work: Path, manifest: Path) -> None:
    """Lines drawn by lot and spoken anew. Tune nothing on them, and keep those that fail."""
    voices, rng, rows = HeldOutVoices(work, take="-accuracy"), random.Random("accuracy"), []
    sayings = [s.said for s in held_back() if (r := parse(s.said)) and not r.is_bare_answer]
    manifest.parent.mkdir(exist_ok=True)
    for voice in KOKORO_TEST_VOICES:
        texts = rng.sample(sorted(set(games.announcements(rng))), _PLAIN_LINES)
        texts += rng.sample(sayings, _LOOSE_LINES)
        for number, (text, wave) in enumerate(zip(texts, voices.say(voice, texts), strict=True)):
            _save(path := manifest.with_name(f"{voice}-{number}.opus"), wave)
            rows.append(Row(path, text, meaning_of(text), speaker_name(voice), kind="synthetic"))
    write_manifest(manifest, rows)


def _save(path: Path, wave: Wave) -> None:
    soundfile.write(path, with_pauses([levelled(wave)], 0.1), RATE, "OPUS", format="OGG")
