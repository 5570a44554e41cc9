"""From what was heard to what is done: one reading is chosen, and its moves are taken in order."""

from dataclasses import replace

from companion.base.span import Span
from companion.events import meanings as m
from companion.events import observations as o
from companion.events.actions import Understood
from companion.events.inputs import Heard, Reading, Unclear
from companion.events.meanings import Plain
from companion.events.moves import Laying, Spoken
from companion.events.questions import Question, Topic
from companion.events.state import Phase
from companion.referee import (
    answers,
    calls,
    choice,
    dispatch,
    knock,
    misses,
    play,
    questions,
    readings,
)
from companion.referee.announcements import Knocking, Move, continues, moves_of
from companion.referee.review import review
from companion.referee.state import State, Taken

_REPAIRS = (m.SetTop, m.SetSuit, m.SetTurn, m.SetCount, m.Holds, m.Won, m.IsOut, m.NotOut)
_IN_A_GAME = (Phase.PLAYING, Phase.OVER)
_NEXT_WORD = 0.001  # keeps the moves of an utterance in order when it takes no time


def hear(state: State, heard: Heard) -> State:
    if not heard.readings:
        return state
    at = Span(heard.began, heard.ended)
    spoken = Spoken(at, heard.voice, heard.source, heard.seat, utterance=heard.utterance)
    reading = choice.choose(state, heard.readings, lambda one: _counts(state, one, spoken))
    if reading is None:
        maybe_call = readings.may_be_a_call(heard.readings)
        return mumble(state, Unclear(heard.t, *at, maybe_call, heard.voice, None, heard.utterance))
    spoken = replace(
        spoken,
        continues=reading.continues,
        among_words=reading.among_words,
        rivals=readings.rival_cards(heard.readings, reading),
    )
    taken = state.taken
    if (seats := readings.seats_in_doubt(heard.readings)) and _counts(state, reading, spoken):
        after, understood = _ask_which(state, reading, seats), True
    elif heard.same_breath and taken and _goes_on(state, taken, reading):
        after, understood = _retake(state, taken, reading, spoken)
    else:
        reading = replace(reading, meanings=calls.as_meant(state, reading.meanings, spoken))
        after, understood = _take(state, reading.meanings, spoken)
    if understood:
        after = replace(after, actions=(Understood(reading), *after.actions))
    elif not heard.source.is_exact:
        after = misses.after_talk(after, heard.began, reading.is_addressed)
    if after.phase is Phase.PLAYING and readings.may_hide_a_call(heard.readings, reading):
        after = after.observe(o.Mumbled(maybe_move=False), spoken, minor=True)
    return replace(after, taken=replace(after.taken, after=after.steps)) if after.taken else after


def mumble(state: State, unclear: Unclear) -> State:
    if state.phase is not Phase.PLAYING:
        return state
    spoken = Spoken(Span(unclear.began, unclear.ended), unclear.voice, utterance=unclear.utterance)
    ruled = knock.rule_if_too_late(state, unclear.began)
    return review(state, play.mumble(ruled, unclear, spoken))


def _take(state: State, meanings: tuple[m.Meaning, ...], spoken: Spoken) -> tuple[State, bool]:
    """And whether any of it counted."""
    moves, understood = moves_of(meanings), False
    if state.question and state.topic is Topic.WHICH_PLAYER:
        for move in moves:
            if (player := answers.player_named(state, move, spoken)) in state.question.about:
                meant = readings.about(state.question.meanings, player)
                return _take(replace(state, question=state.question.interrupted), meant, spoken)[
                    0
                ], True
    if not any(isinstance(move, Knocking) for move in moves[:1]):
        state = review(state, knock.rule_if_too_late(state, spoken.at.start))
    before = replace(state, taken=None, before_the_press=None, actions=())
    first = len(state.actions)
    each = max(spoken.at.seconds / max(len(moves), 1), _NEXT_WORD)
    whole = replace(spoken, utterance=None) if len(moves) > 1 else spoken
    for place, move in enumerate(moves):
        began = spoken.at.start + place * each
        part = replace(whole, at=Span(began, max(began, spoken.at.end)))
        if not isinstance(move, Knocking):
            state = review(state, knock.rule_if_too_late(state, began))
        if _is_an_opener(state, move, moves[place + 1 :]):
            whole = replace(whole, contradicts=move is Plain.NO)
        elif after := dispatch.take(state, move, part):
            state, understood = review(state, replace(after, active_at=state.now)), True
        else:
            state = dispatch.decline(state, move, part)
    # The turned-up card is nobody's announcement, so what follows it is a move of its own.
    taken = Taken(meanings, spoken, before, state.steps, state.actions[first:])
    return replace(state, taken=taken if before.phase in _IN_A_GAME else None), understood


def _is_an_opener(state: State, move: Move, rest: list[Move]) -> bool:
    """Neither "nei, Ola vant" nor "ja, spar seks" after an objection is an answer."""
    match move, rest:
        case Plain.NO, [following, *_]:
            is_asked = state.topic in (Topic.NEW_GAME, Topic.END_GAME, Topic.OWN_MOVE)
            is_a_count = isinstance(following, m.Holds | m.SetCount)
            is_asked |= state.topic is Topic.PENALTY and not is_a_count
            return isinstance(following, _REPAIRS) and not is_asked
        case Plain.YES, [Laying(cards=cards), *_] if cards:
            return state.topic in (Topic.OBJECTION, Topic.HAS_ONE, Topic.NO_CAUSE)
        case Plain.YES, [m.Holds() | m.SetCount(), *_]:
            return True
    return False


def _counts(state: State, reading: Reading, spoken: Spoken) -> bool:
    if state.topic is Topic.WHICH_PLAYER and reading.is_bare_answer:
        return _take(state, reading.meanings, spoken)[1]
    return any(dispatch.take(state, move, spoken) for move in moves_of(reading.meanings))


def _goes_on(state: State, taken: Taken, rest: Reading) -> bool:
    is_latest = taken.after is state.steps and state.phase in _IN_A_GAME
    return is_latest and bool(taken.meanings) and continues(taken.meanings, rest.meanings)


def _retake(state: State, taken: Taken, rest: Reading, spoken: Spoken) -> tuple[State, bool]:
    """Goes back to before the first part and takes the whole, with no sound made twice."""
    before = replace(taken.before, now=state.now, shown=state.shown, last_said=state.last_said)
    before = replace(before, speaking_since=None, is_button_down=state.is_button_down)
    if state.pressed_at != before.pressed_at:
        before = replace(before, knock=state.knock, pressed_at=state.pressed_at)
    whole = replace(taken.spoken, at=Span(taken.spoken.at.start, spoken.at.end))
    meanings = calls.as_meant(before, taken.meanings + rest.meanings, whole)
    after, understood = _take(before, meanings, whole)
    given, news = list(taken.actions), []
    for action in after.actions:
        if action in given:
            given.remove(action)
        else:
            news.append(action)
    again = after.taken and replace(after.taken, actions=(*taken.actions, *news))
    return replace(after, actions=tuple(news), taken=again), understood


def _ask_which(state: State, reading: Reading, seats: tuple[int, ...]) -> State:
    """Names that sound alike never move a seat. Their numbers can be told apart."""
    question = Question(
        Topic.WHICH_PLAYER, seats, meanings=reading.meanings, interrupted=state.question
    )
    if state.question and state.topic is Topic.WHICH_PLAYER:
        first = state.question
        question = (
            first if reading.is_bare_answer else replace(question, interrupted=first.interrupted)
        )
    return questions.ask(state, question)
