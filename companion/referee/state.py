"""The referee's one frozen state. Every other file here has functions from a state to the next."""

from dataclasses import dataclass, field, replace
from math import inf

from companion.base.span import Span
from companion.belief.belief import Belief
from companion.belief.history import History
from companion.events.actions import Action, Remark, Say, SayKind, Signal
from companion.events.inputs import Voice
from companion.events.meanings import Meaning
from companion.events.memory import Memory
from companion.events.moves import Spoken
from companion.events.observations import Evidence, Observation
from companion.events.position import Position
from companion.events.public import ROBOT_NAME, RobotLevel
from companion.events.questions import Topic
from companion.events.results import Result, person
from companion.events.state import Phase, Preferences, TableState, Talk
from companion.referee import thresholds
from companion.rules.game import PLAYER_COUNTS
from companion.rules.house import HouseRules


@dataclass(frozen=True)
class Taken:
    """The last announcement. If more of it comes, the whole is taken from the state before."""

    meanings: tuple[Meaning, ...]
    spoken: Spoken
    before: "State"
    after: History | None
    actions: tuple[Action, ...]


@dataclass(frozen=True)
class State(Memory):
    """The Memory is saved as it is. What is added here is rebuilt at a start, or is about a
    sound or a press that no restart can fall within."""

    settings: Preferences = field(default_factory=Preferences)
    chosen: Preferences = field(default_factory=Preferences)  # the settings, overridden
    steps: History | None = None  # None until the first deal
    results: tuple[Result, ...] = ()  # of the earlier games
    run: str = ""
    practised: tuple[tuple[str, Voice], ...] = ()  # who spoke in which voice, until the next deal
    speaking_since: float | None = None
    is_button_down: bool = False
    before_the_press: "State | None" = None  # until anything else happens
    taken: Taken | None = None
    last_said: tuple[Remark, ...] = ()
    shown: TableState | None = None
    actions: tuple[Action, ...] = ()  # of the step in progress

    @property
    def history(self) -> History:
        assert self.steps, "nothing has been dealt"
        return self.steps

    @property
    def belief(self) -> Belief:
        return self.history.belief

    @property
    def position(self) -> Position:
        return self.history.position

    @property
    def rules(self) -> HouseRules:
        """Those of the game in hand."""
        return self.game.rules or self.chosen.rules

    @property
    def phase(self) -> Phase:
        if self.is_resting:
            return Phase.RESTING
        if self.setup:
            return Phase.SETUP
        return Phase.OVER if self.position.over else Phase.PLAYING

    @property
    def in_mid_game(self) -> bool:
        return not self.setup and not self.position.over

    @property
    def people_counts(self) -> range:
        """How many can play the next game."""
        has_robot = self.chosen.robot is not RobotLevel.NONE
        return range(PLAYER_COUNTS.start - has_robot, PLAYER_COUNTS.stop)

    @property
    def robot_seat(self) -> int | None:
        """In the next game: the last, if one is free."""
        is_wanted = self.chosen.robot is not RobotLevel.NONE and self.players
        seat = (self.players or 0) + 1
        return seat if is_wanted and seat in PLAYER_COUNTS else None

    @property
    def seats(self) -> int | None:
        """Of the next game."""
        return self.robot_seat or self.players

    @property
    def names(self) -> tuple[str, ...]:
        """The game's own, and behind them those of the empty seats."""
        if self.setup:
            return _with_the_robot(self.chosen.names, self.robot_seat)
        names, players = self.game.names, len(self.position.seats)
        seated, others = set(map(person, names)), self.chosen.names[len(self.position.people) :]
        rest = ["" if person(name) in seated else name for name in others]
        return (*names, *[""] * (players - len(names)), *rest) if rest else names

    @property
    def topic(self) -> Topic | None:
        return self.question.topic if self.question else None

    def when_quiet(self, at: float) -> float:
        """Whoever is speaking may be about to make a remark needless."""
        is_interrupting = at < inf and self.speaking_since is not None and self.speaking_since <= at
        return at + thresholds.SPEECH_WAIT if is_interrupting else at

    def add(self, *evidence: Evidence, at: Span, minor: bool = False) -> "State":
        return replace(self, steps=self.history.then(evidence, at, minor))

    def observe(self, seen: Observation, spoken: Spoken, minor: bool = False) -> "State":
        """For what anyone may say, so that the voice tells nothing."""
        return self.add(Evidence(seen), at=spoken.at, minor=minor)

    def closed(self) -> "State":
        return replace(self, question=None) if self.question else self

    def asking(self) -> "State":
        """What is said next is probably meant for the referee."""
        return replace(self, asked_at=self.now, misses=0)

    def emit(self, *actions: Action) -> "State":
        return replace(self, actions=(*self.actions, *actions))

    def tick(self) -> "State":
        return self.emit(Signal.TICK)

    def say(self, kind: SayKind, *remarks: Remark) -> "State":
        return self.emit(*(Say(kind, remark, self.names) for remark in remarks))

    def tell(self, *remarks: Remark) -> "State":
        return self.say(SayKind.INFO, *remarks)

    def chat(self, *remarks: Remark) -> "State":
        """For what the table can do without."""
        return self if self.chosen.talk is Talk.LITTLE else self.tell(*remarks)


def _with_the_robot(names: tuple[str, ...], seat: int | None) -> tuple[str, ...]:
    if seat is None:
        return names
    people = ["" if person(name) == person(ROBOT_NAME) else name for name in names]
    people += [""] * (seat - 1 - len(people))
    return (*people[: seat - 1], ROBOT_NAME, *people[seat - 1 :])
