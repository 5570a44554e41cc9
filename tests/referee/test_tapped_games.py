"""Whole games by tap, with slips, beside the real cards. The taps are the page's own bodies."""

from copy import deepcopy
from random import Random

import pytest

from benchmarks.simulated_table.cards import Cards
from companion.events.actions import Say, Verdict
from companion.events.inputs import Heard, Source
from companion.events.state import Phase
from companion.rules.cards import Card, Rank
from companion.rules.house import HouseRules
from companion.view.snapshot import Snapshot
from companion.view.tap_readings import reading_for, seat_for
from tests.referee.table import Table

DRAW_LIMIT = PENALTY = 3


class TappedGame:
    def __init__(self, seed):
        self.random = random = Random(seed)
        players, each = random.randint(2, 5), random.randint(5, 6)
        self.cards, self.table = Cards(random, players, each, HouseRules()), Table(players, each)
        self.out, self.open, self.idle_knocks = [], set(), 0
        self.table.t = 0
        self.tap("top", suit=self.top.suit.value, rank=self.top.rank.value)

    @property
    def top(self):
        return self.cards.pile[-1]

    def slips(self, chance=0.12):
        return self.random.random() < chance

    def tap(self, name, after=None, **details):
        body, page = {"tap": name, **details}, Snapshot(self.table.state)
        t = self.table.t + (after or self.random.choice([0.3, 1, 2.5, 8]))
        reading, seat = reading_for(body, page), seat_for(body, page)
        return self.table.handle(Heard(t, t, t, (reading,), source=Source.TAP, seat=seat))

    def tap_cards(self, cards, after=None):
        self.tap("lay", after, suits=[card.suit.value for card in cards], rank=cards[0].rank.value)

    def check(self):
        state, cards = self.table.state, self.cards
        assert state.hands == tuple(map(len, cards.hands.values()))
        assert (state.top, state.out) == (self.top, tuple(self.out))
        if len(cards.holders) < 2:
            assert (state.phase, [state.olsen]) == (Phase.OVER, cards.holders)
        else:
            assert (state.suit, state.turn, state.turn_is_sure) == (cards.suit, cards.turn, True)

    def play(self):
        while len(self.cards.holders) > 1:
            self.slip_before_a_turn()
            self.turn()
            self.check()

    def slip_before_a_turn(self):
        cards = self.cards
        if self.slips():  # on a second phone
            self.tap_cards([self.top])
        if self.slips() and (misfit := cards.misfit()):
            self.tap_cards([misfit])
            if self.slips(0.5):
                self.tap_cards([misfit], after=0.5)
            other = deepcopy(cards)
            other.hands[cards.turn].remove(misfit)
            if second := other.misfit():
                self.tap_cards([second])
        if self.slips():
            self.tap(self.random.choice(["draw", "pass"]))
            self.tap("undo")
        if self.slips(0.05):
            self.tap("top", suit=self.top.suit.value, rank=self.top.rank.value)
        if self.slips(0.05):
            player = self.random.choice(cards.holders)
            self.tap("count", player=player, count=len(cards.hands[player]))
        if self.slips(0.08) and self.idle_knocks < 2:  # a third in a row is mashing
            self.knock()
        self.check()

    def turn(self):
        cards, player = self.cards, self.cards.turn
        for drawn in range(DRAW_LIMIT + 1):
            laying = cards.choose(saves_eights=True, lays_several=self.slips(0.5))
            if laying or drawn == DRAW_LIMIT or not cards.draw(player):
                break
            self.open.discard(player)
            self.tap("draw")
            self.check()
        if laying:
            self.lay(player, laying)
        else:
            cards.end_turn()
            self.tap("pass")

    def lay(self, player, laying):
        cards = self.cards
        twist, left = cards.lay(laying), len(cards.hands[player])
        cards.end_turn()
        self.open.discard(player)
        call = self.random.choice(["before", "after", "never"]) if left == 1 else None
        call = "after" if call == "before" and self.open else call  # or it would be another's
        if call == "before":
            self.tap("call")
        self.tap_cards(laying)
        self.out += [player] * (left == 0)
        if call == "after":
            self.tap("call")
        elif call == "never":
            self.open.add(player)
        knocks = call == "never" and self.slips(0.6)
        if knocks:
            self.knock()
        if twist and len(cards.holders) > 1:
            self.tap("suit", suit=twist.value)

    def knock(self):
        first = len(self.table.actions)
        self.tap("knock", after=2.5)
        says = [action for action in self.table.wait(1).actions[first:] if isinstance(action, Say)]
        (ruling,) = [say for say in says if say.verdict]
        caught = ruling.players if ruling.verdict is Verdict.PENALTY else ()
        assert set(caught) == self.open
        self.idle_knocks = 0 if caught else self.idle_knocks + 1
        one_by_one = self.slips(0.6)
        for player in caught:
            for _ in range(PENALTY):
                self.cards.draw(player)
                if one_by_one:
                    self.tap("draw")
        if caught and not one_by_one:
            self.tap("drawn")
        self.open.clear()


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed > 2)) for seed in range(30)]
)
def test_a_tapped_game_agrees_with_the_cards_at_every_step(seed):
    TappedGame(seed).play()


def test_a_phone_that_lags_a_move_behind_lays_no_card_twice():
    game = TappedGame(0)
    first, second = [Card(game.top.suit, rank) for rank in Rank if rank is not game.top.rank][:2]
    for card in (first, second, first):
        game.tap_cards([card], after=1)
    assert game.table.state.top == second
