import tempfile
import threading
import time
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.virtual_room import DEMO, wait_until
from companion.audio.recordings import read_whole
from companion.base.samples import RATE
from companion.evaluation.listening import listen
from companion.events.inputs import Heard, Ignored, SpeechBegan, Unclear
from companion.events.labels import labels
from companion.events.meanings import Asked
from companion.hearing import builder, segmentation
from companion.hearing.decoding.nbest import NBest
from companion.hearing.decoding.vosk import VoskDecoder
from companion.hearing.fusion import TALK as NO_MOVE
from companion.hearing.fusion import Context
from companion.hearing.lexicon import Lexicon
from companion.hearing.recogniser import SHORT_BUDGET_S
from companion.language.parser import parse
from tests.hearing.sounds import (
    LEVEL,
    events,
    levelled,
    meanings,
    needs_espeak,
    new_recogniser,
    said,
    spoken,
    timeline,
)

pytestmark = pytest.mark.slow

TALK = ["har du spar fem", "hvem la hjerter dame", "du sa ikke olsen", "pass på koppen"]
OTHER = "im_nicola"


def test_speech_is_reported_as_it_begins_and_with_the_time_it_was_spoken(recogniser):
    card = said("spar fem")
    began, heard = [*recogniser.feed(timeline(card), 100), *recogniser.finish()]
    assert isinstance(began, SpeechBegan)
    assert began.t < 100.6 + len(card) / RATE
    assert heard.began == pytest.approx(100.6, abs=0.15)
    assert heard.ended == pytest.approx(100.6 + len(card) / RATE, abs=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_no_speech_is_reported_in_the_clatter_after_a_card(recogniser, seed):
    rng, wave = np.random.default_rng(seed), timeline(said("spar fem"), 6)
    bursts = (rng.random(len(wave) // 800 + 1) < 0.2).repeat(800)[: len(wave)]
    wave += rng.normal(0, LEVEL / 20, len(wave)).astype(np.float32) * bursts
    assert len(events(recogniser, wave, SpeechBegan)) == 1


@pytest.mark.parametrize("text", [text for text in TALK if "olsen" not in text])
def test_a_phrase_inside_a_sentence_is_ignored(recogniser, text):
    assert events(recogniser, timeline(said(text)), Heard) == []


def test_an_accusation_is_a_knock_and_never_a_call(recogniser):
    heard = meanings(recogniser, timeline(said("du sa ikke olsen")))
    assert heard == ["knock"] * recogniser.second_opinion


def test_talk_is_closed_without_keeping_its_words(recogniser):
    *_, last = [*recogniser.feed(timeline(said("kan du sende saltet")), 0), *recogniser.finish()]
    assert isinstance(last, Ignored)


@pytest.mark.parametrize("gap", [0.1, 0.3, 0.5])
def test_quick_moves_are_each_heard(recogniser, gap):
    wave = timeline(said("spar fem"), gap, said("ruter ti", OTHER), gap, said("jeg trekker"))
    assert meanings(recogniser, wave) == ["card:spar 5", "card:ruter 10", "draw"]


@pytest.mark.parametrize(("gap", "together"), [(0.45, True), (0.6, True), (1.2, False)])
def test_a_call_stays_with_its_card_across_a_pause(recogniser, gap, together):
    card, call = events(recogniser, timeline(said("spar fem"), gap, said("olsen")), Heard)
    assert call.same_breath is together
    assert card.t < call.ended


def test_a_call_stays_with_a_card_that_seemed_to_go_on(monkeypatch):
    recognition = segmentation.recognition

    def never_joined(segment, posterior, nbests):
        if not segment.streamed:
            return recognition(segment, NO_MOVE, nbests)
        return replace(recognition(segment, posterior, nbests), is_cut_short=True)

    monkeypatch.setattr(segmentation, "recognition", never_joined)
    _, call = events(new_recogniser(), timeline(said("spar fem"), 0.45, said("olsen")), Heard)
    assert call.same_breath


def test_what_seemed_to_go_on_is_read_again_with_the_sound_since(monkeypatch):
    recognition, lengths = segmentation.recognition, []

    def half_heard(segment, posterior, nbests):
        lengths.append(len(segment.samples))
        if not segment.streamed:
            return recognition(segment, posterior, nbests)
        doubtful = recognition(segment, replace(posterior, log_odds=-1), nbests)
        return replace(doubtful, is_cut_short=True)

    monkeypatch.setattr(segmentation, "recognition", half_heard)
    (card,) = listen(new_recogniser(), [timeline(said("spar fem"), 1)]).guesses
    assert card.log_odds > 0
    assert lengths[1] > lengths[0] + RATE // 4


@pytest.mark.parametrize("gap", [0.3, 0.6])
def test_a_pause_between_suit_and_rank_still_gives_one_card(recogniser, gap):
    (card,) = events(recogniser, timeline(said("kløver"), gap, said("fem")), Heard)
    assert card.readings[0].text == "kløver fem"


@needs_espeak
def test_a_pause_before_igjen_still_gives_the_call(recogniser):
    start, end = (levelled(spoken(words)) for words in ("ett kort", "igjen"))
    (alone,) = listen(recogniser, [timeline(start)]).guesses
    assert alone.labels == ["cards-each:1"]
    assert alone.log_odds > 0 or not recogniser.second_opinion
    assert meanings(recogniser, timeline(start, 0.5, end)) == ["call"]


@needs_espeak
def test_a_count_with_its_words_answers_a_question_as_well_as_a_bare_number():
    recogniser, wave = new_recogniser(), spoken("seks kort")
    for seed in range(5):
        hiss = np.random.default_rng(seed).normal(0, np.abs(wave).max() / 16, len(wave))
        assert meanings(recogniser, (wave + hiss).astype(np.float32), Asked.NUMBER) == [
            "cards-each:6"
        ]


def test_a_suit_right_after_an_eight_is_named(recogniser):
    wave = timeline(said("spar åtte"), 0.5, said("kløver"))
    assert meanings(recogniser, wave) == ["card:spar 8", "suit:kløver"]


def test_steady_far_talk_does_not_hold_a_move_back(recogniser):
    card, taken = said("spar fem"), 0
    for at in (3.0, 4.3, 5.6):
        wave = timeline(*(said(text, OTHER) for text in TALK * 3)) / np.float32(10**0.6)
        wave[int(at * RATE) :][: len(card)] += card
        for heard in events(recogniser, wave, Heard):
            assert ["card:spar 5"] in [labels(r.meanings) for r in heard.readings if r.doubt < 1]
            assert at < heard.t < at + len(card) / RATE + 1
            taken += 1
    assert taken == 3


@pytest.mark.parametrize("gap", [0.8, 1.0, 1.3])
def test_far_talk_neither_hides_nor_adds_a_move_among_quick_ones(gap):
    moves = timeline(4.0, *[said("spar fem"), gap] * 6)
    radio = np.concatenate([said(text, OTHER) for text in TALK]) / np.float32(10**0.7)
    assert meanings(new_recogniser(), moves + np.resize(radio, len(moves))) == ["card:spar 5"] * 6


def test_the_stressed_words_of_a_sentence_are_no_move_once_the_talk_before_has_ended():
    talk, more = (said(text) / np.float32(2) for text in TALK[2:])
    wave = timeline(talk, 0.1, more, 1.4, said("jeg trekker"), 0.05, talk)
    assert meanings(new_recogniser(), wave) == []


@pytest.mark.parametrize("gap", [0.1, 0.15, 0.2])
def test_a_move_is_heard_right_before_or_after_talk_by_another_voice(recogniser, gap):
    talk, card, draw = said("hvem la hjerter dame", OTHER), said("spar fem"), said("jeg trekker")
    assert meanings(recogniser, timeline(talk, gap, draw)) == ["draw"]
    assert meanings(recogniser, timeline(draw, gap, talk)) == ["draw"]
    assert meanings(recogniser, timeline(talk, gap, card, gap, talk)) == ["card:spar 5"]


@pytest.mark.parametrize("gap", [0.05, 0.15, 0.3])
def test_talk_stays_talk_in_its_own_voice_and_on_the_heels_of_another(recogniser, gap):
    assert meanings(recogniser, timeline(said("pass på koppen"), gap, said("jeg trekker"))) == []
    question = said("har du spar fem")
    assert meanings(recogniser, timeline(said("pass på koppen", OTHER), gap, question)) == []


def test_a_slight_move_amid_talk_is_talk_but_a_card_or_a_call_is_not_lost(monkeypatch):
    monkeypatch.setattr(segmentation, "_AMID_TALK", 100)  # these clips are too clear to be slight
    recogniser, talk = new_recogniser(), [said("kan du sende saltet"), 0.1, said("pass på koppen")]
    assert meanings(recogniser, timeline(*talk, 0.7, said("jeg trekker"))) == []
    assert meanings(recogniser, timeline(*talk, 1.5, said("jeg trekker"))) == ["draw"]
    assert meanings(recogniser, timeline(*talk, 0.7, said("spar fem"))) == ["card:spar 5"]
    *_, call = events(recogniser, timeline(*talk, 0.7, said("olsen")), Unclear)
    assert call.maybe_call


def test_a_pause_ends_every_utterance_of_the_demo(recogniser):
    """Also one that ends in a stray sound, which Vosk may take for the start of more talk."""
    spans = [guess.span for guess in listen(recogniser, [read_whole(DEMO)]).guesses]
    assert len(spans) > 15
    assert max(span.seconds for span in spans) < 2.5


@pytest.mark.parametrize(("cut_s", "goes_on"), [(0, False), (0.5, True)])
def test_the_second_opinion_tells_whether_the_speech_went_on(cut_s, goes_on):
    built = new_recogniser().builder
    wave = timeline(said("spar fem"), 0.1, said("jeg trekker"))
    frames = built.network.frames(wave[: len(wave) - int((cut_s + 0.45) * RATE)])
    assert built.newest[1].search(NBest({}, -8), frames).ctc.goes_on is goes_on


def test_an_utterance_is_decoded_within_its_budget_however_it_may_be_cut(monkeypatch):
    recogniser, decoded = new_recogniser(), []
    frames = recogniser.builder.network.frames
    monkeypatch.setattr(
        recogniser.builder.network, "frames", lambda x: decoded.append(len(x) / RATE) or frames(x)
    )
    wave = timeline(said("hvem la hjerter dame", OTHER), 0.1, said("jeg trekker"))
    assert meanings(recogniser, wave) == ["draw"]
    assert sum(decoded) > SHORT_BUDGET_S
    recogniser.budget_s, decoded[:] = SHORT_BUDGET_S, []
    meanings(recogniser, wave)
    assert sum(decoded) <= SHORT_BUDGET_S


@needs_espeak
@pytest.mark.parametrize("second_opinion", [False, True])
def test_a_word_is_heard_as_the_family_says_it_and_no_longer_as_shipped(second_opinion):
    lexicon = Lexicon({"ruter": ["sɑlɑmɑndər"]})
    recogniser = new_recogniser(second_opinion=second_opinion, lexicon=lexicon)
    assert meanings(recogniser, spoken("salamander ti")) == ["card:ruter 10"]
    assert "card:ruter 10" not in meanings(recogniser, timeline(said("ruter ti")))
    assert "card:ruter 10" not in meanings(new_recogniser(), spoken("salamander ti"))


@pytest.mark.parametrize("pitch", [440, 2300])
def test_a_call_is_heard_through_the_buzzer(recogniser, pitch):
    wave = timeline(said("olsen"))
    buzz = np.sin(2 * np.pi * pitch * np.arange(int(0.6 * RATE)) / RATE) * LEVEL * 1.4
    wave[int(0.5 * RATE) :][: len(buzz)] += buzz
    (event,) = events(recogniser, wave, Heard | Unclear)
    if isinstance(event, Unclear):  # enough to keep the caller from a penalty
        assert event.maybe_call
        assert not recogniser.second_opinion
    else:
        assert event.readings[0].text == "olsen"


@needs_espeak
def test_names_are_understood_once_they_are_given(recogniser):
    wave = spoken("det er Ingrid sin tur")
    assert "set-turn:2" not in meanings(recogniser, wave)
    recogniser.set_context(Context(names=("Åse", "Ingrid", "Øystein", "李")))
    assert meanings(recogniser, wave) == ["set-turn:2"]


@needs_espeak
def test_a_name_that_sounds_like_another_is_offered_for_both_seats():
    recogniser = new_recogniser(names=("Anne", "Per", "Hanne"))
    (heard,) = events(recogniser, spoken("det er Hanne sin tur"), Heard)
    equals = {labels(r.meanings)[0] for r in heard.readings if r.doubt == 0}
    assert equals == {"set-turn:1", "set-turn:3"}


@needs_espeak
def test_first_names_are_listened_for_in_set_up_only():
    recogniser, wave = new_recogniser(), spoken("jeg heter Kristine")
    assert meanings(recogniser, wave) == []
    recogniser.set_context(Context(roll_call=True))
    (heard,) = events(recogniser, wave, Heard)
    assert labels(heard.readings[0].meanings) == ["name:Kristine"]


def test_it_goes_on_hearing_while_new_names_are_learned(recogniser, monkeypatch):
    build, may_finish, built = builder.Decoder, threading.Event(), []

    def slowly(*arguments):
        may_finish.wait(30)
        built.append(build(*arguments))
        return built[-1]

    monkeypatch.setattr(builder, "Decoder", slowly)
    with recogniser:
        recogniser.set_context(Context(names=("Åse", "Ingrid")))
        assert meanings(recogniser, timeline(said("spar fem"))) == ["card:spar 5"]
        assert not built
        may_finish.set()
        while not built:
            time.sleep(0.01)
        assert meanings(recogniser, timeline(said("ruter ti"))) == ["card:ruter 10"]


@needs_espeak
def test_a_failed_rebuild_is_told_and_tried_again(monkeypatch):
    recogniser, wave = new_recogniser(second_opinion=False), spoken("det er Ingrid sin tur")

    def no_memory(*_):
        raise MemoryError

    monkeypatch.setattr(builder, "RETRY_S", 0.05)
    monkeypatch.setattr(builder, "VoskDecoder", no_memory)
    with recogniser:
        recogniser.set_context(Context(names=("Åse", "Ingrid")))
        wait_until(lambda: recogniser.builder.fault, "the fault")
        assert meanings(recogniser, timeline(said("spar fem"))) == ["card:spar 5"]
        monkeypatch.setattr(builder, "VoskDecoder", VoskDecoder)
        wait_until(lambda: not recogniser.builder.fault, "the second try")
        assert meanings(recogniser, wave) == ["set-turn:2"]


def test_new_names_load_no_second_vosk_where_the_second_opinion_hears_them(monkeypatch):
    recogniser = new_recogniser()
    monkeypatch.setattr(builder, "VoskDecoder", None)
    recogniser.set_context(Context(names=("Åse", "Ingrid")))
    assert meanings(recogniser, timeline(said("spar fem"))) == ["card:spar 5"]


def test_names_need_no_room_in_the_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    recogniser = new_recogniser(second_opinion=False, names=("Åse", "Ingrid"))
    assert meanings(recogniser, timeline(said("spar fem"))) == ["card:spar 5"]


def test_one_voice_keeps_its_label_and_another_gets_its_own(recogniser):
    lines = [("spar fem", "af_bella"), ("ruter ni", "am_michael")]
    lines += [("ruter ti", "af_bella"), ("ruter fire", "am_michael")]
    wave = timeline(*(part for line in lines for part in (said(*line), 1.0)))
    first, second, third, fourth = (heard.voice[0][0] for heard in events(recogniser, wave, Heard))
    assert first == third != second == fourth


def test_steady_hiss_ten_decibels_below_the_speech_leaves_most_of_the_demo(recogniser):
    clean = read_whole(DEMO)  # it is spoken at twice LEVEL
    hissing = clean + np.random.default_rng(0).normal(0, 2 * LEVEL / 10**0.5, len(clean))
    expected, heard = (
        Counter(meanings(recogniser, wave.astype(np.float32))) for wave in (clean, hissing)
    )
    lines = DEMO.with_suffix(".txt").read_text("utf-8").splitlines()[1:]
    readings = (parse(line.partition("]")[2].partition("#")[0]) for line in lines)
    truth = Counter(label for each in readings if each for label in labels(each.meanings))
    assert not expected - truth
    assert expected.total() >= (19 if recogniser.second_opinion else 17)
    assert (expected - heard).total() <= (3 if recogniser.second_opinion else 5)


@pytest.mark.parametrize("gain", [0.05, 6])
def test_a_weak_or_clipping_microphone_still_hears(recogniser, gain):
    wave = (timeline(said("ruter ti")) * gain).clip(-1, 1)
    assert meanings(recogniser, wave) == ["card:ruter 10"]


def test_the_size_of_the_blocks_changes_nothing(recogniser):
    wave, rng = timeline(said("spar fem"), 1, said("olsen")), np.random.default_rng(0)
    blocks = np.split(wave, np.sort(rng.integers(len(wave), size=60)))
    heard = [e for block in blocks for e in recogniser.feed(block, 0) if isinstance(e, Heard)]
    assert [event.readings[0].text for event in heard] == ["spar fem", "olsen"]


def test_silence_hiss_hum_and_clicks_are_never_words(recogniser):
    rng, seconds = np.random.default_rng(0), np.arange(3 * RATE) / RATE
    clicks = (rng.random(len(seconds)) < 3e-4) * 0.9
    hum = np.sign(np.sin(2 * np.pi * 100 * seconds)) * 0.1
    for noise in (seconds * 0, rng.normal(0, 0.1, len(seconds)), hum, clicks):
        assert meanings(recogniser, timeline(noise), Asked.RANK) == []
