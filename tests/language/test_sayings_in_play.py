"""Colourful model-written sayings, each said in a game and judged by what it does there."""

import csv
from copy import copy
from functools import cache
from pathlib import Path

import pytest

from companion.events.actions import Understood
from companion.events.labels import labels
from companion.events.state import Preferences
from tests.referee.table import Table

HERE = Path(__file__).parent
SHARED = HERE.parents[2] / "shared/next/sayings.tsv"
NAMES = ("Ingrid", "Ola", "Mormor")
BARE_ANSWERS = ("yes", "no", "suit", "rank", "number", "name")
FIELDS = ("phase", "top", "suit", "turn", "hands", "out", "questions", "knocks")


@cache
def table_after(before):
    table = Table(None, None, preferences=Preferences(names=NAMES))
    return table.say(*filter(None, before.split(" | ")))


@cache
def effect(before, said):
    table = copy(table_after(before))
    table.referee, table.actions = copy(table.referee), []
    summary = table.say(said).wait().summary()
    heard = [each.reading for each in table.actions if isinstance(each, Understood)]
    return [summary[key] for key in FIELDS], {m for one in heard for m in labels(one.meanings)}


def holds(said, same_as, before):
    state, meanings = effect(before, said)
    untouched, _ = effect(before, "så fint vær det er")
    if not same_as:
        is_idle = (m.split(":")[0] in BARE_ANSWERS or m.startswith("ask-") for m in meanings)
        return state == untouched and all(is_idle)
    wanted, wanted_meanings = effect(before, same_as)
    return state == wanted and (wanted != untouched or set() < wanted_meanings <= meanings)


def missed_and_taken(path):
    """Each as the sayings that went wrong, and how many were tried."""
    with path.open(encoding="utf-8") as file:
        rows = [
            (r["said"], r["same_as"], r["before"]) for r in csv.DictReader(file, delimiter="\t")
        ]
    kinds = [row for row in rows if row[1]], [row for row in rows if not row[1]]
    return [([row[0] for row in kind if not holds(*row)], len(kind)) for kind in kinds]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "understood"),
    [
        (HERE / "colourful-sayings.tsv", 0.85),
        (HERE / "later-colourful-sayings.tsv", 0.75),
        (HERE / "tuned-colourful-sayings.tsv", 0.9),
        (SHARED, 0.95),
    ],
    ids=["held back", "written later", "tuned on", "shared"],
)
def test_a_colourful_wording_does_what_its_plain_form_does(path, understood):
    if not path.exists():
        pytest.skip("../shared/next is absent")
    (missed, wordings), (taken, talk) = missed_and_taken(path)
    print(f"{path.name}: {len(missed)} of {wordings} missed, {len(taken)} of {talk} taken")
    assert len(missed) <= (1 - understood) * wordings, missed
    assert len(taken) <= 0.02 * talk, taken
