"""A small part of the benchmark. SEEDS were neither tuned on nor reported."""

import pytest

from benchmarks.simulated_table.game import play_games
from benchmarks.simulated_table.habits import TABLES

pytestmark = pytest.mark.slow
SEEDS = range(50_000, 50_030)


def test_a_careless_table_is_followed_and_left_in_peace():
    counts = play_games(TABLES["careless"], SEEDS)
    assert counts["result right"] >= 0.7 * counts["games"]
    assert counts["turn right, heard"] >= 0.83 * counts["moves heard"]
    assert counts["objection"] + counts["question"] <= 2 * counts["games"]
    assert counts["rightful, ordered"] >= 0.9 * counts["rightful"] > 0
    assert counts["outright wrong"] == 0


def test_a_careful_table_earns_outright_penalties():
    counts = play_games(TABLES["careful"], SEEDS[:3], first=3)
    assert counts["winner right"] == counts["games"]
    assert counts["rightful, outright"] >= 0.8 * counts["rightful"] > 0
    assert counts["outright wrong"] == 0


def test_a_careless_table_that_seems_careful_in_its_first_game_gets_no_outright_penalty():
    counts = play_games(TABLES["careless"], range(1098, 1099))
    assert counts["rightful, ordered"] > 0
    assert counts["outright"] == 0
