"""Answers to the table's questions. None of them gives away a count."""

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.meanings import Plain
from companion.events.moves import Spoken
from companion.referee import evening
from companion.referee.shown import waiting_for, where_we_are
from companion.referee.state import State

ABOUT_THE_GAME = (Plain.ASK_TOP, Plain.ASK_SUIT, Plain.ASK_TURN, m.AskLaid)


def about_the_game(state: State, question: Plain | m.AskLaid, _: Spoken) -> State:
    position = state.position
    match question:
        case m.AskLaid(suit) if state.rules.coach:
            return state.tell(r.LaidSoFar(suit, position.laid_of(suit)))
        case m.AskLaid():
            return state.tell(r.Fixed.NO_COACH)
        case Plain.ASK_SUIT:
            return state.tell(r.SuitInForce(position.suit, position.twisted))
    return state.tell(where_we_are(state)[question is Plain.ASK_TURN])


def at_any_time(state: State, question: Plain, _: Spoken) -> State:
    if question is Plain.ASK_RULES:
        return state.tell(r.TheRules(state.rules if state.in_mid_game else state.chosen.rules))
    if question is Plain.ASK_TALLY:
        return state.tell(r.Tally(evening.tonight(state)))
    if state.is_resting:
        return state.tell(r.Fixed.RESTING)
    return state.tell(r.Fixed.HELP_IN_PLAY if state.in_mid_game else waiting_for(state))


def repeat(state: State) -> State:
    return state.tell(*(state.last_said or where_we_are(state)))
