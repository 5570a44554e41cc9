"""What is done to training speech before it is put in a room: cutting, and drawing out."""

import numpy as np
import pytest

pytest.importorskip("torch", reason="the recipe extra is not installed")

from companion.hearing.decoding.ctc import CtcNetwork
from companion.hearing.models import CTC_NETWORK, SHIPPED
from companion.language.phones import BLANK, UNITS, phones_of
from models.recipe.augment.drawl import HOP, drawn_out
from models.recipe.data.clips import RATE, Clip, to_pcm
from models.recipe.data.pieces import align, pieces
from tests.hearing.sounds import said, timeline

CARDS = {"spar fem": "spɑːr fɛm", "ruter ti": "rʉːtər tiː", "jeg trekker": "jæɪ trɛkər"}


@pytest.fixture(scope="module")
def sentence():
    return to_pcm(timeline(*(part for text in CARDS for part in (said(text, "af_bella"), 0.3))))


def cut(samples, ipa):
    clip, aligner = Clip(samples, phones_of(ipa), "a/b"), CtcNetwork(SHIPPED / CTC_NETWORK)
    return list(pieces(clip, aligner, np.random.default_rng(0)))


@pytest.mark.parametrize("seed", range(20))
def test_the_alignment_finds_a_path_that_was_planted(seed):
    rng = np.random.default_rng(seed)
    phones = rng.integers(2, 6, rng.integers(1, 8))
    states = np.arange(2 * len(phones) + 1).repeat(rng.integers(1, 4, 2 * len(phones) + 1))
    log_probs = np.full((len(states), len(UNITS)), -9, np.float32)
    for frame, state in enumerate(states):
        log_probs[frame, phones[state // 2] if state % 2 else BLANK] = 0
    assert align(log_probs, phones.tolist()).tolist() == states.tolist()


def test_a_sentence_is_cut_into_pieces_that_hold_all_its_phones(sentence):
    ipa = " ".join(CARDS.values())
    parts = cut(sentence, ipa)
    assert len(parts) > 1
    assert sum((part.phones for part in parts), ()) == phones_of(ipa)


def test_speech_that_strays_from_its_text_gives_no_piece(sentence):
    assert cut(sentence, "gulvøbæŋ jymbøgalig nøbvugy lægømy") == []


@pytest.mark.parametrize("factor", [1, 1.3, 2.2])
def test_a_vowel_is_drawn_out_at_its_own_pitch(factor):
    tone = np.sin(2 * np.pi * 170 * np.arange(RATE // 2) / RATE, dtype=np.float32)
    slow, origins = drawn_out(tone, factor, np.random.default_rng(0))
    assert factor * len(tone) - 2 * HOP <= len(slow) == len(origins) * HOP <= factor * len(tone)
    assert np.abs(np.fft.rfft(slow, 4 * RATE)).argmax() / 4 == pytest.approx(170, abs=2)
    assert slow.std() == pytest.approx(tone.std(), rel=0.05)


def test_a_burst_stays_short_while_the_closure_before_it_grows():
    wave = np.zeros(60 * HOP, np.float32)
    wave[30 * HOP : 31 * HOP] = np.random.default_rng(0).normal(size=HOP)
    slow, _ = drawn_out(wave, 2, np.random.default_rng(0))
    loud = np.flatnonzero(np.abs(slow) > 0.2)
    assert len(slow) > 1.9 * len(wave)
    assert loud[-1] - loud[0] < 1.5 * HOP
