"""Everything the referee holds between two events.

Each field is immutable and is replaced whole, so a shallow copy is a snapshot. That is how a
reading is tried out before it is chosen, and how an announcement is retaken when more of it comes.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from math import inf

from companion.events.actions import Action, Remark, Say, SayKind, Signal
from companion.events.records import Decision, Memory, Saved, Step
from companion.events.state import Phase, Preferences, Talk
from companion.referee import thresholds
from companion.referee.announcements import Drawing, Laying
from companion.rules.counting import doubt_all
from companion.rules.game import Game
from companion.rules.house import HouseRules


class Topic(Enum):
    """What a "ja" or a "nei" would be about."""

    # Questions.
    NEW_GAME = auto()
    END_GAME = auto()
    COUNTED_OUT = auto()  # a sure count reached zero
    CLAIMED_OUT = auto()  # "ferdig" from a large hand
    DISPUTED_OUT = auto()  # "nei" after someone went out
    KNOCK = auto()  # did this player forget?
    KNOCK_ANYONE = auto()
    # Decisions that the table may contest.
    OBJECTION = auto()
    EIGHT_OUT = auto()  # an objection to "ferdig" after an eight
    PENALTY = auto()
    NO_CAUSE = auto()
    WENT_OUT = auto()


KNOCK_QUESTIONS = (Topic.KNOCK, Topic.KNOCK_ANYONE)


@dataclass(frozen=True)
class Awaited:
    topic: Topic
    until: float
    players: tuple[int, ...] = ()
    next_up: tuple[int, ...] = ()  # to be asked about afterwards


class Wait(Enum):
    """Why something is not said at once."""

    SUIT = auto()
    QUESTION = auto()
    NEWS = auto()


@dataclass(frozen=True)
class Later:
    wait: Wait
    at: float
    actions: tuple[Action, ...]


@dataclass(frozen=True)
class Setup:
    invited: bool  # somebody has asked for a game; until then a card starts nothing
    starter: int = 1


@dataclass(frozen=True)
class Knocks:
    at: float = -inf  # of the latest knock
    pending: bool = False
    run_ended: float = -inf  # the latest press or "bank i bordet"
    idle: int = 0  # in a row with no cause


@dataclass(frozen=True)
class Span:
    began: float
    ended: float


NEVER = Span(-inf, -inf)


@dataclass
class Session:
    settings: Preferences
    preferences: Preferences
    memory: Memory
    steps: tuple[Step, ...] = ()
    deals: int = 0
    setup: Setup | None = None
    resting: bool = False

    held: Laying | Drawing | None = None  # objected to; what follows decides
    awaited: Awaited | None = None
    later: tuple[Later, ...] = ()
    knocks: Knocks = field(default_factory=Knocks)
    last_said: tuple[Remark, ...] = ()
    hinted: bool = False

    now: float = 0.0
    spoken: Span = NEVER  # the move in hand
    speaking_since: float | None = None
    speech_closed_at: float = -inf
    laid: Mapping[int, Span] = field(default_factory=dict)  # each player's last card
    moved_at: float = -inf
    started_at: float = 0.0
    active_at: float = 0.0
    over_at: float = -inf
    played_on_at: float = -inf  # the last sign that a game thought over is still going

    actions: tuple[Action, ...] = ()

    @property
    def game(self) -> Game:
        return self.steps[-1].game

    @property
    def rules(self) -> HouseRules:
        return self.preferences.rules

    @property
    def saved(self) -> Saved:
        return Saved(self.steps, self.memory)

    @property
    def in_mid_game(self) -> bool:
        return self.setup is None and not self.game.over

    @property
    def phase(self) -> Phase:
        if self.resting:
            return Phase.RESTING
        if self.setup:
            return Phase.SETUP
        return Phase.OVER if self.game.over else Phase.PLAYING

    @property
    def topic(self) -> Topic | None:
        return self.awaited.topic if self.awaited else None

    @property
    def wants_suit(self) -> bool:
        return self.phase is Phase.PLAYING and self.game.suit is None and self.game.just_laid

    def push(self, decision: Decision, game: Game) -> None:
        self._note_the_end(game)
        if len(self.steps) >= thresholds.MOST_STEPS:
            self.steps = (self.steps[0], *self.steps[thresholds.MOST_STEPS // 2 :])
        self.steps = (*self.steps, Step(decision, game))
        self.active_at = self.now
        self.last_said = ()

    def amend(self, game: Game) -> None:
        """Changes the belief without giving "angre" another step to take."""
        self._note_the_end(game)
        if game != self.game:
            self.steps = (*self.steps[:-1], replace(self.steps[-1], game=game))

    def blur(self) -> None:
        if not self.steps[-1].blurred:
            step = Step(self.steps[-1].decision, doubt_all(self.game), blurred=True)
            self.steps = (*self.steps[:-1], step)

    def pop(self) -> None:
        *kept, undone = self.steps
        self.steps = tuple(kept)
        if undone.blurred:
            self.blur()
        self.active_at = self.now

    def emit(self, *actions: Action) -> None:
        said = tuple(action.remark for action in actions if isinstance(action, Say))
        already_speaking = any(isinstance(action, Say) for action in self.actions)
        if said:
            self.last_said = (*self.last_said, *said) if already_speaking else said
        self.actions = (*self.actions, *actions)

    def tick(self) -> None:
        self.emit(Signal.TICK)

    def tell(self, *remarks: Remark) -> None:
        self.emit(*(Say(SayKind.INFO, remark) for remark in remarks))

    def chat(self, *remarks: Remark) -> None:
        """For what the table can do without."""
        if self.preferences.talk is not Talk.LITTLE:
            self.tell(*remarks)

    def expect(self, topic: Topic, *players: int, next_up: tuple[int, ...] = ()) -> None:
        self.awaited = Awaited(topic, self.now + thresholds.ANSWER_WAIT, players, next_up)
        self.active_at = max(
            self.active_at, self.now + thresholds.LAST_WORD - thresholds.REST_AFTER
        )

    def ask(self, question: Remark, topic: Topic, *players: int) -> None:
        self.emit(Say(SayKind.QUESTION, question))
        self.expect(topic, *players)

    def withdraw_questions(self) -> None:
        """A tap may bring a request and its "ja" at once, before the question has been put."""
        self.actions = tuple(
            a for a in self.actions if not (isinstance(a, Say) and a.kind is SayKind.QUESTION)
        )

    def defer(self, wait: Wait, seconds: float, *actions: Action) -> None:
        self.cancel(wait)
        self.later = (*self.later, Later(wait, self.spoken.ended + seconds, actions))

    def cancel(self, *waits: Wait) -> None:
        self.later = tuple(later for later in self.later if later.wait not in waits)

    def release(self, wait: Wait) -> None:
        for later in self.later:
            if later.wait is wait:
                self.emit(*later.actions)
        self.cancel(wait)

    def drop_loose_ends(self) -> None:
        self.held = self.awaited = None
        self.later = ()

    def _note_the_end(self, game: Game) -> None:
        if game.over and not self.game.over:
            self.over_at = self.played_on_at = self.now
