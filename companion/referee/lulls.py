"""A game that ends with no "ferdig" shows it only by the lull that follows."""

from collections.abc import Callable
from itertools import islice, pairwise
from math import inf

from companion.belief.history import LONG_AGO, History
from companion.events import observations as o
from companion.events.observations import Evidence
from companion.referee import thresholds
from companion.referee.floor import Floor
from companion.referee.game import Game


class Lulls:
    def __init__(self, game: Game, floor: Floor, ask_who_won: Callable[[], None]) -> None:
        self._game, self._floor, self._ask_who_won = game, floor, ask_who_won
        self._reviewed: History | None = None
        self._at = inf
        self._is_at_ease = False

    @property
    def due(self) -> float:
        return self._floor.when_quiet(self._at) if self._is_at_ease else inf

    def review(self, is_at_ease: bool) -> None:
        """`is_at_ease`: the game is on, and the referee has given the table no cause to stop."""
        before, history = self._reviewed, self._game.latest
        self._reviewed, self._is_at_ease = history, is_at_ease
        if history and history is not before:
            has_moved_on = before and history.depth >= before.depth and not history.position.over
            self._at = _long_for_this_table(history) if has_moved_on else inf

    def on_time(self) -> None:
        """A lull that does not show who won leaves the game as it was."""
        game, self._at = self._game, inf
        after = game.history.then([Evidence(o.Lull())], game.history.at, minor=True)
        if after.position.over:
            game.latest = after
        elif after.belief.chances.over > thresholds.SURE:
            self._ask_who_won()


def _long_for_this_table(history: History) -> float:
    """When a pause after the last step has outlasted nearly all of this game's."""
    belief = history.belief
    if belief.seems_careful or belief.chances.over < thresholds.MAY_BE_OVER:
        return inf
    timed = [link.at for link in islice(history, thresholds.PACE_STEPS.stop) if link.at != LONG_AGO]
    pauses = sorted(later.start - earlier.end for later, earlier in pairwise(timed))
    if len(pauses) not in thresholds.PACE_STEPS:
        return inf
    usual = pauses[int(0.9 * (len(pauses) - 1))]
    return history.at.end + max(thresholds.UNSURE_END_WAIT, thresholds.LULL * usual)
