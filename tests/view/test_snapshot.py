import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.events.actions import SayKind, Understood
from companion.events.meanings import Asked
from companion.events.outputs import Level, Sentence
from companion.events.state import Phase, Preferences, TableState, TallyRow
from companion.language.parser import parse
from companion.view import snapshot
from companion.view.snapshot import PublicState
from tests.view.device import DEAL, TO_ONE_CARD, TO_THE_END, running


def shown(*decisions):
    """A tuple holds the notices of one decision."""
    seen = PublicState()
    for t, decision in enumerate(decisions):
        for notice in decision if isinstance(decision, tuple) else [decision]:
            seen.take(t, notice)
    return json.loads(seen.as_json())


HANDS = st.tuples(*[st.integers(0, 20)] * 3)


@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([Phase.SETUP, Phase.PLAYING, Phase.RESTING]), HANDS, HANDS)
def test_nothing_shown_depends_on_the_hands_before_the_end(phase, hands, other_hands):
    state = TableState(phase, Preferences(), turn=1, hands=hands)
    other = replace(state, hands=other_hands, hands_by_move=(hands, other_hands), olsen=2)
    assert shown(state) == shown(replace(other, tally=(TallyRow("Åse", 1, 1, 0),)))


def test_a_forgotten_call_is_served_like_a_hand_of_two(tmp_path):
    served = {}
    for cards in ("fem", "seks"):
        with running(tmp_path / cards) as device:
            device.say("nytt spill", f"to spillere og {cards} kort", "spar ni")
            device.say(*["fargen er spar"] * snapshot.LOG_LENGTH)
            phone, bodies = device.phone(), []
            for phrase in (*TO_ONE_CARD, "hvem sin tur er det", "trekker", "pass"):
                device.say(phrase)
                bodies.append(phone.get().body)
            device.wait(20)
            bodies.append(phone.get().body)
            hand = device.state.hands[0]
            served[hand] = [*bodies, phone.tap("call").body]
    # Only the number dealt tells them apart, and with it the checksum.
    assert list(map(without_the_deal, served[1])) == list(map(without_the_deal, served[2]))


def without_the_deal(body):
    return re.sub(rb'"cards_each":\w+|-[0-9a-f]{8}(?=")', b"", body)


def test_the_end_shows_the_hands_and_undo_hides_them_again(device):
    phone = device.phone()
    device.say(*DEAL, *TO_ONE_CARD, *TO_THE_END)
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


def test_a_misfit_that_the_table_lets_through_loses_its_mark(device):
    device.say(*DEAL, "hjerter fem", "jo")
    assert not any(entry["foul"] for entry in device.phone().get().json()["log"])


def test_a_question_is_open_until_the_referee_stops_waiting():
    calm = TableState(Phase.PLAYING, Preferences())
    asking = Sentence(SayKind.QUESTION, "Er Åse ferdig?"), replace(calm, asked=Asked.YES_NO)
    assert shown(asking)["log"][0]["open"]
    assert shown(asking, *[Understood(parse("olsen"))] * snapshot.LOG_LENGTH)["log"][0]["open"]
    lapsed = shown(asking, calm, asking[1])
    assert (lapsed["log"][0]["open"], lapsed["asked"]) == (False, None)


def test_a_sentence_lapses_but_not_an_open_question():
    now = 0.0
    seen = PublicState(clock=lambda: now)
    seen.take(0, Sentence(SayKind.INFO, "Åse er ferdig."))
    seen.take(0, Sentence(SayKind.QUESTION, "Hvem vant?"))
    seen.take(0, TableState(Phase.PLAYING, Preferences(), asked=Asked.PLAYER))
    assert [entry["current"] for entry in json.loads(seen.as_json())["log"]] == [True, True]
    now += snapshot.SENTENCE_LASTS_SECONDS
    assert [entry["current"] for entry in json.loads(seen.as_json())["log"]] == [False, True]


def test_the_version_moves_only_with_what_is_served():
    state = TableState(Phase.PLAYING, Preferences(), turn=1, hands=(2, 5))
    unseen = replace(state, hands=(1, 5), asked=Asked.YES_NO, last_mover=1)
    version = shown(state)["version"]
    assert shown(state, unseen, Level(-20))["version"] == version
    assert shown(state, replace(state, turn=2))["version"] != version
    assert shown(state, Understood(parse("trekker")))["version"] != version


def test_the_log_follows_the_referee_when_a_move_shows_whose_turn_it_was():
    before = TableState(Phase.PLAYING, Preferences(names=("Åse", "Per")), turn=1, hands=(5, 5))
    after = replace(before, last_mover=2, turn_is_sure=False)
    (entry,) = shown(before, (Understood(parse("spar to")), after))["log"]
    assert (entry["player"], entry["player_is_sure"]) == ("Per", False)


def test_a_long_evening_and_a_long_game_stay_small():
    moves = tuple((move % 9, 3) for move in range(5001))
    sentences = [Sentence(SayKind.INFO, "Klar.")] * 1000
    seen = shown(*sentences, TableState(Phase.OVER, Preferences(), hands_by_move=moves))
    chart = seen["result"]["hands_by_move"]
    assert len(seen["log"]) == snapshot.LOG_LENGTH
    assert len(chart) <= snapshot.MOST_CHART_POINTS + 1
    assert (chart[0], chart[-1]) == (list(moves[0]), list(moves[-1]))


@pytest.mark.parametrize(
    ("dbfs", "steps"), [(float("-inf"), 0), (float("nan"), 0), (-36, 4), (0, 8), (float("inf"), 8)]
)
def test_the_level_is_a_few_steps(dbfs, steps):
    assert shown(Level(dbfs))["level"] == steps


def test_the_level_lapses_when_the_microphone_stops():
    now = 0.0
    seen = PublicState(clock=lambda: now)
    seen.take(0, Level(-20))
    assert json.loads(seen.as_json())["level"]
    now += snapshot.LEVEL_LASTS_SECONDS
    assert json.loads(seen.as_json())["level"] is None
