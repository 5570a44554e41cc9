"""A rate limit."""

import time
from collections.abc import Callable


class Allowance:
    """`burst` tries at once, and then one more every `interval` seconds."""

    def __init__(
        self, burst: int, interval: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._burst, self._interval, self._clock = burst, interval, clock
        self._full_at = clock()

    @property
    def wait(self) -> float:
        """Seconds until the next try is allowed."""
        return max(0.0, self._full_at - self._clock() - (self._burst - 1) * self._interval)

    def spend(self) -> None:
        self._full_at = max(self._full_at, self._clock()) + self._interval

    def refill(self) -> None:
        self._full_at = self._clock()
