"""Announcements made of other human Norwegian words, since no human one is at hand.

Weights that meet only synthetic moves and human talk learn that whatever sounds human is talk.
So each suit and rank borrows the sound of some other word, and two such words make a card.
"""

import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from companion.hearing.lexicon import Lexicon
from companion.language.lexicon import entries
from companion.language.phones import phones_of
from companion.language.usage import card_words
from companion.rules.cards import Card, Rank, Suit
from models.recipe.data.clips import Clip, to_pcm
from models.recipe.data.phonemiser import to_ipa

_SUITS, _RANKS = [str(suit) for suit in Suit], [card_words(Card(None, rank))[1] for rank in Rank]
_OPENERS = ["", "", "", "legger"]
_OTHER_PHRASES = "olsen,olsen,trekker,pass,angre,ett kort igjen,nytt spill".split(",")
_WORDS = list(dict.fromkeys(" ".join(_SUITS + _RANKS + _OPENERS + _OTHER_PHRASES).split()))
_NEAREST = 30  # words in length, among which one is drawn

StandIns = Mapping[str, Clip]  # for each word of the announcements


def choose(words: Sequence[Clip], rng: random.Random) -> StandIns:
    """Each clip has its word after the first slash of its source. Too few of them give none."""
    others = {w: clip for clip in words if (w := clip.text).isalpha() and w not in entries()}
    if len(others) < len(_WORDS):
        return {}
    lengths = {word: len(phones_of(to_ipa(word, "nb"))) for word in others}
    chosen = {}
    for word in _WORDS:
        wanted = len(phones_of(entries()[word].ipa[0]))
        gaps = {other: abs(lengths[other] - wanted) + rng.random() for other in others}
        chosen[word] = others.pop(rng.choice(sorted(gaps, key=gaps.__getitem__)[:_NEAREST]))
    return chosen


def draws(words: Sequence[Clip], count: int) -> Iterator[tuple[StandIns, random.Random]]:
    for rng in map(random.Random, range(count)):
        if chosen := choose(words, rng):
            yield chosen, rng


def lexicon(stand_ins: StandIns) -> Lexicon:
    return Lexicon({word: [to_ipa(clip.text, "nb")] for word, clip in stand_ins.items()})


def announcements(stand_ins: StandIns, rng: random.Random) -> Iterator[Clip]:
    """A card of each rank and the other phrases, with the text after the slash of the source."""
    cards = [f"{rng.choice(_OPENERS)} {rng.choice(_SUITS)} {rank}".strip() for rank in _RANKS]
    for text in cards + _OTHER_PHRASES:
        yield _joined([stand_ins[word] for word in text.split()], text)


def talk(words: Sequence[Clip], stand_ins: StandIns, rng: random.Random) -> Iterator[Clip]:
    """Words joined just as the cards are, or the joining itself would speak for a card."""
    taken = {clip.source for clip in stand_ins.values()}
    longest = max(len(clip.samples) for clip in stand_ins.values())
    others = [clip for clip in words if clip.source not in taken and len(clip.samples) <= longest]
    for _ in _RANKS if others else ():
        yield _joined(rng.choices(others, k=len(rng.choice(_OPENERS).split()) + 2), "[talk]")


def _joined(clips: Sequence[Clip], text: str) -> Clip:
    waves = [clip.samples.astype(np.float32) for clip in clips]
    wave = np.concatenate([wave / wave.std() for wave in waves])
    return Clip(to_pcm(wave), (), f"stand-in/{text}")
