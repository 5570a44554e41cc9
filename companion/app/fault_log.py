"""The last faults, kept in the state folder for `olsen doctor`. A Pi's own log is in memory."""

import json
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from companion.base import durable
from companion.base.worker import Worker

FILE_NAME = "faults"
VERSION = 1
MOST_KEPT = 20
LONGEST_TEXT = 1000
# A fault that flickers, or stops every start, must not wear the card.
REWRITE_AFTER = timedelta(minutes=10)


@dataclass(frozen=True)
class PastFault:
    at: datetime  # when it last began
    text: str


def read_faults(state_dir: Path) -> list[PastFault]:
    """Oldest first, without the lines that are damaged."""
    try:
        lines = (state_dir / FILE_NAME).read_bytes().splitlines()
    except (FileNotFoundError, NotADirectoryError):
        return []
    faults = []
    for line in lines:
        with suppress(ValueError, LookupError, TypeError, OverflowError):
            fields = json.loads(line)
            at = datetime.fromisoformat(fields["at"]).astimezone(UTC)
            faults.append(PastFault(at, str(fields["text"])))
    return faults


def save_fault(state_dir: Path, text: str) -> None:
    """A disk that fails is the journal's to report."""
    new = PastFault(datetime.now(UTC).replace(microsecond=0), text[:LONGEST_TEXT])
    with suppress(OSError):
        faults = read_faults(state_dir)
        if any(old.text == new.text and abs(new.at - old.at) < REWRITE_AFTER for old in faults):
            return
        kept = [*(old for old in faults if old.text != new.text), new][-MOST_KEPT:]
        lines = ({"version": VERSION, "at": f.at.isoformat(), "text": f.text} for f in kept)
        durable.make_folder(state_dir)
        durable.replace(
            state_dir / FILE_NAME, "".join(f"{json.dumps(x)}\n" for x in lines).encode()
        )


class FaultLog:
    """`keep` is for any thread, and never waits for the disk."""

    def __init__(self, state_dir: Path) -> None:
        self.worker = Worker("fault-log", self._save, finish=self._save)
        self._state_dir = state_dir
        self._waiting: deque[str] = deque(maxlen=MOST_KEPT)

    def keep(self, text: str) -> None:
        self._waiting.append(text)
        self.worker.wake()

    def _save(self) -> None:
        while self._waiting:
            save_fault(self._state_dir, self._waiting.popleft())
