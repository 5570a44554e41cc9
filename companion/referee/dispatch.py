"""Which move counts at which stage, and what takes it. All others are table talk."""

from collections.abc import Callable
from enum import Flag, auto
from typing import Any

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.meanings import Plain
from companion.events.moves import Drawing, Laying, Spoken
from companion.referee import (
    absence,
    answers,
    button,
    calls,
    endings,
    enquiries,
    finish,
    guests,
    guide,
    knock,
    misses,
    payment,
    penalties,
    play,
    preferences,
    repairs,
    rest,
    robot_crossings,
    robot_seat,
    robot_talk,
    setup,
    special_cards,
    stuck,
)
from companion.referee.announcements import Correction, Knocking, Move
from companion.referee.state import State


class Stage(Flag):
    SETUP = auto()
    PLAY = auto()
    OVER = auto()
    REST = auto()  # in mid-game
    LAPSED = auto()  # a set-up that rests
    BETWEEN = SETUP | OVER
    GAME = PLAY | OVER
    AWAKE = SETUP | PLAY | OVER
    ANY = AWAKE | REST | LAPSED


# None: it turned out to be table talk, and the next row that fits is tried.
_Handler = Callable[[State, Any, Spoken], State | None]


def _tell(remark: r.Fixed) -> _Handler:
    return lambda state, _, __: state.tell(remark)


def _for_the_app(state: State, _: Plain, __: Spoken) -> State:
    return state


_MOVES = (Laying, Drawing)
_PRACTICE = (Plain.PRACTICE, Plain.FORGET_PRACTICE)
_ROWS: tuple[tuple[tuple[type | Plain, ...], Stage, _Handler], ...] = (
    # Playing
    ((Drawing, m.Draw), Stage.PLAY, payment.pay),
    (_MOVES, Stage.PLAY, robot_crossings.move),
    ((Drawing,), Stage.PLAY, stuck.said_after_all),
    (_MOVES, Stage.PLAY, absence.move_on_return),
    (_MOVES, Stage.PLAY, play.move),
    ((Plain.HANDS_ON,), Stage.PLAY, robot_talk.handed_on),
    ((Plain.CANNOT_LAY, Plain.HANDS_ON), Stage.PLAY, stuck.cannot_lay),
    ((m.Draw,), Stage.PLAY, play.one_more),
    ((m.BareSuit,), Stage.PLAY, play.bare_suit),
    (_MOVES, Stage.REST, rest.move_in_a_rest),
    (_MOVES, Stage.OVER, rest.move_after_the_end),
    ((Plain.OUT,), Stage.GAME, robot_crossings.say_out),
    ((Plain.OUT,), Stage.PLAY, finish.say_out),
    ((Plain.OUT,), Stage.OVER, rest.out_after_the_end),
    # The call and the knock
    ((m.Call, m.Holds, m.SetCount, m.BareNumber, m.CardsEach), Stage.PLAY, penalties.count_given),
    ((m.Call,), Stage.PLAY, calls.call),
    ((m.Call,), Stage.OVER, calls.call_after_the_end),
    ((Knocking,), Stage.GAME, button.knock_in_words),
    ((m.BarePlayer,), Stage.PLAY, knock.accuse),
    ((Plain.SAID_CALL, Plain.VOUCHES), Stage.PLAY, penalties.claims_to_have_called),
    ((Plain.ASK_FIRST,), Stage.GAME, knock.who_was_first),
    # The robot
    ((m.SetCount, m.IsOut, m.NotOut, m.Won, m.SetTurn), Stage.GAME, robot_talk.knows_better),
    ((Plain.ASK_ROBOT_MOVE, Plain.ASK_ROBOT_COUNT), Stage.ANY, robot_talk.answer),
    ((m.SetRobot,), Stage.AWAKE | Stage.LAPSED, robot_seat.seat),
    ((m.Leaves,), Stage.PLAY, robot_seat.leave),
    ((m.Leaves, m.StepsOut), Stage.BETWEEN, robot_seat.leave),
    ((Plain.ALONE, m.Players), Stage.BETWEEN, robot_seat.alone),
    # Putting it right
    ((Plain.UNDO,), Stage.AWAKE, repairs.undo),
    ((Plain.JOKING,), Stage.GAME, repairs.only_joking),
    ((Correction,), Stage.GAME, repairs.correct),
    ((m.SetTop,), Stage.PLAY, repairs.set_top),
    ((m.SetSuit,), Stage.PLAY, repairs.set_suit),
    ((Plain.OTHER_WAY,), Stage.PLAY, special_cards.other_way),
    ((m.SetTurn, m.Starts), Stage.PLAY, repairs.set_turn),
    ((m.SetCount, m.IsOut, m.NotOut), Stage.GAME, repairs.set_count),
    ((m.Won,), Stage.AWAKE, repairs.set_winner),
    # Coming and going
    ((m.Leaves,), Stage.PLAY, repairs.leave),
    ((m.Leaves, m.StepsOut), Stage.BETWEEN, setup.leave),
    ((m.StepsOut,), Stage.PLAY, absence.step_out),
    ((m.IsBack,), Stage.PLAY | Stage.REST, absence.come_back),
    ((m.Introduces, m.Joins, m.IsBack), Stage.PLAY | Stage.REST, guests.wait),
    ((m.Joins, m.IsBack), Stage.BETWEEN, guests.join),
    ((m.Sits,), Stage.BETWEEN, guests.sits),
    ((Plain.WANTS_IN,), Stage.PLAY | Stage.REST, _tell(r.Fixed.WAIT_FOR_THE_NEXT)),
    ((Plain.WANTS_IN,), Stage.BETWEEN, _tell(r.Fixed.WHAT_IS_YOUR_NAME)),
    # Setting up
    ((Laying, m.SetTop, Correction), Stage.SETUP, setup.turn_up),
    ((m.BareNumber,), Stage.SETUP, setup.answer_number),
    ((m.Players,), Stage.BETWEEN, setup.set_players),
    ((m.CardsEach,), Stage.BETWEEN, setup.set_cards),
    ((m.Starts,), Stage.BETWEEN, setup.set_starter),
    ((m.SetTurn,), Stage.SETUP, setup.set_starter),
    ((m.Introduces,), Stage.BETWEEN, setup.introduce),
    ((m.BareName,), Stage.SETUP, setup.answer_name),
    ((m.UnusableName,), Stage.BETWEEN, _tell(r.Fixed.UNUSABLE_NAME)),
    ((m.SetNames,), Stage.ANY, setup.set_names),
    ((m.SetRule,), Stage.AWAKE, preferences.set_rule),
    ((Plain.UNKNOWN_RULE,), Stage.AWAKE, _tell(r.Fixed.UNKNOWN_RULE)),
    # Starting, resting and ending
    ((Plain.NEW_GAME, Plain.END_GAME), Stage.ANY, endings.leave_the_game),
    ((Plain.PLAY_AGAIN,), Stage.REST | Stage.LAPSED, rest.resume),
    ((Plain.AGAIN, Plain.PLAY_AGAIN), Stage.ANY, endings.again),
    ((m.Draw,), Stage.OVER, endings.one_more),
    ((Plain.PAUSE,), Stage.SETUP | Stage.PLAY, lambda state, _, __: rest.begin(state)),
    ((Plain.RESUME,), Stage.ANY & ~Stage.OVER, rest.resume),
    # Asking and managing
    (enquiries.ABOUT_THE_GAME, Stage.PLAY | Stage.REST, enquiries.about_the_game),
    ((Plain.ASK_TURN,), Stage.SETUP, enquiries.who_begins),
    ((Plain.ASK_LAST,), Stage.GAME | Stage.REST, enquiries.last_cards),
    ((*enquiries.ABOUT_THE_GAME, Plain.ASK_LAST), Stage.ANY, _tell(r.Fixed.NO_GAME)),
    (enquiries.ABOUT_THE_RULES, Stage.ANY, enquiries.about_the_rules),
    (enquiries.ABOUT_THE_SCORE, Stage.ANY, enquiries.about_the_score),
    ((m.AskMayLay,), Stage.ANY, enquiries.may_lay),
    ((Plain.ASK_WHERE,), Stage.ANY, enquiries.where),
    ((Plain.ASK_PLAYERS,), Stage.ANY, enquiries.who_plays),
    ((Plain.ASK_LISTENING,), Stage.ANY, enquiries.listening),
    ((Plain.ASK_HAND,), Stage.ANY, _tell(r.Fixed.NO_TELLING)),
    ((Plain.ASK_OTHER,), Stage.ANY, misses.spoken_to),
    ((Plain.HELP,), Stage.ANY, enquiries.help_them),
    ((Plain.TEACH,), Stage.ANY, guide.teach),
    ((Plain.KNOWS_RULES,), Stage.AWAKE, guide.stop),
    ((Plain.REPEAT,), Stage.AWAKE, lambda state, _, __: enquiries.repeat(state)),
    ((m.SetVolume,), Stage.ANY, preferences.set_volume),
    ((Plain.LOUDER, Plain.QUIETER), Stage.AWAKE, preferences.turn_volume),
    ((Plain.TALK_MORE, Plain.TALK_LESS), Stage.AWAKE, preferences.turn_talk),
    ((Plain.SAY_TURNS, Plain.HIDE_TURNS), Stage.AWAKE, preferences.say_turns),
    ((Plain.ASK_CODE,), Stage.ANY, _for_the_app),
    (_PRACTICE, Stage.BETWEEN | Stage.LAPSED, _for_the_app),
)


def take(state: State, move: Move, spoken: Spoken) -> State | None:
    """None for table talk."""
    if answered := answers.answer(state, move, spoken):
        return answered
    kind, stage = move if isinstance(move, Plain) else type(move), stage_of(state)
    for kinds, stages, handler in _ROWS:
        if kind in kinds and stage in stages and (after := handler(state, move, spoken)):
            return after
    return None


def decline(state: State, move: Move, spoken: Spoken) -> State:
    """What comes of a move that does not count, and so is not passed on as understood."""
    if move in _PRACTICE:
        return state.tell(r.Fixed.PRACTICE_LATER)
    if isinstance(move, Laying | Drawing) and stage_of(state) is Stage.REST:
        return rest.overhear(state, move, spoken)
    return state


def stage_of(state: State) -> Stage:
    if state.is_resting:
        return Stage.LAPSED if state.setup else Stage.REST
    return Stage.SETUP if state.setup else Stage.OVER if state.position.over else Stage.PLAY
