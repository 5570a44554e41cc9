"""How the game's words sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from companion.language.phones import phones_of

# Costs are in nats: how much better an unusual form must fit the sound to beat a usual one.
RARE_WORD_COST = 1.5
DIALECT_COST = 0.5
PASSING_COST = 1.0


@dataclass(frozen=True)
class Entry:
    ipa: tuple[str, ...]
    rare: bool = False


@dataclass(frozen=True)
class FirstName:
    spellings: tuple[str, ...]  # the usual one first
    entry: Entry

    @property
    def word(self) -> str:
        return self.spellings[0].lower()


@cache
def entries() -> dict[str, Entry]:
    """The game's words and the first names."""
    return {name.word: name.entry for name in first_names()} | game_words()


@cache
def game_words() -> dict[str, Entry]:
    rows = _rows("lexicon.txt")
    return {word.rstrip("*"): Entry(tuple(ipa), word.endswith("*")) for word, *ipa in rows}


@cache
def first_names() -> tuple[FirstName, ...]:
    rows = _rows("names.txt")
    return tuple(FirstName(tuple(name.split("/")), Entry(tuple(ipa))) for name, *ipa in rows)


def _rows(file: str) -> list[list[str]]:
    text = files(__package__).joinpath(file).read_text(encoding="utf-8")
    return [line.split() for line in text.splitlines() if line and not line.startswith("#")]


def pronunciations(entry: Entry) -> dict[tuple[int, ...], float]:
    """Each phone sequence that may stand for the word, with its cost."""
    costs: dict[tuple[int, ...], float] = {}
    for index, ipa in enumerate(entry.ipa):
        cost = RARE_WORD_COST * entry.rare + DIALECT_COST * (index > 0)
        for form, extra in [(ipa, 0.0), *((form, PASSING_COST) for form in _passing_forms(ipa))]:
            if phones := phones_of(form):
                costs[phones] = min(costs.get(phones, cost + extra), cost + extra)
    return costs


def _passing_forms(ipa: str) -> Sequence[str]:
    """What the tempo and the neighbouring words do to a word."""
    # In the east and north a final r melts into the next word, and turns its s into sj.
    forms = [ipa[:-1]] if ipa.endswith("r") else []
    if ipa.endswith("ː") and "ˈ" in ipa:  # said slowly, a long final vowel glides off: "tre-ə"
        forms += [ipa + "ə", ipa.replace("eː", "iːə")]
    if ipa.startswith(("trˈeː", "vrˈ")):  # and a tapped r gets a vowel before it
        forms += [form.replace("r", "ər", 1) for form in (ipa, *forms)]
    if ipa.startswith(("sˈɛ", "sˈy", "si")):
        forms.append("ʂ" + ipa[1:])
    return forms
