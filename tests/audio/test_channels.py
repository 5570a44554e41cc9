from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from companion.audio.channels import ChannelChooser
from companion.audio.recordings import read_whole
from companion.base.samples import RATE

CLIPS = Path(__file__).parents[1] / "hearing/clips"
LENGTH = 12 * RATE


def at(dbfs, sound):
    return sound * 10 ** (dbfs / 20) / sound[np.abs(sound) > sound.std() / 10].std()


def talk(voice, seconds):
    sound = np.zeros(LENGTH)
    for second, path in zip(seconds, sorted((CLIPS / voice).iterdir()), strict=False):
        clip = read_whole(path)
        sound[second * RATE :][: len(clip)] += clip
    return sound


def noise(dbfs, seed=0, slope=0):
    white = np.random.default_rng(seed).normal(size=LENGTH)
    hz = np.fft.rfftfreq(LENGTH, 1 / RATE).clip(20)
    return at(dbfs, np.fft.irfft(np.fft.rfft(white) / hz**slope))


PLAYERS = at(-35, talk("am_michael", [3, 6, 9]))
DEVICE = at(-15, talk("ef_dora", [0, 1, 4, 7]))
MICROPHONE = PLAYERS + noise(-65, 1)
BESIDE = {
    "louder hiss": (MICROPHONE, noise(-20)),
    "hiss with a trace of the speech": (MICROPHONE, noise(-30) + PLAYERS),
    "hiss, after a silent start": np.array([MICROPHONE, noise(-20)]) * (np.arange(LENGTH) > RATE),
    "rumble": (MICROPHONE, noise(-20, slope=1)),
    "hum": (MICROPHONE, 0.1 * np.sign(np.sin(2 * np.pi * 60 * np.arange(LENGTH) / RATE))),
    "clicks": (MICROPHONE, noise(-60) + 0.9 * (np.arange(LENGTH) % 5000 == 0)),
    "silence": (MICROPHONE, np.zeros(LENGTH)),
    "the loudspeaker": (MICROPHONE + DEVICE / 8, DEVICE),
    "the loudspeaker, through a converter": (MICROPHONE + DEVICE / 8, DEVICE + noise(-75)),
    "the loudspeaker, whose echo is cancelled": (MICROPHONE, DEVICE),
    "hiss, beside a gated microphone": (PLAYERS, noise(-40)),
}


def live(frames, rate=RATE, block=333, sounding=()):
    chooser, frames = ChannelChooser(rate), frames.astype(np.float32)
    starts = range(0, len(frames), block)
    return np.concatenate(
        [chooser.choose(frames[n : n + block], np.any(sounding[n : n + block])) for n in starts]
    )


def share_kept(chosen, wanted):
    """Of the players' speech, by its energy."""
    return (PLAYERS**2)[np.abs(chosen - wanted) < 1e-6].sum() / (PLAYERS**2).sum()


@pytest.mark.slow
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("other", BESIDE)
def test_the_players_are_heard_whatever_the_other_channel_holds(tmp_path, other, side):
    frames = np.roll(np.transpose(BESIDE[other]), side, axis=1)
    sounding = DEVICE if "loudspeaker" in other else np.zeros(LENGTH)
    assert share_kept(live(frames, sounding=sounding), frames[:, side]) > 0.8
    soundfile.write(tmp_path / "game.wav", frames, RATE, "FLOAT")
    assert share_kept(read_whole(tmp_path / "game.wav"), frames[:, side]) > 0.99


def test_of_two_channels_with_speech_of_their_own_the_first_is_kept(tmp_path):
    soundfile.write(tmp_path / "game.wav", np.c_[MICROPHONE, DEVICE + noise(-75)], RATE, "FLOAT")
    assert share_kept(read_whole(tmp_path / "game.wav"), MICROPHONE) > 0.99


def test_a_channel_and_its_inverse_are_never_mixed():
    assert np.allclose(live(np.c_[MICROPHONE, -MICROPHONE]), MICROPHONE)


def test_one_microphone_among_six_channels_at_another_rate():
    frames = np.c_[noise(-20), np.zeros((LENGTH, 2)), noise(-50, 2), MICROPHONE, DEVICE]
    frames = soxr.resample(frames, RATE, 44100).astype(np.float32)
    assert np.array_equal(live(frames, 44100, 882)[4 * 44100 :], frames[4 * 44100 :, 4])


def test_the_devices_own_sound_is_no_evidence():
    frames = np.c_[MICROPHONE, DEVICE + noise(-75)]
    assert np.allclose(live(frames, sounding=DEVICE), MICROPHONE)


def test_before_anyone_speaks_a_live_channel_beats_a_dead_one():
    assert live(np.c_[np.zeros(LENGTH), noise(-65)])[RATE // 10 :].all()
