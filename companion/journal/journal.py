"""Saves each decision from a thread of its own. No fault of the disk stops the game."""

import fcntl
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from secrets import token_hex

from platformdirs import user_state_path

from companion.base import durable
from companion.base.errors import MachineFault
from companion.base.worker import Worker
from companion.events.actions import Remark
from companion.events.inputs import ClockJumped, Event, GamesFound
from companion.events.memory import Decided, Memory, Record, Saved
from companion.events.remarks import Fixed
from companion.events.results import Result
from companion.journal import archive, current, folder, lines
from companion.journal.archive import Archive, PastGame

RETRY_SECONDS = 5.0
LAST_WRITE_SECONDS = 30.0  # an SD card can stall for ten
_MOST_LINES = 2000  # then it is written anew, without the steps that were undone
_A_JUMP_SECONDS = 600.0


def default_state_dir() -> Path:
    from_systemd = os.environ.get("STATE_DIRECTORY", "").partition(":")[0]
    return Path(from_systemd) if from_systemd else user_state_path("olsen")


class Journal:
    def __init__(self, state_dir: Path, clock: Callable[[], float] = time.time) -> None:
        self.saved = Saved(run=token_hex(6))
        self._folder, self._clock = state_dir, clock
        self._path = state_dir / current.FILE_NAME
        self._waiting: deque[tuple[float, Sequence[Record]]] = deque()
        self._progress = threading.Condition()
        self._given = self._done = 0
        self._remarks: deque[Remark] = deque()
        self._found: deque[tuple[Result, ...]] = deque()
        self._faults: deque[Exception] = deque()
        self._clock_at_the_start: float | None = None  # less the monotonic one, until a move
        self._worker = Worker("journal", self._catch_up, on_fault=self._faults.append)
        # The rest is the worker's alone.
        self._lock: int | None = None
        self._current = current.Current()
        self._ended: dict[str, str] = {}  # by game
        self._filed: set[str] = set()
        self._must_set_aside = False
        self._is_behind = True  # the file is not just what `_current` holds
        self._is_failing = False

    def __enter__(self) -> "Journal":
        try:
            self._take_lock()
            self._load()
        except BlockingIOError:
            raise MachineFault(
                f"{self._folder}: another olsen is using this state folder. "
                "Stop it, or give this one its own with --state-dir."
            ) from None
        except OSError:
            self._set_failing(True)
        self._worker.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        if self.wait(LAST_WRITE_SECONDS) and self._is_failing:
            self.append([])
            self.wait(LAST_WRITE_SECONDS)
        self._worker.stop()
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def append(self, records: Sequence[Record]) -> None:
        """Returns at once. What cannot be saved now is saved when the disk allows."""
        if any(isinstance(record, Decided) for record in records):
            self._clock_at_the_start = None
        self._given += 1
        self._waiting.append((self._clock(), records))
        self._worker.wake()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the disk has now taken or refused all that was appended."""
        with self._progress:
            return self._progress.wait_for(lambda: self._done == self._given, seconds)

    @property
    def busy_seconds(self) -> float:
        return self._worker.busy_seconds

    def take_remarks(self) -> list[Remark]:
        if self._faults:
            raise self._faults.popleft()
        return [self._remarks.popleft() for _ in range(len(self._remarks))]

    def take_events(self, t: float) -> list[Event]:
        """What the referee was not told at the start. A Pi learns the date from the network."""
        events: list[Event] = [
            GamesFound(t, self._found.popleft()) for _ in range(len(self._found))
        ]
        if self._clock_at_the_start is not None:
            jump = self._clock() - time.monotonic() - self._clock_at_the_start
            if jump > _A_JUMP_SECONDS:
                self._clock_at_the_start += jump
                events.append(ClockJumped(t, jump))
        return events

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
        found = self._current = self._read_journal()
        self._must_set_aside = found.damaged or found.too_new
        if self._must_set_aside:
            self._remarks.append(Fixed.JOURNAL_TOO_NEW if found.too_new else Fixed.JOURNAL_DAMAGED)
        filed = self._read_archive()
        has_lost_games = bool(folder.missing(found, filed))
        if has_lost_games:
            self._remarks.append(Fixed.GAMES_MISSING)
        self._ended |= {game: past.ended for game, past in found.unfiled.items()}
        now = self._clock()
        self.saved = folder.saved(found, filed, max(now - found.written, 0), self.saved.run)
        self._clock_at_the_start = now - time.monotonic()
        is_changed = self.saved.memory != found.memory
        found.memory, found.steps = self.saved.memory, dict(enumerate(self.saved.steps))
        self._is_behind = self._must_set_aside or is_changed or not found.lines
        if self._must_set_aside or has_lost_games or found.unfiled:
            self._write([])

    def _read_journal(self) -> current.Current:
        try:
            return current.read(archive.contents(self._path))
        except OSError:
            return current.Current(damaged=True)

    def _read_archive(self) -> Archive:
        try:
            filed = archive.read_archive(self._folder)
        except OSError:
            filed = Archive(unreadable=1)
        self._ended |= {game.result.game: game.ended for game in filed.games}
        self._filed |= {game.result.game for game in filed.games}
        return filed

    def _open_late(self) -> None:
        """The folder could not be opened at the start. Nothing that it holds may be lost."""
        self._take_lock()
        self._must_set_aside = True
        unfiled, filed = archive.by_id(self._read_journal().games), self._read_archive()
        self._current.unfiled = unfiled | self._current.unfiled
        games = archive.by_id((*filed.games, *unfiled.values())).values()
        self._found.append(tuple(game.result for game in games))

    def _catch_up(self) -> float | None:
        batches = [self._waiting.popleft() for _ in range(len(self._waiting))]
        try:
            fresh = [one for t, records in batches for one in self._applied(t, records)]
            if batches or (self._is_failing and self._done):
                self._write(fresh)
        finally:
            with self._progress:
                self._done += len(batches)
                self._progress.notify_all()
        return RETRY_SECONDS if self._is_failing else None

    def _applied(self, t: float, records: Sequence[Record]) -> list[Decided]:
        journal, stamp = self._current, datetime.fromtimestamp(t, UTC).isoformat(timespec="seconds")
        self._ended[journal.memory.game.id] = journal.at or stamp
        for record in records:
            if isinstance(record, Memory):
                self._is_behind |= record.game.id != journal.memory.game.id
                journal.remember(record)
                journal.written = t
            elif isinstance(record, Decided):
                journal.decide(record)
                journal.at = stamp
            else:
                journal.unfiled[record.game] = PastGame(self._ended.get(record.game, stamp), record)
        return [record for record in records if isinstance(record, Decided)]

    def _write(self, fresh: list[Decided]) -> None:
        journal = self._current
        try:
            if self._lock is None:
                self._open_late()
            with suppress(OSError):  # the journal keeps what `games` refuses
                self._file()
            journal.filed = len(self._filed)
            if self._is_behind or journal.lines > _MOST_LINES or not self._path.exists():
                self._rewrite()
            else:
                durable.append(self._path, journal.line(fresh))
                journal.lines += 1
        except OSError:
            self._is_behind = True
        self._set_failing(self._is_behind or bool(journal.unfiled))

    def _file(self) -> None:
        if unfiled := self._current.unfiled:
            past = b"".join(lines.to_line(game.entry()) for game in unfiled.values())
            durable.append(self._folder / archive.FILE_NAME, past)
            self._filed |= unfiled.keys()
            unfiled.clear()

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
