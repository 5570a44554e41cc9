"""How much work hearing may spend on an utterance, on a machine that may fall behind."""

from math import inf

from companion.hearing.recogniser import FULL_BUDGET_S, SHORT_BUDGET_S

BEHIND_SECONDS = 2.0  # a backlog of this much ...
PATIENCE_SECONDS = 6.0  # ... for this long, or of this much at all, means that it cannot keep up
FIRST_RETRY_SECONDS = 60.0  # of keeping up, before it tries to do more again
_LATEST_RETRY_SECONDS = 1800.0


class Pace:
    """It first skips long talk, which costs the table nothing, and only then the second opinion."""

    def __init__(self, may_drop_second_opinion: bool) -> None:
        self._budgets = [FULL_BUDGET_S, SHORT_BUDGET_S, *[0.0] * may_drop_second_opinion]
        self._step = 0
        self._behind_since: float | None = None
        self._retry_at, self._retry_s = inf, FIRST_RETRY_SECONDS

    @property
    def budget_s(self) -> float:
        return self._budgets[self._step]

    def must_drop_sound(self, backlog: float, now: float) -> bool:
        """Call it after each block, with the seconds of sound that wait."""
        if backlog < BEHIND_SECONDS:
            self._behind_since = None
            if now >= self._retry_at and self._step:
                self._step, self._retry_at = self._step - 1, now + self._retry_s
            return False
        if self._behind_since is None:
            self._behind_since, self._step = now, max(self._step, 1)
        self._retry_at = now + self._retry_s
        if max(backlog, now - self._behind_since) < PATIENCE_SECONDS:
            return False
        had_more_to_give = self._step + 1 < len(self._budgets)
        self._step += had_more_to_give
        self._behind_since, self._retry_s = now, min(2 * self._retry_s, _LATEST_RETRY_SECONDS)
        return backlog >= PATIENCE_SECONDS or not had_more_to_give
