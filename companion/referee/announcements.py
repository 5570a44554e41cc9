"""Groups the meanings of an utterance into moves: a card, its suit and its call are one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from companion.events import meanings as m
from companion.events.moves import Drawing, Laying
from companion.rules.cards import Card, Suit


@dataclass(frozen=True)
class Correction:
    """The last move was really this one: "nei, spar seks"."""

    move: Laying | Drawing


@dataclass(frozen=True)
class Knocking:
    accused: int | None = None
    blames: bool = False  # it is in the words of an accusation


Move = Laying | Drawing | Correction | Knocking | m.Meaning


def moves_of(meanings: Iterable[m.Meaning]) -> list[Move]:
    moves: list[Move] = []
    for meaning in meanings:
        move = _as_move(meaning)
        if move is m.Plain.JOKING and moves and isinstance(moves[-1], Laying | Drawing | Knocking):
            moves.pop()
        elif moves and (joined := _join(moves[-1], move)):
            moves[-1] = joined
        else:
            moves.append(move)
    match moves:
        case [m.Plain.NO, Laying() | Drawing() as move, *rest]:
            return [Correction(move), *rest]
    return moves


def continues(first: Sequence[m.Meaning], rest: Sequence[m.Meaning]) -> bool:
    """Whether `rest`, said in the same breath, is more of the announcement in `first`."""
    if m.Plain.KNOCK in first or m.Plain.JOKING in rest or isinstance(first[-1], m.Draw):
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
        case m.Plain.KNOCK:
            return Knocking()
        case m.Accuses(player, blames):
            return Knocking(player, blames)
    return meaning


def _join(first: Move, second: Move) -> Move | None:
    match first, second:
        case Laying(), m.Call(words):
            return replace(first, calls=(*first.calls, words))
        case m.Call(words), Laying():
            return replace(second, calls=(words, *second.calls))
        case m.Call("olsen"), m.Call("olsen"):
            return m.Call("olsen", twice=True)
        case Laying(), m.Plain.OUT:
            return replace(first, out=True)
        case Laying(twist=None), m.BareSuit(suit) if first.claims(None):
            return first.with_suit(suit)
        case Laying(), Laying():
            return _join_layings(first, second)
        case Drawing(count, passes=False), Drawing(0, passes=True):
            return Drawing(count, passes=True)
        case Knocking(), Knocking():
            return Knocking(first.accused or second.accused, first.blames or second.blames)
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
