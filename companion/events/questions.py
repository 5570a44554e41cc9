"""The one thing that the table may answer: a question, or a decision that it can contest."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from math import inf

from companion.events.inputs import UNSAVED, Voice
from companion.events.meanings import Meaning
from companion.events.moves import Held
from companion.rules.legality import Foul


class Topic(StrEnum):
    # Put in words.
    NEW_GAME = auto()
    END_GAME = auto()
    WHO_WON = auto()
    WHICH_PLAYER = auto()  # of two names that sound alike
    WHICH_CARD = auto()
    IS_OUT = auto()
    OUT_ON_EIGHT = auto()
    OBJECTION = auto()
    DID_FORGET = auto()
    DID_CALL = auto()
    WHO_HAS_ONE = auto()
    PLAY_THE_ROBOT = auto()
    WHERE_SITS = auto()  # a guest
    # Decided, but open to a word against it.
    HAS_ONE = auto()  # a conditional ruling
    PENALTY = auto()
    NO_CAUSE = auto()
    WENT_OUT = auto()
    OWN_LIFT = auto()  # these three were decided on a player's word in their own case
    OWN_MOVE = auto()
    OWN_WIN = auto()


@dataclass(frozen=True)
class Question:
    topic: Topic
    about: tuple[int, ...] = ()  # seats
    voice: Voice = field(default=(), metadata=UNSAVED)  # of whoever made the claim
    move: Held | None = None  # the card in question
    foul: Foul | None = None
    meanings: tuple[Meaning, ...] = ()  # what was said about one of the seats, or claimed
    sequel: Topic | None = None  # NEW_GAME or END_GAME, once the winner is known
    depth: int = 0  # of the game's last step before the decision
    interrupted: "Question | None" = None
    put_at: float = inf  # when its words are due, if they are held back
    until: float = inf
