import errno
import json
import os
import shutil
import zlib
from pathlib import Path
from random import Random

import pytest

from companion.base import durable
from companion.base.errors import MachineFault
from companion.events.remarks import Fixed
from companion.events.state import Phase, Preferences, TallyRow
from companion.journal import current
from companion.journal.folder import read_history
from companion.journal.journal import Journal, default_state_dir
from companion.rules.house import HouseRules
from tests.referee.chaos import any_event
from tests.referee.table import FOUR_TWOS, Table

HERE = Path(__file__).parent
WON_BY_ONE = ("spar ni", f"{FOUR_TWOS}, Olsen", "hjerter fem", "hjerter ti")


def play(folder, *lines, **options):
    """One run of the device. Returns the table and what the journal had to say."""
    with Journal(folder) as journal:
        table = Table(journal=journal, **options).say(*lines).wait()
        return table, journal.take_remarks()


def position(table):
    state = table.state
    return state.top, state.suit, state.turn, state.hands, state.out


@pytest.fixture
def quick_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


def test_a_game_resumes_and_says_where_it_stands(tmp_path):
    play(tmp_path, "spar ni", FOUR_TWOS, "trekker")
    table, remarks = play(tmp_path)
    assert table.said() == ["Det ligger hjerter to.", "Det er spiller to sin tur."]
    assert remarks == []
    assert play(tmp_path, "[knapp]")[0].state.hands == (4, 6)


def test_undo_works_across_restarts(tmp_path):
    play(tmp_path, "spar ni", "spar to", "spar tre", "spar fire", "angre")
    assert str(play(tmp_path, "angre")[0].state.top) == "spar 2"
    assert str(play(tmp_path, "angre", "angre")[0].state.top) == "spar 9"


@pytest.mark.slow
def test_whatever_is_played_is_read_back(tmp_path, quick_disk):
    for seed in range(16):
        random, folder = Random(seed), tmp_path / str(seed // 2)
        with Journal(folder) as journal:
            table = Table(3, journal=journal).say("spar ni")
            for _ in range(60):
                table.handle(any_event(random, table))
            table.wait(10)
        resumed, remarks = play(folder, players=None, cards=None)
        assert (remarks, resumed.state.preferences) == ([], table.state.preferences), seed
        if table.state.top:
            assert position(resumed) == position(table), seed


def test_no_words_and_no_voices_are_saved(tmp_path):
    play(tmp_path, "spar ni", "kan du sende saltet", "[stemme lys] jeg legger spar to")
    saved = (tmp_path / "journal").read_text()
    assert "spar 2" in saved
    assert "saltet" not in saved
    assert "legger" not in saved
    assert "lys" not in saved


def test_after_a_power_cut_the_voices_are_learned_anew(tmp_path):
    spades = [f"spar {rank}" for rank in "to tre fire fem seks sju ti knekt dame konge".split()]

    def in_turn(labels, cards):
        return [f"[stemme {labels[n % 3]}] {card}" for n, card in enumerate(cards)]

    play(tmp_path, "spar ni", *in_turn("ABC", spades[:3]), players=3, cards=8)
    skipping_one = [*in_turn("CAB", spades[3:]), "[stemme B] hjerter to"]
    table, _ = play(tmp_path, *skipping_one)
    assert (str(table.state.top), table.state.turn) == ("hjerter 2", 1)


def test_a_choice_holds_until_the_same_setting_changes(tmp_path):
    play(tmp_path, "vi trekker maks to kort", "høyere")
    louder = Preferences(volume=3)
    preferences = play(tmp_path, preferences=louder)[0].state.preferences
    assert (preferences.rules.draw_limit, preferences.volume) == (2, 3)
    play(tmp_path, preferences=Preferences(HouseRules(draw_limit=5)))
    assert play(tmp_path)[0].state.preferences == Preferences()


def test_after_a_finished_game_a_stray_card_starts_nothing(tmp_path):
    play(tmp_path, *WON_BY_ONE, "@40 hva er stillingen")
    table, _ = play(tmp_path, "hjerter to", "spar fem", players=None, cards=None)
    assert (table.said(), table.state.phase) == (["Klar."], Phase.OVER)
    table, _ = play(tmp_path, "[knapp]", "ruter to", players=None, cards=None)
    assert table.state.hands == (5, 5)


@pytest.mark.slow
def test_a_journal_cut_at_any_byte_of_its_last_records_resumes(tmp_path, quick_disk):
    path, ends = tmp_path / "whole" / "journal", {}
    with Journal(path.parent) as journal:
        table = Table(journal=journal).say("spar ni")
        for line in ("spar to", "spar fem, Olsen", "angre"):
            table.say(line)
            ends[path.stat().st_size] = position(table)
    data, folder = path.read_bytes(), tmp_path / "cut"
    folder.mkdir()
    for size in range(min(ends), len(data) + 1):
        (folder / "journal").write_bytes(data[:size])
        resumed, remarks = play(folder)
        whole = max(end for end in ends if end <= size + 1)  # a line needs no newline
        assert position(resumed) == ends[whole], size
        if size > whole:
            assert remarks == [Fixed.JOURNAL_DAMAGED], size
            assert (folder / "journal.damaged-1").read_bytes() == data[:size]
            (folder / "journal.damaged-1").unlink()
        if abs(size - whole) <= 1:  # the next line must not be joined to a torn one
            play(folder, "spar ess")
            assert str(play(folder)[0].state.top) == "spar ess", size


def test_lines_after_a_damaged_one_are_read_and_it_is_said_once(tmp_path):
    play(tmp_path, "spar ni", "spar to", "spar tre", "spar fire")
    path = tmp_path / "journal"
    path.write_bytes(path.read_bytes().replace(b'"depth":1', b'"depth":7'))
    table, remarks = play(tmp_path)
    assert (str(table.state.top), remarks) == ("spar 4", [Fixed.JOURNAL_DAMAGED])
    table, remarks = play(tmp_path, "angre", "angre")
    assert (str(table.state.top), remarks) == ("spar 9", [])


def checksummed(body):
    return b"%08x %s\n" % (zlib.crc32(body), body)


@pytest.mark.parametrize(
    ("data", "remark"),
    [
        (Random(1).randbytes(3000), Fixed.JOURNAL_DAMAGED),
        (bytes(4096), Fixed.JOURNAL_DAMAGED),
        (checksummed(b'{"version":1,"steps":[{"hands":3}]}'), Fixed.JOURNAL_DAMAGED),
        (checksummed(b"[]"), Fixed.JOURNAL_DAMAGED),
        (checksummed(b'{"version":4}'), Fixed.JOURNAL_TOO_NEW),
    ],
    ids=["noise", "zeros", "wrong shape", "not an object", "newer"],
)
def test_an_unreadable_journal_is_kept_aside_and_the_tally_recounted(tmp_path, data, remark):
    play(tmp_path, *WON_BY_ONE, "nytt spill", "spar ni")
    (tmp_path / "journal").write_bytes(data)
    table, remarks = play(tmp_path, *WON_BY_ONE)
    assert remarks == [remark]
    assert (tmp_path / "journal.damaged-1").read_bytes() == data
    assert table.state.tally[0] == TallyRow("Spiller 1", 2, 2, 0)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_disk_that_refuses_stops_nothing_and_is_caught_up_with(tmp_path, monkeypatch, code):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    with Journal(tmp_path) as journal:
        table = Table(journal=journal).say("spar ni")
        before = (tmp_path / "journal").read_bytes()
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", refuse)
            table.say(*WON_BY_ONE[1:], "nytt spill", "ruter to", "ruter tre")
        assert (tmp_path / "journal").read_bytes() == before
        assert journal.take_remarks() == [Fixed.CANNOT_SAVE]
        table.say("ruter fire")
    assert position(play(tmp_path)[0]) == position(table)
    assert len(read_history(tmp_path).games) == 1


def test_a_folder_that_cannot_be_made_stops_nothing(tmp_path):
    (tmp_path / "file").touch()
    table, remarks = play(tmp_path / "file" / "state", "spar ni", "spar to")
    assert (table.state.hands, remarks) == ((4, 5), [Fixed.CANNOT_SAVE])


def test_a_cut_between_archive_and_journal_counts_the_game_once(tmp_path, monkeypatch):
    def cut(*_):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    play(tmp_path, *WON_BY_ONE)
    with monkeypatch.context() as patch:
        patch.setattr(durable, "replace", cut)
        play(tmp_path, "ruter to")
    assert len(read_history(tmp_path).games) == 1
    play(tmp_path, "ruter to")
    assert len(read_history(tmp_path).games) == 1


def test_a_folder_is_for_one_at_a_time(tmp_path):
    with Journal(tmp_path), pytest.raises(MachineFault, match="--state-dir"):
        play(tmp_path)
    assert play(tmp_path)[1] == []


def test_an_endless_game_keeps_a_bounded_journal(tmp_path, monkeypatch, quick_disk):
    monkeypatch.setattr("companion.belief.history.MOST_STEPS", 20)
    monkeypatch.setattr("companion.journal.journal._MOST_LINES", 50)
    table, _ = play(tmp_path, "spar ni", *["spar to", "spar tre"] * 100)
    assert len((tmp_path / "journal").read_bytes().splitlines()) <= 51
    assert position(play(tmp_path)[0]) == position(table)
    assert str(play(tmp_path, *["angre"] * 20)[0].state.top) == "spar 9"


def test_the_saved_sample_of_version_1_is_read(tmp_path):
    shutil.copytree(HERE / "sample-v1", tmp_path, dirs_exist_ok=True)
    table, remarks = play(tmp_path, players=None, cards=None)
    state = table.state
    assert remarks == []
    assert (str(state.top), state.suit, state.turn, state.hands) == ("? 4", None, 1, (4, 6))
    assert (state.preferences.names, state.preferences.rules.coach) == (("Åse", "Per"), True)
    assert play(tmp_path, "angre", "angre", "angre")[0].state.hands == (1, 5)
    assert [game.result.olsen for game in read_history(tmp_path).games] == [2]


def steps_in(data):
    entries = (json.loads(line.partition(b" ")[2]) for line in data.splitlines())
    return {step["depth"]: step for entry in entries for step in entry["steps"]}


def is_within(old, new):
    """A tap was a fate in version 2."""
    if isinstance(old, dict):
        return all(is_within(value, new[name]) for name, value in old.items() if value != "tapped")
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_the_saved_sample_of_version_2_is_read_with_every_field(tmp_path):
    shutil.copytree(HERE / "sample-v2", tmp_path, dirs_exist_ok=True)
    data = (tmp_path / "journal").read_bytes()
    old, new = steps_in(data), steps_in(current.read(data).whole())
    assert len(new) > 15
    assert all(is_within(old[depth], step) for depth, step in new.items())
    table, remarks = play(tmp_path, players=None, cards=None)
    assert (remarks, table.state.preferences.names) == ([], ("Åse", "Per", "Liv"))
    assert position(table)[2:] == (3, (0, 5, 1), (1,))


def test_systemd_chooses_the_folder(monkeypatch):
    monkeypatch.setenv("STATE_DIRECTORY", "/var/lib/olsen:/var/lib/other")
    assert default_state_dir() == Path("/var/lib/olsen")
