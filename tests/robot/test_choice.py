from dataclasses import replace
from random import Random

import pytest

from benchmarks.robot_games import LEVELS, RULE_SETS, SPECIAL, Match, keeps_the_rules
from companion.events.public import Announced, Public
from companion.robot.choice import choose, forgets_the_call
from companion.robot.hand import Hand, shuffled
from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.game import LARGEST_HAND
from companion.rules.house import HouseRules
from companion.rules.legality import Lead
from companion.rules.moves import Move

EASY, HARD = LEVELS
ON_SPADE_NINE = Public(HouseRules(), 5, 2, (1,), Lead(Suit.SPADES, Rank.NINE, first_round=False))


def cards(text):
    return tuple(next(c for c in DECK if str(c) == name) for name in text.split(", "))


@pytest.mark.parametrize("name", RULE_SETS)
def test_every_move_is_legal_and_its_hand_is_that_of_an_exact_model(name):
    """The model raises at the first move that is not. The benchmark plays 2,000 games."""
    assert len(keeps_the_rules(RULE_SETS[name], range(20))) > 200


@pytest.mark.parametrize("level", LEVELS)
def test_nothing_hidden_changes_its_moves(level):
    """Two tables that have heard the same, with other cards in every hand and stock."""
    compared = 0
    for seed in range(25):
        match, random = Match(seed, level, SPECIAL, 2 + seed % 3), Random(seed)
        while not match.game.is_over:
            if match.game.turn == match.seat:
                other = Match(seed, level, SPECIAL, match.players)
                while len(other.moves) < len(match.moves):
                    other.step()
                _deal_the_hidden_cards_anew(other, random)
                other.step()
                match.step()
                assert other.moves == match.moves
                assert other.game.suit == match.game.suit
                compared += 1
            else:
                match.step()
            if len(match.moves) > 30:
                break
    assert compared > 150


def _deal_the_hidden_cards_anew(match, random):
    game = match.game
    hands = [hand for seat, hand in game.hands.items() if seat != match.seat]
    hidden = [card for hand in hands for card in hand] + game.stock
    random.shuffle(hidden)
    for hand in filter(None, hands):  # also by how many: draws in silence, or a forgotten call
        hand[:] = [hidden.pop() for _ in range(random.randint(1, 4))]
    game.stock = hidden
    random.shuffle(game.own_decks[match.seat])


@pytest.mark.slow
def test_hard_beats_any_legal_card_and_easy_loses_to_it():
    wins = [sum(Match(seed, level, HouseRules()).play() for seed in range(200)) for level in LEVELS]
    assert wins[0] < 80
    assert wins[1] > 140


def test_hard_saves_its_eight_and_easy_spends_it():
    hand = cards("spar 5, ruter 8, hjerter 3, kløver 4")
    assert choose(HARD, hand, ON_SPADE_NINE, "").cards == cards("spar 5")
    assert choose(EASY, hand, ON_SPADE_NINE, "").cards == cards("ruter 8")


@pytest.mark.parametrize("scarce", [Suit.HEARTS, Suit.CLUBS])
def test_hard_twists_to_the_scarce_suit_that_it_holds(scarce):
    gone = [Card(suit, rank) for suit in (scarce, Suit.DIAMONDS) for rank in list(Rank)[7:]]
    moves = tuple(
        move for card in gone for move in (Announced(1, drew=1), Announced(1, laid=(card,)))
    )
    hand, public = cards("ruter 8, hjerter 3, kløver 4"), replace(ON_SPADE_NINE, moves=moves)
    assert {choose(HARD, hand, public, str(seed)).twist for seed in range(9)} == {scarce}


@pytest.mark.parametrize("lacked", [Suit.HEARTS, Suit.CLUBS])
def test_hard_twists_to_a_suit_that_the_next_player_passed_on(lacked):
    moves = (Announced(1, drew=3, lacked=lacked), Announced(1, lacked=lacked))
    hand, public = cards("ruter 8, hjerter 3, kløver 4"), replace(ON_SPADE_NINE, moves=moves)
    assert {choose(HARD, hand, public, str(seed)).twist for seed in range(9)} == {lacked}


def test_hard_passes_a_draw_two_on_and_else_draws_the_sum():
    public = replace(ON_SPADE_NINE, rules=SPECIAL, lead=Lead(Suit.SPADES, Rank.TWO, False, 4))
    assert choose(HARD, cards("ruter 2, spar 3"), public, "") == Move(cards("ruter 2"))
    assert choose(HARD, cards("ruter 8, spar 3"), public, "") == Move(draws=4)


def test_easy_forgets_one_call_in_three_and_hard_none():
    forgot = [sum(forgets_the_call(at, ON_SPADE_NINE, str(n)) for n in range(900)) for at in LEVELS]
    assert 260 < forgot[0] < 340
    assert forgot[1] == 0


def test_a_full_hand_draws_no_more():
    hand = Hand((), shuffled("1")).after_drawing(len(DECK))
    assert len(hand.cards) == LARGEST_HAND


def test_a_saved_seed_gives_the_same_hand_in_every_release():
    dealt = Hand.held("7-1", ON_SPADE_NINE).cards
    assert dealt == cards("hjerter knekt, hjerter 4, spar dame, hjerter 7, kløver 3")
