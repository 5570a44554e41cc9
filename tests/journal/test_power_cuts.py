"""A pulled plug, which unlike a kill loses every write that was not flushed."""

import io
import os
import stat
from itertools import count
from pathlib import Path

import pytest

from companion.app.loop import Loop
from companion.events.actions import Signal
from companion.events.state import Phase, Preferences
from companion.journal.folder import read_history
from companion.journal.journal import Journal
from companion.language.transcript import read_transcript
from companion.referee.referee import Referee

MOVES = ["spar ni", "spar to", "pass", "spar tre", "trekker", "spar fire", "angre", "spar fem"]
EVENING = [*MOVES, "ferdig", "ja", "nytt spill"] * 2 + MOVES[:3]
STATE = "share/olsen"


class Disk:
    """Keeps a file's bytes as of its last fsync, and a folder's names as of its own."""

    def __init__(self, root, flushes):
        self.on_flush = lambda: None
        self._root, self._flushes = root.stat().st_ino, flushes
        self._flushed = {self._root: {}}
        self.held = []  # open, so that no inode number is used twice

    def fsync(self, descriptor):
        self.held.append(os.dup(descriptor))
        status = os.fstat(descriptor)
        if stat.S_ISDIR(status.st_mode) and "folders" in self._flushes:
            with os.scandir(descriptor) as entries:
                self._flushed[status.st_ino] = {e.name: (e.inode(), e.is_dir()) for e in entries}
        elif stat.S_ISREG(status.st_mode) and "files" in self._flushes:
            self._flushed[status.st_ino] = Path(f"/proc/self/fd/{descriptor}").read_bytes()
        self.on_flush()

    def copy_what_survives(self, folder, inode=None):
        folder.mkdir()
        for name, (inner, is_folder) in self._flushed.get(inode or self._root, {}).items():
            if is_folder:
                self.copy_what_survives(folder / name, inner)
            else:
                (folder / name).write_bytes(self._flushed.get(inner, b""))


def position(state):
    if state.phase is Phase.PLAYING:
        return state.top, state.suit, state.turn, state.hands, state.out
    return None


def cuts_that_lose_something(tmp_path, flushes):
    """Plays through the real loop, and pulls the plug at every tick and after every flush."""
    (root := tmp_path / "disk").mkdir()
    disk, numbers, cuts = Disk(root, flushes), count(), []
    referee = Referee(Preferences(), 2, 5)
    before = None

    def cut(*allowed):
        disk.copy_what_survives(copy := tmp_path / f"cut-{next(numbers)}")
        cuts.append((copy / STATE, allowed, games_before))

    class Buzzer:
        def notify(self, t, notice):
            if notice is Signal.TICK and position(referee.state):
                cut(position(referee.state))

    def events():
        nonlocal before, games_before
        typed = io.BufferedReader(io.BytesIO("\n".join(EVENING).encode()))
        for event in read_transcript(typed, "evening"):
            yield event
            before, games_before = position(referee.state), len(read_history(root / STATE).games)

    games_before = 0
    disk.on_flush = lambda: cut(before, position(referee.state))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", disk.fsync)
        with Journal(root / STATE) as journal:
            Loop(referee, [Buzzer()], journal=journal).run(events())
    for descriptor in disk.held:
        os.close(descriptor)
    assert games_before == 2
    assert len(cuts) > 2 * len(MOVES)
    return [folder for folder, *wanted in cuts if not is_whole(folder, *wanted)]


def is_whole(folder, positions, games):
    with Journal(folder) as journal:
        resumed = Referee(Preferences(), 2, 5, journal.saved)
        resumed.start(0)
        remarks = journal.take_remarks()
    kept = len(read_history(folder).games)
    return position(resumed.state) in positions and kept in (games, games + 1) and not remarks


def test_a_power_cut_loses_no_move_that_was_ticked_and_no_finished_game(tmp_path):
    assert cuts_that_lose_something(tmp_path, flushes=("files", "folders")) == []


@pytest.mark.parametrize("flushes", ["files", "folders"])
def test_a_missing_flush_would_be_noticed(tmp_path, flushes):
    assert cuts_that_lose_something(tmp_path, flushes=[flushes])
