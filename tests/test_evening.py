"""A family's evening from a transcript, through the live loop and its journal, with no settings."""

import json
from pathlib import Path

import pytest

from companion.app.loop import Loop
from companion.cli.main import main
from companion.events.state import Preferences
from companion.journal.journal import Journal
from companion.language.transcript import read_transcript
from companion.referee.referee import Referee

EVENING = Path(__file__).with_name("evening.txt")
# Games, wins, and times as the Olsen.
TALLY = {"Ola": (3, 2, 1), "Mormor": (3, 1, 0), "Ingrid": (3, 0, 1), "Kari": (2, 0, 1)}

pytestmark = pytest.mark.slow


def printed(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_referee_follows_three_games_without_being_served(capsys):
    lines = printed(capsys, "replay", EVENING)
    states = [line for line in lines if line["type"] == "state"]
    results = {
        tuple(state["names"][seat - 1] for seat in state["out"]): state["names"]
        for state in states
        if state["phase"] == "over"
    }
    assert results == {
        ("Ola", "Mormor"): ["Ingrid", "Ola", "Mormor"],
        ("Mormor", "Kari", "Ingrid"): ["Ingrid", "Ola", "Mormor", "Kari"],
        ("Ola", "Mormor", "Ingrid"): ["Mormor", "Kari", "Ola", "Ingrid"],
    }
    assert any(state["phase"] == "resting" for state in states)
    ruling, question = (line for line in lines if line.get("kind", "info") != "info")
    assert question["text"].startswith("Hvor sitter du, Kari?")
    assert (ruling["kind"], ruling["text"].split()[0]) == ("ruling", "Ingrid")


def test_the_tally_follows_each_person_at_the_table_and_in_the_history(tmp_path, capsys):
    with Journal(tmp_path) as journal, EVENING.open("rb") as source:
        referee = Referee(Preferences(), saved=journal.saved)
        events = read_transcript(source, EVENING.name, lambda: referee.state.preferences.names)
        Loop(referee, [], journal=journal).run(events)
    assert {row.player: (row.games, row.wins, row.olsens) for row in referee.state.evening} == TALLY

    history = printed(capsys, "history", "--state-dir", tmp_path)
    assert sum(line["type"] == "game" for line in history) == 3
    rows = (line for line in history if line["type"] == "tally")
    assert {row["player"]: (row["games"], row["wins"], row["olsens"]) for row in rows} == TALLY
