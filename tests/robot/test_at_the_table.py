"""The robot among people. With seed 1 it holds ruter dame, spar knekt, kløver konge, ruter åtte and
ruter ni, and at the easy level it answers "spar fem" with spar knekt."""

import pytest

from companion.app.practice import _players
from companion.events.actions import Say, SayKind
from companion.events.inputs import Heard
from companion.events.state import Phase, Preferences
from companion.language.parser import parse
from companion.language.sentences import sentence
from companion.robot.hand import Hand
from tests.robot.table import RobotTable, with_robot


def moves(table):
    return [sentence(a.remark, a.names) for a in table.actions if isinstance(a, Say) and a.played]


def after_its_jack(**options):
    table = RobotTable(**options).say("spar ni", "spar fem").wait(3)
    assert moves(table) == ["Jeg legger spar knekt."]
    return table


def unseated(*lines, preferences=None):
    return RobotTable(None, preferences=preferences or Preferences(seed=1)).say(*lines)


def test_it_moves_two_and_a_half_seconds_after_the_move_before():
    table = RobotTable().say("spar ni", "spar fem")
    assert moves(table.wait(2.4)) == []
    assert moves(table.wait(0.2)) == ["Jeg legger spar knekt."]


def test_its_card_laid_again_is_a_move_but_the_same_card_of_ones_own_is_none():
    table = after_its_jack().say("spar knekt")
    assert table.state.hands == (3, 4)
    assert table.say(f"@{table.t + 1} spar knekt").state.hands == (3, 4)


def test_its_cards_are_no_part_of_the_real_deck():
    table = after_its_jack(coach=True).say("hvor mange spar er lagt")
    assert table.said()[-1] == "Det er lagt to spar."


def test_a_draw_right_after_its_own_is_one_more():
    table = RobotTable(draw_two=3).say("hjerter to", "hjerter tre").wait(2.6)
    assert moves(table) == ["Jeg trekker to kort."]
    assert table.say(f"@{table.t + 1} trekker").state.hands == (5, 7)


@pytest.mark.parametrize("talk", ["little", "every-card"])
def test_its_move_is_said_once_at_any_talk_level(talk):
    words = "snakk mindre" if talk == "little" else "snakk mer"
    table = RobotTable().say("spar ni", words, "spar fem").wait()
    assert [text for text in table.said() if "knekt" in text] == ["Jeg legger spar knekt."]


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("hva la du", "Jeg la spar knekt."),
        ("hva la roboten", "Jeg la spar knekt."),
        ("hvor mange kort har du", "Jeg har fire kort."),
        ("hvor mange kort har roboten", "Jeg har fire kort."),
        ("roboten har to kort", "Jeg har fire kort."),
        ("roboten er ferdig", "Jeg har fire kort."),
        ("din tur", "Det er din tur. Si kortet du legger, eller si trekker."),
    ],
)
def test_it_answers_and_nothing_changes(words, answer):
    table = after_its_jack()
    before = table.summary()
    assert table.say(words).said()[-1] == answer
    assert table.summary() == before


def test_gjenta_repeats_its_words_and_not_its_move():
    table = after_its_jack().say("gjenta")
    assert table.said()[-2:] == ["Jeg legger spar knekt."] * 2
    assert len(moves(table)) == 1


def test_angre_goes_back_to_before_the_last_persons_move_and_its_draws_come_out_the_same():
    table = RobotTable().say("hjerter to")
    before = table.summary()
    first, after = moves(table.say("hjerter tre").wait(9)), table.summary()
    assert table.say("angre").summary() == before
    assert moves(table.say("hjerter tre").wait(9)) == first * 2
    assert table.summary() == after


def test_angre_takes_an_eight_back_along_with_its_suit():
    table = after_its_jack().say("spar åtte", "ruter").wait().say("angre").wait()
    assert (str(table.state.top), table.state.turn) == ("spar knekt", 1)


def test_a_correction_is_of_the_persons_card_and_it_plays_again():
    table = after_its_jack().say("nei, ruter ni").wait(3)
    assert table.state.hands == (4, 4)
    assert "ruter" in moves(table)[-1]


def test_it_waits_for_the_suit_of_an_eight():
    table = after_its_jack().say("spar åtte").wait(20)
    assert len(moves(table)) == 1
    assert table.said(SayKind.QUESTION) == ["Hvilken farge vrir du til?"]
    assert len(moves(table.say("kløver").wait(3))) == 2


def test_a_card_in_its_turn_is_refused_and_one_more_of_the_rank_is_added():
    table = RobotTable().say("spar ni", "@3 spar fem", "@4 spar seks")
    assert table.said()[-1] == "Vent litt, nå er det min tur."
    assert table.say("@5 hjerter fem").state.hands == (3, 5)


def test_more_of_the_rank_that_began_before_its_move_comes_before_it():
    table = RobotTable().say("spar ni", "@3 spar fem")
    table.handle(Heard(6.5, 5.3, 6, (parse("og ruter fem"),)))
    assert (table.state.hands, str(table.state.top), table.state.turn) == ((3, 5), "ruter 5", 2)


def test_two_misfits_from_a_child_alone_get_two_objections():
    table = after_its_jack().say("hjerter to", "hjerter tre")
    assert (table.summary()["objections"], table.state.hands) == (2, (4, 4))


def test_it_does_not_play_on_a_card_that_was_not_made_out():
    table = RobotTable().say("spar ni", *["[uklart]"] * 3).wait(10)
    assert moves(table) == []
    assert table.said()[-1] == "Var det et kort? Si det på nytt, er du snill."


def test_it_does_not_play_in_a_rest():
    table = RobotTable().say("spar ni", "@3 spar fem", "@4 pause").wait(60)
    assert moves(table) == []
    assert moves(table.say("fortsett").wait(3)) == ["Jeg legger spar knekt."]


def test_din_tur_after_a_draw_is_a_pass():
    table = after_its_jack().say("trekker", "din tur")
    assert (table.state.turn, table.state.hands[0]) == (2, 7)


def test_it_goes_on_after_a_draw_two_that_is_drawn_in_silence():
    table = after_its_jack(draw_two="knekt").wait(16)
    assert (table.state.hands[0], len(moves(table))) == (6, 2)
    assert table.say("trekker to").state.hands[0] == 6  # said late


def test_a_slow_child_may_still_pass_its_draw_two_on():
    table = after_its_jack(draw_two="knekt").wait(16).say("kløver knekt")
    assert (table.state.hands, table.state.to_draw) == ((3, 4), 4)


def forgetful(players=2):
    """The robot has just laid down to one card with no call."""
    for seed in range(99):
        table = RobotTable(players, seed=seed, draw_limit=1).say("spar ni")
        while table.state.phase is Phase.PLAYING and table.state.hands[-1] > 1 and table.t < 400:
            table.say("pass").wait(6)
        if table.state.hands[-1] == 1 and "Olsen" not in moves(table)[-1]:
            return table
    raise AssertionError("it never forgets")


@pytest.mark.parametrize("players", [2, 4])
def test_a_knock_catches_it_whatever_anybody_calls_and_its_cards_are_its_own(players):
    table = forgetful(players).say("Olsen", "[knapp]").wait(1)
    assert table.said(SayKind.RULING) == ["Roboten glemte å si Olsen. Trekk tre kort!"]
    assert table.said()[-1].endswith("Jeg trekker tre kort.")
    assert (table.state.hands[-1], table.state.owed) == (4, ())
    held = table.state.hands[0]
    table.say("jeg har to kort", "trekker")
    assert (table.state.hands[0], table.state.hands[-1]) == (held + 1, 4)


def test_angre_takes_its_penalty_back():
    assert forgetful().say("[knapp]").wait().say("angre").state.hands[-1] == 1


def test_nothing_but_a_knock_shows_its_forgotten_call():
    table = forgetful()
    assert table.said()[-1] == moves(table)[-1]


def test_its_win_is_not_shouted_or_played_away():
    table = forgetful()
    while table.state.phase is Phase.PLAYING:
        table.say("pass").wait(6)
    table.say("nei", f"{table.state.suit} to", "ferdig", "roboten er ikke ferdig").wait()
    assert (table.state.phase, table.state.out) == (Phase.OVER, (2,))
    assert [row.player for row in table.state.tally if row.wins] == ["Roboten"]


def test_a_last_card_with_no_call_is_asked_about_before_it_plays_on():
    table = RobotTable().say("spar ni", "spiller en har ett kort", "spar fem").wait(10)
    assert (moves(table), table.said(SayKind.QUESTION)) == ([], ["Er spiller én ferdig?"])
    assert (table.say("ja").state.out, table.state.olsen) == ((1,), 2)


def test_a_late_ferdig_ends_the_game_before_its_move():
    table = RobotTable().say("spar ni", "spiller en har to kort", "spar fem").wait(3).say("ferdig")
    assert (table.state.out, table.state.hands) == ((1,), (0, 5))


def test_a_late_call_is_the_persons():
    table = RobotTable().say("spar ni", "spiller en har to kort", "spar fem").wait(3)
    assert table.say("Olsen", "[knapp]").wait().said(SayKind.RULING) == [
        "Spiller én rakk å si Olsen!"
    ]


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["roboten er med"], ["", "Roboten"]),
        (["jeg spiller alene", "ja"], ["", "Roboten"]),
        (["jeg heter Ola", "roboten er med"], ["Ola", "Roboten"]),
        (["roboten er med", "jeg heter Ola", "jeg heter Kari"], ["Ola", "Kari", "Roboten"]),
        (["vi er fem", "roboten er med"], [""] * 5 + ["Roboten"]),
        (["vi er to", "roboten er med", "roboten er ikke med"], []),
    ],
)
def test_it_is_seated_by_voice(lines, names):
    table = unseated(*lines, "fem kort", "spar ni")
    assert (table.state.phase, table.summary()["names"]) == (Phase.PLAYING, names)


def test_before_the_deal_it_has_no_cards_to_tell_of():
    table = unseated("roboten er med", "hvor mange kort har du")
    assert table.said()[-1] == "Det er ikke noe spill i gang."


def test_six_people_leave_it_no_seat():
    table = unseated("vi er seks", "roboten er med")
    assert table.said()[-1] == "Bordet er fullt, så jeg er bare dommer."
    assert table.say("fem kort", "spar ni").state.robot is None


@pytest.mark.parametrize("names", [("Ola",), ("Ola", "Roboten")])
def test_the_names_in_the_settings_are_the_people(names):
    preferences = Preferences(names=names, robot=with_robot().robot)
    table = unseated("nytt spill", "fem kort", "spar ni", preferences=preferences)
    assert table.summary()["names"][: len(table.state.hands)] == ["Ola", "Roboten"]


def test_it_is_not_prompted_in_a_practice_round():
    table = unseated("jeg heter Ola", "roboten er med", "fem kort")
    assert _players(table.state) == ["Ola"]
    assert _players(table.say("spar ni", "Ola er ferdig").state) == ["Ola"]


def test_in_mid_game_it_joins_the_next_game():
    table = unseated("to spillere og fem kort", "spar ni", "roboten er med på vanskelig nivå")
    assert table.state.robot is None
    table.say("nytt spill", "ja", "spar ni", "spar to", "spar tre")
    assert table.referee.robot_turn().level == "hard"


def test_what_it_is_told_is_the_same_whether_or_not_a_person_has_called():
    def told(last):
        table = RobotTable(3).say("spar ni", "spiller to har to kort", "spar to", last)
        return table.referee.robot_turn()

    assert told("spar tre") == told("spar tre, Olsen")


def test_each_game_of_an_evening_deals_it_other_cards():
    table, hands = RobotTable(), set()
    for _ in range(3):
        _, seed, public = table.say("spar ni", "spar fem").referee.robot_turn()
        hands.add(Hand.held(seed, public).cards)
        table.say("nytt spill", "ja")
    assert len(hands) == 3


def test_at_its_table_a_count_of_none_is_always_asked_about():
    table = RobotTable(3).say("spar ni", "spiller en har ni kort", "spiller en har tre kort")
    table.say("spiller to har ti kort", "spar to, ruter to og hjerter to").wait(2)
    assert table.said(SayKind.QUESTION) == ["Er spiller én ferdig?"]
