"""A small part of the benchmark, so each bound leaves room for chance beside the aim."""

import pytest

from benchmarks.simulated_table.game import play_games
from benchmarks.simulated_table.habits import TABLES

pytestmark = pytest.mark.slow
SEEDS = range(60_000, 60_045)


def test_a_careless_table_is_followed_and_left_in_peace():
    counts = play_games(TABLES["careless"], SEEDS)
    assert counts["result right"] >= 0.7 * counts["games"]
    assert counts["result wrong"] <= 0.1 * counts["games"]
    assert counts["turn right, heard"] >= 0.83 * counts["moves heard"]
    assert counts["objection"] + counts["question"] <= 2 * counts["games"]
    assert counts["rightful, ordered"] >= 0.9 * counts["rightful"] > 0
    assert counts["wrong name"] <= 0.03 * counts["rulings"]
    assert counts["outright wrong"] <= 0.02 * counts["rulings"]


def test_a_careless_table_is_followed_through_the_special_cards():
    counts = play_games(TABLES["special-cards"], range(SEEDS.start, SEEDS.start + 90))
    assert counts["result right"] >= 0.65 * counts["games"]
    assert counts["result wrong"] <= 0.12 * counts["games"]
    assert counts["turn right, heard"] >= 0.8 * counts["moves heard"]


def test_a_careful_table_gets_outright_penalties_in_its_first_game():
    counts = play_games(TABLES["careful"], SEEDS[:30])
    assert counts["result right"] >= 0.9 * counts["games"]
    assert counts["result wrong"] <= 0.04 * counts["games"]
    assert counts["rightful, outright"] >= 0.9 * counts["rightful"] > 0
    assert counts["wrong name"] <= 0.02 * counts["knocks"]


def test_where_voices_tell_nothing_it_asks_rather_than_guesses():
    counts = play_games(TABLES["no-voices"], SEEDS)
    assert counts["result wrong"] <= 0.08 * counts["games"]
    assert counts["rightful, ordered"] >= 0.85 * counts["rightful"] > 0


def test_every_winner_is_right_at_a_table_that_answers():
    counts = play_games(TABLES["evening"], SEEDS[:3])
    assert counts["winner right"] == counts["games"]
