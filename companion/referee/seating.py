"""Who sits where in the game that is being set up, as people come and go."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from companion.events import remarks as r
from companion.events.memory import Introduction, Setup
from companion.events.public import ROBOT_NAME
from companion.events.questions import Question, Topic
from companion.events.results import person
from companion.referee import preferences, questions, thresholds
from companion.referee.state import State
from companion.rules.game import PLAYER_COUNTS

_ORDER_MATTERS = 3  # from so many players


def table(state: State) -> list[Introduction]:
    """By seat, with the voices that they have been heard in since the last game."""
    plan = state.setup or Setup()
    count = state.players or len(plan.roll or plan.table)
    names = (*state.chosen.names, *[""] * count)[:count]
    return list(map(Introduction, names, (*plan.samples, *[()] * count)))


def of_the_game(state: State) -> tuple[Introduction, ...]:
    """The people of the game in hand."""
    count = len(state.position.people)
    return tuple(map(Introduction, (*state.game.names, *[""] * count)[:count]))


def announced(state: State) -> State:
    return state.chat(r.Seating(state.seats)) if state.seats else state


def seat_of(name: str, seated: Sequence[Introduction]) -> int | None:
    seats = (n for n, one in enumerate(seated, 1) if name and person(one.name) == person(name))
    return next(seats, None)


def settled(state: State, seated: Sequence[Introduction]) -> State:
    """The names of those who have no seat are kept behind, so that they can come back."""
    plan, names = state.setup or Setup(), state.chosen.names
    behind = [name for name in names if name and not seat_of(name, seated)]
    in_order = (*(one.name for one in seated), *behind)[: max(PLAYER_COUNTS)]
    starter = plan.starter and seat_of("".join(names[plan.starter - 1 : plan.starter]), seated)
    plan = replace(plan, roll=(), table=tuple(seated), stated_players=None, starter=starter)
    return replace(
        preferences.with_seating(state, in_order),
        setup=replace(plan, samples=tuple(one.voice for one in seated)),
        players=len(seated) if len(seated) in state.people_counts else None,
        question=None,
    )


def leavers(state: State) -> tuple[int, ...]:
    """The seats of tonight's last game that the next will lack. One of two has only resigned."""
    if state.setup or not (state.steps and state.evening.goes_on):
        return ()
    people = state.position.people
    left = tuple(seat for seat in state.position.left if seat in people)
    return (
        left
        if state.players == len(people) and len(people) - len(left) in state.people_counts
        else ()
    )


def carried_over(state: State, left: Sequence[int]) -> State:
    """Without those who left the last game, and with those who have waited for this one."""
    stayers = [one for seat, one in enumerate(table(state), 1) if seat not in left]
    guests = [one for one in state.guests if not seat_of(one.name, stayers)]
    if not (left or guests):
        return state
    state = settled(state, [*stayers, *guests][: max(PLAYER_COUNTS)])
    return ask_where(state, len(stayers) + 1) if guests else state


def by_the_names(state: State) -> State:
    """A table whose names have been typed in is not asked how many it is."""
    names = [name for name in state.chosen.names if person(name) != person(ROBOT_NAME)]
    named = len(list(takewhile(bool, names)))
    is_whole = named in state.people_counts and not any(names[named:])
    has_begun = state.setup and (state.setup.roll or state.setup.table)
    return replace(state, players=named) if is_whole and not (state.players or has_begun) else state


def ask_where(state: State, seat: int) -> State:
    """Not at once: the guest may be about to say it, or a new roll call may have begun."""
    if not _ORDER_MATTERS <= seat <= (state.players or 0):
        return state
    question = Question(Topic.WHERE_SITS, (seat,))
    return questions.ask(state, question, at=state.now + thresholds.SEAT_WAIT)
