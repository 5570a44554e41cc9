"""A game owns its players and its rules, and a restart changes nothing."""

import json
import shutil
import time
from pathlib import Path

import pytest

from companion.events import meanings as m
from companion.events.state import Phase, Preferences
from companion.journal import current
from companion.journal.folder import read_history
from companion.journal.journal import Journal
from companion.referee.referee import Referee
from companion.rules.house import HouseRules
from tests.journal.test_journal import WON_BY_ONE, is_within, steps_in
from tests.referee.chaos import tap
from tests.referee.table import FOUR_TWOS, Table

HOUR = 3600
NAMES = Preferences(names=("Ingrid", "Ola"))
DEAL = ("to spillere og fem kort", "spar ni")


@pytest.fixture
def run(tmp_path):
    def run(*lines, hours=0, preferences=NAMES):
        with Journal(tmp_path, clock=lambda: time.time() + hours * HOUR) as journal:
            table = Table(None, None, preferences=preferences, journal=journal)
            for line in lines:
                table.say(line) if isinstance(line, str) else tap(table, line)
            return table.wait()

    return run


def winners(folder):
    return [game.result.players[game.result.out[0] - 1] for game in read_history(folder).games]


def test_new_seats_leave_the_last_game_and_its_correction_with_its_own_players(run, tmp_path):
    run(DEAL[0], *WON_BY_ONE, "nytt spill", m.SetNames(("Ola", "Mormor")))
    table = run()
    assert (table.state.phase, table.state.preferences.names) == (Phase.SETUP, ("Ola", "Mormor"))
    assert "ikke med sist" in run("nei, Mormor vant").said()[-1]
    assert winners(tmp_path) == ["Ingrid"]
    run("nei, Ola vant")
    assert winners(tmp_path) == ["Ola"]


def test_a_game_keeps_its_names_and_rules_when_the_settings_change(run):
    run(*DEAL, "spar to")
    others = Preferences(HouseRules(draw_limit=1), names=("Ola", "Ingrid"))
    state = run("pass", preferences=others).state
    assert (state.preferences.names, state.hands) == (("Ingrid", "Ola"), (4, 8))
    state = run("nytt spill", "ja", "spar ni", "pass", preferences=others).state
    assert (state.preferences.names, state.hands) == (("Ola", "Ingrid"), (6, 5))


def test_undo_after_a_new_game_brings_the_old_one_back_under_its_own_rules(run):
    run(*DEAL, "spar to", "nytt spill", "ja", "vi trekker maks ett kort")
    assert run("angre", "pass").state.hands == (4, 8)


@pytest.mark.parametrize(("hours", "answer"), [(1, "Ingrid leder"), (7, "Ingen har vunnet")])
@pytest.mark.parametrize("then", [(), ("nytt spill",), ("nytt spill", "spar ni", "spar to")])
def test_an_evening_outlasts_a_restart_but_not_six_hours(run, hours, answer, then):
    run(DEAL[0], *WON_BY_ONE, *then)
    assert answer in " ".join(run("hva er stillingen", hours=hours).said())


def test_who_begins_a_pause_and_an_open_question_come_back(run):
    run(DEAL[0], "Ola begynner")
    assert run("spar ni", "pause").state.turn == 2
    assert run("spar to").state.phase is Phase.RESTING
    run("fortsett", "nytt spill")
    table = run("ja")
    assert "Vil dere begynne på nytt?" in table.said()
    assert table.state.phase is Phase.SETUP


def test_the_first_out_keeps_the_win_when_the_others_walk_away(run, tmp_path):
    first_out = (f"{FOUR_TWOS}, Olsen", "hjerter fem", "hjerter seks", "hjerter ti, ferdig")
    run("tre spillere og fem kort", "spar ni", *first_out)
    assert winners(tmp_path) == ["Ingrid"]
    run("nytt spill", "ja", "ruter to", hours=24)
    assert winners(tmp_path) == ["Ingrid"]


def test_a_mistake_in_the_settings_erases_no_choice(run, tmp_path):
    settings = Preferences(HouseRules(draw_limit=5), ("Ingrid", "Ola"), volume=3)
    choices = ("høyere", "vi trekker maks to kort", m.SetNames(("Åse", "Per")))
    chosen = run(*choices, preferences=settings).state.preferences
    with Journal(tmp_path) as journal:
        referee = Referee(Preferences(), saved=journal.saved, settings_are_faulty=True)
        assert referee.state.preferences == chosen
        table = Table(journal=journal)
        table.referee = referee
        table.say("spar ni", "hjelp")
    assert run(preferences=settings).state.preferences == chosen


def test_the_saved_sample_of_version_3_is_read_with_every_field(run, tmp_path):
    shutil.copytree(Path(__file__).parent / "sample-v3", tmp_path, dirs_exist_ok=True)
    data = (tmp_path / "journal").read_bytes()
    rewritten = current.read(data).whole()
    old, new = steps_in(data), steps_in(rewritten)
    assert all(is_within(old[depth], step) for depth, step in new.items())
    memories = (
        json.loads(line[9:])["memory"]
        for line in (data.splitlines()[-1], rewritten.splitlines()[0])
    )
    assert is_within(*memories)
    written = json.loads(data.splitlines()[-1][9:])["written"]
    table = run("ja", hours=(written + 60 - time.time()) / HOUR)
    assert "Sa Ingrid Olsen?" in table.said()
    assert (table.state.hands, winners(tmp_path)) == ((1, 6), ["Ingrid"])
