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
    # Extra for each seldom-said form ("tre konger") or further move, and less for a call or a
    # twist after the card.
    unusual: float
    usual_tail: float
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
    first_weight=0.45,
    second_weight=0.55,
    needed={
        Kind.CARD: 0.5,
        Kind.LONG_PHRASE: 0.5,
        Kind.OLSEN: -1.0,
        Kind.SHORT_MOVE: 0.5,
        Kind.SHORT_COMMAND: 2.0,
        Kind.ASKED_RANK: -5.0,
        Kind.ASKED_WORD: -1.5,
        Kind.UNASKED_ANSWER: 2.0,
    },
    credit_per_phone=0.0,
    unusual=2.5,
    usual_tail=1.5,
    beside_slack=2.5,
    card_lead=1.25,
    unclear_band=2.0,
    over_own_voice=3.0,
)
VOSK_ALONE = Thresholds(
    first_weight=1.0,
    second_weight=0.0,
    needed={
        Kind.CARD: 3.3,
        Kind.LONG_PHRASE: 2.8,
        Kind.OLSEN: 0.0,
        Kind.SHORT_MOVE: 2.3,
        Kind.SHORT_COMMAND: 3.3,
        Kind.ASKED_RANK: -4.0,
        Kind.ASKED_WORD: -0.5,
        Kind.UNASKED_ANSWER: 4.5,
    },
    credit_per_phone=0.3,
    unusual=3.5,
    usual_tail=2.0,
    beside_slack=2.5,
    card_lead=1.3,
    unclear_band=2.0,
    over_own_voice=3.0,
)
# Above this surplus, with no other reading near, the second opinion would only agree with Vosk.
VOSK_IS_SURE = 4.0
