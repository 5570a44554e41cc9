"""All that the referee remembers, as the journal keeps it. Players are numbered from 1.

Times are seconds on the table's own clock, which runs on through a restart.
"""

from dataclasses import dataclass, field
from math import inf

from companion.base.span import Span
from companion.events.actions import Verdict
from companion.events.inputs import UNSAVED, Voice
from companion.events.moves import Held, Spoken
from companion.events.observations import Evidence
from companion.events.position import Position
from companion.events.public import RobotLevel
from companion.events.questions import Question
from companion.events.results import Result, name_in_the_tally
from companion.rules.house import HouseRules

PreferenceValue = bool | int | str | tuple[str, ...]
LONG_AGO = Span(-inf, -inf)


@dataclass(frozen=True, slots=True)
class Step:
    """What one announcement or decision showed, and what that led to."""

    evidence: tuple[Evidence, ...]
    position: Position
    minor: bool = False  # "angre" takes it back along with the step before
    at: Span = LONG_AGO  # when it was said


@dataclass(frozen=True)
class Override:
    """A preference changed at the table. It holds while the settings still say `instead_of`."""

    name: str
    value: PreferenceValue
    instead_of: PreferenceValue


@dataclass(frozen=True)
class Game:
    """A game keeps the players and the rules that it was dealt with."""

    id: str = ""
    names: tuple[str, ...] = ()
    rules: HouseRules | None = None  # None from a journal that did not hold them
    robot: RobotLevel = RobotLevel.NONE
    seed: str = ""  # with the robot's moves, it gives the robot's hand

    def result(self, position: Position) -> Result:
        """As it would stand if nobody played on."""
        players = tuple(name_in_the_tally(self.names, seat) for seat in position.seats)
        out = position.out if position.over or position.winner_is_sure else ()
        return Result(self.id, players, out, position.left, position.olsen)


@dataclass(frozen=True)
class Knock:
    """The latest one, and what has come of it."""

    at: float = -inf
    since: float = -inf  # the first of the knocks that the standing ruling is on
    accused: int | None = None
    is_pending: bool = False  # it has not been ruled on
    not_before: float = -inf
    idle: int = 0  # knocks in a row with no cause
    verdict: Verdict | None = None
    may_be_beaten: bool = False  # by a timely call that is yet to be made out
    called_at: float | None = None  # the call that it raced
    punished: tuple[int, ...] = ()  # as the counts have it
    owed: tuple[int, ...] = ()  # a seat for each card that is yet to be drawn
    ruled_at: float = -inf
    owed_at: float = -inf  # the ruling, or the latest card drawn for it


@dataclass(frozen=True)
class LoneCall:
    """A call with no card, which may yet belong to the next one."""

    spoken: Spoken
    is_waiting: bool = False  # it has been given to nobody
    was_needed: bool = False  # by a player who was open to a knock


@dataclass(frozen=True)
class Introduction:
    name: str  # empty if it is not known
    voice: Voice = field(default=(), metadata=UNSAVED)


@dataclass(frozen=True)
class Setup:
    """The next game, until its first card is turned up."""

    invited: bool = False  # somebody has asked for a game; until then a card starts nothing
    players_before: int | None = None  # these three are for "angre"
    cards_before: int | None = None
    overrides_before: tuple[Override, ...] = ()
    stated_players: int | None = None
    starter: int | None = None
    roll: tuple[Introduction, ...] = ()
    samples: tuple[Voice, ...] = field(default=(), metadata=UNSAVED)  # by seat
    table: tuple[Introduction, ...] = ()  # who sits where, if that has changed with no roll call
    early_cards: int = 0  # announced before a game could begin
    prompt_at: float = inf


@dataclass(frozen=True)
class Evening:
    games: tuple[str, ...] = ()  # by id
    played_at: float = -inf  # the latest move
    is_closed: bool = False  # the table has said so, and the next deal begins another

    @property
    def goes_on(self) -> bool:
        return self.played_at > -inf and not self.is_closed


@dataclass(frozen=True)
class InPlay:
    """What each deal starts afresh."""

    game: Game = field(default_factory=Game)
    question: Question | None = None
    overruled: Question | None = None  # a player's own case that the table has decided against
    held: tuple[Held, ...] = ()  # objected to since the last accepted move, the latest last
    overheard: tuple[Held, ...] = ()  # in a rest or after the end, when no single move is taken
    lone_call: LoneCall | None = None
    knock: Knock = field(default_factory=Knock)
    told: tuple[int, ...] = ()  # the table has heard that these are out,
    told_over: bool = False  # and that the game is over
    news_at: float = inf
    comment_at: float = inf
    meaning_at: float = inf  # of a special card
    lull_at: float = inf
    ended_at: float = -inf
    paired_at: float = -inf  # the latest draw or pass that was both said and tapped
    card_questions: int = 0
    nudged_at: float = -inf  # by the robot, which was waiting for a move
    inferred_at: float = -inf  # the latest draw or pass that was only implied: "jeg kan ikke legge"
    has_explained_the_eight: bool = False
    has_reminded: bool = False  # a table that went silent


@dataclass(frozen=True)
class Memory(InPlay):
    now: float = 0.0
    overrides: tuple[Override, ...] = ()
    players: int | None = None  # the people on offer for the next game, without the robot
    cards: int | None = None
    options: tuple[int | None, ...] = (None, None)  # the players and cards given at the last start
    deals: int = 0
    game_before: Result | None = None
    evening: Evening = field(default_factory=Evening)
    match_after: str = ""  # the id of the game that ended the last match
    setup: Setup | None = None
    is_resting: bool = False
    active_at: float = 0.0  # the latest word that counted
    pressed_at: float = -inf  # the latest press or "bank i bordet"
    asked_at: float = -inf  # its own latest question or prompt,
    misses: int = 0  # and how often it has since said that it did not understand
    guests: tuple[Introduction, ...] = ()  # who wait for the next game
    guides_until: int = 1  # so many games have been played out

    def result(self, position: Position | None) -> Result | None:
        """Of the game in hand. The first out keeps the win also if the others just walk away."""
        result = position and self.game.result(position)
        return result if result and result.out else None


@dataclass(frozen=True)
class Decided:
    """The step at this depth, from 0 at the deal. It voids any at the same depth or deeper."""

    depth: int
    step: Step


# A Result is that of an earlier game. A Memory of another game voids every step.
Record = Result | Memory | Decided


@dataclass(frozen=True)
class Saved:
    """What the referee starts from."""

    memory: Memory = field(default_factory=Memory)
    steps: tuple[Step, ...] = ()
    results: tuple[Result, ...] = ()  # of earlier games, the oldest first
    away: float = 0.0  # seconds since the memory was saved
    run: str = ""  # differs at each start, and goes into the ids of its games
