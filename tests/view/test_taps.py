from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.events import meanings as m
from companion.events.state import Phase, Preferences, TableState
from companion.language.parser import parse
from companion.rules.cards import DECK
from companion.rules.house import HouseRules
from companion.view.taps import LONGEST_NAME, BadTap, LateTap, reading_for
from tests.view.device import DEAL, TO_ONE_CARD, running

PLAYING = TableState(Phase.PLAYING, Preferences(), hands=(5, 5, 5))
NEW_GAME = {"tap": "new-game", "names": ["Åse", "", "Per"], "cards": 6, "rules": {}}


@pytest.mark.parametrize(
    ("tap", "phrase"),
    [
        ({"tap": "undo"}, "angre"),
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
    assert reading_for(tap, state) == parse(phrase)


def test_every_card_can_be_tapped():
    for card in DECK:
        tap = {"tap": "top", "suit": card.suit.value, "rank": card.rank.value}
        assert reading_for(tap, PLAYING).meanings == (m.SetTop(card),)
        assert reading_for(tap, replace(PLAYING, phase=Phase.SETUP)).meanings == (m.Lay(card),)


@pytest.mark.parametrize(
    "tap",
    [
        {"tap": "knock"},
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
    {"tap": "top", "suit": "spar", "rank": "2"},
    {"tap": "answer", "asked": "suit", "answer": "spar"},
    {"tap": "turn", "player": 1},
]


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


def test_names_rules_and_volume_come_back_after_a_restart(tmp_path):
    with running(tmp_path) as device:
        phone = device.phone()
        phone.post("/api/tap", NEW_GAME | {"rules": {"call": "olsen"}})
        phone.tap("volume", volume=2)
    with running(tmp_path, device.port):
        seen = phone.get().json()
    assert (seen["names"], seen["rules"]["call"], seen["volume"]) == (NEW_GAME["names"], "olsen", 2)


def test_a_second_answer_to_one_question_is_refused(device):
    device.say(*DEAL, *TO_ONE_CARD, "avslutt spillet")
    answers = [device.phone().tap("answer", asked="yes-no", answer=word) for word in ("nei", "ja")]
    assert [answer.status for answer in answers] == [200, 409]
    assert device.state.phase is Phase.PLAYING
