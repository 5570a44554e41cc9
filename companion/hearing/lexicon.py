"""How each word may sound: the shipped pronunciations, or the family's own in their place."""

from collections.abc import Mapping, Sequence
from math import log

from companion.language.lexicon import Entry, game_words, pronunciations
from companion.language.names import entry_for
from companion.language.phones import SHARES

Sounds = dict[tuple[int, ...], float]  # each sequence of units, with its cost in nats

WORD_COST = 0.7  # keeps short optional words from being read into noise
# In doubt a network guesses the commonest phones, so that any faint word would become "ti".
_COMMONNESS_COST = 0.5
_USUAL_SHARE = 0.06  # a phone that is this common costs nothing


class Lexicon:
    def __init__(self, own: Mapping[str, Sequence[str]] | None = None) -> None:
        """`own` gives words their sounds in IPA."""
        self.own = {word: tuple(forms) for word, forms in (own or {}).items()}
        self._sounds: dict[str, Sounds] = {}

    def sounds(self, word: str) -> Sounds:
        if word not in self._sounds:
            self._sounds[word] = {
                phones: cost + WORD_COST + _COMMONNESS_COST * _commonness(phones)
                for phones, cost in pronunciations(self._entry(word)).items()
            }
        return self._sounds[word]

    def phones(self, word: str) -> tuple[int, ...]:
        """The usual pronunciation."""
        return next(iter(self.sounds(word)))

    def _entry(self, word: str) -> Entry:
        if word in self.own:
            return Entry(self.own[word])
        if word.endswith("s") and word[:-1] in self.own and word not in game_words():
            return Entry(tuple(ipa + "s" for ipa in self.own[word[:-1]]))  # a name's genitive
        return entry_for(word)


def _commonness(phones: tuple[int, ...]) -> float:
    return sum(log(SHARES[phone] / _USUAL_SHARE) for phone in phones)
