import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.rules import moves
from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.counting import LARGEST_HAND
from companion.rules.game import deal
from companion.rules.house import HouseRules
from companion.rules.legality import Foul, lay_foul

RULES = HouseRules()
NINE = Card(Suit.SPADES, Rank.NINE)

MOVES = {
    "lay": lambda game, _, n: moves.lay(game, DECK[n : n + 1 + n % 4], Suit.CLUBS),
    "draw": lambda game, _, n: moves.draw(game, n),
    "pass": lambda game, *_: moves.pass_turn(game, RULES),
    "call": lambda game, player, _: moves.call(game, player),
    "penalty": lambda game, player, _: moves.penalise(game, player, RULES),
    "count": lambda game, player, n: moves.state_count(game, player, n, RULES),
    "turn": lambda game, player, _: moves.give_turn(game, player),
    "out": lambda game, player, _: moves.go_out(game, player, RULES),
    "leave": lambda game, player, _: moves.leave(game, player, RULES),
}
PLAYS = st.lists(
    st.tuples(st.sampled_from(sorted(MOVES)), st.integers(0, 5), st.integers(0, LARGEST_HAND))
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(2, 6), st.integers(5, 8), PLAYS)
def test_every_move_conserves_52_cards(players, cards, plays):
    game = deal(players, cards, NINE)
    for name, who, number in plays:
        if game.over:
            game = moves.bring_back(game, (game.out + game.left)[who % (players - 1)], RULES)
        game = MOVES[name](game, game.active[who % len(game.active)], number)
        assert sum(game.counts) + len(game.pile) + game.stock == 52
        assert game.stock >= 0
        assert all(game.hand(player).count > 0 for player in game.active)


def test_the_pile_under_the_top_card_becomes_the_new_stock():
    game = moves.lay(deal(6, 8, NINE), DECK[:3], Suit.SPADES)
    game = moves.draw(moves.draw(game, 3), 1)
    assert (game.pile, game.stock, game.hand(2).count) == ((DECK[2],), 2, 12)


@pytest.mark.parametrize(
    ("top", "card", "foul"),
    [
        (NINE, Card(Suit.HEARTS, Rank.FIVE), Foul.MISFIT),
        (NINE, Card(None, Rank.FIVE), None),
        (NINE, Card(Suit.HEARTS, None), None),
        (Card(None, Rank.NINE), Card(Suit.HEARTS, Rank.FIVE), None),
    ],
)
def test_an_unknown_card_gets_the_benefit_of_the_doubt(top, card, foul):
    assert lay_foul(deal(2, 5, top), RULES, [card], None) is foul
