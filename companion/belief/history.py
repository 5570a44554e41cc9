"""One game as a chain of steps. Undo is the chain without its last link."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from companion.base.span import Span
from companion.belief.belief import Belief
from companion.belief.voices import Voices
from companion.events import observations as o
from companion.events.inputs import Source
from companion.events.memory import Step
from companion.events.observations import Evidence
from companion.events.position import Position
from companion.rules.house import HouseRules

MOST_STEPS = 1000  # many long games. Past it the older half is forgotten, so memory stays bounded.
# A belief is large, so only the latest few and some on the way are kept. The rest are refolded.
_LATEST = 6
_ON_THE_WAY = 25


class History:
    """A link never changes, though it may drop its belief and fold it anew."""

    def __init__(self, before: "History | None", step: Step, belief: Belief | None) -> None:
        self.before = before
        self.step = step
        self.depth: int = before.depth + 1 if before else 0
        self._belief = belief
        for old in islice(self, _LATEST, _LATEST + 1):
            old._belief = None if old.depth % _ON_THE_WAY else old._belief

    @staticmethod
    def dealt(deal: Evidence, at: Span, rules: HouseRules, voices: Voices | None) -> "History":
        belief = Belief.begin(deal, rules, voices)
        return History(None, Step((deal,), belief.position, at=at), belief)

    @staticmethod
    def resumed(steps: Sequence[Step], rules: HouseRules) -> "History":
        first = steps[0].evidence[0]
        if not isinstance(first.observation, o.Dealt | o.Restored):  # the deal was lost to damage
            first = Evidence(o.Restored(steps[0].position))
        belief = Belief.begin(first, rules).showing(steps[0].position)
        history = History(None, steps[0], belief)
        for step in steps[1:]:
            history = History(history, step, _refolded(history.belief, step))
        return history

    def __iter__(self) -> Iterator["History"]:
        """The latest first."""
        link: History | None = self
        while link:
            yield link
            link = link.before

    @property
    def position(self) -> Position:
        return self.step.position

    @property
    def at(self) -> Span:
        return self.step.at

    @property
    def evidence(self) -> Evidence:
        """What the step is about. Any before it is what that showed in passing."""
        return self.step.evidence[-1]

    @property
    def laid(self) -> o.Laid | None:
        seen = self.observation
        return seen if isinstance(seen, o.Laid) and seen.fate is not o.Fate.TAKEN_BACK else None

    @property
    def is_move(self) -> bool:
        return bool(self.laid) or isinstance(self.observation, o.Drew)

    @property
    def last_lay(self) -> "History | None":
        return next((link for link in self if link.laid), None)

    @property
    def is_robots(self) -> bool:
        return self.evidence.source is Source.ROBOT

    @property
    def last_lay_by_a_person(self) -> "History | None":
        return next((link for link in self if link.laid and not link.is_robots), None)

    @property
    def before_the_robot(self) -> "History":
        """The last major step that is not one of its moves."""
        links = (
            link for link in self if not (link.step.minor or link.is_robots) or not link.before
        )
        return next(links)

    @property
    def observation(self) -> o.Observation:
        return self.step.evidence[-1].observation

    @property
    def belief(self) -> Belief:
        missing = []
        for link in self:
            if belief := link._belief:
                break
            missing.append(link)
        assert belief, "the deal's belief is always kept"
        for link in reversed(missing):
            belief = _refolded(belief, link.step)
            if self.depth - link.depth < _LATEST or not link.depth % _ON_THE_WAY:
                link._belief = belief
        return belief

    @property
    def last_major(self) -> "History":
        return next(link for link in self if not link.step.minor or not link.before)

    def then(self, evidence: Iterable[Evidence], at: Span, minor: bool = False) -> "History":
        belief, noted = self.belief, []
        for one in evidence:
            noted.append(belief.noted(one))
            belief = belief.after(noted[-1])
        if noted[1:] and not belief.position.turn_is_sure:
            belief = belief.as_one_step(self.position, noted[-1])
        history = History(self, Step(tuple(noted), belief.position, minor, at), belief)
        return history._shortened() if history.depth >= MOST_STEPS else history

    def then_again(self, links: Iterable["History"]) -> "History":
        """With what these showed, weighed anew."""
        history = self
        for link in links:
            history = history.then(link.step.evidence, link.at, link.step.minor)
        return history

    def since(self, earlier: "History | None") -> list["History"]:
        """The links that are not in the other chain, the oldest first."""
        own: History | None = self
        new = []
        while own and own is not earlier:
            if earlier and earlier.depth >= own.depth:
                earlier = earlier.before
            else:
                new.append(own)
                own = own.before
        return new[::-1]

    def said_after(self, time: float) -> list["History"]:
        """The latest links, the oldest first. The deal is never among them."""
        return list(takewhile(lambda link: link.before and link.at.start > time, self))[::-1]

    def moves_after(self, time: float) -> int:
        return sum(link.is_move for link in self.said_after(time))

    def until(self, time: float) -> "History":
        return next(link for link in self if not link.before or link.at.start <= time)

    def as_minor(self) -> "History":
        return History(self.before, replace(self.step, minor=True), self.belief)

    def back_to(self, depth: int) -> "History":
        return next(link for link in self if not link.before or link.depth <= depth)

    def without(self, links: Sequence["History"]) -> "History":
        """As if these had never been said."""
        if not links:
            return self
        start = self.back_to(min(link.depth for link in links) - 1)
        return start.then_again(link for link in self.since(start) if link not in links)

    def without_voices(self) -> "History":
        def unvoiced(step: Step) -> Step:
            return replace(step, evidence=tuple(replace(one, voice=()) for one in step.evidence))

        steps = [unvoiced(link.step) for link in self.since(None)]
        return History.resumed(steps, self.belief.rules)

    def _shortened(self) -> "History":
        deal, *links = self.since(None)
        first, *kept = links[len(links) // 2 :]
        history = History(deal, Step((Evidence(o.Restored(first.position)),), first.position), None)
        for link in kept:
            history = History(history, link.step, link._belief)
        return history


def _refolded(belief: Belief, step: Step) -> Belief:
    for evidence in step.evidence:
        belief = belief.after(evidence)
    return belief.showing(step.position)
