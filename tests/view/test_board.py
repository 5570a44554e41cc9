import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.events.actions import SayKind
from companion.events.meanings import Asked
from companion.events.outputs import Level, Sentence
from companion.events.state import Phase, Preferences, TableState, TallyRow
from companion.view import board
from companion.view.board import Board
from tests.view.device import DEAL, TO_ONE_CARD, running


def shown(*notices):
    seen = Board()
    for notice in notices:
        seen.take(notice)
    return json.loads(seen.snapshot())


HANDS = st.tuples(*[st.integers(0, 20)] * 3)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([Phase.SETUP, Phase.PLAYING, Phase.RESTING]), HANDS, HANDS)
def test_nothing_shown_depends_on_the_hands_before_the_end(phase, hands, other_hands):
    state = TableState(phase, Preferences(), turn=1, hands=hands)
    other = replace(state, hands=other_hands, hands_by_move=(hands, other_hands), olsen=2)
    assert shown(state) == shown(replace(other, tally=(TallyRow("Åse", 1, 1, 0),)))


def test_a_forgotten_call_is_served_byte_for_byte_like_a_hand_of_two(tmp_path):
    served = {}
    for cards in ("fem", "seks"):
        with running(tmp_path / cards) as device:
            device.say("nytt spill", f"to spillere og {cards} kort", "spar ni")
            device.say(*["fargen er spar"] * board.LOG_LENGTH, *TO_ONE_CARD)
            device.wait(20)
            served[device.state.hands[0]] = device.phone().get().body
    assert served[1] == served[2]


def test_the_end_shows_the_hands_and_undo_hides_them_again(device):
    phone = device.phone()
    device.say(*DEAL, *TO_ONE_CARD, "olsen", "trekker tre, pass", "kløver to", "ferdig")
    result = phone.get().json()["result"]
    assert (result["hands_by_move"][0], result["hands_by_move"][-1]) == ([5, 5], [0, 11])
    assert result["olsen"] == 2
    phone.tap("undo")
    assert phone.get().json()["result"] is None


def test_a_refused_card_is_marked_and_a_knock_is_written_once(device):
    device.say(*DEAL, "hjerter fem", "spar to", "bank i bordet")
    log = device.phone().get().json()["log"]
    heard = [(line["text"], line["foul"]) for line in log if line["kind"] in ("heard", "knock")]
    assert heard[-3:] == [("hjerter fem", True), ("spar to", False), ("Bank i bordet!", False)]


def test_a_question_is_open_until_the_referee_stops_waiting():
    calm = TableState(Phase.PLAYING, Preferences())
    asking = Sentence(SayKind.QUESTION, "Er Åse ferdig?"), replace(calm, asked=Asked.YES_NO)
    assert shown(*asking)["log"][0]["open"]
    assert not shown(*asking, calm, asking[1])["log"][0]["open"]


def test_a_long_evening_and_a_long_game_stay_small():
    moves = tuple((move % 9, 3) for move in range(5001))
    sentences = [Sentence(SayKind.INFO, "Klar.")] * 1000
    seen = shown(*sentences, TableState(Phase.OVER, Preferences(), hands_by_move=moves))
    chart = seen["result"]["hands_by_move"]
    assert len(seen["log"]) == board.LOG_LENGTH
    assert len(chart) <= board.MOST_CHART_POINTS + 1
    assert (chart[0], chart[-1]) == (list(moves[0]), list(moves[-1]))


@pytest.mark.parametrize(
    ("dbfs", "steps"), [(float("-inf"), 0), (float("nan"), 0), (-36, 4), (0, 8), (float("inf"), 8)]
)
def test_the_level_is_a_few_steps(dbfs, steps):
    assert shown(Level(dbfs))["level"] == steps


def test_the_level_lapses_when_the_microphone_stops():
    now = 0.0
    seen = Board(clock=lambda: now)
    seen.take(Level(-20))
    assert json.loads(seen.snapshot())["level"]
    now += board.LEVEL_LASTS_SECONDS
    assert json.loads(seen.snapshot())["level"] is None
