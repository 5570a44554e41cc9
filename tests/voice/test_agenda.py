from hypothesis import given, settings
from hypothesis import strategies as st

from companion.events.actions import SayKind, Signal
from companion.events.meanings import Draw
from companion.events.outputs import Sentence
from companion.voice.agenda import MOST_PIECES, STALE_SECONDS, Agenda

RULES = Sentence(SayKind.INFO, " ".join(f"Dette er regel nummer {n}." for n in range(12)))
RULING = Sentence(SayKind.RULING, "Trekk tre kort.")
QUESTION = Sentence(SayKind.QUESTION, "Hvilken farge?")
NEWS = Sentence(SayKind.INFO, "Spiller to er ferdig.")


def texts(agenda):
    return [piece.text for piece in agenda.pieces]


def test_a_ruling_cuts_off_what_is_being_said():
    agenda = Agenda()
    agenda.add(0, RULES)
    sounding = agenda.next(0)
    agenda.add(1, RULING)
    assert sounding.dropped
    assert texts(agenda) == [RULING.text]


def test_each_of_the_robots_moves_is_said_whatever_comes_between():
    agenda, draw = Agenda(), Sentence(SayKind.INFO, "Jeg trekker.", played=(Draw(),))
    agenda.add(0, draw)
    agenda.add(1, draw)
    agenda.signal(2, Signal.KNOCK)
    agenda.add(3, RULING)
    assert agenda.next(STALE_SECONDS + 2).text == draw.text
    assert texts(agenda) == [draw.text, draw.text, RULING.text]


def test_sentences_that_belong_together_keep_their_order():
    agenda = Agenda()
    agenda.signal(1, Signal.TICK)
    for sentence in (NEWS, QUESTION, RULING):
        agenda.add(1, sentence)
    agenda.signal(1, Signal.TICK)
    assert texts(agenda) == [NEWS.text, QUESTION.text, RULING.text]


def test_playing_on_ends_a_question_and_the_rules_but_not_a_ruling_or_news():
    agenda = Agenda()
    for sentence in (RULING, NEWS, QUESTION, RULES):
        agenda.add(0, sentence)
    agenda.signal(1, Signal.TICK)
    assert texts(agenda) == [RULING.text, NEWS.text]


def test_a_question_waits_for_a_ruling():
    agenda = Agenda()
    agenda.add(0, RULING)
    agenda.add(1, QUESTION)
    assert texts(agenda) == [RULING.text, QUESTION.text]


def test_a_stale_sentence_is_not_begun_but_a_begun_one_is_finished():
    agenda = Agenda()
    agenda.add(0, RULES)
    agenda.done(agenda.next(0))
    assert agenda.next(STALE_SECONDS + 1).text == "Dette er regel nummer 1."
    agenda.add(20, NEWS)
    assert agenda.next(21 + STALE_SECONDS) is None


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.sampled_from([RULES, RULING, QUESTION, NEWS, *Signal]), max_size=30))
def test_it_stays_bounded_and_a_new_ruling_is_always_first(notices):
    agenda = Agenda()
    for t, notice in enumerate(notices):
        (agenda.signal if isinstance(notice, Signal) else agenda.add)(t, notice)
        assert len(agenda.pieces) <= MOST_PIECES
        if notice is RULING:
            assert agenda.next(t).text == RULING.text


def test_a_fault_is_told_after_the_ruling_that_cut_it_off():
    agenda = Agenda()
    agenda.add(0, Sentence(SayKind.INFO, "Klar."))
    agenda.signal(1, Signal.FAULT)
    agenda.add(1, Sentence(SayKind.INFO, "Mikrofonen er helt stille."))
    agenda.add(1.1, Sentence(SayKind.RULING, "Ingen har glemt noe."))
    assert [p.text for p in agenda.pieces] == ["Ingen har glemt noe.", "Mikrofonen er helt stille."]
