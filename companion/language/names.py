"""The players' names: which are allowed, which can be listened for, and which sound alike."""

import re
import unicodedata
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from itertools import chain, product

from companion.language.lexicon import Entry, entries, first_names, game_words
from companion.language.phones import phones_of
from companion.language.spelling import visible, words_of
from companion.language.vocabulary import vocabulary

LONGEST_NAME = 30  # characters

_JOINER = "\N{ZERO WIDTH JOINER}"  # a part of many emoji
# Unicode's classes of the marks that turn the text after them round.
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")

# Norwegian spelling to sound, in order. An "o" is mostly short and open before two consonants.
_LETTER_RULES = (
    ("aa", "å"), ("ph", "f"), ("th", "t"), ("ch(?=r)|ck|q", "k"), ("s[kc]?[jh]|ch|sk(?=[iy])", "ʃ"),
    ("[kt]j|^k(?=[iy])", "ç"), ("^[hg]j", "j"), ("c(?=[eiy])|z", "s"), ("c", "k"), ("x", "ks"),
    ("w", "v"), ("ng", "ŋ"), ("au", "æʉ"), ("ei", "æɪ"), ("u", "ʉ"), ("o(?=[^aeiouyæøå]{2})", "ɔ"),
    ("o", "u"), ("å", "o"), ("(?<=[aeiʉ])h$|(?<=[ln])d$", ""),
)  # fmt: skip
_OTHER_LETTERS = str.maketrans(
    {"ä": "æ", "ö": "ø", "ü": "y", "å": "aa", "ð": "d", "þ": "t", "ł": "l"}
)


class BadName(ValueError):
    """Its text is English, for a log, and `norwegian` is for the family."""

    def __init__(self, english: str, norwegian: str) -> None:
        super().__init__(english)
        self.norwegian = norwegian


def checked_names(typed: Iterable[str]) -> tuple[str, ...]:
    """One table's names as they are kept and shown. An empty one stands for "spiller N"."""
    names = tuple(map(checked_name, typed))
    given = [visible(name).casefold() for name in names if name]
    if len(set(given)) < len(given):
        raise BadName(
            "give each player a different name",
            "To spillere har samme navn. Gi den ene et kallenavn.",
        )
    return names


def checked_name(typed: str) -> str:
    """Composed, with single spaces, and without the unseen marks that come with pasted text."""
    if any(
        unicodedata.category(c) in ("Cc", "Cs") or unicodedata.bidirectional(c) in _REORDERING
        for c in " ".join(typed.split())
    ):
        raise BadName(
            "use one line of text, with no control characters",
            "Et av navnene har et tegn som ikke kan vises.",
        )
    seen = "".join(c for c in typed if c == _JOINER or unicodedata.category(c) != "Cf")
    name = " ".join(unicodedata.normalize("NFC", seen).split())
    if len(name) > LONGEST_NAME:
        raise BadName(
            f"keep each name to {LONGEST_NAME} letters",
            f"Et navn kan ha høyst {LONGEST_NAME} tegn.",
        )
    return name


class Unusable(Enum):
    """Why a name cannot be listened for: in English for a log, and in Norwegian for the family."""

    GAME_WORD = ("it is a word of the game", "er et ord i spillet")
    SEAT_NUMBER = ("it is a seat's number", "er nummeret på en plass")
    NO_SOUND = ("it has no letters to pronounce", "har ingen bokstaver som dommeren kan si")

    def __init__(self, english: str, norwegian: str) -> None:
        self.english = english
        self.norwegian = norwegian


@lru_cache(maxsize=64)
def unusable(name: str) -> Unusable | None:
    """None for a good name, and for the empty one, which stands for "spiller N"."""
    if not name.strip():
        return None
    words = words_of(name)
    numbers = vocabulary().slots["number"]
    if words[:1] in (["spiller"], ["nummer"]) and (words[-1] in numbers or words[-1].isdigit()):
        return Unusable.SEAT_NUMBER
    if not re.search("[a-zæø]", _letters(name)) or not all(map(_has_sound, words)):
        return Unusable.NO_SOUND
    known = {first_name.word for first_name in first_names()} | vocabulary().slots[
        "namesake"
    ].keys()
    if all(word in game_words() and word not in known for word in words):
        return Unusable.GAME_WORD
    return None


def is_listened_for(name: str) -> bool:
    """Jo is an ordinary name, but far more often the answer to an objection."""
    is_a_namesake = " ".join(words_of(name)) in vocabulary().slots["namesake"]
    return bool(name.strip()) and not unusable(name) and not is_a_namesake


def sound_alike(one: str, other: str) -> bool:
    """One sound apart at most, as "Ola" and "Olav", or "Anne" and "Hanne"."""
    if not (one and other):
        return False
    return any(_nearly_same(a, b) for a, b in product(_sounds(one), _sounds(other)))


def entry_for(word: str) -> Entry:
    """How a word of a name sounds, also in the genitive. An unlisted one goes by its letters."""
    if word in entries():
        return entries()[word]
    if word.endswith("s") and word[:-1] in entries():
        return Entry(tuple(ipa + "s" for ipa in entries()[word[:-1]].ipa))
    sound = _letters(word)
    for letters, sounds in _LETTER_RULES:
        sound = re.sub(letters, sounds, sound)
    return Entry(tuple(dict.fromkeys([sound, re.sub("(?<=i)d(?=s?$)", "", sound)])))


def _letters(text: str) -> str:
    """Without accents."""
    lower = unicodedata.normalize("NFC", text).lower().translate(_OTHER_LETTERS)
    return "".join(c for c in unicodedata.normalize("NFKD", lower) if c.isalpha())


def _has_sound(word: str) -> bool:
    return bool(phones_of(entry_for(word).ipa[0]))


def _sounds(name: str) -> set[tuple[int, ...]]:
    by_word = [map(phones_of, entry_for(word).ipa) for word in words_of(name)]
    return {tuple(chain(*sounds)) for sounds in product(*by_word)}


def _nearly_same(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    return one[1:] in (other, other[1:]) or one == other[1:]
