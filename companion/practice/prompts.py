"""What a practice round asks for, and of whom."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from companion.clips.folder import Prompt
from companion.language.usage import card_words
from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.house import HouseRules

LAPS = len(Suit)
_UNKNOWN_PLAYERS = ("",) * 4
_CALLS = {"ett-kort-igjen": "ett kort igjen", "olsen": "Olsen"}
_MOVES = ("trekker", "pass", "bank i bordet")
PRACTISED_WORDS = frozenset(
    [word for card in DECK for word in card_words(card)]
    + " ".join([*_CALLS.values(), *_MOVES]).lower().split()
)


@dataclass(frozen=True)
class Turn:
    seat: int | None  # None where it is not known who is there
    player: str
    prompt: Prompt


@cache
def plain_prompts() -> dict[str, Prompt]:
    """By meaning."""
    texts = [*(" ".join(card_words(card)) for card in DECK), _CALLS["olsen"], *_MOVES]
    return {prompt.meaning: prompt for prompt in map(Prompt.of, texts)}


def round_of(players: Sequence[str], rules: HouseRules, seed: int) -> list[Turn]:
    """Four laps, each with every rank and every move, so that half a round is worth having.

    From lap to lap a rank goes to a new player. Another `seed` shares the cards out anew.
    """
    players = players or _UNKNOWN_PLAYERS
    rng, count = random.Random(seed), len(players)
    ranks, suits = rng.sample(list(Rank), len(Rank)), list(Suit)
    moves = [_CALLS.get(rules.call, _CALLS["olsen"]), *_MOVES]
    owed = [
        (seat, moves[(seat + turn) % len(moves)])
        for turn in range(len(moves))
        for seat in range(count)
    ]
    turns: list[tuple[int, str]] = []
    for lap in range(LAPS):
        for place, rank in enumerate(ranks):
            card = Card(suits[(place + place // len(suits) + lap) % len(suits)], rank)
            turns.append(((place + lap) % count, " ".join(card_words(card))))
        turns += owed[lap * count : (lap + 1) * count]
    return [
        Turn(seat + 1 if players[seat] else None, players[seat], Prompt.of(text))
        for seat, text in turns
    ]
