"""A game that ends with no "ferdig", at a table that leaves moves unsaid."""

from companion.events.state import Phase
from tests.referee.table import Table

MOVES = """A spar to; B spar konge; A spar ti; B trekker; B trekker; B hjerter åtte, vrir til ruter;
A ruter sju; A ruter to; B hjerter to; A ruter åtte, vrir til kløver; B kløver ni; A kløver ti;
B kløver fire; A kløver dame; A Olsen; B trekker; A kløver fem"""
LINES = ["[stemme {}] {}".format(*move.split(maxsplit=1)) for move in MOVES.split(";")]


def played(lines):
    return Table(2, 8).say("spar dame", *lines)


def test_a_lull_after_what_may_be_the_last_card_ends_the_game():
    table = played(LINES)
    assert table.wait(4).state.phase is Phase.PLAYING
    assert (table.wait(1).state.phase, table.state.out) == (Phase.OVER, (1,))
    assert "Spiller én vant" in table.said()[-1]


def test_a_slow_table_is_given_longer():
    table = played(f"@{20 * n} {line}" for n, line in enumerate(LINES, 1))
    assert table.wait(25).state.phase is Phase.PLAYING
    assert table.wait(10).state.phase is Phase.OVER


def test_a_table_that_was_only_thinking_plays_on():
    table = played(LINES).wait(5).wait(60)
    assert table.state.phase is Phase.OVER
    assert table.say("[stemme B] kløver seks").state.phase is Phase.PLAYING


def test_a_lull_earlier_in_the_game_changes_nothing():
    for count in range(1, len(LINES) - 2):
        table = played(LINES[:count]).wait(2)
        before = table.state, table.said()
        assert (table.wait(25).state, table.said()) == before, count
