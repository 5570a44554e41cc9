"""What the referee takes from hearing, and what it hands back."""

import pytest

from companion.events.actions import Confirmed, Say, Signal, Understood
from companion.events.inputs import Heard, Reading, Source, Unclear
from companion.events.observations import Mumbled
from companion.events.state import Phase
from companion.language.parser import parse
from companion.referee.choice import MOST_PULL
from tests.referee.table import FOUR_TWOS, Table


def reading(text, doubt=0.0):
    return Reading(text, parse(text).meanings, doubt)


def hear(table, *readings, utterance=None, source=Source.SPEECH):
    t = table.t + 3
    readings = tuple(reading(one) if isinstance(one, str) else one for one in readings)
    return table.handle(Heard(t, t, t, readings, source=source, utterance=utterance))


def confirmed(table):
    return [(a.utterance, str(a.card)) for a in table.actions if isinstance(a, Confirmed)]


@pytest.fixture
def table():
    return Table().say("spar ni")


@pytest.mark.parametrize("first", ["spar sju", "hjerter sju", "trekker"])
def test_a_spoken_correction_confirms_the_utterance_that_it_corrects(table, first):
    hear(table, first, utterance=7)
    hear(table, "nei, spar seks", utterance=8)
    assert confirmed(table) == [(7, "spar 6")]


def test_a_correction_of_the_turned_up_card_is_confirmed():
    table = Table()
    hear(table, "spar ni", utterance=1)
    hear(table, "nei, spar ti", utterance=2)
    assert confirmed(table) == [(1, "spar 10")]


@pytest.mark.parametrize(
    ("answer", "cards"), [("ja", ["spar 5"]), ("nei", []), ("nei, spar to", ["spar 2"])]
)
def test_the_answer_to_did_you_say_confirms_the_mumble(table, answer, cards):
    table.handle(Unclear(3, 3, 3, likely=reading("spar fem"), utterance=4))
    assert table.said()[-1] == "Sa du spar fem?"
    hear(table, answer, utterance=5)
    assert confirmed(table) == [(4, card) for card in cards]


@pytest.mark.parametrize("first", ["spar sju", "hjerter sju"])
def test_a_top_card_that_is_corrected_by_tap_is_confirmed(table, first):
    hear(table, first, utterance=7)
    hear(table, "det ligger spar seks", source=Source.TAP)
    assert confirmed(table) == [(7, "spar 6")]


def test_its_own_guesses_are_never_confirmed(table):
    hear(table, "hjerter fem", reading("spar fem", 1), utterance=1)
    hear(table, "ruter to", utterance=2)
    hear(table, "ruter tre", utterance=3)  # the table plays on from the misfit
    hear(table, "det ligger ruter fire", utterance=4)  # that may be a card that went unsaid
    hear(table, "ruter fem", utterance=5)
    hear(table, "nei, hjerter seks", reading("nei, ruter seks", 0.5), utterance=6)
    assert str(table.state.top) == "ruter 6"
    assert confirmed(table) == []


@pytest.mark.parametrize(
    ("doubt", "top"), [(0.5, "spar 5"), (2.5, "spar 5"), (MOST_PULL + 0.1, "spar 9"), (7, "spar 9")]
)
def test_the_game_outweighs_a_little_sound_and_no_more(table, doubt, top):
    actions = hear(table, "hjerter fem", reading("spar fem", doubt))
    assert str(table.state.top) == top
    assert (Signal.FOUL in actions) == (top == "spar 9")


@pytest.mark.parametrize(("doubt", "top"), [(0, "spar 9"), (0.6, "spar 9"), (0.8, "spar 5")])
def test_a_toss_up_between_two_cards_gets_no_tick_and_is_said_again(table, doubt, top):
    actions = hear(table, "spar fem", reading("spar seks", doubt))
    assert (str(table.state.top), Signal.TICK in actions) == (top, top == "spar 5")
    if top == "spar 9":
        hear(table, "spar seks")
        assert (str(table.state.top), table.state.hands) == ("spar 6", (4, 5))


@pytest.mark.parametrize("rival", ["spar fem, Olsen", "jeg legger spar fem", "trekker"])
def test_only_another_card_makes_a_toss_up(table, rival):
    hear(table, "spar fem", reading(rival, 0.1))
    assert str(table.state.top) == "spar 5"


@pytest.mark.parametrize(("tail", "maybe_call"), [("", False), (", Olsen", True)])
def test_a_toss_up_counts_as_unclear_speech_which_may_hold_a_call(table, tail, maybe_call):
    hear(table, f"spar fem{tail}", reading(f"spar seks{tail}"))
    assert table.referee._state.history.observation == Mumbled(maybe_call)


def test_the_one_card_that_fits_is_found_among_sixteen(table):
    ranks = "to tre fire fem seks sju ti knekt".split()
    misfits = [f"{suit} {rank}" for suit in ("hjerter", "ruter") for rank in ranks]
    readings = [reading(text, 0.15 * n) for n, text in enumerate([*misfits[:15], "spar seks"])]
    (taken,) = [a.reading for a in hear(table, *readings) if isinstance(a, Understood)]
    assert taken.text == "spar seks"


def test_a_card_that_is_in_the_pile_gives_way_to_one_that_sounds_nearly_as_likely(table):
    table.say("spar seks", "spar to")
    hear(table, "spar seks", reading("spar ess", 1))
    assert str(table.state.top) == "spar ess"


@pytest.mark.parametrize("words", ["vi vil øve", "glem øvingen"])
def test_practice_is_passed_on_between_games_and_put_off_in_one(words):
    def kinds(table):
        return [type(action) for action in hear(table, words) if type(action) in (Understood, Say)]

    table = Table()
    assert kinds(table) == [Understood]
    assert kinds(table.say("spar ni")) == [Say]
    assert table.said()[-1] == "Vi kan øve når spillet er ferdig."
    table.say(f"{FOUR_TWOS}, Olsen", "hjerter fem", "hjerter ti, ferdig").wait()
    assert (table.state.phase, kinds(table)) == (Phase.OVER, [Understood])


def test_stopping_a_practice_round_is_talk_to_the_referee(table):
    assert hear(table, "stopp øvingen") == []
