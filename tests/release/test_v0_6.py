"""What version 0.6 stored. It wrote the state folders in v0.6/, and shipped that settings file.

Add to this file, but change no expectation and no sample.
"""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from companion.cli.main import main
from companion.journal.journal import Journal
from companion.settings import Settings, load
from tests.referee.table import Table

SAMPLES = Path(__file__).parent / "v0.6"
GAME = {"type": "game", "ended": "2026-12-31T23:43:17+00:00", "players": ["Åse", "Per"], "left": []}
GAMES = [GAME | {"out": [winner], "olsen": 3 - winner} for winner in (1, 2)]


@pytest.fixture
def games_in(capsys):
    def run(folder):
        assert main(["history", "--json", "--state-dir", str(folder)]) == 0
        printed = capsys.readouterr()
        assert printed.err == ""
        lines = map(json.loads, printed.out.splitlines())
        return [{key: x[key] for key in GAMES[0]} for x in lines if x["type"] == "game"]

    return run


@contextmanager
def table_in(folder):
    with Journal(folder) as journal:
        yield Table(None, None, journal=journal)
        assert journal.take_remarks() == []


def position(state):
    return str(state.top), state.suit, state.turn, state.hands


def test_the_settings_are_read():
    assert load(SAMPLES / "settings.toml") == Settings()


@pytest.mark.parametrize("folder", ["state-playing", "state-over"])
def test_history(games_in, folder):
    assert games_in(SAMPLES / folder) == GAMES


def test_a_saved_game_can_be_undone_to_the_deal(tmp_path):
    with table_in(shutil.copytree(SAMPLES / "state-playing", tmp_path / "state")) as table:
        assert position(table.say("angre").state) == ("ruter 8", "spar", 2, (3, 5))
        assert position(table.say(*["angre"] * 4).state) == ("ruter 9", "ruter", 1, (5, 5))


def test_a_saved_game_is_played_out_with_its_names_and_choices(games_in, tmp_path):
    folder = shutil.copytree(SAMPLES / "state-playing", tmp_path / "state")
    with table_in(folder) as table:
        chosen = table.state.preferences
        assert (chosen.names, chosen.volume, chosen.rules.draw_limit) == (("Åse", "Per"), 8, 2)
        assert position(table.state) == ("ruter 8", "spar", 1, (3, 7))
        table.say("spar fire og hjerter fire, Olsen", "pass")
    with table_in(folder) as table:
        assert position(table.state) == ("hjerter 4", "hjerter", 1, (1, 9))
        table.say("hjerter ess, ferdig").wait()
        assert [(row.player, row.wins) for row in table.state.tally] == [("Åse", 2), ("Per", 1)]
    *earlier, last = games_in(folder)
    assert (earlier, last["players"], last["out"]) == (GAMES, ["Åse", "Per"], [1])


def test_a_finished_game_still_counts_after_the_next_deal(games_in, tmp_path):
    folder = shutil.copytree(SAMPLES / "state-over", tmp_path / "state")
    with table_in(folder) as table:
        assert position(table.say("nytt spill", "spar ni").state) == ("spar 9", "spar", 1, (5, 5))
    assert games_in(folder) == GAMES
