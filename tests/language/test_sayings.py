"""The model-written sayings. Each should mean what its plain form means, and talk nothing."""

import csv
from pathlib import Path

import pytest

from companion.events import meanings as m
from companion.events.labels import labels
from companion.language.parser import parse

NAMES = ("Ingrid", "Ola", "Mormor")

AWAITED = (["call"], ["joking"], ["resume"], ["hands-on"])


def meanings(text):
    reading = parse(text, NAMES)
    return reading.meanings if reading else ()


def is_taken(text):
    """A bare answer counts only when asked for, and so do a few words in other talk. A question
    that gets an answer changes nothing."""
    reading = parse(text, NAMES)
    if reading and all(map(m.is_a_question, reading.meanings)):
        return False
    is_a_mere_mention = reading and reading.among_words and labels(reading.meanings) in AWAITED
    return bool(reading) and not reading.is_bare_answer and not is_a_mere_mention


def in_effect(said):
    """A "ja" changes no move, nor a "nei" a repair, and a call may come before its card."""
    takes_back = any(isinstance(meaning, m.Lay) for meaning in said)
    idle = (m.Plain.YES, *([] if takes_back else [m.Plain.NO]))
    kept = [one for one in said if one not in idle and not isinstance(one, m.Accuses)] or said
    kept = [m.Call(each.words) if isinstance(each, m.Call) else each for each in kept]
    plain = [m.Draw(each.count) if isinstance(each, m.Draw) else each for each in kept]
    plain = [m.BareSuit(each.suit) if isinstance(each, m.Twist) else each for each in plain]
    return sorted(plain, key=lambda meaning: isinstance(meaning, m.Call))


@pytest.mark.parametrize(
    ("file", "understood", "taken"),
    [
        ("sayings.tsv", 0.97, 0.005),
        ("hard-sayings.tsv", 0.85, 0.02),
        ("unseen-sayings.tsv", 0.8, 0.02),
    ],
)
@pytest.mark.slow
def test_wordings_are_understood_and_talk_is_not_taken(file, understood, taken):
    with Path(__file__).with_name(file).open(encoding="utf-8") as table:
        rows = [(row["said"], row["same_as"]) for row in csv.DictReader(table, delimiter="\t")]
    wordings = [(said, plain) for said, plain in rows if plain]
    talk = [said for said, plain in rows if not plain]
    assert all(meanings(plain) for _, plain in wordings)

    missed = [s for s, plain in wordings if in_effect(meanings(s)) != in_effect(meanings(plain))]
    mistaken = [said for said in talk if is_taken(said)]
    print(f"{file}: {len(missed)} of {len(wordings)} missed, {len(mistaken)} of {len(talk)} taken")
    assert len(missed) <= (1 - understood) * len(wordings), missed
    assert len(mistaken) <= taken * len(talk), mistaken
