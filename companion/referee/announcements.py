"""Groups the meanings of an utterance into moves: a card, its suit and its call are one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from companion.base.span import Span
from companion.events import meanings as m
from companion.events.inputs import Voice
from companion.rules.cards import Card, Rank, Suit


@dataclass(frozen=True)
class Spoken:
    """When, how and by whom a move was announced."""

    at: Span
    voice: Voice = ()
    tapped: bool = False
    continues: bool = False  # it began with "og"
    rivals: tuple[tuple[Card, float], ...] = ()  # what else the card may have been, with odds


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
class Correction:
    """The last move was really this one: "nei, spar seks"."""

    move: Laying | Drawing


Move = Laying | Drawing | Correction | m.Meaning


def moves_of(meanings: Iterable[m.Meaning]) -> list[Move]:
    moves: list[Move] = []
    for meaning in meanings:
        move = _as_move(meaning)
        joined = _join(moves[-1], move) if moves else None
        if joined is None:
            moves.append(move)
        else:
            moves[-1] = joined
    return _with_corrections(moves)


def continues(first: Sequence[m.Meaning], rest: Sequence[m.Meaning]) -> bool:
    """Whether `rest`, said in the same breath, is more of the announcement in `first`."""
    if m.Plain.KNOCK in first or any(isinstance(part, m.Draw) for part in first[-1:]):
        return False
    return len(moves_of([*first, *rest])) < len(moves_of(first)) + len(moves_of(rest))


def _as_move(meaning: m.Meaning) -> Move:
    match meaning:
        case m.Lay(card):
            return Laying((card,))
        case m.LaySeveral(rank, count, top_suit):
            under = (Card(None, rank),) * (min(count, len(Suit)) - 1)
            return Laying((*under, Card(top_suit, rank)))
        case m.Twist(suit):
            return Laying(twist=suit)
        case m.Draw(count, only_after_a_draw=False):
            return Drawing(max(count, 1))
        case m.Plain.PASS:
            return Drawing(0, passes=True)
    return meaning


def _join(first: Move, second: Move) -> Move | None:
    match first, second:
        case Laying(), m.Call(words):
            return replace(first, calls=(*first.calls, words))
        case m.Call(words), Laying():
            return replace(second, calls=(words, *second.calls))
        case Laying(), m.Plain.OUT:
            return replace(first, out=True)
        case Laying(twist=None), m.BareSuit(suit) if first.claims(None):
            return first.with_suit(suit)
        case Laying(), Laying():
            return _join_layings(first, second)
        case Drawing(count, passes=False), Drawing(0, passes=True):
            return Drawing(count, passes=True)
    return None


def _join_layings(first: Laying, second: Laying) -> Laying | None:
    if not second.cards:
        return first.with_suit(second.twist) if first.claims(second.twist) else None
    if not first.cards:
        twisted = replace(second, calls=first.calls).with_suit(first.twist)
        return twisted if second.claims(first.twist) else None
    if first.twist or first.cards[-1].rank is not second.cards[-1].rank:
        return None
    return first.with_more(second)


def _with_card(cards: tuple[Card, ...], card: Card) -> tuple[Card, ...]:
    """A card that is named again, or named at last ("to firere, spar fire"), is not one more."""
    unnamed = Card(None, card.rank)
    same = card if card in cards else unnamed
    if card == unnamed or same not in cards:
        return (*cards, card)
    at = cards.index(same)
    return (*cards[:at], *cards[at + 1 :], card)


def _with_corrections(moves: list[Move]) -> list[Move]:
    match moves:
        case [m.Plain.NO, Laying() | Drawing() as move, *rest]:
            return [Correction(move), *rest]
    return moves
