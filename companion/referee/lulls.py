"""A game that ends with no "ferdig" shows it only by the lull that follows."""

from dataclasses import replace
from itertools import islice, pairwise
from math import inf

from companion.belief.history import History
from companion.events import observations as o
from companion.events.memory import LONG_AGO
from companion.events.observations import Evidence
from companion.events.questions import Question, Topic
from companion.events.state import Phase
from companion.referee import questions, thresholds
from companion.referee.state import State

_LET_PLAY_GO_ON = (None, Topic.WENT_OUT, Topic.IS_OUT, Topic.NO_CAUSE)


def due(state: State) -> float:
    """Only while the game is on, and the referee has given the table no cause to stop."""
    is_held_up = state.knock.is_pending or state.topic not in _LET_PLAY_GO_ON
    return (
        inf if is_held_up or state.phase is not Phase.PLAYING else state.when_quiet(state.lull_at)
    )


def review(before: History, state: State) -> State:
    has_moved_on = state.history.depth >= before.depth and not state.position.over
    return replace(state, lull_at=_long_for_this_table(state.history) if has_moved_on else inf)


def on_time(state: State) -> State:
    """A lull that does not show who won leaves the game as it was."""
    state = replace(state, lull_at=inf)
    after = state.add(Evidence(o.Lull()), at=state.history.at, minor=True)
    if after.position.over:
        return after
    if after.belief.chances.over > thresholds.SURE:
        return questions.ask(state, Question(Topic.WHO_WON))
    return state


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
