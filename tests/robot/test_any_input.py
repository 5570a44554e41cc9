"""Seeded streams of anything that can reach a referee with the robot at the table."""

from dataclasses import replace
from random import Random

import pytest

from companion.events import meanings as m
from companion.events.actions import Say, Understood
from companion.events.inputs import Heard
from companion.events.robot_remarks import Caught, Line
from companion.events.state import Phase
from companion.language.sentences import sentence
from tests.referee.chaos import any_event, any_rules
from tests.referee.test_restarts import Stored, whole_and_unvoiced
from tests.robot.table import RobotMoves, RobotTable, with_robot

pytestmark = pytest.mark.slow

# With these the table takes the robot's moves or its penalty back, or says where the game stands.
_REPAIRS = (m.Plain.UNDO, m.Plain.NO, m.Plain.JOKING, m.Plain.PROTEST, m.Plain.OUT)
_RESETS = (m.Won, m.Leaves, m.SetTurn, m.Starts, m.BarePlayer, m.BareNumber, m.Holds, m.SetCount)


def may_change_its_count(event, actions):
    heard = [one for a in actions if isinstance(a, Understood) for one in a.reading.meanings]
    says = [action for action in actions if isinstance(action, Say)]
    return (
        any(
            say.played or isinstance(say.remark, Caught) or say.remark is Line.TAKES_BACK
            for say in says
        )
        or any(one in _REPAIRS or isinstance(one, _RESETS) for one in heard)
        or (isinstance(event, Heard) and event.same_breath)
    )


@pytest.mark.parametrize("seed", range(16))
def test_its_moves_stay_legal_and_nobodys_words_move_its_cards(seed):
    random = Random(seed)
    level = random.choice(["easy", "hard"])
    table = RobotTable(2 + seed % 4, level, seed, **any_rules(random)).say("spar ni")
    for number in range(150):
        before, event = table.state, any_event(random, table)
        actions = table.handle(event)
        assert all(sentence(a.remark, a.names) for a in actions if isinstance(a, Say))
        after = table.state
        is_one_game = Phase.SETUP not in (before.phase, after.phase) and before.top and after.top
        if is_one_game and before.robot and not may_change_its_count(event, actions):
            assert after.hands[-1] == before.hands[-1], number
        if after.phase is Phase.SETUP or (after.phase is Phase.OVER and random.random() < 0.3):
            table.say("nytt spill", "to spillere og fem kort", "spar ni")


class StoredWithRobot(RobotMoves, Stored):
    pass


@pytest.mark.parametrize("seed", range(8))
def test_a_restart_changes_none_of_its_moves(seed):
    random = Random(seed)
    players, preferences = 2 + seed % 3, with_robot("easy", seed, **any_rules(random))
    steady, restarted = (StoredWithRobot(players, 5, preferences).say("spar ni") for _ in range(2))
    for number in range(80):
        event = whole_and_unvoiced(random, steady)
        event = replace(event, t=-(-event.t * 8 // 1) / 8)
        assert restarted.handle(event) == steady.handle(event), number
        if random.random() < 0.25:
            restarted.restart()
        assert restarted.state == steady.state, number
