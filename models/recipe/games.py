"""Seeded, legal games as what three players would say."""

import random

from companion.rules.cards import DECK, Card, Rank, Suit

_PLAYERS = 3
_CARDS = 5
_WORDS = "to tre fire fem seks sju åtte ni ti knekt dame konge ess"
_RANK_WORDS = dict(zip(Rank, _WORDS.split(), strict=True))


def announcements(rng: random.Random) -> list[str]:
    stock = rng.sample(DECK, len(DECK))
    hands = [[stock.pop() for _ in range(_CARDS)] for _ in range(_PLAYERS)]
    top = stock.pop()
    suit, said = top.suit, [_name(top, rng)]
    for turn in range(200):
        hand = hands[turn % _PLAYERS]
        if sum(map(bool, hands)) < 2 or len(stock) < 3:
            break
        for draws in range(4 if hand else 0):
            may_twist = turn >= _PLAYERS
            fitting = [
                card
                for card in hand
                if card.suit == suit
                or card.rank == top.rank
                or (card.rank == Rank.EIGHT and may_twist)
            ]
            if fitting:
                top = rng.choice(fitting)
                hand.remove(top)
                suit, words = top.suit, rng.choice([""] * 7 + ["jeg legger "]) + _name(top, rng)
                if top.rank == Rank.EIGHT and may_twist:
                    suit = rng.choice(list(Suit))
                    words += f", vrir til {suit}"
                said += _with_call(words, rng) if len(hand) == 1 else [words]
                break
            said.append(rng.choice(["trekker", "jeg trekker"]) if draws < 3 else "pass")
            hand += [stock.pop()] if draws < 3 else []
    return said


def _name(card: Card, rng: random.Random) -> str:
    assert card.rank
    word = "syv" if card.rank == Rank.SEVEN and rng.random() < 0.4 else _RANK_WORDS[card.rank]
    return f"{card.suit} {word}"


def _with_call(words: str, rng: random.Random) -> list[str]:
    call = rng.choice(["olsen", "olsen", "ett kort igjen"])
    return rng.choice([[f"{words}, {call}"], [words, call], [words, call, "bank i bordet"]])
