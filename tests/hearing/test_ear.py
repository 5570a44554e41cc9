import filecmp
import json
import shutil

import numpy as np
import pytest
import soxr
import vosk

from companion.base.errors import MachineFault
from companion.events.inputs import Heard, Ignored, SpeechBegan, Unclear
from companion.events.labels import labels
from companion.events.meanings import Asked
from companion.hearing import encoder, interpreter
from companion.hearing.ear import Ear
from companion.hearing.graph import write_graph
from companion.hearing.shipped import VOSK_MODEL
from companion.hearing.sound import RATE
from companion.hearing.speech_model import SpeechModel
from companion.settings import Settings
from companion.voice import espeak
from tests.hearing.sounds import LEVEL, events, meanings, said, timeline

TALK = ["har du spar fem", "hvem la hjerter dame", "du sa ikke olsen", "pass på koppen"]
OTHER = "im_nicola"


def test_stock_vosk_loads_the_model_and_hears_a_card():
    recogniser = vosk.KaldiRecognizer(vosk.Model(str(VOSK_MODEL)), RATE)
    recogniser.AcceptWaveform((timeline(said("spar fem")) * 32767).astype("<i2").tobytes())
    assert json.loads(recogniser.FinalResult())["text"] == "spar fem"


def test_the_shipped_graph_is_that_of_the_phrases_and_lexicon(tmp_path):
    write_graph(SpeechModel(), tmp_path)
    for name in ("HCLG.fst", "words.txt"):
        same = filecmp.cmp(tmp_path / name, VOSK_MODEL / "graph" / name, shallow=False)
        assert same, "run `python -m models.recipe graph`"


def test_the_vosk_model_is_at_most_20_mb():
    assert sum(path.stat().st_size for path in VOSK_MODEL.rglob("*")) <= 20_000_000


def test_speech_is_reported_as_it_begins_and_with_the_time_it_was_spoken(ear):
    card = said("spar fem")
    began, heard = [*ear.feed(timeline(card), 100), *ear.finish()]
    assert isinstance(began, SpeechBegan)
    assert began.t < 100.6 + len(card) / RATE
    assert heard.began == pytest.approx(100.6, abs=0.15)
    assert heard.ended == pytest.approx(100.6 + len(card) / RATE, abs=0.15)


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


@pytest.mark.parametrize("gap", [0.3, 0.6])
def test_a_pause_between_suit_and_rank_still_gives_one_card(ear, gap):
    (card,) = events(ear, timeline(said("kløver"), gap, said("fem")), Heard)
    assert card.readings[0].text == "kløver fem"


def test_a_suit_right_after_an_eight_is_named(ear):
    wave = timeline(said("spar åtte"), 0.5, said("kløver"))
    assert meanings(ear, wave) == ["card:spar 8", "suit:kløver"]


def test_steady_far_talk_does_not_hold_a_move_back(ear):
    card, taken = said("spar fem"), 0
    for at in (3.0, 4.3, 5.6):
        wave = timeline(*(said(text, OTHER) for text in TALK * 3)) / np.float32(10**0.6)
        wave[int(at * RATE) :][: len(card)] += card
        for heard in events(ear, wave, Heard):
            assert labels(heard.readings[0].meanings) == ["card:spar 5"]
            assert at < heard.t < at + len(card) / RATE + 1
            taken += 1
    assert taken >= (3 if ear.second_opinion else 1)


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


@pytest.mark.parametrize("text", ["spar fem", "olsen", "ruter ti"])
def test_the_devices_own_words_are_never_heard(ear, text):
    ear.device_speaks(0.55, 0.6 + len(said(text)) / RATE, text)
    assert events(ear, timeline(said(text)), Heard) == []


def test_a_move_on_the_heels_of_the_devices_sentence_is_heard(ear):
    own = said("hvem la hjerter dame", OTHER)
    ear.device_speaks(0.6, 0.6 + len(own) / RATE, "Hvem la hjerter dame")
    assert meanings(ear, timeline(own, 0.2, said("spar fem"))) == ["card:spar 5"]


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_names_are_understood_once_they_are_given(ear):
    sound = espeak.synthesise("det er Ingrid sin tur", "nb+f4")
    wave = timeline(soxr.resample(sound.pcm / 65536, sound.rate, RATE))
    assert "set-turn:2" not in meanings(ear, wave)
    ear.set_names(["Åse", "Ingrid", "Øystein", "李"])
    assert meanings(ear, wave) == ["set-turn:2"]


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


def test_a_missing_or_damaged_model_gets_a_clear_message(tmp_path):
    with pytest.raises(MachineFault, match=r"is missing: no am/final\.mdl"):
        Ear(tmp_path, vosk_model=tmp_path)
    shutil.copytree(VOSK_MODEL, tmp_path / "model")
    (tmp_path / "model/am/final.mdl").write_bytes(b"\0B<Trans")
    with pytest.raises(MachineFault, match="is damaged"):
        Ear(tmp_path, vosk_model=tmp_path / "model")


def test_a_damaged_encoder_leaves_vosk_alone_and_says_why(tmp_path):
    encoder.location(tmp_path).write_bytes(b"torn")
    ear = Ear(tmp_path)
    assert "delete it and run `olsen setup`" in ear.second_opinion_absent
    assert meanings(ear, timeline(said("spar fem"))) == ["card:spar 5"]


def test_a_slow_machine_runs_on_vosk_alone_unless_told_otherwise(monkeypatch):
    models = Settings().models_dir
    if not encoder.is_installed(models):
        pytest.skip("the second opinion is not installed")
    monkeypatch.setattr(interpreter, "SLOWEST_SECOND_OPINION_S", -1)
    assert "too slow" in Ear(models).second_opinion_absent
    assert Ear(models, "on").second_opinion
