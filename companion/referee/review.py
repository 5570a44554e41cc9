"""What follows from any change of the game, whatever made it."""

from companion.referee import absence, commentary, evening, finish, lulls, robot_talk, special_cards
from companion.referee.state import State


def review(before: State, state: State) -> State:
    if state.steps is None or state.steps is before.steps:
        return state
    was = before.steps if before.game.id == state.game.id else None
    state = commentary.review(was, evening.played(absence.review(state)))
    if was is None:
        return state
    state = special_cards.review(was, robot_talk.review(was, state))
    return lulls.review(was, finish.review(was, state))
