"""People who say the same words many times, so that some takes can teach and others be heard.

Their words stand in for the game's, in a new way for each household that is drawn.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from companion.audio.recordings import read_whole
from companion.base.errors import BadInput
from companion.hearing.lexicon import Lexicon
from companion.language.usage import card_words
from companion.rules.cards import DECK
from models.recipe.data.clips import Wave
from models.recipe.data.open_corpus import read_table

SEATS = 4
CARDS = [card_words(card) for card in DECK]
PRACTISED_MOVES = [("olsen",), ("trekker",), ("pass",)]
UNPRACTISED = [("angre",), ("ferdig",), ("pause",)]
_PRACTICE_TAKES = 3
_GAME_WORDS = sorted({word for words in (*CARDS, *PRACTISED_MOVES, *UNPRACTISED) for word in words})

Speaker = Mapping[str, Sequence[Wave]]  # the takes of each word


@dataclass(frozen=True)
class Household:
    seats: Sequence[Speaker]
    guests: Sequence[Speaker]
    stand_ins: Mapping[str, str]  # for each game word
    other_words: Sequence[str]
    lexicon: Lexicon

    def says(
        self, speaker: Speaker, words: Sequence[str], rng: random.Random, *, practising: bool
    ) -> Wave:
        every = (speaker[self.stand_ins.get(word, word)] for word in words)
        some = (t[:_PRACTICE_TAKES] if practising else t[_PRACTICE_TAKES:] for t in every)
        return np.concatenate([wave / wave.std() for wave in map(rng.choice, some)])


class Households:
    def __init__(self, folder: Path) -> None:
        """The folder's last family is left unread, to measure on."""
        self._ipa = {
            row["word"]: row["ipa"] for row in read_table(folder / "words.tsv", "word ipa")
        }
        rows = read_table(folder / "manifest.tsv", "path start length word")
        self._speakers: list[Speaker] = []
        for name in sorted({row["path"] for row in rows})[:-SEATS]:
            sound, takes = read_whole(folder / name), defaultdict(list)
            for row in (row for row in rows if row["path"] == name):
                takes[row["word"]].append(sound[int(row["start"]) :][: int(row["length"])])
            self._speakers.append(takes)
        if len(self._speakers) < 2 * SEATS or len(self._ipa) <= len(_GAME_WORDS):
            raise BadInput(
                f"{folder} needs {3 * SEATS} speakers and more than {len(_GAME_WORDS)} words."
            )

    def draw(self, rng: random.Random) -> Household:
        people = rng.sample(self._speakers, len(self._speakers))
        words = rng.sample(sorted(self._ipa), len(self._ipa))
        stand_ins = dict(zip(_GAME_WORDS, words, strict=False))
        lexicon = Lexicon({word: [self._ipa[other]] for word, other in stand_ins.items()})
        return Household(
            people[:SEATS], people[SEATS:], stand_ins, words[len(stand_ins) :], lexicon
        )
