"""How the game's words sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from companion.language.phones import phones_of

# Costs are in nats: how much better an unusual form must fit the sound to beat a usual one.
RARE_WORD_COST = 1.5
DIALECT_COST = 0.5
JOINED_COST = 1.0


@dataclass(frozen=True)
class Entry:
    ipa: tuple[str, ...]
    rare: bool = False


@cache
def entries() -> dict[str, Entry]:
    text = files(__package__).joinpath("lexicon.txt").read_text(encoding="utf-8")
    rows = [line.split() for line in text.splitlines() if line and not line.startswith("#")]
    return {word.rstrip("*"): Entry(tuple(ipa), word.endswith("*")) for word, *ipa in rows}


def pronunciations(entry: Entry) -> dict[tuple[int, ...], float]:
    """Each phone sequence that may stand for the word, with its cost."""
    costs: dict[tuple[int, ...], float] = {}
    for index, ipa in enumerate(entry.ipa):
        cost = RARE_WORD_COST * entry.rare + DIALECT_COST * (index > 0)
        for form, extra in [(ipa, 0.0), *((joined, JOINED_COST) for joined in _joined_forms(ipa))]:
            if phones := phones_of(form):
                costs[phones] = min(costs.get(phones, cost + extra), cost + extra)
    return costs


def _joined_forms(ipa: str) -> Sequence[str]:
    """In the east and north a final r melts into the next word, and turns its s into sj."""
    forms = [ipa[:-1]] if ipa.endswith("r") else []
    if ipa.startswith(("sˈɛ", "sˈy", "si")):
        forms.append("ʂ" + ipa[1:])
    return forms
