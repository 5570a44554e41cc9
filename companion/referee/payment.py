"""Drawing a penalty, aloud or by tap. The ruling has counted the cards, so it is no move."""

from dataclasses import replace

from companion.events import meanings as m
from companion.events import observations as o
from companion.events.actions import Verdict
from companion.events.moves import Drawing, Spoken
from companion.referee import penalties, thresholds
from companion.referee.state import State


def pay(state: State, move: Drawing | m.Draw, spoken: Spoken) -> State | None:
    """None if the draw is a move."""
    payer = spoken.seat or state.belief.sounds_like(spoken.voice)
    passes = isinstance(move, Drawing) and move.passes
    if passes and (not move.count or payer in (None, state.position.turn)):
        return None
    if admitted := _admitted_by(state, move.count, spoken, payer):
        state = replace(penalties.convicted(state, admitted, spoken), actions=state.actions)
        payer = admitted
    if not state.knock.owed:
        return None if spoken.source.is_exact else _after_a_move(state, move.count, spoken, payer)
    if payer not in (None, *state.knock.owed):
        return None
    if not spoken.source.is_exact and _is_sooner_a_move(state, move.count, payer):
        return None
    owed = list(state.knock.owed)
    for _ in range(move.count):
        if (seat := payer or next(iter(owed), None)) in owed:
            owed.remove(seat)
    return _paid(state, tuple(owed))


def _admitted_by(state: State, count: int, spoken: Spoken, payer: int | None) -> int | None:
    """To draw after a conditional ruling is to answer it."""
    if not state.question or state.topic not in penalties.UNSETTLED:
        return None
    asked, is_all = state.question.about, count == state.rules.knock_penalty
    suspects = asked or tuple(p for p in state.knock.punished if p != state.position.robot)
    if payer is None:
        return suspects[0] if is_all and len(suspects) == 1 else None
    is_meant = payer in suspects or (payer != state.position.turn and not asked)
    admits = (spoken.seat or is_all) and is_meant and payer in state.position.active
    return payer if admits else None


def _is_sooner_a_move(state: State, count: int, payer: int | None) -> bool:
    knock, turn = state.knock, state.position.turn
    if state.now - knock.owed_at > thresholds.PAYING:
        return payer in (None, turn) and count != state.rules.knock_penalty
    has_begun = knock.owed_at > knock.ruled_at
    return not payer and not (turn in knock.owed or count > 1 or has_begun)


def _after_a_move(state: State, count: int, spoken: Spoken, payer: int | None) -> State | None:
    """Play has gone on, or seemed to, with nothing said of the penalty."""
    knock, penalty = state.knock, state.rules.knock_penalty
    if knock.owed_at != knock.ruled_at or state.now - knock.owed_at > thresholds.PAYING:
        return None
    if knock.punished == (state.position.robot,):
        return None
    if spoken.voice:
        return (
            _paid(state) if count == penalty and payer in penalties.still_punished(state) else None
        )
    # With no voice to go by, single draws go to the turn until they add up to the penalty.
    moves = [link for link in state.history.said_after(knock.at) if link.is_move]
    said = [link.observation for link in moves if not link.evidence.source.is_exact]
    drawn = [seen.count for seen in said if isinstance(seen, o.Drew) and not seen.passes]
    adds_up = len(drawn) == len(moves) and sum(drawn) + count == penalty
    if moves and adds_up and knock.verdict is Verdict.PENALTY:
        return _paid(replace(state, steps=state.history.without(moves)))
    return None


def _paid(state: State, owed: tuple[int, ...] = ()) -> State:
    knock = replace(state.knock, owed=owed, owed_at=state.now + thresholds.ROUNDING)
    return replace(state.tick(), knock=knock)
