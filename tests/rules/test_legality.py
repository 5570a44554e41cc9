import pytest

from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import draws_before_a_pass, is_over, next_player
from companion.rules.house import HouseRules
from companion.rules.legality import Foul, Lead, lay_foul

RULES = HouseRules()


@pytest.mark.parametrize(
    ("suit", "card", "foul"),
    [
        (Suit.SPADES, Card(Suit.HEARTS, Rank.FIVE), Foul.MISFIT),
        (Suit.SPADES, Card(None, Rank.FIVE), None),
        (Suit.SPADES, Card(Suit.HEARTS, None), None),
        (None, Card(Suit.HEARTS, Rank.FIVE), None),
    ],
)
def test_what_was_not_named_breaks_no_rule(suit, card, foul):
    assert lay_foul(Lead(suit, Rank.NINE, first_round=False), RULES, [card], None) is foul


def test_play_goes_left_past_those_who_are_gone():
    assert [next_player(seat, 4, gone=(1, 3)) for seat in (1, 2, 3, 4)] == [2, 4, 4, 2]


def test_the_game_ends_with_one_left_or_with_the_first_out():
    assert not is_over(3, (1,), (), RULES)
    assert is_over(3, (1,), (2,), RULES)
    assert is_over(3, (1,), (), HouseRules(ends="first-out"))


@pytest.mark.parametrize(
    ("drawn", "stock", "discards", "more"), [(1, 9, 0, 2), (1, 0, 9, 0), (0, 1, 9, 3), (0, 1, 1, 2)]
)
def test_a_pass_draws_up_to_the_limit_as_far_as_the_stock_allows(drawn, stock, discards, more):
    assert draws_before_a_pass(drawn, stock, discards, RULES) == more
