"""A synthetic family with a thick accent: espeak-ng's English voices say look-alike words."""

import random
from functools import cache

import numpy as np
import soxr

from companion.audio.wav import write_wav
from companion.base.samples import RATE
from companion.language.usage import card_words
from companion.rules.cards import DECK
from companion.voice import espeak
from tests.hearing.sounds import levelled, meanings

VOICES = ("en-us+m3", "en-us+f2", "en-us+m1", "en-us+f4")
_LOOK_ALIKES = {
    "spar": "spare",
    "hjerter": "hurter",
    "ruter": "router",
    "kløver": "clover",
    "to": "toe",
    "tre": "tree",
    "sju": "shoe",
    "åtte": "eighty",
    "ni": "nigh",
    "ti": "tie",
    "knekt": "knight",
    "dame": "damey",
    "konge": "congo",
    "ess": "ace",
}
CARDS = {" ".join(card_words(card)): f"card:{card}" for card in DECK}


@cache
def _dry(text, voice):
    sound = espeak.synthesise(" ".join(_LOOK_ALIKES.get(w, w) for w in text.split()), voice)
    return levelled(soxr.resample(sound.pcm / np.float32(32768), sound.rate, RATE))


def take(text, voice, seed):
    """Each seed has a pace and a hiss of its own."""
    rng = np.random.default_rng(seed)
    wave = np.pad(soxr.resample(_dry(text, voice), RATE, RATE * rng.uniform(0.92, 1.08)), RATE // 3)
    return (wave + rng.normal(0, 0.002, len(wave))).astype(np.float32)


def write_round(folder, said=lambda text: text):
    """The 52 cards between four voices, where `said` gives what was really said for each."""
    folder.mkdir(exist_ok=True)
    lines = ["path\ttext\tmeaning\tspeaker"]
    for number, text in enumerate(random.Random(0).sample(sorted(CARDS), len(CARDS))):
        write_wav(folder / f"{number}.wav", take(said(text), VOICES[number % 4], number))
        lines.append(f"{number}.wav\t{text}\t{CARDS[text]}\t{'ABCD'[number % 4]}")
    (folder / "manifest.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / "manifest.tsv"


def cards_right(recogniser):
    """Of 26, each in a new take."""
    return sum(
        meanings(recogniser, take(text, VOICES[number % 4], 1000 + number)) == [CARDS[text]]
        for number, text in enumerate(sorted(CARDS)[::2])
    )
