"""What the robot says beside its moves, and what it does when it is kept waiting."""

from dataclasses import replace
from math import inf

from companion.base.span import Span
from companion.belief.history import History
from companion.events import meanings as m
from companion.events import observations as o
from companion.events import remarks as r
from companion.events import robot_remarks as says
from companion.events.actions import SayKind
from companion.events.meanings import Plain
from companion.events.moves import Drawing, Spoken
from companion.events.observations import Evidence
from companion.events.robot_remarks import Line
from companion.events.state import Phase
from companion.referee import play, questions, robot_turn, thresholds
from companion.referee.state import State


def answer(state: State, question: Plain, _: Spoken) -> State | None:
    if state.setup:
        return state.tell(r.Fixed.NO_GAME) if state.robot_seat else None
    position = state.position
    if position.robot is None:
        return None
    if question is Plain.ASK_ROBOT_COUNT:
        return its_count(state)
    move = robot_turn.last_move(state.history)
    state = state.tell(says.Moved(move) if move else Line.HAS_NOT_MOVED)
    is_still_there = position.robot_on_top and bool(move and move.cards)
    return (
        state
        if is_still_there or position.over
        else state.tell(r.OnTop(position.top, position.suit))
    )


def its_count(state: State) -> State:
    position = state.position
    return state.tell(says.Has(position.hands[position.robot - 1])) if position.robot else state


def knows_better(state: State, claim: m.AboutAPlayer, _: Spoken) -> State | None:
    """Nobody else can see its hand, so the table's word does not change it."""
    position = state.position
    if claim.player is None or claim.player != position.robot:
        return None
    if isinstance(claim, m.SetTurn) and claim.player in position.active:
        return None
    if isinstance(claim, m.Won) and (position.out or position.waiting):
        return None  # it may be about the order, or about the game before
    return its_count(state)


def handed_on(state: State, _: Plain, spoken: Spoken) -> State | None:
    """ "Din tur", from the person before it."""
    position = state.position
    if position.robot != position.follower or position.turn == position.robot:
        return None
    if position.drawn or position.effects.owed:
        return play.move(state, Drawing(position.effects.owed, passes=True), spoken)
    is_alone = len(position.people) == 1
    if spoken.at.start < state.history.at.end + thresholds.BREATH_WAIT and not is_alone:
        return None  # it went with the move before
    return state.tell(says.WaitsFor(position.turn, is_alone))


def review(before: History, state: State) -> State:
    """It owns up to a penalty."""
    robot, history = state.position.robot, state.history
    if not robot or state.position.hands[robot - 1] <= before.position.hands[robot - 1]:
        return state
    if any(isinstance(link.observation, o.Penalised) for link in history.since(before)):
        return state.tell(says.Caught(state.rules.knock_penalty, history.depth))
    return state


def due(state: State) -> float:
    """It speaks up once for each step, if the game is held up just before its turn."""
    if state.phase is not Phase.PLAYING or state.knock.is_pending or questions.awaits(state):
        return inf
    position, last = state.position, state.history.last_major
    if position.robot not in (position.turn, position.follower) or robot_turn.is_up(state):
        return inf
    since = max(state.active_at, state.history.at.end)
    if position.turn != position.robot and position.effects.owed:
        return state.when_quiet(since + thresholds.ROBOT_ASSUMES)
    if state.nudged_at >= last.at.end:
        return inf
    wait = thresholds.ROBOT_HINTS if _hint(state) else thresholds.ROBOT_NUDGES
    return state.when_quiet(since + wait)


def speak_up(state: State) -> State:
    position, now = state.position, Span(state.now, state.now)
    state = replace(state, nudged_at=max(state.now, state.history.last_major.at.end))
    if position.robot and position.turn != position.robot and position.effects.owed:
        return state.add(Evidence(o.TurnIs(position.robot)), at=now).chat(Line.ASSUMES_THE_DRAW)
    if position.wants_suit:
        return state.say(SayKind.QUESTION, r.Fixed.WHICH_SUIT)
    return state.chat(_hint(state) or says.WaitsFor(position.turn, len(position.people) == 1))


def _hint(state: State) -> Line | None:
    seen = state.history.observation
    if isinstance(seen, o.Mumbled) and seen.maybe_move:
        return Line.MISSED_IT
    return Line.SAY_PASS if state.position.drawn >= state.rules.draw_limit else None
