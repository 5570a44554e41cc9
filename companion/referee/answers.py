"""What each answer to each question leads to."""

from collections.abc import Callable
from dataclasses import replace

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.meanings import Plain
from companion.events.moves import Spoken
from companion.events.questions import Question, Topic
from companion.events.robot_remarks import Line
from companion.referee import (
    disputes,
    endings,
    finish,
    guests,
    penalties,
    play,
    questions,
    robot_seat,
    thresholds,
)
from companion.referee.announcements import Knocking, Move
from companion.referee.state import State

# Each gets the state with the question closed. None leaves the question open.
_Reply = Callable[[State, Question, Spoken], State | None]
_NamedReply = Callable[[State, Question, int, Spoken], State | None]


def _tick(state: State, _: Question, __: Spoken) -> State:
    return state.tick()


def _tell(remark: r.Fixed | Line) -> _Reply:
    return lambda state, _, __: state.tell(remark)


_YES: dict[Topic, _Reply] = {
    Topic.NEW_GAME: endings.give_up,
    Topic.END_GAME: endings.give_up,
    Topic.WHO_WON: endings.give_up,
    Topic.WHICH_CARD: play.made_out,
    Topic.PLAY_THE_ROBOT: robot_seat.accept,
    Topic.OBJECTION: lambda state, _, spoken: play.insist(state, spoken),
    Topic.IS_OUT: finish.confirm,
    Topic.OUT_ON_EIGHT: finish.confirm,
    Topic.DID_FORGET: penalties.did_forget,
    Topic.DID_CALL: penalties.did_call,
    Topic.HAS_ONE: penalties.has_one,
    Topic.NO_CAUSE: lambda state, _, __: questions.ask(state, Question(Topic.WHO_HAS_ONE)),
}
_NO: dict[Topic, _Reply] = {
    Topic.NEW_GAME: _tick,
    Topic.END_GAME: _tick,
    Topic.WHO_WON: _tick,
    Topic.WHERE_SITS: _tick,
    Topic.PLAY_THE_ROBOT: _tell(Line.DECLINED),
    Topic.WHICH_PLAYER: lambda state, question, _: replace(state, question=question.interrupted),
    Topic.WHICH_CARD: _tell(r.Fixed.SAY_IT_AGAIN),
    Topic.OBJECTION: lambda state, _, __: replace(state, held=()),
    Topic.IS_OUT: finish.deny,
    Topic.OUT_ON_EIGHT: finish.deny,
    Topic.WENT_OUT: finish.dispute,
    Topic.DID_FORGET: penalties.did_not_forget,
    Topic.DID_CALL: penalties.did_not_call,
    Topic.HAS_ONE: penalties.has_more,
    Topic.WHO_HAS_ONE: penalties.has_more,
    Topic.PENALTY: penalties.protest,
    Topic.OWN_LIFT: penalties.overrule,
    Topic.OWN_MOVE: play.overrule,
    Topic.OWN_WIN: finish.overrule,
}
_NAME: dict[Topic, _NamedReply] = {
    Topic.WHO_WON: endings.credit,
    Topic.HAS_ONE: penalties.is_the_one,
    Topic.WHO_HAS_ONE: penalties.is_the_one,
    Topic.WHERE_SITS: guests.sits_after,
}
# A protest is a "nei" only to what a player has claimed. After a ruling it is the knocker's.
_CLAIMS = (Topic.DID_CALL, Topic.WENT_OUT, *disputes.OWN_CASES)


def answer(state: State, move: Move, spoken: Spoken) -> State | None:
    """None if the move is no answer to the open question."""
    question = state.question
    if question is None or (spoken.among_words and not _invites_more_words(state, question)):
        return None
    topic, closed = question.topic, questions.answered(state)
    if topic in _NAME and (player := player_named(state, move, spoken)):
        return _NAME[topic](closed, question, player, spoken)
    move = _as_yes_or_no(state, question, move, spoken)
    reply = _YES.get(topic) if move is Plain.YES else _NO.get(topic) if move is Plain.NO else None
    if reply is None:
        return None
    if (
        move is Plain.NO
        and topic in disputes.OWN_CASES
        and not disputes.may_overrule(state, spoken)
    ):
        return state
    return reply(closed, question, spoken) or state


def player_named(state: State, move: Move, spoken: Spoken) -> int | None:
    match move:
        case m.BarePlayer(player):
            return player
        case m.BareNumber(player) if state.topic not in (Topic.HAS_ONE, Topic.WHERE_SITS):
            return player
        case m.Won(player) | m.IsOut(player) if state.topic is Topic.WHO_WON:
            return player
        case Plain.OUT if state.topic is Topic.WHO_WON:  # "jeg vant"
            return state.belief.seat_of(spoken.voice)
        case Plain.ME:
            return state.belief.sounds_like(spoken.voice)
    return None


def _as_yes_or_no(state: State, question: Question, move: Move, spoken: Spoken) -> Move:
    is_an_accusation = isinstance(move, Knocking) and move.blames
    if move is Plain.PROTEST and question.topic in _CLAIMS:
        return Plain.NO
    if question.topic is Topic.OWN_LIFT:
        has_one = isinstance(move, m.Holds | m.SetCount) and move.count == 1
        if has_one or (move is Plain.YES and Plain.NO in question.meanings):
            return Plain.NO
    if move is Plain.VOUCHES and question.topic is Topic.DID_FORGET:
        return Plain.NO
    if is_an_accusation and question.topic in (Topic.DID_CALL, Topic.OWN_LIFT):
        return Plain.NO
    if is_an_accusation and question.topic is Topic.DID_FORGET:
        return Plain.YES if spoken.at.start - state.pressed_at >= thresholds.ONE_KNOCK else move
    if move in (Plain.SAID_CALL, Plain.VOUCHES) and question.topic is Topic.DID_CALL:
        is_a_witness = state.belief.sounds_like(spoken.voice) not in (None, *question.about)
        return Plain.YES if is_a_witness else move
    return move


def _invites_more_words(state: State, question: Question) -> bool:
    """ "Ja, det har jeg dessverre" answers what has just been asked or claimed, and no more."""
    is_fresh = question.until - state.now > thresholds.ANSWER_WAIT - thresholds.WORDY_ANSWER
    is_addressed = question.topic is Topic.HAS_ONE and bool(question.about)
    was_put = questions.awaits(state) and question.put_at > question.until
    return is_fresh and (was_put or is_addressed or question.topic in disputes.OWN_CASES)
