"""Moves as they were announced: a card, its suit and its call are one."""

from dataclasses import dataclass, field, replace

from companion.base.span import Span
from companion.events.inputs import UNSAVED, Source, Voice
from companion.rules.cards import Card, Rank, Suit


@dataclass(frozen=True)
class Spoken:
    """When, how and by whom something was announced."""

    at: Span
    voice: Voice = field(default=(), metadata=UNSAVED)
    source: Source = Source.SPEECH
    seat: int | None = None  # if the source knows
    continues: bool = False  # it began with "og"
    contradicts: bool = False  # it began with "nei"
    among_words: bool = False
    rivals: tuple[tuple[Card, float], ...] = ()  # what else the card may have been, with odds
    utterance: int | None = field(default=None, metadata=UNSAVED)  # if it held this move alone


@dataclass(frozen=True)
class Laying:
    """Cards of one rank, the last on top. There are none in a bare "vrir til ruter"."""

    cards: tuple[Card, ...] = ()
    twist: Suit | None = None
    calls: tuple[str, ...] = ()
    out: bool = False

    @property
    def is_eight(self) -> bool:
        return bool(self.cards) and self.cards[-1].rank is Rank.EIGHT

    def claims(self, suit: Suit | None) -> bool:
        """Whether a twist to this suit, right after, is about these cards."""
        return self.is_eight or (bool(self.cards) and self.cards[-1].suit in (None, suit))

    def with_suit(self, suit: Suit | None) -> "Laying":
        if self.is_eight or suit is None:
            return replace(self, twist=suit or self.twist)
        return replace(self, cards=(*self.cards[:-1], Card(suit, self.cards[-1].rank)))

    def with_rest(self, rest: "Laying") -> "Laying":
        """With the call, the "ferdig" and the suit of a later utterance."""
        laying = replace(self, calls=self.calls + rest.calls, out=self.out or rest.out)
        return laying.with_suit(rest.twist) if laying.cards else laying

    def with_more(self, more: "Laying") -> "Laying":
        cards = self.cards
        for card in more.cards:
            cards = _with_card(cards, card)
        return replace(self, cards=cards[-len(Suit) :]).with_rest(more)


@dataclass(frozen=True)
class Drawing:
    count: int
    passes: bool = False


@dataclass(frozen=True)
class Held:
    """A move that has been heard and not taken. What follows decides whether it stands."""

    move: Laying | Drawing
    spoken: Spoken


def _with_card(cards: tuple[Card, ...], card: Card) -> tuple[Card, ...]:
    """A card that is named again, or named at last ("to firere, spar fire"), is not one more."""
    unnamed = Card(None, card.rank)
    same = card if card in cards else unnamed
    if card == unnamed or same not in cards:
        return (*cards, card)
    at = cards.index(same)
    return (*cards[:at], *cards[at + 1 :], card)
