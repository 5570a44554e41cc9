"""A near voice among far talk, both made of noise that swells like syllables."""

import numpy as np
import pytest

from companion.base.samples import RATE
from companion.base.span import Span
from companion.hearing.frontend.buffer import SoundBuffer
from companion.hearing.frontend.foreground import near_voice


def far_talk(seconds, *near, louder_db=10):
    t = np.arange(seconds * RATE) / RATE
    wave = np.random.default_rng(0).normal(0, 0.01, len(t)) * (1.2 + np.sin(2 * np.pi * 4 * t))
    for span in near:
        wave[int(span.start * RATE) : int(span.end * RATE)] *= 10 ** (louder_db / 20)
    sound = SoundBuffer()
    sound.add(wave.astype(np.float32))
    return sound


def test_a_near_voice_is_found_although_a_missed_move_was_taken_for_far_talk():
    sound = far_talk(8, Span(4, 5), Span(6.5, 7.3))
    near = near_voice(sound, Span(5.5, 8), [Span(0, 5.5)])
    assert (near.start, near.end) == pytest.approx((6.5, 7.3), abs=0.25)


def test_talk_that_is_only_a_little_louder_is_no_near_voice():
    assert near_voice(far_talk(8, Span(6.5, 7.3), louder_db=3), Span(0, 8), []) is None


def test_with_no_talk_to_compare_with_nothing_stands_out():
    assert near_voice(far_talk(8, Span(6.5, 7.3)), Span(6, 8), []) is None
