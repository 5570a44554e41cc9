"""A disk that refuses for a while."""

import errno
import os
from contextlib import contextmanager

import pytest

from companion.events.remarks import Fixed
from companion.journal.archive import read_history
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
