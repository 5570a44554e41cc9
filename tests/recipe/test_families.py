import json
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace

import pytest

pytest.importorskip("pyroomacoustics", reason="the recipe extra is not installed")

from benchmarks.family_games import outcomes
from benchmarks.sets.families import scripts_of
from benchmarks.sets.held_back_sayings import Saying

pytestmark = pytest.mark.slow


def timed(script):
    said = [replace(u, start=3 * n, end=3 * n + 1) for n, u in enumerate(script.utterances)]
    return replace(script, utterances=said)


def plainly(utterance):
    words = {"draw": "trekker", "call": "olsen", "out": "ferdig", "other": "hm"}
    words |= {"card": "", "suit": "vrir til "}
    parts = (label.partition(":") for label in utterance.meaning.split(", "))
    return " ".join(words.get(kind, kind) + value for kind, _, value in parts)


def scored(script, texts):
    command = [sys.executable, "-c", "from companion.cli.main import main; main()", "replay", "-"]
    command += ["--json", "--players", str(len(script.voices)), "--cards", "5"]
    output = subprocess.check_output(command, input="\n".join(texts), text=True)
    # A typed line is known at once, and a spoken one when it has ended.
    lines = [json.loads(line) for line in output.splitlines()]
    lines = [line | {"t": line["t"] + (line["type"] == "state")} for line in lines]
    held = defaultdict(list)
    for measure, holds, _ in outcomes(script, lines):
        held[measure].append(holds)
    return held


@pytest.mark.parametrize("number", range(4))
def test_the_referee_agrees_with_a_familys_game_when_it_is_typed_plainly(number):
    script = timed(scripts_of("calibration")[number])
    held = scored(script, map(plainly, script.utterances))
    assert len(held) == 11
    for measure, holds in held.items():
        assert set(holds) == {"right" in measure or measure.endswith("heard")}, measure


def test_a_missed_card_a_wrong_card_and_a_false_move_are_counted():
    script = timed(scripts_of("calibration")[0])
    texts = [plainly(utterance) for utterance in script.utterances]
    cards = [n for n, u in enumerate(script.utterances) if u.kind == "card"]
    texts[cards[3]], texts[cards[9]] = "hm", texts[cards[0]]
    texts[texts.index("hm", cards[3] + 1)] = "trekker"
    held = scored(script, texts)
    assert (held["Plain cards heard"] + held["Loose cards heard"]).count(False) == 2
    assert held["Cards heard as another"].count(True) == 1
    assert held["Table talk taken for a move"].count(True) == 1
    assert not held["Top card right after each card"][3]


@pytest.mark.parametrize(
    ("said", "its_plain", "plain", "reworded"),
    [
        ("æ tar spar fem", "spar fem", "kløver ti", "æ tar kløver ti"),
        ("femmer i spar", "spar fem", "ruter fem", "femmer i ruter"),
        ("femmer i spar", "spar fem", "ruter seks", None),
        ("et ess i spar", "spar ess", "spar to", None),
        ("spar fem da", "spar fem", "spar fem, olsen", None),
        (
            "spar åtte, ta ruter",
            "spar åtte, vrir til ruter",
            "ruter åtte, vrir til spar",
            "ruter åtte, ta spar",
        ),
    ],
)
def test_a_saying_takes_other_cards_only_where_it_stays_norwegian(said, its_plain, plain, reworded):
    assert Saying(said, its_plain, "spar fire").reworded(plain) == reworded
