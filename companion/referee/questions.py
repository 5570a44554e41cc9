"""Putting a question, and letting it go. `answers` has what each answer leads to."""

from dataclasses import replace
from math import inf

from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark, Say, SayKind, Signal
from companion.events.moves import Drawing, Laying
from companion.events.observations import Evidence
from companion.events.questions import Question, Topic
from companion.events.robot_remarks import Line
from companion.referee import thresholds, verdicts
from companion.referee.state import State
from companion.rules.legality import Foul

_FIXED: dict[Topic, Remark] = {
    Topic.PLAY_THE_ROBOT: Line.OFFERS,
    Topic.NEW_GAME: r.Fixed.CONFIRM_NEW_GAME,
    Topic.END_GAME: r.Fixed.CONFIRM_END_GAME,
    Topic.WHO_WON: r.Fixed.WHO_WON,
    Topic.WHO_HAS_ONE: r.Fixed.WHO_HAS_ONE,
    Topic.OUT_ON_EIGHT: r.Fixed.NO_OUT_ON_EIGHT,
}
_REASONS = {
    Foul.FIRST_ROUND_EIGHT: r.Fixed.NO_FIRST_ROUND_TWIST,
    Foul.SEVERAL_OF_A_RANK: r.Fixed.ONE_CARD_AT_A_TIME,
    Foul.OUT_ON_EIGHT: r.Fixed.NO_OUT_ON_EIGHT,
}
_OBJECTIONS = (Topic.OBJECTION, Topic.OUT_ON_EIGHT)
_DECIDED = (
    *(Topic.HAS_ONE, Topic.PENALTY, Topic.NO_CAUSE, Topic.WENT_OUT),
    *(Topic.OWN_LIFT, Topic.OWN_MOVE, Topic.OWN_WIN),
)


def ask(state: State, question: Question, at: float = inf) -> State:
    """Its words, if it has any, come at once, unless `at` holds them back."""
    question = replace(question, put_at=at, until=state.now + thresholds.ANSWER_WAIT)
    state = replace(state, question=question)
    return _put(state, question) if at == inf else state


def awaits(state: State) -> bool:
    """Whether the open question is one that is put in words."""
    return state.topic not in (None, *_DECIDED)


def due(state: State) -> float:
    question = state.question
    return min(state.when_quiet(question.put_at), question.until) if question else inf


def on_time(state: State) -> State:
    question = state.question
    if question is None or question.put_at == inf:
        return state.closed()
    return _put(replace(state, question=replace(question, put_at=inf)), question)


def put_again(state: State) -> State:
    question = state.question
    if question and question.put_at == inf and (words := _words(state, question)):
        return state.say(_kind(question), words)
    return state


def answered(state: State) -> State:
    """One utterance or tap may answer a question before it has been put."""
    asked = (a for a in state.actions if not (isinstance(a, Say) and a.kind is SayKind.QUESTION))
    return replace(state, question=None, actions=tuple(asked))


def ignored(state: State) -> list[Evidence]:
    """What it shows that the table plays on."""
    question = state.question
    if question is None or question.put_at < inf:
        return []
    if question.topic is Topic.IS_OUT and question.about[0] not in state.position.out:
        return [Evidence(o.NotConfirmed(question.about[0], state.belief.knows_voices))]
    return [Evidence(o.Unanswered())] if question.topic is Topic.DID_FORGET else []


def _put(state: State, question: Question) -> State:
    if not (words := _words(state, question)):
        return state
    state = state.emit(Signal.FOUL) if question.topic in _OBJECTIONS else state.asking()
    return state.say(_kind(question), words)


def _kind(question: Question) -> SayKind:
    return SayKind.OBJECTION if question.topic in _OBJECTIONS else SayKind.QUESTION


def _words(state: State, question: Question) -> Remark | None:
    about, move = question.about, question.move and question.move.move
    match question.topic:
        case Topic.WHICH_PLAYER:
            return r.WhichPlayer(about)
        case Topic.WHERE_SITS:
            return r.WhereDoYouSit(about[0])
        case Topic.WHICH_CARD if isinstance(move, Laying):
            return r.DidYouSay(move.cards[0])
        case Topic.IS_OUT:
            return r.AskIfOut(about[0])
        case Topic.DID_FORGET:
            return r.DidForget(verdicts.named(state, about[0]), state.rules.call)
        case Topic.DID_CALL:
            return r.DidCall(about[0] if about else None, state.rules.call)
        case Topic.OBJECTION if move and question.foul:
            return _reason(state, move, question.foul)
    return _FIXED.get(question.topic)


def _reason(state: State, move: Laying | Drawing, foul: Foul) -> Remark:
    position = state.position
    if isinstance(move, Drawing):
        return r.DrawLimit(state.rules.draw_limit)
    if foul is Foul.OWES_CARDS:
        return r.MustDraw(position.effects.owed, state.rules.draw_two)
    if foul is not Foul.MISFIT:
        return _REASONS[foul]
    if position.twisted and position.suit:
        return r.MustFollow(position.suit)
    return r.Misfit(move.cards[0], position.top)
