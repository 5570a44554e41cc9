import numpy as np
import pytest

from benchmarks.virtual_room import DEMO
from companion.audio.levels import MuteDetector
from companion.audio.recordings import read_whole
from companion.base.samples import RATE

random = np.random.default_rng(0)
SILENCES = {
    "zeros": lambda seconds: np.zeros(seconds * RATE),
    "flicker": lambda seconds: random.integers(-1, 2, seconds * RATE) / 32768,
    "offset": lambda seconds: np.full(seconds * RATE, -40 / 32768),
}


def hiss(seconds):
    return random.normal(0, 2e-4, seconds * RATE)


def ever_muted(*sounds, detector=None):
    detector, samples = detector or MuteDetector(), np.concatenate(sounds).astype(np.float32)
    blocks = np.array_split(samples, len(samples) // 700)
    return any(detector.feed(block) or detector.muted for block in blocks)


@pytest.fixture(scope="module")
def gated_game():
    frames = read_whole(DEMO)[: 60 * RATE].reshape(-1, 320)
    return (frames * (frames.std(axis=1, keepdims=True) > 0.003)).ravel()


@pytest.mark.parametrize("silence", SILENCES.values(), ids=SILENCES)
def test_silence_is_a_fault_unless_the_microphone_is_gated(silence, gated_game):
    assert ever_muted(silence(11))
    assert ever_muted(silence(1), hiss(3), silence(11))
    assert not ever_muted(hiss(30), silence(9), hiss(1))
    assert not ever_muted(silence(5), gated_game, silence(100), gated_game)
    assert not ever_muted(silence(100), detector=MuteDetector(is_speakerphone=True))


def test_the_time_in_which_the_device_speaks_does_not_count():
    detector = MuteDetector()
    detector.feed(np.zeros(20 * RATE, np.float32), device_sounds=True)
    assert not detector.muted


@pytest.mark.parametrize("silence", SILENCES.values(), ids=SILENCES)
def test_a_press_after_a_minute_of_silence_shows_a_speakerphone_to_be_muted(silence, gated_game):
    def pressed_after(seconds):
        detector = MuteDetector(is_speakerphone=True)
        assert not ever_muted(gated_game, hiss(1), silence(seconds), detector=detector)
        detector.button_pressed()
        return detector

    assert not ever_muted(silence(100), detector=pressed_after(50))
    slap = [silence(1)[: RATE // 5], hiss(1)[: RATE // 5]]
    assert not ever_muted(*slap, silence(100), detector=pressed_after(61))
    muted = pressed_after(61)
    assert ever_muted(silence(1), detector=muted)
    muted.feed(hiss(1).astype(np.float32))
    assert not ever_muted(silence(100), detector=muted)
