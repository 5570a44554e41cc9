"""The game in hand: its history, which every part of the referee reads and adds to."""

from collections.abc import Iterable
from itertools import takewhile

from companion.base.span import Span
from companion.belief.belief import Belief
from companion.belief.history import LONG_AGO, History
from companion.events import observations as o
from companion.events.observations import Evidence, Observation
from companion.events.position import Position
from companion.events.remarks import Named
from companion.referee import thresholds
from companion.referee.announcements import Spoken
from companion.rules.house import HouseRules


class Game:
    def __init__(self, history: History | None) -> None:
        self.latest = history  # None until the first deal

    @property
    def history(self) -> History:
        assert self.latest, "nothing has been dealt"
        return self.latest

    @property
    def belief(self) -> Belief:
        return self.history.belief

    @property
    def position(self) -> Position:
        return self.history.position

    @property
    def rules(self) -> HouseRules:
        return self.belief.rules

    @property
    def turn_is_sure(self) -> bool:
        turn = self.position.turn
        others = self.belief.of_turn.of(lambda a: a.turn != turn and not a.over)
        return others < 1 - thresholds.SURE

    @property
    def last_lay(self) -> History | None:
        return next((link for link in self.history if laid_in(link)), None)

    def observe(self, seen: Observation, spoken: Spoken, minor: bool = False) -> None:
        """For what anyone may say, so that the voice tells nothing."""
        self.add([Evidence(seen)], spoken.at, minor)

    def add(self, evidence: Iterable[Evidence], at: Span, minor: bool = False) -> None:
        self.latest = self.history.then(evidence, at, minor)

    def rewind(self, time: float) -> list[History]:
        """Takes off what was said after that time, and returns it for `replay`."""
        later = list(takewhile(lambda link: link.at.start > time and link.before, self.history))
        self.latest = later[-1].before if later else self.latest
        return later[::-1]

    def take_off(self, link: History) -> list[History]:
        """Goes back to before a step, and returns those that came after it."""
        later = self.history.since(link)
        self.latest = link.before or link
        return later

    def replay(self, links: Iterable[History]) -> None:
        self.latest = self.history.then_again(links)

    def find(self, seen: Observation) -> History | None:
        return next((link for link in self.history if link.observation is seen), None)

    def laid_at(self, player: int) -> Span:
        lays = (link for link in self.history if laid_in(link) and link.position.layer == player)
        return next((link.at for link in lays), LONG_AGO)

    def named(self, player: int) -> Named:
        """By the card, while it is unsure which seat laid it."""
        position = self.position
        is_sure = self.belief.leaning.of(lambda a: a.layer not in (0, player)) < 1 - thresholds.SURE
        by_card = player == position.layer and not is_sure
        return Named(None, position.top) if by_card else Named(player)


def laid_in(link: History) -> o.Laid | None:
    seen = (evidence.observation for evidence in link.step.evidence)
    return next(
        (s for s in seen if isinstance(s, o.Laid) and s.fate is not o.Fate.TAKEN_BACK), None
    )


def is_move(link: History) -> bool:
    return bool(laid_in(link)) or isinstance(link.observation, o.Drew)
