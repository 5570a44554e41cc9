"""What a reading must score to be believed. Scores are in nats; docs/hearing.md has the method."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    CARD = auto()
    LONG_PHRASE = auto()  # "bank i bordet", "ett kort igjen", "hvem sin tur er det"
    OLSEN = auto()
    SHORT_MOVE = auto()  # "pass", "trekker", "ferdig": the hardest to tell from talk
    SHORT_COMMAND = auto()
    ASKED_RANK = auto()  # or number
    ASKED_WORD = auto()  # a suit, "ja" or "nei": these are often awaited while the table chats
    UNASKED_ANSWER = auto()


@dataclass(frozen=True)
class Thresholds:
    first_weight: float
    second_weight: float
    # The weighted margin over other talk that each kind of phrase needs.
    needed: dict[Kind, float]
    # A long phrase gathers more doubt than a short one without being any less likely.
    credit_per_phone: float
    # How much better it may fit as a move with other talk beside it, as a clink may make it.
    beside_slack: float
    # A card is not taken unless it leads every other card by this: a wrong card costs more
    # than a missed one.
    card_lead: float
    # A move that falls short by less than this is "not made out" instead of ignored.
    unclear_band: float
    # Extra for anything said while the device itself is speaking.
    over_own_voice: float


WITH_SECOND_OPINION = Thresholds(
    first_weight=0.35,
    second_weight=0.65,
    needed={
        Kind.CARD: -2.0,
        Kind.LONG_PHRASE: -1.0,
        Kind.OLSEN: -1.0,
        Kind.SHORT_MOVE: 0.0,
        Kind.SHORT_COMMAND: 1.0,
        Kind.ASKED_RANK: -6.0,
        Kind.ASKED_WORD: -2.0,
        Kind.UNASKED_ANSWER: 0.0,
    },
    credit_per_phone=0.0,
    beside_slack=1.5,
    card_lead=0.5,
    unclear_band=2.0,
    over_own_voice=3.0,
)
VOSK_ALONE = Thresholds(
    first_weight=1.0,
    second_weight=0.0,
    needed={
        Kind.CARD: -1.5,
        Kind.LONG_PHRASE: -1.0,
        Kind.OLSEN: -1.0,
        Kind.SHORT_MOVE: 0.0,
        Kind.SHORT_COMMAND: 1.0,
        Kind.ASKED_RANK: -6.0,
        Kind.ASKED_WORD: -2.0,
        Kind.UNASKED_ANSWER: 0.0,
    },
    credit_per_phone=0.0,
    beside_slack=1.5,
    card_lead=0.5,
    unclear_band=2.0,
    over_own_voice=3.0,
)
