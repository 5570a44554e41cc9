"""The journal of the current game, as it is in memory and on the disk."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from secrets import token_hex

from companion.events.records import Decided, Memory, Saved, Step
from companion.journal import codec, lines, version1

FILE_NAME = "journal"
VERSION = 2


@dataclass
class Current:
    game_id: str = field(default_factory=lambda: token_hex(8))
    at: str = ""  # of the last decision, by a clock that may be wrong
    memory: Memory | None = None
    steps: dict[int, Step] = field(default_factory=dict)  # by depth; damage can leave gaps
    lines: int = 0
    damaged: bool = False
    too_new: bool = False

    @property
    def saved(self) -> Saved:
        return Saved(tuple(self.steps.values()), self.memory or Memory())

    def apply(self, record: Decided | Memory, at: str) -> None:
        if isinstance(record, Memory):
            self.memory = record
            return
        while self.steps and next(reversed(self.steps)) >= record.depth:
            self.steps.popitem()
        self.steps[record.depth] = record.step
        self.at = at

    def line(self, records: Iterable[Decided | Memory]) -> bytes:
        """What one event led to goes on one line, so it is read whole or not at all."""
        entry: lines.Entry = {"version": VERSION, "game": self.game_id, "at": self.at, "steps": []}
        for record in records:
            if isinstance(record, Memory):
                entry["memory"] = codec.write_memory(record)
            else:
                entry["steps"].append(codec.write_step(record))
        return lines.to_line(entry)

    def whole(self) -> bytes:
        steps = (self.line([Decided(depth, step)]) for depth, step in self.steps.items())
        return self.line([self.memory or Memory()]) + b"".join(steps)


def read(data: bytes) -> Current:
    """Takes every line that is whole."""
    current = Current()
    for line in data.splitlines():
        current.lines += 1
        try:
            entry = lines.from_line(line, newest=VERSION)
            read_step = version1.read_step if entry["version"] == 1 else codec.read_step
            records: list[Decided | Memory] = [read_step(step) for step in entry["steps"]]
            if "memory" in entry:
                records.append(codec.read_memory(entry["memory"]))
            current.game_id, at = str(entry["game"]), str(entry["at"])
        except lines.TooNew:
            return Current(too_new=True)
        except codec.MALFORMED:
            current.damaged = True
            continue
        for record in records:
            current.apply(record, at)
    current.steps = dict(enumerate(current.saved.steps))
    return current


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
