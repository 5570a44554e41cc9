"""The journal of the game in hand, as it is in memory and on the disk."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from companion.events.memory import Decided, Memory, Step
from companion.events.position import Position
from companion.journal import codec, lines, migrations, steps
from companion.journal.archive import PastGame

FILE_NAME = "journal"
VERSION = 3
_STEP_READERS = {
    1: migrations.read_step_of_version_1,
    2: migrations.read_step_of_version_2,
    3: steps.read_step,
}


@dataclass
class Current:
    memory: Memory = field(default_factory=Memory)
    steps: dict[int, Step] = field(default_factory=dict)  # by depth; damage can leave gaps
    at: str = ""  # of the last step, by a clock that may be wrong
    written: float = 0.0  # the same clock, when the memory was saved
    filed: int = 0  # how many games `games` has been given
    unfiled: dict[str, PastGame] = field(default_factory=dict)  # those that it has refused
    earlier_tonight: int | None = None  # how many, from a journal that did not name them
    lines: int = 0
    damaged: bool = False
    too_new: bool = False

    @property
    def position(self) -> Position | None:
        return self.steps[next(reversed(self.steps))].position if self.steps else None

    @property
    def games(self) -> list[PastGame]:
        """The results that only the journal has."""
        result = self.memory.result(self.position)
        return [*self.unfiled.values(), *([PastGame(self.at, result)] if result else [])]

    def remember(self, memory: Memory) -> None:
        if memory.game.id != self.memory.game.id:
            self.steps = {}
        self.memory = memory

    def decide(self, decided: Decided) -> None:
        while self.steps and next(reversed(self.steps)) >= decided.depth:
            self.steps.popitem()
        self.steps[decided.depth] = decided.step

    def line(self, decided: Iterable[Decided], with_memory: bool = True) -> bytes:
        """What one event led to goes on one line, so it is read whole or not at all."""
        entry: lines.Entry = {"version": VERSION, "game": self.memory.game.id, "at": self.at}
        entry["steps"] = [steps.write_step(one) for one in decided]
        if with_memory:
            entry |= {"memory": codec.written(self.memory), "written": self.written}
            entry |= {"filed": self.filed, "unfiled": [g.entry() for g in self.unfiled.values()]}
        return lines.to_line(entry)

    def whole(self) -> bytes:
        each = (self.line([Decided(depth, step)], False) for depth, step in self.steps.items())
        return self.line([]) + b"".join(each)


def read(data: bytes) -> Current:
    """Takes every line that is whole."""
    current = Current()
    for line in data.splitlines():
        current.lines += 1
        try:
            _take(current, lines.from_line(line, newest=VERSION))
        except lines.TooNew:
            return Current(too_new=True)
        except codec.MALFORMED:
            current.damaged = True
    current.steps = dict(enumerate(current.steps.values()))
    return current


def _take(current: Current, entry: lines.Entry) -> None:
    """All of the line, or none of it."""
    version, game, at = entry["version"], str(entry["game"]), str(entry["at"])
    decided = [_STEP_READERS[version](step) for step in entry["steps"]]
    new = replace(current, at=at)
    if "memory" not in entry:
        memory = replace(current.memory, game=replace(current.memory.game, id=game))
    elif version == VERSION:
        memory = codec.read(Memory, entry["memory"])
        unfiled = map(PastGame.read, entry["unfiled"])
        new.unfiled = {past.result.game: past for past in unfiled}
        new.filed, new.written = int(entry["filed"]), float(entry["written"])
        new.earlier_tonight = None
    else:
        memory = migrations.read_memory(entry["memory"], game)
        new.filed = migrations.games_in(entry["memory"]["family"])
        new.earlier_tonight = migrations.games_in(entry["memory"]["evening"])
    if version < VERSION:
        new.written = migrations.written_at(at)
    vars(current).update(vars(new))
    current.remember(memory)
    for one in decided:
        current.decide(one)
