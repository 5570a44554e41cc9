"""Leaving a game for the next, or for the night. One that was played out unnoticed still counts."""

from dataclasses import replace

from companion.events import meanings as m
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.meanings import Plain
from companion.events.moves import Spoken
from companion.events.questions import Question, Topic
from companion.referee import enquiries, evening, finish, questions, rest, setup, thresholds
from companion.referee.shown import show
from companion.referee.state import State


def leave_the_game(state: State, move: Plain, spoken: Spoken) -> State:
    """ "Nytt spill" or "avslutt spillet". In mid-game it needs a "ja"."""
    topic = Topic.END_GAME if move is Plain.END_GAME else Topic.NEW_GAME
    if not state.in_mid_game:
        return _then(state, topic)
    if state.question and state.question.sequel:  # said twice, it needs no winner
        return give_up(questions.answered(state), Question(topic), spoken) or state
    question = (
        Question(Topic.WHO_WON, sequel=topic) if _may_be_played_out(state) else Question(topic)
    )
    return questions.ask(state, question)


def again(state: State, _: Plain, spoken: Spoken) -> State | None:
    """Until somebody is out, "en gang til" asks to hear something again."""
    if state.in_mid_game and not (state.position.out or _may_be_played_out(state)):
        return None if state.is_resting or spoken.among_words else enquiries.repeat(state)
    return leave_the_game(state, Plain.NEW_GAME, spoken)


def one_more(state: State, _: m.Draw, spoken: Spoken) -> State | None:
    """ "En til", once it can be no draw."""
    return None if rest.may_resume(state, spoken) else setup.invite(state)


def give_up(state: State, question: Question, spoken: Spoken) -> State | None:
    sequel = question.sequel if question.topic is Topic.WHO_WON else question.topic
    if sequel is None:
        return None
    position = state.position
    if position.out and position.winner_is_sure and state.belief.played_out > 0.5:
        return credit(state, replace(question, sequel=sequel), position.out[0], spoken)
    return _then(_ended(setup.without_loose_ends(state), o.Stopped(), spoken), sequel)


def credit(state: State, question: Question, winner: int, spoken: Spoken) -> State:
    seats = state.position.seats
    if winner not in seats:
        return replace(state, question=question).tell(r.NoSuchPlayer(len(seats)))
    state = _ended(replace(state.tick(), held=()), o.WinnerIs(winner, ends=True), spoken)
    return _then(state, question.sequel) if question.sequel else state


def _ended(state: State, seen: o.Stopped | o.WinnerIs, spoken: Spoken) -> State:
    """A result is told and shown even if the next set-up begins in the same breath."""
    state = evening.played(replace(state, is_resting=False)).observe(seen, spoken)
    return show(finish.tell_the_news(state)) if state.position.out else state


def _then(state: State, topic: Topic) -> State:
    if topic is Topic.NEW_GAME:
        return setup.invite(state)
    tonight = evening.tonight(state) if state.evening.goes_on else ()
    state = setup.put_away(setup.without_loose_ends(state))
    return replace(state, evening=replace(state.evening, is_closed=True)).tell(r.Goodbye(tonight))


def _may_be_played_out(state: State) -> bool:
    """A wrong "Hvem vant?" costs no more than the question that it replaces."""
    belief, position = state.belief, state.position
    is_long = state.history.depth >= len(position.seats) * (state.cards or 0)
    has_lost_track = not belief.seems_careful and (is_long or bool(position.out))
    return has_lost_track or belief.played_out > thresholds.PLAYED_OUT
