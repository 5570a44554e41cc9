"""Saves each decision as it is made. No fault of the disk stops the game."""

import fcntl
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from platformdirs import user_state_path

from companion.base import durable
from companion.base.errors import MachineFault
from companion.events.actions import Remark
from companion.events.records import Decided, Memory, Record, Saved, Shelved, tally_with
from companion.events.remarks import Fixed
from companion.journal import archive, current

_MOST_LINES = 5000  # then it is written anew, without the steps that were undone


def default_state_dir() -> Path:
    from_systemd = os.environ.get("STATE_DIRECTORY", "").partition(":")[0]
    return Path(from_systemd) if from_systemd else user_state_path("olsen")


class Journal:
    def __init__(self, state_dir: Path) -> None:
        self.saved: Saved | None = None
        self._folder = state_dir
        self._path = state_dir / current.FILE_NAME
        self._lock: int | None = None
        self._current = current.Current()
        self._unarchived: list[archive.PastGame] = []
        self._must_set_aside = False
        self._is_behind = True  # the file is not just what `_current` holds
        self._remarks: list[Remark] = []
        self._is_failing = False
        self._opened_late = False  # so the referee does not know the games that were there

    def __enter__(self) -> "Journal":
        try:
            self._take_lock()
        except BlockingIOError:
            raise MachineFault(
                f"{self._folder}: another olsen is using this state folder. "
                "Stop it, or give this one its own with --state-dir."
            ) from None
        except OSError:
            self._set_failing(True)
            return self
        self._load()
        if self._must_set_aside:
            self._write([])
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_failing and self._current.saved != Saved():
            self._write([])
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def append(self, records: Sequence[Record]) -> None:
        """Durable on return. What cannot be saved now is saved when the disk allows."""
        fresh: list[Decided | Memory] = []
        for record in records:
            if isinstance(record, Shelved):
                self._shelve()
            else:
                self._current.apply(record, current.timestamp())
                fresh.append(record)
        if records:
            self._write(fresh)

    def take_remarks(self) -> list[Remark]:
        remarks, self._remarks = self._remarks, []
        return remarks

    def _take_lock(self) -> None:
        """On the folder itself, which works on a read-only disk and ends with the process."""
        durable.make_folder(self._folder)
        descriptor = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(descriptor)
            raise
        self._lock = descriptor

    def _load(self) -> None:
        try:
            self._current = current.read(self._path.read_bytes())
        except FileNotFoundError:
            pass
        except OSError:
            self._current.damaged = True
        found = self._current
        self._must_set_aside = found.damaged or found.too_new
        self._is_behind = self._must_set_aside or not found.lines
        if self._must_set_aside:
            self._remarks.append(Fixed.JOURNAL_TOO_NEW if found.too_new else Fixed.JOURNAL_DAMAGED)
        if found.memory is None:
            self._recount_tally()
        if found.steps or found.memory:
            self.saved = found.saved

    def _recount_tally(self) -> None:
        with suppress(OSError):
            games = (*archive.read_archive(self._folder).games, *self._unarchived)
            if family := tally_with((), {game.game_id: game.result for game in games}.values()):
                self._current.memory = replace(self._current.memory or Memory(), family=family)
                self._is_behind = True

    def _open_late(self) -> None:
        """The folder could not be opened at the start. Nothing that it holds may be lost."""
        self._take_lock()
        self._opened_late = self._must_set_aside = True
        with suppress(OSError):
            if game := archive.finished(current.read(self._path.read_bytes())):
                self._unarchived.insert(0, game)
        self._recount_tally()

    def _shelve(self) -> None:
        if game := archive.finished(self._current):
            self._unarchived.append(game)
        self._current = current.Current(memory=self._current.memory)
        self._is_behind = True

    def _write(self, fresh: list[Decided | Memory]) -> None:
        try:
            if self._lock is None:
                self._open_late()
            elif self._opened_late and any(isinstance(record, Memory) for record in fresh):
                self._recount_tally()
            with suppress(OSError):  # the current game may still fit
                self._archive()
            if self._is_behind or self._current.lines > _MOST_LINES or not self._path.exists():
                self._rewrite()
            else:
                durable.append(self._path, self._current.line(fresh))
                self._current.lines += 1
        except OSError:
            self._is_behind = True
        self._set_failing(self._is_behind or bool(self._unarchived))

    def _archive(self) -> None:
        if self._unarchived:
            past = b"".join(game.line() for game in self._unarchived)
            durable.append(self._folder / archive.FILE_NAME, past)
            self._unarchived.clear()

    def _rewrite(self) -> None:
        if self._must_set_aside:
            self._set_aside()
            self._must_set_aside = False
        durable.replace(self._path, self._current.whole())
        self._current.lines = len(self._current.steps) + 1
        self._is_behind = False

    def _set_aside(self) -> None:
        names = (self._path.with_name(f"{current.FILE_NAME}.damaged-{n}") for n in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            # A copy, so that a second power cut just now still finds a journal.
            durable.replace(aside, self._path.read_bytes())
        except OSError:
            with suppress(FileNotFoundError):
                self._path.rename(aside)

    def _set_failing(self, failing: bool) -> None:
        """Each outage is announced once."""
        if failing and not self._is_failing:
            self._remarks.append(Fixed.CANNOT_SAVE)
        self._is_failing = failing
