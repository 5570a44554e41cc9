"""What the two opinions share: how words sound, what readings cost, and the form of a result."""

from dataclasses import dataclass
from functools import cache
from math import log

from companion.language.lexicon import pronunciations
from companion.language.names import entry_for
from companion.language.phones import SHARES, UNITS

Words = tuple[str, ...]
Sounds = dict[tuple[int, ...], float]  # each phone sequence, with its cost

# Costs and margins are natural logarithms of odds: a margin of 2.3 is ten to one.
WORD_COST = 0.7  # keeps short optional words from being read into noise
BESIDE_COST = 1.0  # for reading a move as only a part of what was said
TALK_COST = 1.0  # for each frame with a phone in it, when the sound is read as other talk
# In doubt a network guesses the commonest phones, so that any faint word would become "ti".
_COMMONNESS_COST = 0.5
_USUAL_SHARE = 0.06  # a phone that is this common costs nothing
STOPS = {UNITS.index(stop) for stop in "ptk"}  # each begins with a silence that is no pause


@dataclass(frozen=True)
class Opinion:
    """One network's readings of an utterance. Other talk beside a move is the word UNKNOWN."""

    margins: dict[Words, float]  # how much better each fits the sound than any other talk would
    floor: float  # no reading that is left out fits better than this
    ceiling: float = 0.0  # the margin of a reading that were certain; Vosk does not tell it
    goes_on: bool = False  # speech is heard to the very end of the sound
    blur: float = 0.0  # the entropy of what is heard where there are phones; noise raises it

    @property
    def best(self) -> float:
        return max(self.margins.values(), default=self.floor)


@cache
def sounds_of(word: str) -> Sounds:
    return {
        phones: cost + WORD_COST + _COMMONNESS_COST * _commonness(phones)
        for phones, cost in pronunciations(entry_for(word)).items()
    }


def _commonness(phones: tuple[int, ...]) -> float:
    return sum(log(SHARES[phone] / _USUAL_SHARE) for phone in phones)
