"""Counting the suits: how likely a rival is to hold none of one."""

from math import prod

from companion.events.public import Public
from companion.rules.cards import Card, Rank, Suit

_OF_A_SUIT = len(Rank) - 1  # the eight goes on anything
_DREW_BY_CHOICE = 0.05


def chances_of_lacking(public: Public, rival: int) -> dict[Suit, float]:
    unseen = _unseen(public)
    hand = _hand(public, rival)

    def chance_of(suit: Suit, ruled_out: frozenset[Suit]) -> float:
        odds = {s: n * (_DREW_BY_CHOICE if s in ruled_out else 1) for s, n in unseen.items()}
        return odds[suit] / sum(odds.values())

    return {suit: prod(1 - chance_of(suit, card) for card in hand) for suit in Suit}


def _unseen(public: Public) -> dict[Suit, float]:
    """In the real deck, of which the robot's own cards are no part."""
    gone: set[Card] = set()
    for move in public.moves:
        if move.seat != public.seat:
            laid = {card for card in move.laid if card.suit and card.rank is not Rank.EIGHT}
            gone = laid if gone & laid else gone | laid  # a card that comes again was reshuffled
    return {suit: max(_OF_A_SUIT - sum(c.suit is suit for c in gone), 0.1) for suit in Suit}


def _hand(public: Public, rival: int) -> list[frozenset[Suit]]:
    """For each card, the suits that the rival has drawn on while holding it."""
    hand: list[frozenset[Suit]] = [frozenset()] * public.cards_each
    for move in public.moves:
        if move.seat != rival:
            continue
        for _ in range(move.drew):
            hand = [card | {move.lacked} if move.lacked else card for card in hand]
            hand.append(frozenset())
        if move.lacked and not move.drew:  # a pass: the last card drawn did not fit either
            hand = [card | {move.lacked} for card in hand]
        for laid in move.laid:
            if len(hand) > 1:
                hand.remove(min(hand, key=lambda card: (laid.suit in card, -len(card))))
    return hand
