"""What a press means just now. "Bank i bordet" is one too, in a game."""

from dataclasses import replace

from companion.events.moves import Spoken
from companion.events.state import Phase
from companion.referee import knock, rest, setup, thresholds
from companion.referee.announcements import Knocking
from companion.referee.state import State


def press(state: State, knocking: Knocking, spoken: Spoken) -> State:
    """Only the first press of a run does anything, so mashing is one press."""
    at, previous = spoken.at, state.pressed_at
    state = replace(state, pressed_at=max(previous, at.end))
    is_soon = at.start - previous < thresholds.ONE_KNOCK - thresholds.ROUNDING
    if is_soon and not (state.steps and state.history.moves_after(previous)):
        return knock.once_more(state, knocking, at)
    match state.phase:
        case Phase.RESTING:
            return rest.wake(state)
        case Phase.PLAYING:
            return knock.begin(state, knocking, at)
        case Phase.OVER if knock.may_reopen_the_game(state, at):
            return knock.begin(state, knocking, at)
        case Phase.OVER if at.start - state.ended_at <= thresholds.GENTLE_END:
            return state
    return setup.invite(state)


def knock_in_words(state: State, knocking: Knocking, spoken: Spoken) -> State | None:
    if state.phase is Phase.OVER and not knock.may_reopen_the_game(state, spoken.at):
        return None
    return press(state, knocking, spoken)
