import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.events import meanings as m
from companion.events.actions import SayKind
from companion.events.outputs import Sentence
from companion.events.state import Phase, Preferences, TableState
from companion.language.names import LONGEST_NAME
from companion.language.parser import parse
from companion.rules.cards import DECK
from companion.rules.house import HouseRules
from companion.view import guards, tap_readings, taps
from companion.view.server import TableView
from companion.view.snapshot import PublicState
from companion.view.tap_readings import BadTap, LateTap
from tests.view.device import DEAL, TO_ONE_CARD, running
from tests.view.phone import PATIENCE, Phone, hung_up

PLAYING = TableState(Phase.PLAYING, Preferences(), hands=(5, 5, 5))
NEW_GAME = {"tap": "new-game", "names": ["Åse", "", "Per"], "cards": 6, "rules": {}}


def reading_for(tap, state):
    public = PublicState()
    public.take(0, Sentence(SayKind.QUESTION, "Hva?"))
    public.take(0, state)
    return tap_readings.reading_for(tap, public.snapshot)


@pytest.mark.parametrize(
    ("tap", "phrase"),
    [
        ({"tap": "undo"}, "angre"),
        ({"tap": "lay", "suits": ["spar"], "rank": "5"}, "spar fem"),
        ({"tap": "lay", "suits": ["spar", "ruter"], "rank": "4"}, "spar fire og ruter fire"),
        ({"tap": "draw"}, "trekker"),
        ({"tap": "pass"}, "pass"),
        ({"tap": "call"}, "olsen"),
        ({"tap": "knock"}, "bank i bordet"),
        ({"tap": "not-out", "player": 2}, "spiller to er ikke ferdig"),
        ({"tap": "leaves", "player": 2}, "spiller to gir seg"),
        ({"tap": "resume"}, "fortsett"),
        ({"tap": "top", "suit": "kløver", "rank": "10"}, "det ligger kløver ti"),
        ({"tap": "suit", "suit": "ruter"}, "fargen er ruter"),
        ({"tap": "turn", "player": 3}, "det er spiller tre sin tur"),
        ({"tap": "answer", "asked": "yes-no", "answer": "nei"}, "nei"),
        ({"tap": "answer", "asked": "suit", "answer": "spar"}, "spar"),
        ({"tap": "answer", "asked": "rank", "answer": "dame"}, "dame"),
        ({"tap": "answer", "asked": "number", "answer": "5"}, "fem"),
    ],
)
def test_a_tap_is_the_spoken_phrase(tap, phrase):
    state = replace(PLAYING, asked=m.Asked(tap.get("asked", "suit")))
    spoken = [it for it in parse(phrase).meanings if m.answers(it) in (None, state.asked)]
    assert list(reading_for(tap, state).meanings) == spoken


def test_the_call_is_in_the_words_of_the_house():
    state = replace(PLAYING, preferences=Preferences(HouseRules(call="ett-kort-igjen")))
    assert reading_for({"tap": "call"}, state).meanings == (m.Call("ett-kort-igjen"),)


def test_every_card_can_be_tapped():
    for card in DECK:
        tap = {"tap": "top", "suit": card.suit.value, "rank": card.rank.value}
        assert reading_for(tap, PLAYING).meanings == (m.SetTop(card),)
        assert reading_for(tap, replace(PLAYING, phase=Phase.SETUP)).meanings == (m.Lay(card),)


@pytest.mark.parametrize(
    "tap",
    [
        {"tap": "count"},
        *({"tap": "lay", "suits": suits, "rank": "2"} for suits in ([], ["spar"] * 2, "spar")),
        {"tap": "top", "suit": "spar"},
        {"tap": "top", "suit": "spar", "rank": "fem olsen"},
        *({"tap": "turn", "player": player} for player in (0, 4, True, 1.0, "1")),
        *({"tap": "volume", "volume": volume} for volume in (0, 11, None)),
        {"tap": "answer", "asked": "yes-no", "answer": "angre"},
        NEW_GAME | {"cards": 4},
        NEW_GAME | {"names": ["Åse"]},
        NEW_GAME | {"names": [""] * 7},
        NEW_GAME | {"names": ["Åse", " a\u030ase"]},
        *(NEW_GAME | {"names": ["Åse", name]} for name in (7, "\x1b[2J", "\ud800", "a\u202eb")),
        NEW_GAME | {"names": ["Åse", "x" * (LONGEST_NAME + 1)]},
        *(NEW_GAME | {"rules": rules} for rules in ({"x": 1}, {"coach": 1}, {"draw_limit": 11})),
    ],
)
def test_a_bad_tap_is_refused(tap):
    with pytest.raises(BadTap):
        reading_for(tap, replace(PLAYING, asked=m.Asked.YES_NO))


def test_an_unusable_name_from_the_settings_does_not_stop_a_new_game():
    tap = NEW_GAME | {"names": ["Åse", "Pass"]}
    with pytest.raises(BadTap, match="«Pass» er et ord i spillet"):
        reading_for(tap, PLAYING)
    state = replace(PLAYING, preferences=Preferences(names=("Pass",)))
    assert m.SetNames(("Åse", "Pass")) in reading_for(tap, state).meanings


def test_a_tap_that_the_referee_would_ignore_says_why():
    with pytest.raises(LateTap, match="Fortsett"):
        reading_for({"tap": "undo"}, replace(PLAYING, phase=Phase.RESTING))


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 9) | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("call"), inner),
    max_leaves=4,
)
TAPS = [
    NEW_GAME,
    {"tap": "lay", "suits": ["spar"], "rank": "2"},
    {"tap": "top", "suit": "spar", "rank": "2"},
    {"tap": "answer", "asked": "suit", "answer": "spar"},
    {"tap": "turn", "player": 1},
]


@pytest.mark.slow
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([(tap, key) for tap in TAPS for key in tap]), VALUES, st.sampled_from(Phase))
def test_any_value_in_any_field_gives_a_reading_or_a_refusal(field, value, phase):
    tap, key = field
    with suppress(BadTap):
        assert reading_for(tap | {key: value}, replace(PLAYING, phase=phase)).meanings


@pytest.mark.parametrize(
    "before", [(), DEAL, (*DEAL, "pause"), (*DEAL, "nytt spill"), (*DEAL, "avslutt spillet", "ja")]
)
def test_a_game_starts_by_tapping_from_any_phase(device, before):
    device.say(*before)
    phone = device.phone()
    phone.post("/api/tap", NEW_GAME | {"rules": {"draw_limit": 1, "coach": False}})
    phone.tap("turn", player=3)
    phone.tap("top", suit="ruter", rank="ess")
    state = device.state
    assert (state.phase, str(state.top), state.turn) == (Phase.PLAYING, "ruter ess", 3)
    assert state.hands == (6, 6, 6)
    assert state.preferences == Preferences(HouseRules(draw_limit=1), ("Åse", "", "Per"))


def test_the_turned_up_card_starts_the_game_that_the_page_offers_after_a_restart(tmp_path):
    with running(tmp_path) as device:
        device.phone().post("/api/tap", NEW_GAME)
    with running(tmp_path) as device:
        assert device.phone().tap("top", suit="ruter", rank="ess").status == 200
        assert (device.state.phase, device.state.hands) == (Phase.PLAYING, (6, 6, 6))


def test_names_rules_and_volume_come_back_after_a_restart(tmp_path):
    with running(tmp_path) as device:
        phone = device.phone()
        phone.post("/api/tap", NEW_GAME | {"rules": {"call": "olsen"}})
        phone.tap("volume", volume=2)
    with running(tmp_path, device.port):
        seen = phone.get().json()
    assert (seen["names"], seen["rules"]["call"], seen["volume"]) == (NEW_GAME["names"], "olsen", 2)


def test_a_second_answer_to_one_question_is_refused(device):
    device.say(*DEAL, "avslutt spillet")
    answers = [device.phone().tap("answer", asked="yes-no", answer=word) for word in ("nei", "ja")]
    assert [answer.status for answer in answers] == [200, 409]
    assert device.state.phase is Phase.PLAYING


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_of_two_taps_that_wait_for_the_loop_on_one_table_only_the_first_counts(device):
    device.say(*DEAL, "spar to", "spar tre")
    phone = device.phone()
    seen = phone.get().json()["version"]
    with ThreadPoolExecutor() as fingers, device.stalled() as waiting:
        answers = [fingers.submit(phone.tap, "undo", seen=seen) for _ in range(2)]
        wait_until(lambda: waiting() == 2)
    assert sorted(answer.result().status for answer in answers) == [200, 409]
    assert str(device.state.top) == "spar 2"


def test_a_table_that_is_back_where_it_was_has_still_moved_on(device):
    device.say(*DEAL, "spar to")
    phone = device.phone()
    seen = phone.get().json()["version"]
    device.say("trekker", "angre")
    assert phone.tap("undo", seen=seen).status == 409


def test_a_tap_that_the_loop_does_not_reach_in_time_is_never_applied(device, monkeypatch):
    monkeypatch.setattr(taps, "LIFETIME_SECONDS", 0.1)
    device.say(*DEAL)
    with device.stalled():
        assert {device.phone().tap(name).status for name in ("draw", "call")} == {409}
    assert device.taken[-1] == "spar ni"


def send_a_draw(phone, connection):
    body = '{"tap": "draw"}'
    connection.sendall(
        f"POST /api/tap HTTP/1.1\r\nHost: {phone.host}\r\nOrigin: http://{phone.host}\r\n"
        f"Cookie: {phone.cookie}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )


@pytest.mark.slow
def test_a_tap_on_a_connection_that_was_opened_long_before_is_answered(device, monkeypatch):
    device.say(*DEAL)
    phone = device.phone()
    monkeypatch.setattr(guards, "REQUEST_SECONDS", 2)
    with phone.connect() as early, phone.connect() as idle:
        assert phone.get().status == 200  # by now the server has counted both
        monkeypatch.undo()
        with device.stalled():
            send_a_draw(phone, early)
            assert hung_up(idle)
        assert early.recv(12) == b"HTTP/1.1 200"


def test_a_tap_whose_connection_broke_is_never_applied(device):
    device.say(*DEAL)
    phone = device.phone()
    with device.stalled() as waiting:
        with phone.connect() as connection:
            send_a_draw(phone, connection)
            wait_until(waiting)
        assert phone.get().status == 200  # by now the server has seen the other one close
    assert device.taken[-1] == "spar ni"


@pytest.mark.parametrize(
    ("at", "status"), [("nå", 400), (float("nan"), 409), (-(10**400), 409), (10**400, 200)]
)
def test_a_senseless_time_does_no_harm(phone, at, status):
    assert phone.tap("undo", at=at).status == status


def test_a_tap_that_was_long_on_its_way_is_refused(phone, posted):
    clock = float(phone.get().headers["Olsen-Clock"])
    assert phone.tap("undo", at=clock - taps.LIFETIME_SECONDS).status == 409
    assert posted == []


@pytest.mark.parametrize(("seconds_ago", "cards"), [(0, 4), (5, 1)])
def test_a_call_that_arrives_after_the_knock_is_judged_by_when_it_was_tapped(
    device, seconds_ago, cards
):
    device.say(*DEAL, *TO_ONE_CARD)
    phone = device.phone()
    seen = phone.get().json()["version"]
    assert phone.tap("knock", seen="an older table").status == 200
    device.wait(2)
    device.seconds_a_tap = 1
    assert phone.tap("call", seen=seen, at=time.monotonic() - seconds_ago).status == 200
    assert device.state.hands[0] == cards


def test_a_tap_that_the_referee_lets_pass_says_so():
    def post(tap):
        tap.resolve()
        tap.finish()

    with TableView(post, "127.0.0.1", 0, None) as view:
        phone = Phone(view.url)
        phone.join(view.code)
        assert phone.tap("undo").json() == {"error": "Det går ikke akkurat nå."}
