import time

import numpy as np
import pytest

from benchmarks.virtual_room import wait_until
from companion.audio import microphone, portaudio
from companion.audio.microphone import Microphone
from companion.audio.portaudio import Device, choose

HDMI = Device(0, "vc4-hdmi: MAI PCM i2s-hifi-0 (hw:0,0)", 2, 44_100)
USB = Device(1, "Jabra SPEAK 410: USB Audio (hw:1,0)", 2, 48_000)
DEFAULT = Device(2, "default", 32, 44_100)
SYSTEM = Device(3, "sysdefault", 128, 44_100)
PULSE = Device(4, "pulse", 32, 44_100)


def test_devices_are_chosen_by_name_and_a_plugged_in_one_first():
    on_a_pi = [HDMI, USB, SYSTEM, DEFAULT]
    assert choose(on_a_pi, "", DEFAULT.index) == [USB, DEFAULT, HDMI]
    assert choose([*on_a_pi, PULSE], "", DEFAULT.index)[0] == DEFAULT
    assert choose(on_a_pi, "jabra", DEFAULT.index) == [USB]
    assert choose(on_a_pi, "default", -1) == [DEFAULT, SYSTEM]
    assert choose(on_a_pi, "webcam", DEFAULT.index) == []


@pytest.fixture
def file_microphone(room):
    """An ALSA device with no clock, which reads a file and is opened as 44.1 kHz stereo."""
    t = np.arange(10 * 44_100) / 44_100
    left = 0.5 * np.sin(2 * np.pi * 440 * t)
    np.stack([left, 0 * left], axis=1).astype("<f4").tofile(room.folder / "in.raw")
    with (room.folder / "alsa.conf").open("a") as devices:
        devices.write(
            'pcm.tape { type file; slave.pcm { type null }; file "/dev/null"; '
            f'infile "{room.folder}/in.raw" }}\n'
        )
    portaudio.rescan()
    return "tape"


def test_any_format_becomes_mono_16_khz_with_steady_times(file_microphone):
    with Microphone(file_microphone) as source:
        assert (source.stream.rate, source.stream.channels) == (44_100, 2)
        times, blocks = zip(*(source.read(10) for _ in range(60)), strict=True)
    second = np.concatenate(blocks)[1000:17_000]
    assert np.abs(np.fft.rfft(second)).argmax() == 440
    assert second.max() == pytest.approx(0.25, abs=0.01)
    assert list(times) == sorted(times)


def test_sound_that_nobody_reads_does_not_pile_up(file_microphone, monkeypatch):
    monkeypatch.setattr(microphone, "MOST_WAITING_BLOCKS", 5)
    with Microphone(file_microphone) as source:
        wait_until(lambda: source.backlog >= 0.1, "a full queue")
        time.sleep(0.3)
        assert source.backlog == 0.1


def test_an_unknown_name_lists_the_known_ones(room):
    with pytest.raises(portaudio.NoDevice, match=r"named 'jabra'.*--input.*'table-microphone'"):
        Microphone("jabra").open()
