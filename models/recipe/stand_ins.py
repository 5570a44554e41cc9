"""Cards made of other human Norwegian words, since no human recording of a card is at hand.

Thresholds that meet only synthetic moves and human talk learn that whatever sounds human is talk.
So each suit and rank borrows the sound of some other word, and two such words make a card.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np

from companion.hearing.search import phone_tree
from companion.hearing.speech_model import sounds_of
from companion.language.lexicon import Entry, entries
from companion.language.phones import phones_of
from companion.rules.cards import Suit
from models.recipe.clips import Clip, to_pcm
from models.recipe.games import RANK_WORDS
from models.recipe.phonemiser import to_ipa

_SUITS, _RANKS = [str(suit) for suit in Suit], list(RANK_WORDS.values())
_NEAREST = 30  # words in length, among which one is drawn

StandIns = Mapping[str, Clip]  # for each word of a card


def choose(words: Sequence[Clip], rng: random.Random) -> StandIns:
    """Each clip has its word after the first slash of its source. Too few of them give none."""
    others = {w: clip for clip in words if (w := _word(clip)).isalpha() and w not in entries()}
    if len(others) < len(_SUITS) + len(_RANKS):
        return {}
    lengths = {word: len(phones_of(to_ipa(word, "nb"))) for word in others}
    chosen = {}
    for word in _SUITS + _RANKS:
        wanted = len(phones_of(entries()[word].ipa[0]))
        gaps = {other: abs(lengths[other] - wanted) + rng.random() for other in others}
        chosen[word] = others.pop(rng.choice(sorted(gaps, key=gaps.__getitem__)[:_NEAREST]))
    return chosen


def cards(stand_ins: StandIns, rng: random.Random) -> Iterator[Clip]:
    """One of each rank, with the card's name after the slash of its source."""
    for rank in _RANKS:
        suit = rng.choice(_SUITS)
        waves = [stand_ins[word].samples.astype(np.float32) for word in (suit, rank)]
        wave = np.concatenate([wave / wave.std() for wave in waves])
        yield Clip(to_pcm(wave), (), f"stand-in/{suit} {rank}")


@contextmanager
def in_the_lexicon(stand_ins: StandIns) -> Iterator[None]:
    """An interpreter that is built meanwhile listens for the stand-ins."""
    borrowed = {word: Entry((to_ipa(_word(clip), "nb"),)) for word, clip in stand_ins.items()}
    try:
        with patch.dict(entries(), borrowed):
            _forget_sounds()
            yield
    finally:
        _forget_sounds()


def _forget_sounds() -> None:
    sounds_of.cache_clear()
    phone_tree.cache_clear()


def _word(clip: Clip) -> str:
    return clip.source.partition("/")[2]
