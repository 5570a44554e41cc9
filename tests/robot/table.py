"""A referee with the robot at the table, which moves when its time comes."""

from dataclasses import replace

from companion.events.actions import Say
from companion.events.inputs import Clock
from companion.events.public import RobotLevel
from companion.events.state import Preferences
from companion.robot import player
from companion.robot.hand import Hand
from companion.rules.house import HouseRules
from companion.rules.moves import legal_moves
from tests.referee.table import Table


def with_robot(level="easy", seed=1, **rules):
    return Preferences(HouseRules().with_rules(rules), robot=RobotLevel(level), seed=seed)


class RobotMoves:
    """As the loop does it. Each move must be legal, and change the count by its own cards."""

    def handle(self, event):
        actions = []
        while True:
            due, plays = self.referee.deadline, self.referee.robot_due
            if plays is not None and plays < event.t and (due is None or plays < due):
                actions += self._robot_moves(plays)
            elif due is not None and self.t < due < event.t:
                actions += super().handle(Clock(due))
            else:
                return actions + super().handle(replace(event, t=max(event.t, self.t)))

    def _robot_moves(self, t):
        _, seed, public = turn = self.referee.robot_turn()
        played, hand = player.play(t, turn), Hand.held(seed, public).cards
        assert len(set(hand)) == self.state.hands[public.seat - 1]
        assert played.move in legal_moves(
            hand, public.lead, public.rules, public.drawn, 46 - len(hand), 0
        )
        actions = super().handle(played)
        assert [action for action in actions if isinstance(action, Say) and action.played]
        after = len(hand) - len(played.move.cards) + played.move.draws
        assert self.state.hands[public.seat - 1] == after
        return actions


class RobotTable(RobotMoves, Table):
    def __init__(self, players=2, level="easy", seed=1, preferences=None, **rules):
        preferences = preferences or with_robot(level, seed, **rules)
        super().__init__(players, players and 5, preferences=preferences)
