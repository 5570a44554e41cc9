import tempfile
import threading
import time
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.virtual_room import DEMO
from companion.audio.recordings import read_whole
from companion.base.samples import RATE
from companion.evaluation.listening import listen
from companion.events.inputs import Heard, Ignored, SpeechBegan, Unclear
from companion.events.labels import labels
from companion.events.meanings import Asked
from companion.events.state import Phase, Preferences, TableState
from companion.hearing import ear as ear_module
from companion.hearing import interpreter, judge
from companion.hearing.ear import Ear
from companion.hearing.second_opinion import SecondOpinion
from companion.hearing.speech_model import Opinion
from tests.hearing.sounds import (
    LEVEL,
    events,
    levelled,
    meanings,
    needs_espeak,
    said,
    spoken,
    timeline,
)

pytestmark = pytest.mark.slow

TALK = ["har du spar fem", "hvem la hjerter dame", "du sa ikke olsen", "pass på koppen"]
OTHER = "im_nicola"


def table(*names, phase=Phase.PLAYING):
    return TableState(phase, Preferences(names=names))


def test_speech_is_reported_as_it_begins_and_with_the_time_it_was_spoken(ear):
    card = said("spar fem")
    began, heard = [*ear.feed(timeline(card), 100), *ear.finish()]
    assert isinstance(began, SpeechBegan)
    assert began.t < 100.6 + len(card) / RATE
    assert heard.began == pytest.approx(100.6, abs=0.15)
    assert heard.ended == pytest.approx(100.6 + len(card) / RATE, abs=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_no_speech_is_reported_in_the_clatter_after_a_card(ear, seed):
    rng, wave = np.random.default_rng(seed), timeline(said("spar fem"), 6)
    bursts = (rng.random(len(wave) // 800 + 1) < 0.2).repeat(800)[: len(wave)]
    wave += rng.normal(0, LEVEL / 20, len(wave)).astype(np.float32) * bursts
    assert len(events(ear, wave, SpeechBegan)) == 1


@pytest.mark.parametrize("text", TALK)
def test_a_phrase_inside_a_sentence_is_ignored(ear, text):
    assert events(ear, timeline(said(text)), Heard) == []


def test_talk_is_closed_without_keeping_its_words(ear):
    *_, last = [*ear.feed(timeline(said("kan du sende saltet")), 0), *ear.finish()]
    assert isinstance(last, Ignored)


@pytest.mark.parametrize("gap", [0.1, 0.3, 0.5])
def test_quick_moves_are_each_heard(ear, gap):
    wave = timeline(said("spar fem"), gap, said("ruter ti", OTHER), gap, said("jeg trekker"))
    assert meanings(ear, wave) == ["card:spar 5", "card:ruter 10", "draw"]


@pytest.mark.parametrize(("gap", "together"), [(0.45, True), (0.6, True), (1.2, False)])
def test_a_call_stays_with_its_card_across_a_pause(ear, gap, together):
    card, call = events(ear, timeline(said("spar fem"), gap, said("olsen")), Heard)
    assert call.same_breath is together
    assert card.t < call.ended


def test_a_call_stays_with_a_card_that_seemed_to_go_on(monkeypatch):
    verdict = interpreter.Interpreter.verdict

    def never_joined(self, samples, first, expected):
        if not first:
            return judge.TALK
        return replace(verdict(self, samples, first, expected), is_cut_short=True)

    monkeypatch.setattr(interpreter.Interpreter, "verdict", never_joined)
    _, call = events(Ear("on"), timeline(said("spar fem"), 0.45, said("olsen")), Heard)
    assert call.same_breath


def test_what_seemed_to_go_on_is_read_again_with_the_sound_since(monkeypatch):
    verdict, lengths = interpreter.Interpreter.verdict, []

    def half_heard(self, samples, first, expected):
        lengths.append(len(samples))
        whole = verdict(self, samples, first, expected)
        return replace(whole, surplus=-1, is_cut_short=True) if first else whole

    monkeypatch.setattr(interpreter.Interpreter, "verdict", half_heard)
    (card,) = listen(Ear("on"), [timeline(said("spar fem"), 1)]).guesses
    assert card.surplus > 0
    assert lengths[1] > lengths[0] + RATE // 4


@pytest.mark.parametrize("gap", [0.3, 0.6])
def test_a_pause_between_suit_and_rank_still_gives_one_card(ear, gap):
    (card,) = events(ear, timeline(said("kløver"), gap, said("fem")), Heard)
    assert card.readings[0].text == "kløver fem"


@needs_espeak
def test_a_pause_before_igjen_still_gives_the_call(ear):
    start, end = (levelled(spoken(words)) for words in ("ett kort", "igjen"))
    (alone,) = listen(ear, [timeline(start)]).guesses
    assert alone.labels == ["cards-each:1"]
    assert alone.surplus > 0 or not ear.second_opinion
    assert meanings(ear, timeline(start, 0.5, end)) == ["call"]


@needs_espeak
def test_a_count_with_its_words_answers_a_question_as_well_as_a_bare_number():
    ear, wave = Ear("on"), spoken("seks kort")
    for seed in range(5):
        hiss = np.random.default_rng(seed).normal(0, np.abs(wave).max() / 16, len(wave))
        assert meanings(ear, (wave + hiss).astype(np.float32), Asked.NUMBER) == ["cards-each:6"]


def test_a_suit_right_after_an_eight_is_named(ear):
    wave = timeline(said("spar åtte"), 0.5, said("kløver"))
    assert meanings(ear, wave) == ["card:spar 8", "suit:kløver"]


def test_steady_far_talk_does_not_hold_a_move_back(ear):
    card, taken = said("spar fem"), 0
    for at in (3.0, 4.3, 5.6):
        wave = timeline(*(said(text, OTHER) for text in TALK * 3)) / np.float32(10**0.6)
        wave[int(at * RATE) :][: len(card)] += card
        for heard in events(ear, wave, Heard):
            assert ["card:spar 5"] in [labels(r.meanings) for r in heard.readings if r.doubt < 1]
            assert at < heard.t < at + len(card) / RATE + 1
            taken += 1
    assert taken == 3


@pytest.mark.parametrize("gap", [0.8, 1.0, 1.3])
def test_far_talk_neither_hides_nor_adds_a_move_among_quick_ones(gap):
    moves = timeline(4.0, *[said("spar fem"), gap] * 6)
    radio = np.concatenate([said(text, OTHER) for text in TALK]) / np.float32(10**0.7)
    assert meanings(Ear("on"), moves + np.resize(radio, len(moves))) == ["card:spar 5"] * 6


def test_the_stressed_words_of_a_sentence_are_no_move_once_the_talk_before_has_ended():
    talk, more = (said(text) / np.float32(2) for text in TALK[2:])
    wave = timeline(talk, 0.1, more, 1.4, said("jeg trekker"), 0.05, talk)
    assert meanings(Ear("on"), wave) == []


@pytest.mark.parametrize("gap", [0.1, 0.15, 0.2])
def test_a_move_is_heard_right_before_or_after_talk_by_another_voice(ear, gap):
    talk, card, draw = said("hvem la hjerter dame", OTHER), said("spar fem"), said("jeg trekker")
    assert meanings(ear, timeline(talk, gap, draw)) == ["draw"]
    assert meanings(ear, timeline(draw, gap, talk)) == ["draw"]
    assert meanings(ear, timeline(talk, gap, card, gap, talk)) == ["card:spar 5"]


@pytest.mark.parametrize("gap", [0.05, 0.15, 0.3])
def test_talk_stays_talk_in_its_own_voice_and_on_the_heels_of_another(ear, gap):
    assert meanings(ear, timeline(said("pass på koppen"), gap, said("jeg trekker"))) == []
    question = said("har du spar fem")
    assert meanings(ear, timeline(said("pass på koppen", OTHER), gap, question)) == []


def test_a_slight_move_amid_talk_is_talk_but_a_card_or_a_call_is_not_lost(monkeypatch):
    monkeypatch.setattr(judge, "_SLIGHT", 100)  # these clips are too clear to be slight
    ear, talk = Ear("on"), [said("kan du sende saltet"), 0.1, said("pass på koppen")]
    assert meanings(ear, timeline(*talk, 0.7, said("jeg trekker"))) == []
    assert meanings(ear, timeline(*talk, 1.5, said("jeg trekker"))) == ["draw"]
    assert meanings(ear, timeline(*talk, 0.7, said("spar fem"))) == ["card:spar 5"]
    *_, call = events(ear, timeline(*talk, 0.7, said("olsen")), Unclear)
    assert call.maybe_call


def test_a_pause_ends_every_utterance_of_the_demo(ear):
    """Also one that ends in a stray sound, which Vosk may take for the start of more talk."""
    spans = [guess.span for guess in listen(ear, [read_whole(DEMO)]).guesses]
    assert len(spans) > 15
    assert max(span.seconds for span in spans) < 2.5


@pytest.mark.parametrize(("cut_s", "is_cut_short"), [(0, False), (0.5, True)])
def test_a_verdict_tells_whether_the_speech_went_on(cut_s, is_cut_short):
    models = interpreter.Models.around(None)
    reader = interpreter.Interpreter(models, SecondOpinion(models.second_opinion), ())
    wave = timeline(said("spar fem"), 0.1, said("jeg trekker"))
    wave = wave[: len(wave) - int((cut_s + 0.45) * RATE)]
    verdict = reader.verdict(wave, Opinion({}, -8), interpreter.Expectation())
    assert verdict.is_cut_short is is_cut_short


@pytest.mark.parametrize("pitch", [440, 2300])
def test_a_call_is_heard_through_the_buzzer(ear, pitch):
    wave = timeline(said("olsen"))
    buzz = np.sin(2 * np.pi * pitch * np.arange(int(0.6 * RATE)) / RATE) * LEVEL * 1.4
    wave[int(0.5 * RATE) :][: len(buzz)] += buzz
    (event,) = events(ear, wave, Heard | Unclear)
    if isinstance(event, Unclear):  # enough to keep the caller from a penalty
        assert event.maybe_call
        assert not ear.second_opinion
    else:
        assert event.readings[0].text == "olsen"


@needs_espeak
def test_names_are_understood_once_they_are_given(ear):
    wave = spoken("det er Ingrid sin tur")
    assert "set-turn:2" not in meanings(ear, wave)
    ear.follow(table("Åse", "Ingrid", "Øystein", "李"))
    assert meanings(ear, wave) == ["set-turn:2"]


@needs_espeak
def test_a_name_that_sounds_like_another_is_offered_for_both_seats():
    ear = Ear("on", names=["Anne", "Per", "Hanne"])
    (heard,) = events(ear, spoken("det er Hanne sin tur"), Heard)
    equals = {labels(r.meanings)[0] for r in heard.readings if r.doubt == 0}
    assert equals == {"set-turn:1", "set-turn:3"}


@needs_espeak
def test_first_names_are_listened_for_in_set_up_only():
    ear, wave = Ear("on"), spoken("jeg heter Kristine")
    assert meanings(ear, wave) == []
    ear.follow(table(phase=Phase.SETUP))
    (heard,) = events(ear, wave, Heard)
    assert labels(heard.readings[0].meanings) == ["name:Kristine"]


def test_it_goes_on_hearing_while_new_names_are_learned(ear, monkeypatch):
    build, may_finish, built = ear_module.Interpreter, threading.Event(), []

    def slowly(*arguments):
        may_finish.wait(30)
        built.append(build(*arguments))
        return built[-1]

    monkeypatch.setattr(ear_module, "Interpreter", slowly)
    with ear:
        ear.follow(table("Åse", "Ingrid"))
        assert meanings(ear, timeline(said("spar fem"))) == ["card:spar 5"]
        assert not built
        may_finish.set()
        while not built:
            time.sleep(0.01)
        assert meanings(ear, timeline(said("ruter ti"))) == ["card:ruter 10"]


def test_new_names_load_no_second_vosk_where_the_second_opinion_hears_them(monkeypatch):
    ear = Ear("on")
    monkeypatch.setattr(interpreter, "FirstOpinion", None)
    ear.follow(table("Åse", "Ingrid"))
    assert meanings(ear, timeline(said("spar fem"))) == ["card:spar 5"]


def test_names_need_no_room_in_the_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    ear = Ear("off", names=["Åse", "Ingrid"])
    assert meanings(ear, timeline(said("spar fem"))) == ["card:spar 5"]


def test_one_voice_keeps_its_label_and_another_gets_its_own(ear):
    lines = [("spar fem", "af_bella"), ("ruter ni", "am_michael")]
    lines += [("ruter ti", "af_bella"), ("ruter fire", "am_michael")]
    wave = timeline(*(part for line in lines for part in (said(*line), 1.0)))
    first, second, third, fourth = (heard.voice[0][0] for heard in events(ear, wave, Heard))
    assert first == third != second == fourth


def test_steady_hiss_ten_decibels_below_the_speech_leaves_most_of_the_demo(ear):
    clean = read_whole(DEMO)  # it is spoken at twice LEVEL
    hissing = clean + np.random.default_rng(0).normal(0, 2 * LEVEL / 10**0.5, len(clean))
    expected, heard = (Counter(meanings(ear, wave.astype(np.float32))) for wave in (clean, hissing))
    assert expected.total() >= 18
    assert (expected - heard).total() <= (3 if ear.second_opinion else 5)


@pytest.mark.parametrize("gain", [0.05, 6])
def test_a_weak_or_clipping_microphone_still_hears(ear, gain):
    wave = (timeline(said("ruter ti")) * gain).clip(-1, 1)
    assert meanings(ear, wave) == ["card:ruter 10"]


def test_the_size_of_the_blocks_changes_nothing(ear):
    wave, rng = timeline(said("spar fem"), 1, said("olsen")), np.random.default_rng(0)
    blocks = np.split(wave, np.sort(rng.integers(len(wave), size=60)))
    heard = [e for block in blocks for e in ear.feed(block, 0) if isinstance(e, Heard)]
    assert [event.readings[0].text for event in heard] == ["spar fem", "olsen"]


def test_silence_hiss_hum_and_clicks_are_never_words(ear):
    rng, seconds = np.random.default_rng(0), np.arange(3 * RATE) / RATE
    clicks = (rng.random(len(seconds)) < 3e-4) * 0.9
    hum = np.sign(np.sin(2 * np.pi * 100 * seconds)) * 0.1
    for noise in (seconds * 0, rng.normal(0, 0.1, len(seconds)), hum, clicks):
        assert meanings(ear, timeline(noise), Asked.RANK) == []
