import numpy as np
import pytest

from companion.audio.sound import Sound
from companion.voice import espeak


@pytest.mark.parametrize("dbfs", [-50, -45])
@pytest.mark.parametrize("text", ["Hjerter fem passer ikke.", "Fem kort hver.", "Spar to."])
def test_leading_hiss_goes_and_the_first_word_stays(text, dbfs):
    speech = espeak.synthesise(text)
    hiss = np.random.default_rng(0).normal(0, 32767 * 10 ** (dbfs / 20), 4 * speech.rate)
    kept = Sound(np.r_[hiss.astype(np.int16), speech.pcm], speech.rate).without_leading_hiss()
    assert speech.seconds <= kept.seconds < speech.seconds + 0.2
    assert np.array_equal(speech.without_leading_hiss().pcm, speech.pcm)


@pytest.mark.parametrize("seconds", [0, 1])
def test_a_sound_with_no_speech_is_left_as_it_is(seconds):
    assert Sound.silence(seconds).without_leading_hiss().seconds == seconds
