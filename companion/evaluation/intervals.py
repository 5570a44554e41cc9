"""Counts with their 95 % confidence intervals."""

from dataclasses import dataclass
from math import sqrt

_Z = 1.96


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def value(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's."""
        if not self.of:
            return 0.0, 1.0
        spread = _Z * sqrt(self.count * (1 - self.value) + _Z**2 / 4)
        centre, total = self.count + _Z**2 / 2, self.of + _Z**2
        return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)


@dataclass(frozen=True)
class HourlyRate:
    count: int
    hours: float

    @property
    def value(self) -> float:
        return self.count / self.hours if self.hours else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Poisson's, by Byar's approximation."""

        def bound(count: int, z: float) -> float:
            return count * (1 - 1 / (9 * count) + z / (3 * sqrt(count))) ** 3 / self.hours

        return bound(self.count, -_Z) if self.count else 0.0, bound(self.count + 1, _Z)
