"""OpenSpiel's crazy_eights with its special cards, dealt from the stock of an exact model."""

import re
from dataclasses import replace
from random import Random

import pyspiel

from benchmarks.exact_game import ExactGame
from benchmarks.robot_games import SPECIAL
from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.moves import DRAW, PASS, Move

SUITS = (Suit.CLUBS, Suit.DIAMONDS, Suit.HEARTS, Suit.SPADES)
CARDS = [Card(suit, rank) for rank in Rank for suit in SUITS]
DRAWS, PASSES, FIRST_NOMINATION = 52, 53, 54
# OpenSpiel lays one card at a time, has no first-round rule, and stops at the first player out.
RULES = replace(SPECIAL, several_of_a_rank=False, first_round_eights=True, ends="first-out")


class SpecialGame:
    """OpenSpiel deals and chooses. It gives a turned-up special card its effect, and the rule
    book does not, so a plain one is turned up."""

    def __init__(self, seed):
        self.random, self.players = Random(seed), 2 + seed % 4
        self.each = 7 if self.players == 2 else 5
        options = {"players": self.players, "max_draw_cards": 3, "reshuffle": True}
        options |= {"max_turns": 10_000, "use_special_cards": True}
        self.spiel = pyspiel.load_game("crazy_eights", options).new_initial_state()
        self.spiel.apply_action(self.spiel.legal_actions()[-1])  # the last seat deals
        for _ in range(self.players * self.each):
            self.spiel.apply_action(self.random.choice(self.spiel.legal_actions()))
        cards = [CARDS[action] for action in self.spiel.legal_actions()]
        plain = [c for c in cards if c.rank is not Rank.EIGHT and not RULES.job_of(c.rank)]
        self.turned_up = self.random.choice(plain)
        self.spiel.apply_action(CARDS.index(self.turned_up))

    def hand(self, seat):
        rows = re.findall(r"Suit .: (.{13})", self.spiel.observation_string(seat - 1))
        marks = ((4 * r + s, mark) for s, row in enumerate(rows) for r, mark in enumerate(row))
        return [CARDS[at] for at, mark in marks if mark != " "]

    @property
    def hands(self):
        return {seat: self.hand(seat) for seat in range(1, self.players + 1)}

    @property
    def turn(self):
        return self.spiel.current_player() + 1

    @property
    def top_and_suit(self):
        seen = self.spiel.observation_string(0)
        suit, rank, in_force = re.search(r"card: (.)(.)\nPrevious suit: (.)", seen).groups()
        top = CARDS[4 * "23456789TJQKA".index(rank) + "CDHS".index(suit)]
        return top, SUITS["CDHS".index(in_force)]

    @property
    def goes_left(self):
        return "is counterclockwise" in self.spiel.observation_string(0)

    @property
    def legal_cards(self):
        return {CARDS[action] for action in self.spiel.legal_actions() if action < DRAWS}

    @property
    def may_draw_and_pass(self):
        return DRAWS in self.spiel.legal_actions(), PASSES in self.spiel.legal_actions()

    def move(self):
        """Mostly lays when it can, as people do. Returns the move and the cards drawn."""
        legal = self.spiel.legal_actions()
        cards = [action for action in legal if action < DRAWS]
        action = self.random.choice(cards if cards and self.random.random() < 0.9 else legal)
        self.spiel.apply_action(action)
        drawn = []
        while self.spiel.is_chance_node():
            drawn.append(self.random.choice(self.spiel.legal_actions()))
            self.spiel.apply_action(drawn[-1])
        if action >= DRAWS:
            move = DRAW._replace(draws=len(drawn)) if action == DRAWS else PASS
            return move, [CARDS[card] for card in drawn]
        twist = None
        if CARDS[action].rank is Rank.EIGHT:
            twist = self.random.choice(SUITS)
            if not self.spiel.is_terminal():
                self.spiel.apply_action(FIRST_NOMINATION + SUITS.index(twist))
        return Move((CARDS[action],), twist), []

    def as_exact_game(self):
        game = ExactGame(self.random, self.players, self.each, RULES)
        game.hands, game.pile = self.hands, [self.turned_up]
        game.top, game.suit = self.top_and_suit
        held = [card for hand in game.hands.values() for card in hand]
        game.stock = [card for card in DECK if card not in held and card != game.top]
        return game
