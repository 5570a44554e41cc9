import pytest

from companion.events.labels import labels
from companion.language.parser import parse


@pytest.mark.parametrize(
    ("said", "kept", "meaning"),
    [
        ("spar fem, stikk den om mulig", "spar fem", "card:spar 5"),
        ("spar fem, Zlatan", "spar fem", "card:spar 5"),
        ("jeg legger spar fem, klarer du den?", "jeg legger spar fem", "card:spar 5"),
        ("jeg dundrer til med spar fem", "spar fem", "card:spar 5"),
        ("vi må handle melk, nå legger jeg spar fem", "nå legger jeg spar fem", "card:spar 5"),
        ("spar åtte, jeg forlanger ruter", "spar åtte ruter", "card:spar 8, suit:ruter"),
        ("spar fem, og så hyler jeg Olsen", "spar fem olsen", "card:spar 5, call"),
        ("spar fem, og du glemte Olsen", "spar fem", "card:spar 5"),
        ("jeg må trekke, for jeg har ikke spar", "jeg må trekke", "draw"),
        ("ikke noe brukbart, må trekke", "må trekke", "draw"),
        ("pass, din tur, Kari", "pass din tur", "pass"),
        ("tok deg, bank i bordet", "bank i bordet", "knock"),
    ],
)
def test_a_move_beside_other_words_is_kept_without_them(said, kept, meaning):
    reading = parse(said)
    assert ", ".join(labels(reading.meanings)) == meaning
    assert reading.text == kept


@pytest.mark.parametrize(
    "said",
    [
        "spar fem er borte",
        "spar dame ligner på tante",
        "spar fem eller spar seks",
        "jeg legger spar fem neste gang",
        "jeg legger spar fem hvis du trekker",
        "vi må handle melk, men har du spar fem",
        "jeg venter på spar fem",
        "Kari sitter med spar fem",
        "skal jeg legge spar fem",
        "typisk at jeg må trekke",
        "jeg trekker for gardinene",
        "kaffen må trekke",
        "ikke si bank i bordet",
        "Olsen er flink",
        "ferdig med maten",
    ],
)
def test_words_that_make_it_a_question_a_plan_or_a_story_leave_it_talk(said):
    assert parse(said) is None
