"""What is said unasked after a move: the card, the question of its suit, and whose turn it is."""

from dataclasses import replace
from math import inf

from companion.belief.history import History
from companion.events import remarks as r
from companion.events.actions import SayKind
from companion.events.state import Talk
from companion.referee import questions, thresholds
from companion.referee.state import State
from companion.rules.cards import Rank


def due(state: State) -> float:
    """The suit is not asked for while a knock is being settled, so that no answer goes astray."""
    is_busy = state.knock.is_pending or (questions.awaits(state) and not state.held)
    return inf if is_busy else state.when_quiet(state.comment_at)


def comment(state: State) -> State:
    position, state = state.position, replace(state, comment_at=inf)
    if state.held or position.over:
        return state
    if position.wants_suit:
        is_eight = position.top.rank is Rank.EIGHT
        which = r.Fixed.WHICH_SUIT if is_eight else r.Fixed.WHICH_ON_TOP
        return state.asking().say(SayKind.QUESTION, which)
    return (
        state.tell(r.YourTurn(position.turn, position.turn_is_sure))
        if state.chosen.say_turns and position.turn != position.robot
        else state
    )


def review(before: History | None, state: State) -> State:
    """`before` is None at the deal."""
    history, position, chosen = state.history, state.position, state.chosen
    new = history.since(before)
    if not new:  # a step was taken back
        return replace(state, comment_at=inf)
    if all(link.step.minor for link in new):
        return state
    was = before.position if before else None
    is_new_top = not was or (position.pile, position.real_pile) != (was.pile, was.real_pile)
    laid = history.last_major.laid
    if chosen.talk is Talk.EVERY_CARD and laid and is_new_top and not position.robot_on_top:
        twist = laid.suit if laid.twisted else None
        state = state.tell(r.Echo(position.top.rank, position.top.suit, len(laid.cards), twist))
    said_at, at = max(history.at.end, state.now - thresholds.BREATH_WAIT), state.comment_at
    if position.wants_suit:
        wait = thresholds.SUIT_WAIT if position.top.rank is Rank.EIGHT else thresholds.BREATH_WAIT
        if position.turn == position.robot:  # it asks when it would have moved
            at = said_at + min(wait, thresholds.ROBOT_PAUSE)
        elif is_new_top:
            at = said_at + wait
    elif chosen.say_turns and (not was or (was.turn, was.suit) != (position.turn, position.suit)):
        at = said_at + (0 if history.is_robots else thresholds.BREATH_WAIT)
    elif position.drawn or not chosen.say_turns:
        at = inf
    return replace(state, comment_at=at)
