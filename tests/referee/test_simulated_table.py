"""A small part of the benchmark, on seeds that were neither tuned on nor reported."""

from benchmarks.simulated_table.game import play_games
from benchmarks.simulated_table.habits import TABLES

SEEDS = range(50_000, 50_100)


def test_a_careful_table_is_followed_without_a_slip():
    counts = play_games(TABLES["careful"], SEEDS[:20])
    assert counts["top right"] == counts["cards said"] > 500
    assert counts["objection"] == counts["wrong penalties"] == 0


def test_a_table_that_never_answers_is_followed_and_left_in_peace():
    counts = play_games(TABLES["silent"], SEEDS)
    assert counts["top right"] >= 0.96 * counts["cards said"]
    assert counts["interruptions"] <= 2 * counts["games"]
    assert counts["cut short"] == 0


def test_a_table_that_answers_gets_just_penalties():
    counts = play_games(TABLES["answering"], SEEDS)
    assert counts["rightful knocks punished"] >= 0.95 * counts["rightful knocks"] > 0
    assert counts["wrong penalties standing"] <= 0.01 * counts["penalties"]
