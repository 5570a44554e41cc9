from random import Random

import pytest

from benchmarks.exact_game import ExactGame
from benchmarks.robot_games import RULE_SETS, SPECIAL
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import LEFT, RIGHT, Turn, draws_before_a_pass, next_starter, turn_after
from companion.rules.house import UNTIL_PLAYABLE, HouseRules, RankTaken
from companion.rules.legality import Foul, Lead, lay_foul
from companion.rules.moves import DRAW, PASS, Move, legal_moves


def of_rank(rank, count=1):
    return [Card(suit, rank) for suit in Suit][:count]


@pytest.mark.parametrize(
    ("turn", "laid", "gone", "after"),
    [
        (Turn(1), of_rank(Rank.FIVE), (), Turn(2)),
        (Turn(1, RIGHT), [], (4,), Turn(3, RIGHT)),
        (Turn(1), of_rank(Rank.TWO), (), Turn(2, owed=2)),
        (Turn(2, owed=2), of_rank(Rank.TWO, 2), (), Turn(3, owed=6)),
        (Turn(3, owed=6), [], (), Turn(4)),
        (Turn(1), of_rank(Rank.QUEEN), (2,), Turn(4, skipped=(3,))),
        (Turn(1), of_rank(Rank.QUEEN, 2), (), Turn(4, skipped=(2, 3))),
        (Turn(1), of_rank(Rank.ACE), (), Turn(4, RIGHT)),
        (Turn(1), of_rank(Rank.ACE, 2), (), Turn(2)),
        (Turn(1), of_rank(Rank.QUEEN), (1,), Turn(3, skipped=(2,))),  # a last card
    ],
)
def test_each_special_card_counts(turn, laid, gone, after):
    assert turn_after(turn, laid, 4, gone, SPECIAL) == after


def test_with_two_players_a_reverse_changes_nothing_and_a_skip_gives_another_turn():
    assert turn_after(Turn(1), of_rank(Rank.ACE), 2, (), SPECIAL) == Turn(2, LEFT)
    assert turn_after(Turn(1), of_rank(Rank.QUEEN), 2, (), SPECIAL).player == 1
    assert turn_after(Turn(1), of_rank(Rank.QUEEN, 2), 2, (), SPECIAL) == Turn(1, skipped=(2,))


@pytest.mark.parametrize(
    ("rank", "foul"), [(Rank.TWO, None), (Rank.EIGHT, Foul.OWES_CARDS), (Rank.SIX, Foul.OWES_CARDS)]
)
def test_only_its_own_rank_answers_a_draw_two(rank, foul):
    lead = Lead(Suit.SPADES, Rank.TWO, first_round=False, owed=2)
    assert lay_foul(lead, SPECIAL, of_rank(rank), None) is foul


def test_no_rank_has_two_jobs_and_the_eight_has_its_own():
    with pytest.raises(RankTaken, match="skip cannot be 2: draw_two is 2 too"):
        HouseRules(draw_two=Rank.TWO, skip=Rank.TWO)
    with pytest.raises(RankTaken, match="reverse cannot be 8: the eight"):
        HouseRules(reverse=Rank.EIGHT)


@pytest.mark.parametrize(
    ("drawn", "stock", "discards", "more"), [(0, 20, 9, 20), (12, 4, 9, 4), (1, 0, 9, 0)]
)
def test_a_pass_under_until_playable_means_that_the_stock_is_spent(drawn, stock, discards, more):
    rules = HouseRules(draw_limit=UNTIL_PLAYABLE)
    assert draws_before_a_pass(drawn, stock, discards, rules) == more


@pytest.mark.parametrize(
    ("starts", "olsen", "starter"),
    [("same", 3, 4), ("next", 3, 1), ("winner", 3, 2), ("olsen", 3, 3), ("olsen", None, 4)],
)
def test_who_starts_the_next_game(starts, olsen, starter):
    assert next_starter(4, 2, olsen, 4, HouseRules(starts=starts)) == starter


@pytest.mark.parametrize("name", RULE_SETS)
def test_legal_moves_and_turns_are_those_of_an_exact_model(name):
    rules = RULE_SETS[name]
    for seed in range(15):
        random, players = Random(seed), 2 + seed % 5
        game, turn = ExactGame(random, players, 5 + seed % 4, rules), Turn(1)
        while not game.is_over:
            assert (turn.player, turn.owed) == (game.turn, game.owed)
            hand, lead = game.hands[game.turn], Lead(game.suit, game.top.rank, game.first_round)
            piles = len(game.stock), len(game.pile) - 1
            moves = legal_moves(hand, lead._replace(owed=turn.owed), rules, game.drawn, *piles)
            lays = [move for move in moves if move.cards]
            tried = {(a, b) for a in hand for b in hand} | {(card,) for card in hand}
            assert {m.cards for m in lays if len(m.cards) < 3} == set(filter(game.may_lay, tried))
            if not game.owed:
                assert (DRAW in moves, PASS in moves) == (game.may_draw, game.may_pass)
            move = random.choice(lays if lays and random.random() < 0.9 else moves)
            if move.cards:
                game.lay(move.cards, move.twist)
            elif move.draws or game.owed:
                assert Move(draws=game.draw()) == move
            else:
                game.pass_turn()
            if move != DRAW or turn.owed:
                turn = turn_after(turn, move.cards, players, game.out, rules)
