"""Giving the robot a seat, and taking it away."""

from dataclasses import replace

from companion.events import meanings as m
from companion.events import robot_remarks as says
from companion.events.meanings import Plain
from companion.events.moves import Spoken
from companion.events.public import RobotLevel
from companion.events.questions import Question, Topic
from companion.events.robot_remarks import Line
from companion.referee import preferences, questions, repairs, seating, setup
from companion.referee.state import State
from companion.rules.game import PLAYER_COUNTS


def seat(state: State, move: m.SetRobot, spoken: Spoken) -> State:
    """A game keeps the players that it was dealt with, but the robot may give up like anyone."""
    chosen = state.chosen.robot
    level = move.level or (RobotLevel.EASY if chosen is RobotLevel.NONE else chosen)
    if level is RobotLevel.NONE:
        return _unseated(state, spoken)
    if state.players == max(PLAYER_COUNTS):
        return state.tell(Line.TABLE_IS_FULL)
    if state.in_mid_game:
        is_as_it_is = state.position.robot in state.position.active and level is state.game.robot
        state = preferences.with_robot(state, level).tick()
        return state.tell(says.Joins(level) if is_as_it_is else Line.JOINS_THE_NEXT)
    state = preferences.with_robot(setup.opened(state), level).tick().tell(says.Joins(level))
    state = seating.by_the_names(state)
    return setup.prompt(replace(state, players=state.players or len(seating.table(state)) or 1))


def leave(state: State, move: m.Leaves | m.StepsOut, spoken: Spoken) -> State | None:
    robot = state.robot_seat if state.setup else state.position.robot
    return _unseated(state, spoken) if robot and move.player == robot else None


def alone(state: State, move: Plain | m.Players, spoken: Spoken) -> State | None:
    """ "Jeg spiller alene", or "vi er én"."""
    if isinstance(move, m.Players) and move.count != 1:
        return None
    if state.chosen.robot is RobotLevel.NONE:
        return questions.ask(state, Question(Topic.PLAY_THE_ROBOT))
    return setup.set_players(state, m.Players(1), spoken)


def accept(state: State, _: Question, spoken: Spoken) -> State:
    state = seat(replace(setup.opened(state), players=1), m.SetRobot(None), spoken)
    return setup.set_players(state, m.Players(1), spoken)


def _unseated(state: State, spoken: Spoken) -> State:
    if state.in_mid_game and (robot := state.position.robot) in state.position.active:
        state = repairs.leave(replace(state, is_resting=False), m.Leaves(robot), spoken)
    else:
        state = state.tick().tell(Line.LEAVES)
    state = preferences.with_robot(state, RobotLevel.NONE)
    state = state if state.players in state.people_counts else replace(state, players=None)
    return setup.prompt(state) if state.setup and state.setup.invited else state
