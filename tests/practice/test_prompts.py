from collections import Counter

import pytest

from companion.practice.prompts import round_of
from companion.rules.house import HouseRules

NAMES = ("Ingrid", "Ola", "Mormor", "Per", "Sara", "Åse")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("players", range(1, 7))
def test_a_round_is_the_deck_shared_out_and_four_moves_from_each(players, seed):
    turns = round_of(NAMES[:players], HouseRules(), seed)
    cards = [turn for turn in turns if turn.prompt.meaning.startswith("card:")]
    assert len({turn.prompt for turn in cards}) == len(cards) == 52
    shares = Counter(turn.player for turn in cards).values()
    assert max(shares) - min(shares) <= 2
    moves = [(turn.player, turn.prompt.meaning) for turn in turns if turn not in cards]
    wanted = [
        (name, move) for name in NAMES[:players] for move in ("call", "draw", "pass", "knock")
    ]
    assert sorted(moves) == sorted(wanted)
    assert len({word for turn in cards[:13] for word in turn.prompt.text.split()}) == 4 + 13


def test_the_call_is_that_of_the_house():
    turns = round_of(NAMES[:2], HouseRules(call="ett-kort-igjen"), 1)
    assert {turn.prompt.text for turn in turns if turn.prompt.meaning == "call"} == {
        "ett kort igjen"
    }
