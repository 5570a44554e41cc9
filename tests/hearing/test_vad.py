"""Vosk must get all speech in time, and little else."""

import numpy as np
import pytest
import soxr

from companion.audio.recordings import read_whole
from companion.base.samples import RATE
from companion.clips.manifest import NOISE, read_manifest
from companion.events.inputs import Heard
from companion.hearing.decoding.libvosk import Stream
from companion.hearing.frontend.vad import CHUNK, Vad
from companion.hearing.models import SHIPPED, VAD_NETWORK
from companion.hearing.segmentation import ONSET_LAG_S
from companion.voice import espeak
from tests.hearing.sounds import (
    CLIPS,
    LEVEL,
    SHARED_SPEECH,
    events,
    in_kitchen,
    levelled,
    needs_espeak,
    needs_shared_speech,
    new_recogniser,
    said,
    timeline,
)

LEAD_S = 0.6  # of a timeline


def activity(wave):
    vad = Vad(SHIPPED / VAD_NETWORK)
    chunks = wave[: len(wave) // CHUNK * CHUNK].astype(np.float32).reshape(-1, CHUNK)
    return np.array([vad.is_active(chunk) for chunk in chunks])


def is_noticed_in_time(wave, onset_s):
    """Before Vosk could have shown the word anyway."""
    first, last = (int((onset_s + s) * RATE / CHUNK) for s in (0, ONSET_LAG_S))
    return activity(wave)[first:last].any()


def clatter(seconds, rng):
    """Plates that ring, over a humming fridge."""
    time = np.arange(int(seconds * RATE)) / RATE
    wave = 0.02 * np.sin(2 * np.pi * 100 * time) + rng.normal(0, 0.01, len(time))
    for at in rng.uniform(0, seconds, int(3 * seconds)):
        since = (time - at)[time >= at][: RATE // 2]
        ring = np.sin(2 * np.pi * rng.uniform(900, 6000, (4, 1)) * since).sum(0)
        wave[time.searchsorted(at) :][: len(since)] += ring * np.exp(-25 * since) * rng.random()
    return wave * LEVEL


@pytest.mark.parametrize("gain", [0.02, 1, 10])
def test_every_clip_is_noticed_in_a_loud_kitchen_at_any_gain(gain):
    rng, late = np.random.default_rng(0), []
    for path in sorted(CLIPS.rglob("*.opus")):
        wait_s = rng.uniform(0, 2)
        wave = in_kitchen(timeline(wait_s, levelled(read_whole(path))), rng)
        if not is_noticed_in_time((wave * gain).clip(-1, 1), LEAD_S + wait_s):
            late.append(path)
    assert late == []


@needs_espeak
@pytest.mark.parametrize("text", ["pass", "olsen", "spar seks"])
def test_a_whisper_is_noticed(text):
    sound = espeak.synthesise(text, "nb+whisperf")
    whisper = levelled(soxr.resample(sound.pcm / 65536, sound.rate, RATE)) / 5
    assert is_noticed_in_time(timeline(2, whisper), LEAD_S + 2)


@pytest.mark.parametrize("hiss", [0, 1e-4, 0.05])
def test_a_long_silence_is_withheld_and_the_word_after_it_is_not(hiss):
    silence, word = np.zeros(2500 * CHUNK), said("olsen") * 4
    wave = np.concatenate([silence, word])
    active = activity(wave + np.random.default_rng(0).normal(0, hiss, len(wave)))
    assert not active[5:2500].any()
    assert active[2501]


def test_vosk_is_spared_the_clatter_and_still_keeps_the_time(monkeypatch):
    accept, fed = Stream.accept, []
    monkeypatch.setattr(Stream, "accept", lambda s, pcm: fed.append(len(pcm) / 2) or accept(s, pcm))
    wave, card, times = clatter(60, np.random.default_rng(0)), said("spar fem"), (17.03, 51.5)
    for at in times:
        wave[int(at * RATE) :][: len(card)] += card
    heard = events(new_recogniser(), wave.astype(np.float32), Heard)
    assert [event.readings[0].text for event in heard] == ["spar fem"] * 2
    assert [event.began for event in heard] == pytest.approx(times, abs=0.15)
    assert sum(fed) < len(wave) / 10


@needs_shared_speech
@pytest.mark.slow
def test_human_words_get_through_recorded_noise_that_mostly_does_not():
    rng, rows = np.random.default_rng(0), read_manifest(SHARED_SPEECH / "manifest.tsv")
    noises = [read_whole(row.path) for row in rows if row.meaning == NOISE]
    words = [levelled(read_whole(row.path)) for row in rows[::4] if row.meaning != NOISE]
    missed = 0
    for word in words:
        noise = noises[rng.integers(len(noises))]
        dithered = noise + rng.normal(0, noise.std() / 100, len(noise))  # some are mostly zeros
        wave = in_kitchen(timeline(1, word), rng, dithered)
        missed += not activity(wave)[int((LEAD_S + 1) * RATE / CHUNK) :].any()
    assert missed <= len(words) / 100
    assert np.concatenate([activity(noise) for noise in noises]).mean() < 0.25
