"""The exact model, the rules and the referee, against OpenSpiel with draw two, skip and reverse."""

from collections import Counter

import pytest

from companion.events.state import Preferences
from companion.language.card_names import card as name_of
from companion.language.card_names import number
from companion.rules.game import LEFT, Turn, turn_after
from companion.rules.legality import Lead
from companion.rules.moves import DRAW, PASS, legal_moves
from tests.referee.table import Table

pytest.importorskip("pyspiel", reason="open_spiel is not installed")
from tests.rules.spiel import RULES, SpecialGame


def draw_these(game, cards):
    """OpenSpiel shuffles as the last card is drawn, and the model when the next is needed."""
    for place, card in enumerate(cards):
        if card not in game.stock:
            game.stock, game.pile = game.pile[:-1] + game.stock, game.pile[-1:]
        game.stock.remove(card)
        game.stock.insert(len(game.stock) - place, card)
    assert game.draw() == len(cards)
    if not game.stock:
        game.stock, game.pile = game.pile[:-1], game.pile[-1:]


def test_the_model_and_the_rules_follow_it_move_for_move():
    seen = Counter()
    for seed in range(120):
        spiel = SpecialGame(seed)
        game, turn = spiel.as_exact_game(), Turn(1)
        while not spiel.spiel.is_terminal():
            assert spiel.turn == game.turn == turn.player, seed
            assert spiel.players == 2 or spiel.goes_left == (turn.direction == LEFT), seed
            assert spiel.top_and_suit == (game.top, game.suit), seed
            assert all(set(hand) == set(game.hands[p]) for p, hand in spiel.hands.items()), seed
            lead = Lead(game.suit, game.top.rank, game.first_round, turn.owed)
            hand, piles = game.hands[game.turn], (len(game.stock), len(game.pile) - 1)
            moves = legal_moves(hand, lead, RULES, game.drawn, *piles)
            assert spiel.legal_cards == {move.cards[0] for move in moves if move.cards}, seed
            assert spiel.legal_cards == {card for card in hand if game.may_lay([card])}, seed
            assert spiel.may_draw_and_pass == (any(m.draws for m in moves), PASS in moves), seed
            move, drawn = spiel.move()
            assert move in moves, seed
            if move.cards:
                game.lay(move.cards, move.twist)
                seen[RULES.job_of(move.cards[0].rank)] += 1
            elif drawn:
                draw_these(game, drawn)
                seen[len(drawn)] += 1
            else:
                game.pass_turn()
            if move != DRAW or turn.owed:
                turn = turn_after(turn, move.cards, spiel.players, game.out, RULES)
        assert game.is_over, seed
    assert min(seen[kind] for kind in ("draw_two", "skip", "reverse", 2, 4)) > 20


@pytest.mark.slow
@pytest.mark.parametrize(("says", "call"), [("the sum", ""), ("each card", ", Olsen")])
def test_the_referee_follows_it_move_for_move(says, call):
    owed_draws = 0
    for seed in range(40):
        spiel = SpecialGame(seed)
        table = Table(spiel.players, spiel.each, preferences=Preferences(RULES))
        table.say(name_of(spiel.turned_up))
        while not spiel.spiel.is_terminal():
            state, counts = table.state, tuple(map(len, spiel.hands.values()))
            assert (state.top, state.suit) == spiel.top_and_suit, seed
            assert (state.turn, state.hands) == (spiel.turn, counts), seed
            move, _ = spiel.move()
            owed_draws += move.draws > 1
            if move.cards:
                twist = f", vrir til {move.twist}" if move.twist else ""
                cry = {1: ", ferdig", 2: call}.get(counts[state.turn - 1], "")
                table.say(name_of(move.cards[0]) + twist + cry)
            elif move.draws and says == "the sum":
                table.say(f"trekker {number(move.draws)}")
            else:
                table.say(*["trekker"] * move.draws or ["pass"])
        assert (table.state.out, table.summary()["objections"]) == ((state.turn,), 0), seed
    assert owed_draws > 40
