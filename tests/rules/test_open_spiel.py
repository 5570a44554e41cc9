"""OpenSpiel's crazy_eights as an outside referee."""

import os
import re
from random import Random

import pytest

from companion.events import meanings as m
from companion.events.actions import Say, SayKind
from companion.events.inputs import Heard, Reading
from companion.events.state import Preferences
from companion.referee.referee import Referee
from companion.rules.cards import Card, Rank, Suit
from companion.rules.house import HouseRules

pyspiel = pytest.importorskip("pyspiel", reason="open_spiel is not installed")

GAMES = int(os.environ.get("OPEN_SPIEL_GAMES", 80))
SUITS = (Suit.CLUBS, Suit.DIAMONDS, Suit.HEARTS, Suit.SPADES)
CARDS = [Card(suit, rank) for rank in Rank for suit in SUITS]
DRAW, PASS, FIRST_NOMINATION = 52, 53, 54
# OpenSpiel has no first-round rule, and stops at the first player out.
RULES = HouseRules(first_round_eights=True, ends="first-out")


class Pair:
    """One game, played in OpenSpiel and announced to our referee."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.players = 2 + seed % 4
        options = {"players": self.players, "max_draw_cards": 3, "reshuffle": True}
        game = pyspiel.load_game("crazy_eights", {**options, "max_turns": 10_000})
        self.spiel = game.new_initial_state()
        turned_up = self.deal()
        self.first = self.spiel.current_player()
        each = 7 if self.players == 2 else 5
        self.referee = Referee(Preferences(RULES), self.players, each)
        self.t = 0
        self.say(m.Lay(CARDS[turned_up]))

    def deal(self):
        action = None
        while self.spiel.is_chance_node():
            action = self.random.choice(self.spiel.legal_actions())
            self.spiel.apply_action(action)
        return action

    def say(self, *meanings):
        self.t += 3
        heard = Heard(self.t, self.t, self.t, (Reading("", meanings),))
        actions = self.referee.handle(heard)
        return [action.kind for action in actions if isinstance(action, Say)]

    def truth(self):
        """Top card, suit in force, turn and counts, as the first player sees them."""
        seen = self.spiel.observation_string(self.first)
        suit, rank, in_force = re.search(r"card: (.)(.)\nPrevious suit: (.)", seen).groups()
        top = CARDS[4 * "23456789TJQKA".index(rank) + "CDHS".index(suit)]
        turn = (self.spiel.current_player() - self.first) % self.players + 1
        counts = tuple(
            map(int, re.findall(r"\d+", seen.partition("have: \n")[2].split("have:")[1]))
        )
        return top, SUITS["CDHS".index(in_force)], turn, counts

    def forbidden_card(self):
        """One from the player's own hand that OpenSpiel will not let them lay."""
        seen = self.spiel.observation_string(self.spiel.current_player())
        rows = re.findall(r"Suit .: (.{13})", seen)
        hand = {
            4 * r + s for s, row in enumerate(rows) for r, mark in enumerate(row) if mark != " "
        }
        forbidden = sorted(hand - set(self.spiel.legal_actions()))
        return CARDS[self.random.choice(forbidden)] if forbidden else None

    def move(self):
        """Mostly lays when it can, as people do. Returns what to announce."""
        legal = self.spiel.legal_actions()
        cards = [action for action in legal if action < DRAW]
        action = self.random.choice(cards if cards and self.random.random() < 0.9 else legal)
        self.spiel.apply_action(action)
        self.deal()
        if action >= DRAW:
            return [m.Draw() if action == DRAW else m.Plain.PASS]
        words = [m.Lay(CARDS[action])]
        if self.spiel.is_terminal():
            return [*words, m.Plain.OUT]
        if CARDS[action].rank is Rank.EIGHT:
            nomination = self.random.choice(self.spiel.legal_actions())
            self.spiel.apply_action(nomination)
            words.append(m.Twist(SUITS[nomination - FIRST_NOMINATION]))
        return words


@pytest.mark.slow
def test_games_are_tracked_move_for_move():
    for seed in range(GAMES):
        pair = Pair(seed)
        while not pair.spiel.is_terminal():
            state = pair.referee.state
            assert (state.top, state.suit, state.turn, state.hands) == pair.truth(), seed
            mover = state.turn
            assert SayKind.OBJECTION not in pair.say(*pair.move()), seed
        assert pair.referee.state.out == (mover,), seed


@pytest.mark.slow
def test_a_card_that_open_spiel_forbids_is_objected_to():
    objections = 0
    for seed in range(GAMES // 4):
        pair = Pair(seed)
        while not pair.spiel.is_terminal():
            if card := pair.forbidden_card():
                assert SayKind.OBJECTION in pair.say(m.Lay(card)), seed
                objections += 1
                pair.say(m.Plain.NO)
            assert SayKind.OBJECTION not in pair.say(*pair.move()), seed
    assert objections > 2 * GAMES
