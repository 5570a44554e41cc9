"""Speech as hearing reports it: late, in parts, and with alternatives."""

from dataclasses import replace

import pytest

from companion.events.actions import SayKind, Signal, Understood
from companion.events.inputs import Button, Clock, Heard, Ignored, SpeechBegan
from companion.events.meanings import Asked
from companion.language.parser import parse
from tests.referee.table import FOUR_TWOS, Table

CAUGHT = "Spiller én glemte å si Olsen. Trekk tre kort!"


def heard(began, ended, *texts, doubt=1.0, same_breath=False, t=None):
    readings = [replace(parse(text), doubt=doubt * place) for place, text in enumerate(texts)]
    return Heard(t or ended + 0.4, began, ended, tuple(readings), same_breath)


def run(table, *events):
    for event in events:
        table.handle(event)
    return table.wait()


@pytest.fixture
def forgot():
    return Table().say("spar ni", f"@5 {FOUR_TWOS}")


def test_the_buzzer_sounds_at_once(forgot):
    assert forgot.handle(Button(10)) == [Signal.KNOCK]


def test_a_call_that_began_before_the_press_is_safe(forgot):
    run(forgot, Button(10), SpeechBegan(10.1, 9.9), Clock(11), heard(9.9, 10.9, "Olsen"))
    assert forgot.said(SayKind.RULING) == ["Spiller én rakk å si Olsen!"]


def test_a_call_that_began_after_the_press_is_late(forgot):
    run(forgot, SpeechBegan(9, 8.8), Button(10), heard(10.1, 10.6, "Olsen"))
    assert forgot.said(SayKind.RULING) == [CAUGHT]


def test_a_ruling_waits_three_seconds_at_most(forgot):
    forgot.handle(SpeechBegan(9.7, 9.5))
    forgot.handle(Button(10))
    assert forgot.referee.deadline == pytest.approx(13)
    forgot.handle(Clock(13))
    assert forgot.state.hands == (4, 5)


def test_table_talk_ends_the_wait(forgot):
    for event in (SpeechBegan(9.7, 9.5), Button(10), Ignored(11), Clock(11.2)):
        forgot.handle(event)
    assert forgot.state.hands == (4, 5)


def test_a_timely_call_recognised_after_the_ruling_lifts_the_penalty(forgot):
    run(forgot, Button(10), Clock(11), heard(9.8, 10.4, "Olsen", t=14))
    assert forgot.state.hands == (1, 5)


def test_a_press_during_the_announcement_is_about_that_card():
    table = Table().say("spar ni")
    run(table, SpeechBegan(5.2, 5), Button(6.5), Clock(7), heard(5, 7.5, FOUR_TWOS), Button(8))
    assert (table.state.hands, table.summary()["knocks"]) == ((4, 5), 1)


def test_a_draw_begun_before_the_press_closes_the_hand(forgot):
    run(forgot.say("pass"), SpeechBegan(12, 11.8), Button(12.1), heard(11.8, 12.4, "trekker"))
    assert forgot.state.hands == (2, 8)


def test_a_possible_call_among_the_readings_leads_to_a_question():
    table = Table().say("spar ni")
    run(table, heard(3, 5, FOUR_TWOS, f"{FOUR_TWOS}, Olsen"), Button(9))
    assert table.said(SayKind.QUESTION) == ["Glemte spiller én å si Olsen?"]


@pytest.mark.parametrize(("doubt", "top"), [(1.5, "spar 5"), (2.5, "spar 5"), (3.5, "spar 9")])
def test_the_game_outweighs_the_sound_only_so_far(doubt, top):
    table = run(Table().say("spar ni"), heard(3, 4, "hjerter fem", "spar fem", doubt=doubt))
    assert str(table.state.top) == top
    assert table.summary()["objections"] == (top == "spar 9")


def test_a_card_already_laid_gives_way_to_one_that_sounds_as_likely():
    table = Table().say("spar ni", "spar ess")
    assert str(run(table, heard(6, 7, "spar ni", "spar ti")).state.top) == "spar 10"


def test_an_awaited_answer_is_preferred_to_a_word_that_sounds_like_it():
    table = Table().say("spar ni", "nytt spill")
    assert run(table, heard(6, 7, "ni", "nei")).state.asked is None


def test_an_unasked_bare_word_is_not_bent_into_a_move():
    assert Table().say("spar ni").handle(heard(3, 4, "seks", "pass")) == []


def test_a_call_in_the_same_breath_belongs_to_its_card_even_with_another_player_open(forgot):
    run(forgot, heard(8, 9, "hjerter fem"), heard(9.5, 10, "Olsen", same_breath=True), Button(16))
    assert forgot.state.hands == (4, 1)


def test_the_rest_of_an_announcement_makes_no_second_sound():
    table = Table().say("spar ni")
    table.handle(heard(3, 4, "hjerter fem"))
    actions = table.handle(heard(4.5, 5, "Olsen", same_breath=True))
    assert [type(action) for action in actions] == [Understood]
    assert table.say("jo").state.hands == (1, 5)


def test_nobody_is_said_to_be_out_while_their_new_call_is_being_spoken():
    table = Table().say("spar ni", f"{FOUR_TWOS}, Olsen", "hjerter fem")
    call = heard(11.6, 13, "ett kort igjen", same_breath=True)
    run(table, heard(10, 11, "hjerter ti"), SpeechBegan(11.8, 11.6), Clock(13), call)
    assert table.state.hands == (1, 4)
    assert not any("ferdig" in text for text in table.said())


def test_another_rank_in_the_same_breath_is_the_next_move():
    table = Table().say("spar ni")
    run(table, heard(3, 4, "spar to"), heard(4.5, 5, "spar fem", same_breath=True))
    assert table.state.hands == (4, 4)


def test_nei_and_a_card_in_one_breath_is_a_correction():
    table = Table().say("spar ni", "spar ess")
    run(table, heard(6, 6.4, "nei"), heard(6.9, 8, "spar seks", same_breath=True))
    assert (str(table.state.top), table.state.hands) == ("spar 6", (4, 5))


def test_the_suit_is_asked_for_after_four_seconds():
    table = Table().say("spar ni", "spar to", "spar tre", "@10 hjerter åtte")
    assert (table.state.asked, table.referee.deadline) == (Asked.SUIT, 14)
    assert table.wait(4).said(SayKind.QUESTION) == ["Hvilken farge vrir du til?"]


def test_a_jump_in_time_does_everything_that_fell_due_in_order(forgot):
    forgot.handle(Button(10))
    assert forgot.wait(1000).said()[-4:] == [
        CAUGHT,
        "Husk å si kortene høyt, ellers klarer jeg ikke å følge med.",
        "Det ligger hjerter to.",
        "Si fortsett når dere vil spille videre.",
    ]
    assert forgot.referee.deadline > 6 * 3600


def test_a_card_right_after_the_turned_up_one_is_a_move():
    table = run(Table(), heard(1, 2, "spar ni"), heard(2.5, 3, "ruter ni", same_breath=True))
    assert (str(table.state.top), table.state.hands) == ("ruter 9", (4, 5))
