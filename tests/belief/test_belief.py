"""The fold on its own, with no referee."""

from dataclasses import replace
from functools import reduce
from itertools import cycle
from random import Random

import numpy as np
import pytest

from companion.base.span import Span
from companion.belief import habits, hands, shown
from companion.belief.belief import Belief
from companion.belief.history import History
from companion.events import observations as o
from companion.events.inputs import Source
from companion.events.observations import Evidence
from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.house import HouseRules

RULES = HouseRules()
SPADES = [Card(Suit.SPADES, rank) for rank in Rank if rank not in (Rank.EIGHT, Rank.NINE)]


def deal(players=3, cards=5):
    return Evidence(o.Dealt(players, cards, Card(Suit.SPADES, Rank.NINE)))


def laid(card, voice="", source=Source.SPEECH, call=False):
    seen = o.Laid((card,), card.suit, call=call)
    return Evidence(seen, ((voice, 1.0),) if voice else (), source=source)


def after(*evidence, players=3, cards=5):
    return reduce(Belief.after, evidence, Belief.begin(deal(players, cards), RULES))


def any_evidence(random, position):
    player, card = random.choice(position.active), random.choice(DECK)
    fitting = Card(position.suit or card.suit, card.rank)
    seen = random.choice(
        [
            *[o.Laid((fitting,), fitting.suit, call=random.random() < 0.1)] * 6,
            o.Laid((card,), card.suit, fate=random.choice(list(o.Fate))),
            *(o.Drew(1), o.Drew(0, passes=True), o.Drew(3, passes=True)),
            *(o.Mumbled(), o.Called(), o.Knocked(), o.Penalised(), o.ClaimedOut()),
            *(o.TurnIs(player), o.CountIs(player, random.randint(1, 6)), o.TopIs(card, card.suit)),
        ]
    )
    return Evidence(seen, random.choice([(), ((random.choice("ABC"), 1.0),)]))


def any_game(seed, steps=40):
    random = Random(seed)
    belief = after(players=random.randint(2, 6), cards=8)
    while steps and not belief.position.over:
        yield random, belief
        belief, steps = belief.after(any_evidence(random, belief.position)), steps - 1


def test_where_all_is_said_it_is_the_plain_count():
    belief = after(laid(SPADES[0]), Evidence(o.Drew(1)), laid(SPADES[1]), Evidence(o.Drew(0, True)))
    assert (belief.position.hands, belief.position.turn) == ((4, 5, 8), 1)
    assert belief.seems_careful
    assert belief.as_counted.of_counts((4, 5, 8)).min() > 0.99


def test_an_observation_leaves_the_belief_before_it_as_it_was():
    belief = after(laid(SPADES[0], "A"))
    weights, held = belief.accounts.weights.copy(), belief.accounts.hands.copy()
    once, twice = (belief.after(laid(SPADES[1], "B")) for _ in range(2))
    assert np.array_equal(belief.accounts.weights, weights)
    assert np.array_equal(belief.accounts.hands, held)
    assert np.array_equal(once.accounts.weights, twice.accounts.weights)


@pytest.mark.parametrize("seed", range(4))
def test_the_chances_add_up_and_the_hands_fit_in_the_deck(seed):
    for _, belief in any_game(seed):
        position = belief.position
        assert belief.accounts.weights.sum() == pytest.approx(1)
        assert belief.chances.sizes.sum(1) == pytest.approx(1, abs=0.01)
        assert sum(position.hands) < len(DECK)
        assert all((position.hands[p - 1] > 0) == (p in position.active) for p in position.seats)


@pytest.mark.parametrize("seed", range(4))
def test_a_statement_changes_that_one_thing(seed):
    for random, belief in any_game(seed, steps=15):
        before, player = belief.position, random.choice(belief.position.active)
        counts = (*before.hands[: player - 1], 4, *before.hands[player:])
        for seen, expected in (
            (o.TurnIs(player), replace(before, turn=player)),
            (o.CountIs(player, 4), replace(before, hands=counts)),
            (o.TopIs(SPADES[0], Suit.SPADES), replace(before, pile=(SPADES[0],))),
        ):
            assert shown.look_alike(belief.after(Evidence(seen)).position, expected), seen


def test_a_voice_out_of_turn_shows_an_unsaid_move_once_the_voices_are_known():
    in_turn = [laid(card, voice) for card, voice in zip(SPADES[:9], cycle("ABC"))]
    belief = after(*in_turn, cards=8)
    assert [belief.seat_of(((voice, 1.0),)) for voice in "ABC"] == [1, 2, 3]
    skipped = belief.after(laid(SPADES[9], "B")).after(laid(SPADES[10], "C"))
    assert skipped.position.turn == 1


def test_one_announcer_for_all_tells_nothing_of_the_seats():
    belief = after(*(laid(card, "A") for card in SPADES[:9]), cards=8)
    assert (belief.knows_voices, belief.position.hands) == (False, (5, 5, 5))


def test_more_cards_than_were_dealt_show_a_table_that_draws_in_silence():
    belief = after(*map(laid, [*SPADES, *SPADES[:5]]), players=2)
    assert not belief.seems_careful
    assert habits.says_all(belief.chances.kinds) < 0.1
    assert not belief.knows_seats


def test_a_knock_is_evidence_of_a_forgotten_call():
    belief = after(*map(laid, SPADES[:7]), players=2)
    knocked = belief.after(Evidence(o.Knocked()))
    before, now = (one.chances.in_states(*hands.EXPOSED)[1] for one in (belief, knocked))
    assert 0 < before < now
    assert knocked.after(Evidence(o.Penalised())).position.hands == (4, 2)


def test_no_win_rests_on_a_count_that_a_lone_call_has_cut():
    belief = after(laid(SPADES[0]), Evidence(o.Called()), *map(laid, SPADES[1:3]), players=2)
    assert belief.position.out == ()


def test_tapped_moves_leave_no_doubt_and_not_even_a_call_changes_the_count():
    calls = [laid(card, source=Source.TAP, call=True) for card in SPADES[:4]]
    tapped = [replace(one, seat=seat) for one, seat in zip(calls, cycle((1, 2, 3)))]
    belief = after(*tapped)
    assert (belief.is_counted, belief.position.hands) == (True, (3, 4, 4))
    assert belief.chances.of_counts((3, 4, 4)).min() > 0.999
    assert not belief.after(laid(SPADES[5])).is_counted


def test_a_history_that_is_resumed_has_the_same_chances_and_none_of_the_voices():
    history = History.dealt(deal(cards=8), Span(0, 0), RULES, None)
    for t, (card, voice) in enumerate(zip(SPADES, cycle("ABC")), 1):
        history = history.then([laid(card, voice)], Span(t, t))
    resumed = history.without_voices()
    assert resumed.belief.accounts.voices.labels == ()
    assert resumed.position == history.position
    assert resumed.belief.leaning.sizes == pytest.approx(history.belief.leaning.sizes, abs=0.15)
    assert history.back_to(2).belief.position.hands == (7, 7, 8)
