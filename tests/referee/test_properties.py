from dataclasses import replace
from random import Random

import pytest

from companion.events import meanings as m
from companion.events.actions import Say, Signal
from companion.events.inputs import Unclear
from companion.events.meanings import Plain
from companion.events.memory import Decided, Memory, Saved
from companion.events.state import Phase, TableState
from companion.rules.cards import Card, Rank, Suit
from tests.referee.chaos import any_event, any_laying, any_rules, tap
from tests.referee.table import Table

GAMES = 30
pytestmark = pytest.mark.slow


def any_table(seed):
    random = Random(seed)
    table = Table(random.randint(2, 6), random.randint(5, 8), **any_rules(random))
    return random, table.say("spar ni")


def replayed(saved, records):
    for record in records:
        match record:
            case Memory():
                saved = replace(saved, memory=record)
            case Decided(depth, step):
                saved = replace(saved, steps=(*saved.steps[:depth], step))
    return saved


def test_any_events_leave_a_possible_game_in_the_records():
    phases = set()
    for seed in range(GAMES):
        random, table = any_table(seed)
        saved = Saved()
        for _ in range(150):
            table.handle(any_event(random, table))
            saved = replayed(saved, table.referee.take_records())
            game, state = saved.steps[-1].position, table.state
            assert all((game.hands[p - 1] > 0) == (p in game.active) for p in game.seats), seed
            assert table.referee.deadline is None or table.referee.deadline > table.t, seed
            if state.phase is Phase.PLAYING:
                assert state.turn in game.active, seed
                assert (state.top, state.hands) == (game.top, game.hands), seed
            phases.add(state.phase)
        assert all(text[0].isupper() and text[-1] in ".?!" for text in table.said()), seed
    assert phases == set(Phase)


def test_the_same_events_always_give_the_same_actions():
    for seed in range(GAMES // 3):
        (random, first), (_, second) = any_table(seed), any_table(seed)
        events = []
        for _ in range(100):
            events.append(any_event(random, first))
            first.handle(events[-1])
        for event in events:
            second.handle(event)
        assert second.actions == first.actions, seed


def test_one_sentence_puts_any_state_right():
    for seed in range(GAMES):
        random, table = any_table(seed)
        for _ in range(random.randint(1, 120)):
            table.handle(any_event(random, table))
        if table.wait().state.phase is Phase.RESTING:
            assert table.say("fortsett").state.phase is not Phase.RESTING, seed
        if table.state.phase is not Phase.PLAYING:
            table.say("nytt spill", "spar ni")
        assert table.state.phase is Phase.PLAYING, seed
        player = random.randint(1, len(table.state.hands))
        tap(table, m.SetCount(player, 4))
        assert table.state.hands[player - 1] == 4, seed
        tap(table, m.SetTurn(player))
        assert table.state.turn == player, seed
        assert str(table.say("det ligger ruter to").state.top) == "ruter 2", seed
        assert table.say("fargen er kløver").state.suit is Suit.CLUBS, seed
        assert str(table.say("kløver konge").state.top) == "kløver konge", seed


def test_undo_restores_each_state_back_to_the_deal():
    for seed in range(GAMES):
        random, table = any_table(seed)
        states = []
        while table.state.phase is Phase.PLAYING and len(states) < 30:
            before = table.state
            move = random.choice([any_laying(random, before)] * 4 + [[m.Draw()], [Plain.PASS]])
            if move[0] == m.Lay(before.top):
                continue  # it adds to the last move
            table.actions.clear()
            tap(table, *move)
            if Signal.FOUL in table.wait(2).actions:
                tap(table, Plain.YES)
            if Signal.TICK in table.actions:
                states.append(before)
        for before in reversed(states):
            tap(table, Plain.UNDO)
            assert replace(table.state, asked=None) == replace(before, asked=None), seed


def as_the_table_sees(actions, table):
    sounds = [action for action in actions if not isinstance(action, TableState)]
    return sounds, replace(table.state, hands=())


def test_nothing_reveals_a_forgotten_call_before_a_knock():
    """Player 1 has one card and has not called, or has two. Nothing else differs."""
    talk = [plain for plain in Plain if plain not in (Plain.KNOCK, Plain.UNDO, Plain.NO)]
    for seed in range(GAMES):
        random = Random(seed)
        players, rules = random.randint(3, 6), any_rules(random) | {"draw_limit": 1}
        forgot, has_two = tables = [Table(players, 6, **rules) for _ in range(2)]
        forgot.say("spar ni", "spiller en har to kort", "spar to")
        has_two.say("spar ni", "spiller en har tre kort", "spar to")
        assert (forgot.state.hands[0], has_two.state.hands[0]) == (1, 2)
        assert as_the_table_sees(forgot.actions[-3:], forgot) == as_the_table_sees(
            has_two.actions[-3:], has_two
        )
        while forgot.state.turn not in (1, None):
            laying = any_laying(random, forgot.state)
            if laying[0] == m.Lay(forgot.state.top) or isinstance(laying[-1], m.Call):
                laying = laying[:1]  # more cards or a call might be player 1's
            said = random.choice([laying, [m.Draw()], [random.choice(talk)], None])
            after = random.choice([1, 3, 10, 40])
            seen = [
                tap(table, *said, after=after)
                if said
                else table.handle(Unclear(table.t + after, table.t, table.t))
                for table in tables
            ]
            has_moved = forgot.state.last_mover == 1 and str(forgot.state.top) != "spar 2"
            if has_moved or forgot.state.hands[:1] != (1,) or forgot.state.phase is Phase.OVER:
                break  # the hand has changed, so there is nothing left to knock for
            assert forgot.state.turn_is_sure == has_two.state.turn_is_sure, seed
            if not forgot.state.turn_is_sure:
                break  # the turn is a guess now, and every count bears on that
            assert as_the_table_sees(seen[0], forgot) == as_the_table_sees(seen[1], has_two), seed
            assert forgot.referee.deadline == has_two.referee.deadline, seed


def any_announcement(random, state):
    rank = random.choice([Rank.EIGHT, random.choice(list(Rank))])
    suits = random.sample(list(Suit), random.randint(1, 3))
    if state.suit and state.suit not in suits and random.random() < 0.7:
        suits[0] = state.suit
    parts = [m.Lay(Card(suit, rank)) for suit in suits]
    if rank is Rank.EIGHT:
        parts.append(random.choice([m.Twist, m.BareSuit])(random.choice(list(Suit))))
    if random.random() < 0.4:
        parts.insert(random.choice([0, len(parts)]), m.Call("olsen"))
    return parts


def test_an_announcement_in_parts_ends_as_it_would_in_one_utterance():
    for seed in range(GAMES):
        (random, whole), (_, broken) = any_table(seed), any_table(seed)
        while whole.state.phase is Phase.PLAYING and whole.t < 150:
            first, *rest = any_announcement(random, whole.state)
            tap(whole, first, *rest)
            actions = tap(broken, first)
            for part in rest:
                actions += tap(broken, part, after=0.3, same_breath=True)
            assert actions.count(Signal.TICK) <= 1, seed
            then = random.choice([Plain.YES, Plain.KNOCK, Plain.ASK_TURN])
            for table in (whole, broken):
                tap(table.wait(), then)
                table.wait()
            assert broken.state == whole.state, seed
            assert [a for a in broken.actions if isinstance(a, Say)][-1:] == [
                a for a in whole.actions if isinstance(a, Say)
            ][-1:], seed
