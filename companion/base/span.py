"""A stretch of time, in seconds."""

from typing import NamedTuple


class Span(NamedTuple):
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start
