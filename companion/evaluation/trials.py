"""Each row of a manifest beside what was heard at that place."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from companion.audio.recordings import read_blocks
from companion.base.span import Span
from companion.clips.manifest import Row
from companion.evaluation.listening import Guess, Questions, listen
from companion.hearing.fusion import Decision
from companion.hearing.recogniser import Recogniser


@dataclass(frozen=True)
class Trial:
    row: Row
    guesses: list[Guess]
    seconds: float  # its share of the recording, pauses included
    cpu_seconds: float

    def taken(self, stricter_by: float | None = None) -> list[Guess]:
        """With `stricter_by`, what thresholds that much higher would have taken."""
        if stricter_by is None:
            return [g for g in self.guesses if g.labels and g.decision is Decision.TAKE]
        return [g for g in self.guesses if g.labels and g.log_odds >= stricter_by]

    def heard(self, stricter_by: float | None = None) -> list[str]:
        return [label for guess in self.taken(stricter_by) for label in guess.labels]

    @property
    def delay(self) -> float | None:
        """From the last word until the tick."""
        if self.row.asked or not self.row.expected or self.heard() != self.row.expected:
            return None
        last = self.taken()[-1]
        return last.delay_from - (last.span.end if self.row.end is None else self.row.end)


def run_trials(
    recogniser: Recogniser, rows: Sequence[Row], advance: Callable[[int], None]
) -> Iterator[Trial]:
    by_file: dict[tuple[Path, int], list[Row]] = {}
    for number, row in enumerate(rows):
        by_file.setdefault((row.path, number if row.start is None else -1), []).append(row)
    for (path, _), sharing in by_file.items():
        roll_call = any(row.is_introduction for row in sharing)
        listened = listen(recogniser, read_blocks(path), _questions(sharing), roll_call)
        nearest = [min(sharing, key=lambda row: _distance(row, g.span)) for g in listened.guesses]
        for row in sharing:
            guesses = [g for g, near in zip(listened.guesses, nearest, strict=True) if near is row]
            share = 1 / len(sharing)
            yield Trial(row, guesses, listened.seconds * share, listened.cpu_seconds * share)
        advance(len(sharing))


def _questions(rows: Sequence[Row]) -> Questions:
    """Each changes in the middle of a row, when the row before has had its verdict."""
    if len(rows) == 1:
        return [(0, rows[0].asked)]
    timed = {(r.start + r.end) / 2: r for r in rows if r.start is not None and r.end is not None}
    asked = [(0.0, None), *((t, timed[t].asked) for t in sorted(timed))]
    return [(t, now) for (_, before), (t, now) in pairwise(asked) if now != before]


def _distance(row: Row, span: Span) -> float:
    """Negative where they overlap."""
    if row.start is None or row.end is None:
        return 0
    return max(row.start, span.start) - min(row.end, span.end)
