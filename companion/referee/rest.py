"""Resting, and the time after the end: when no single move is taken, and what wakes the game."""

from dataclasses import replace
from functools import reduce
from math import inf

from companion.events import observations as o
from companion.events import remarks as r
from companion.events.meanings import Plain
from companion.events.moves import Drawing, Held, Laying, Spoken
from companion.events.state import Phase
from companion.referee import finish, play, setup, thresholds
from companion.referee.shown import where_we_are
from companion.referee.state import State

_MOST_MOVES = 12


def due(state: State) -> float:
    is_waiting = state.phase in (Phase.SETUP, Phase.PLAYING) and not state.knock.is_pending
    return state.active_at + thresholds.REST_AFTER if is_waiting else inf


def begin(state: State) -> State:
    return replace(setup.without_loose_ends(state), is_resting=True).tell(r.Fixed.RESTING)


def wake(state: State) -> State:
    state = replace(state.closed() if state.is_resting else state, is_resting=False, overheard=())
    return setup.invite(state) if state.setup else state.tell(*where_we_are(state))


def resume(state: State, _: Plain, spoken: Spoken) -> State | None:
    return wake(state) if state.is_resting or not spoken.among_words else None


def move_in_a_rest(state: State, move: Laying | Drawing, spoken: Spoken) -> State | None:
    """Two cards that follow legally from the top wake it, and both count."""
    if spoken.source.is_exact:
        return play.move(replace(state, is_resting=False, overheard=()), move, spoken)
    earlier = _while_fresh(state, spoken)
    if isinstance(move, Laying) and move.cards and _follows(state, earlier, move):
        state = _taken(replace(state, is_resting=False), (*earlier, Held(move, spoken)))
        return state.chat(r.Fixed.PLAYING_ON, *where_we_are(state))
    return None


def overhear(state: State, move: Laying | Drawing, spoken: Spoken) -> State:
    """A move that has not woken it may yet be the first of two."""
    earlier = _while_fresh(state, spoken)
    if isinstance(move, Drawing) or not move.cards:
        overheard = (*earlier, Held(move, spoken))[:_MOST_MOVES] if earlier else ()
    elif play.fits(state, move) and not play.names_the_top(state, move):
        overheard = (Held(move, spoken),)
        if state.position.follower == state.position.robot and not spoken.among_words:
            state = state.tell(r.Fixed.RESTING)  # the second card cannot come
    else:
        overheard = earlier
    return replace(state, overheard=overheard)


def may_resume(state: State, spoken: Spoken) -> bool:
    """Moves that do not fit keep the door open, in silence."""
    history = state.history
    was_played_out = not history.position.stopped and not isinstance(
        history.last_major.observation, o.WinnerIs
    )
    if history.position.out[-1:] == (history.position.robot,):  # its count is beyond doubt
        return False
    last = max([state.ended_at, *(held.spoken.at.end for held in state.overheard)])
    is_guessed = isinstance(history.observation, o.Lull)
    wait = thresholds.REST_AFTER if is_guessed else thresholds.GENTLE_END
    return was_played_out and spoken.at.start - last <= wait


def move_after_the_end(state: State, move: Laying | Drawing, spoken: Spoken) -> State | None:
    """A card that fits the top, or a misfit before it, shows that the game was not over."""
    if not may_resume(state, spoken) or spoken.among_words:
        return None
    if isinstance(move, Laying) and (not move.cards or play.names_the_top(state, move)):
        return state
    draws = tuple(held for held in state.overheard if isinstance(held.move, Drawing))
    misfits = [held.move for held in state.overheard if isinstance(held.move, Laying)]
    if isinstance(move, Laying) and play.fits(state, move):
        return _resumed(state, (*draws, Held(move, spoken)), spoken)
    overheard = (*state.overheard, Held(move, spoken))[:_MOST_MOVES]
    if (
        isinstance(move, Laying)
        and misfits
        and move != misfits[-1]
        and play.fits(state, move, on=misfits[-1])
    ):
        return _resumed(state, overheard, spoken)
    return replace(state, overheard=overheard)


def out_after_the_end(state: State, _: Plain, spoken: Spoken) -> State | None:
    """After a card that did not fit, "ferdig" shows that they were playing on after all."""
    if not may_resume(state, spoken):
        return None
    if any(isinstance(held.move, Laying) for held in state.overheard):
        state = _resumed(state, state.overheard, spoken)
    return finish.claim(state, spoken)


def _while_fresh(state: State, spoken: Spoken) -> tuple[Held, ...]:
    start = spoken.at.start - thresholds.WAKING_CARDS - thresholds.ROUNDING
    return state.overheard if state.overheard and state.overheard[0].spoken.at.end >= start else ()


def _follows(state: State, earlier: tuple[Held, ...], laying: Laying) -> bool:
    parts = [held.move for held in earlier if isinstance(held.move, Laying)]
    if not parts or laying.cards == parts[0].cards:
        return False
    return play.fits(state, laying, on=reduce(Laying.with_rest, parts))


def _resumed(state: State, moves: tuple[Held, ...], spoken: Spoken) -> State:
    return _taken(state.closed().observe(o.NotOver(), spoken, minor=True), moves)


def _taken(state: State, moves: tuple[Held, ...]) -> State:
    state = replace(state, overheard=())
    for held in moves:
        state = play.take(state, held)
    return state
