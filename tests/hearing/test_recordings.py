import numpy as np
import pytest
import soundfile

from companion.audio.recordings import read_blocks, read_whole
from companion.base.errors import BadInput

FORMATS = ["wav", "flac", "ogg", "mp3"]


def write_tone(path, rate=44100, channels=2, seconds=4):
    tone = 0.3 * np.sin(2 * np.pi * 440 * np.arange(rate * seconds) / rate)
    hiss = np.random.default_rng(0).normal(0, 0.01, (len(tone), channels))
    soundfile.write(path, tone[:, None] + hiss, rate)
    return path


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (44100, 2)])
def test_any_format_rate_and_channel_count_becomes_mono_16_khz(tmp_path, suffix, rate, channels):
    wave = read_whole(write_tone(tmp_path / f"tone.{suffix}", rate, channels))
    assert len(wave) == pytest.approx(4 * 16000, rel=0.03)
    pitch = np.abs(np.fft.rfft(wave)).argmax() * 16000 / len(wave)
    assert pitch == pytest.approx(440, abs=1)


def test_a_recording_comes_in_small_blocks(tmp_path):
    blocks = read_blocks(write_tone(tmp_path / "tone.wav", 96000, 6, seconds=5))
    assert max(map(len, blocks)) < 16000


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_cut_off_file_is_refused_in_one_message(tmp_path, capfd, suffix):
    path = write_tone(tmp_path / f"tone.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(BadInput, match=rf"tone\.{suffix} is cut off"):
        read_whole(path)
    assert capfd.readouterr().err == ""


def test_a_wav_written_to_a_pipe_is_not_taken_for_cut_off(tmp_path):
    path = write_tone(tmp_path / "piped.wav", 16000, 1)
    data = bytearray(path.read_bytes())
    data[4:8] = data[40:44] = (0x7FFFF000).to_bytes(4, "little")
    path.write_bytes(data)
    assert len(read_whole(path)) == 4 * 16000


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), (b"", "is empty"), (b"spar fem\n" * 99, "is not audio")],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    path = tmp_path / "bad.wav"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(BadInput, match=rf"bad\.wav.*{cause}"):
        read_whole(path)


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    soundfile.write(tmp_path / "nan.wav", np.full(16000, np.nan), 16000, "FLOAT")
    assert not read_whole(tmp_path / "nan.wav").any()
