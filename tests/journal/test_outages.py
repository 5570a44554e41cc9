"""A disk that refuses for a while."""

import errno
import os
from contextlib import contextmanager
from itertools import count
from random import Random

import pytest

from companion.base import durable
from companion.events.remarks import Fixed
from companion.events.results import tally
from companion.events.state import Phase
from companion.journal.folder import read_history
from companion.journal.journal import Journal
from tests.referee.table import FOUR_TWOS, Table

WON_BY_ONE = ("spar ni", f"{FOUR_TWOS}, Olsen", "hjerter fem", "hjerter ti, ferdig")


@contextmanager
def refusing(*calls):
    def refuse(*_):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    with pytest.MonkeyPatch.context() as patch:
        for call in calls:
            patch.setattr(os, call, refuse)
        yield


def resumed(folder):
    with Journal(folder) as journal:
        return Table(None, None, journal=journal)


def test_saving_starts_when_a_folder_that_was_read_only_at_the_start_can_be_made(tmp_path):
    journal = Journal(tmp_path / "state")
    with refusing("mkdir"):
        table = Table(journal=journal.__enter__()).say(*WON_BY_ONE, "nytt spill", "ruter to")
    assert journal.take_remarks() == [Fixed.CANNOT_SAVE]
    table.say("ruter tre")
    assert len(read_history(tmp_path / "state").games) == 1
    journal.__exit__()
    assert str(resumed(tmp_path / "state").state.top) == "ruter 3"
    assert sorted(path.name for path in (tmp_path / "state").iterdir()) == ["games", "journal"]


def test_a_folder_that_opens_late_loses_none_of_its_games(tmp_path):
    with Journal(tmp_path) as journal:
        Table(journal=journal).say(*WON_BY_ONE, "nytt spill", *WON_BY_ONE)
    before = (tmp_path / "journal").read_bytes()
    with refusing("open"):
        journal = Journal(tmp_path).__enter__()
    Table(journal=journal).say(*WON_BY_ONE, "nytt spill", *WON_BY_ONE)
    journal.__exit__()
    assert (tmp_path / "journal.damaged-1").read_bytes() == before
    assert len(read_history(tmp_path).games) == 4
    assert resumed(tmp_path).state.tally[0].wins == 4


def test_each_outage_is_announced_once(tmp_path):
    with Journal(tmp_path) as journal:
        table = Table(journal=journal).say("spar ni")
        for during, after in ((("spar to", "spar tre"), "spar fire"), (("spar fem",), "spar ti")):
            with refusing("fsync"):
                table.say(*during)
            table.say(after)
            assert journal.take_remarks() == [Fixed.CANNOT_SAVE]


def test_what_could_not_be_saved_is_tried_again_at_the_end(tmp_path):
    with Journal(tmp_path) as journal:
        table = Table(journal=journal).say("spar ni")
        with refusing("fsync"):
            table.say("spar to")
    assert str(resumed(tmp_path).state.top) == "spar 2"


@contextmanager
def failing(fails):
    """`fails` is asked at each write, with the file's name."""
    append, replace = durable.append, durable.replace

    def unless_it_fails(write):
        def guarded(path, data):
            if fails(path.name):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            write(path, data)

        return guarded

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)
        patch.setattr(durable, "append", unless_it_fails(append))
        patch.setattr(durable, "replace", unless_it_fails(replace))
        yield


def tally_in(folder):
    return tally(game.result for game in read_history(folder).games)


def games_in(rows):
    return sum(row.wins for row in rows)


@pytest.mark.parametrize("seed", range(12))
def test_after_failed_writes_the_box_and_the_history_count_the_same_games(tmp_path, seed):
    random, stored = Random(seed), ()
    for _ in range(3):
        files = random.choice([{"games"}, {"journal"}, {"games", "journal"}])
        first, writes = random.randrange(14), count()
        outage = range(first, first + random.choice([1, 3, 1000]))

        def fails(name, writes=writes, outage=outage, files=files):
            return next(writes) in outage and name in files

        with failing(fails), Journal(tmp_path) as journal:
            table = Table(journal=journal)
            if table.state.phase is Phase.PLAYING:
                table.say("avslutt spillet", "ja")
            for more in (1, 2):
                shown = table.say("nytt spill", *WON_BY_ONE).state.tally
                assert games_in(shown) == games_in(stored) + more
        if "journal" not in files or len(outage) == 1:
            assert tally_in(tmp_path) == shown
        assert games_in(tally_in(tmp_path)) >= games_in(stored)
        stored = tally_in(tmp_path)


def test_games_that_have_gone_from_the_file_are_noticed(tmp_path):
    with Journal(tmp_path) as journal:
        Table(journal=journal).say(*[*WON_BY_ONE, "nytt spill"] * 3, "spar ni")
    games = tmp_path / "games"
    games.write_bytes(games.read_bytes().splitlines(keepends=True)[0])
    assert read_history(tmp_path).missing == 2
    with Journal(tmp_path) as journal:
        assert journal.take_remarks() == [Fixed.GAMES_MISSING]
