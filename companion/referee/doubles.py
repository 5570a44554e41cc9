"""A move that is both said and tapped, or tapped on two phones, is one move."""

from dataclasses import replace

from companion.belief.history import History
from companion.events import observations as o
from companion.events.inputs import Source
from companion.events.moves import Drawing, Laying, Spoken
from companion.referee import thresholds
from companion.referee.state import State
from companion.rules.cards import Card


def repeats(first: Spoken, second: Spoken) -> bool:
    """Of a move that was objected to. Otherwise the table insists on it."""
    apart = second.at.start - first.at.end
    if first.source is second.source:
        return first.source is Source.TAP and apart <= thresholds.SAME_DRAW
    return apart <= thresholds.SAME_CARD


def same_cards(state: State, laying: Laying, spoken: Spoken) -> History | None:
    """The step that has these cards already. One source may lag a move behind another."""
    for link in state.history:
        if spoken.at.start - link.at.end > thresholds.SAME_CARD:
            break
        if not link.laid or link.is_robots:
            continue
        if link.evidence.source is not spoken.source:
            if _may_be_the_same(link.laid.cards, laying.cards):
                return link
        elif spoken.source is Source.TAP and set(laying.cards) <= set(link.laid.cards):
            return link
    return None


def filled_in(state: State, laying: Laying, spoken: Spoken) -> State:
    """ "Åtter" was said, and the tap tells which."""
    position, card = state.position, laying.cards[-1]
    if position.top.suit or not card.suit:
        return state
    suit = position.suit if position.twisted else card.suit
    return state.observe(o.TopIs(card, suit, position.twisted), spoken, minor=True)


def same_draw(state: State, drawing: Drawing, spoken: Spoken) -> State | None:
    """Each draw or pass is the double of one other at most."""
    link = state.history.before_the_robot
    seen = link.observation
    was_owed = link.before and link.before.position.effects.owed  # said in any words
    if not isinstance(seen, o.Drew) or not (
        was_owed or Drawing(seen.count, seen.passes) == drawing
    ):
        return None
    apart = max(spoken.at.start - link.at.end, link.at.start - spoken.at.end)
    is_free = link.evidence.source is not spoken.source and link.at.start != state.paired_at
    return (
        replace(state, paired_at=link.at.start)
        if is_free and apart <= thresholds.SAME_DRAW
        else None
    )


def _may_be_the_same(one: tuple[Card, ...], other: tuple[Card, ...]) -> bool:
    return len(one) == len(other) and all(
        a.rank is b.rank and (a.suit is b.suit or None in (a.suit, b.suit))
        for a, b in zip(one, other, strict=True)
    )
