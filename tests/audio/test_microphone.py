import os
import subprocess
import time

import numpy as np
import pytest

from benchmarks.virtual_room import OLSEN, wait_until
from companion.audio import microphone, portaudio
from companion.audio.microphone import Microphone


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
    assert second.max() == pytest.approx(0.5, abs=0.01)
    assert list(times) == sorted(times)


def test_garbage_from_a_driver_becomes_sound_that_can_be_measured(file_microphone, room):
    (room.folder / "in.raw").write_bytes(np.random.default_rng(0).bytes(1 << 20))
    with Microphone(file_microphone) as source:
        sound = np.concatenate([source.read(10)[1] for _ in range(20)])
    assert 0 < sound.var() < 100


def test_sound_that_nobody_reads_does_not_pile_up(file_microphone, monkeypatch):
    monkeypatch.setattr(microphone, "MOST_WAITING_BLOCKS", 5)
    with Microphone(file_microphone) as source:
        wait_until(lambda: source.backlog >= 0.1, "a full queue")
        time.sleep(0.3)
        assert source.backlog == 0.1


def test_an_unknown_name_lists_the_known_ones(room):
    with pytest.raises(portaudio.NoDevice, match=r"named 'jabra'.*--input.*'table-microphone'"):
        Microphone("jabra")


def test_a_device_named_in_latin_1_is_listed_and_opens_by_its_name(room):
    with (room.folder / "alsa.conf").open("ab") as devices:
        devices.write('pcm."blå-mikrofon" { type null }\n'.encode("latin-1"))
    portaudio.rescan()
    assert "table-microphone" in portaudio.names("input")
    with Microphone("Blå-mik") as source:
        assert source.read(10)


@pytest.mark.parametrize(("status", "cure"), [(0, "systemctl stop olsen"), (3, "Plug one in")])
def test_it_says_when_the_service_holds_the_card(room, tmp_path, status, cure):
    room.name_devices({})
    (tmp_path / "systemctl").write_text(f"#!/bin/sh\nexit {status}\n")
    (tmp_path / "systemctl").chmod(0o755)
    done = subprocess.run(
        [*OLSEN, "record", tmp_path / "clips"],
        env=os.environ | {"PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert cure in done.stderr
