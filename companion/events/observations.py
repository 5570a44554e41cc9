"""What the referee tells the belief, and what the journal keeps. Players are numbered from 1."""

from dataclasses import dataclass, field
from enum import StrEnum

from companion.events.inputs import UNSAVED, Source, Voice
from companion.events.position import Position
from companion.rules.cards import Card, Suit

Habits = tuple[tuple[str, float], ...]  # the chance of each kind of table, by its name


class Fate(StrEnum):
    """How the table dealt with a move."""

    UNOPPOSED = "unopposed"
    EXCUSED = "excused"  # it seemed a foul, but a move had probably gone unheard
    TAKEN_BACK = "taken-back"  # or else the objection was wrong, and was ignored
    INSISTED = "insisted"  # "jo", or the same again
    PLAYED_ON = "played-on"


@dataclass(frozen=True)
class Dealt:
    players: int
    cards: int
    turned_up: Card
    starter: int | None = None  # if the table said so
    habits: Habits = ()
    robot: int | None = None  # its seat


@dataclass(frozen=True)
class Restored:
    """A saved position, where what led to it is not known."""

    position: Position
    sure: bool = False


@dataclass(frozen=True)
class Laid:
    cards: tuple[Card, ...]  # of one rank, the last on top
    suit: Suit | None  # in force after them
    twisted: bool = False
    call: bool = False
    fate: Fate = Fate.UNOPPOSED
    rivals: tuple[tuple[Card, float], ...] = ()  # what else one card may have been, with odds


@dataclass(frozen=True)
class Drew:
    count: int
    passes: bool = False
    fate: Fate = Fate.UNOPPOSED


@dataclass(frozen=True)
class Mumbled:
    """Speech that was not made out: a move, a call, "ferdig", or only talk."""

    maybe_call: bool = True
    maybe_move: bool = True


@dataclass(frozen=True)
class Called:
    player: int | None = None  # if the table said who


@dataclass(frozen=True)
class ClaimedOut:
    pass


@dataclass(frozen=True)
class NotConfirmed:
    """The table played on when asked whether this player was out."""

    player: int
    voices_are_known: bool = False


@dataclass(frozen=True)
class Knocked:
    spared: tuple[int, ...] = ()  # they laid after the knock


@dataclass(frozen=True)
class Penalised:
    """Everyone who is open to the knock draws."""

    certain: tuple[int, ...] = ()  # these had one card, whatever the count said
    spared: tuple[int, ...] = ()


@dataclass(frozen=True)
class Pardoned:
    players: tuple[int, ...]


@dataclass(frozen=True)
class Unanswered:
    """The table did not say whether a mumble was the call. It may have settled that itself."""


@dataclass(frozen=True)
class Lull:
    """No move has come for longer than this table ever takes."""


@dataclass(frozen=True)
class NotOver:
    """The table is playing on."""


# What the table states outright.


@dataclass(frozen=True)
class TopIs:
    card: Card
    suit: Suit | None
    twisted: bool = False


@dataclass(frozen=True)
class SuitIs:
    suit: Suit


@dataclass(frozen=True)
class TurnIs:
    player: int


@dataclass(frozen=True)
class Reversed:
    """Play goes the other way."""


@dataclass(frozen=True)
class CountIs:
    player: int
    count: int | None  # None: some, but not how many


@dataclass(frozen=True)
class WinnerIs:
    player: int
    ends: bool  # the game is over too


@dataclass(frozen=True)
class Left:
    player: int


@dataclass(frozen=True)
class Away:
    """The player keeps the cards, and is passed by."""

    player: int


@dataclass(frozen=True)
class Back:
    player: int
    has_turn: bool = False  # in time for the turn that was passed by


@dataclass(frozen=True)
class Stopped:
    pass


Observation = (
    Dealt
    | Restored
    | Laid
    | Drew
    | Mumbled
    | Called
    | ClaimedOut
    | NotConfirmed
    | Knocked
    | Penalised
    | Pardoned
    | Unanswered
    | Lull
    | NotOver
    | TopIs
    | SuitIs
    | TurnIs
    | Reversed
    | CountIs
    | WinnerIs
    | Left
    | Away
    | Back
    | Stopped
)


@dataclass(frozen=True)
class Evidence:
    """An observation, and who seemed to say it."""

    observation: Observation
    voice: Voice = field(default=(), metadata=UNSAVED)
    by_seat: tuple[float, ...] = ()  # what is saved of the voice: how well it fits each seat
    source: Source = Source.SPEECH
    seat: int | None = None  # whose move it is, where that is known
    utterance: int | None = field(default=None, metadata=UNSAVED)
