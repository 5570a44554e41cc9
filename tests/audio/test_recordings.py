import io
import os
import threading

import av
import numpy as np
import pytest
import soundfile

from companion.audio.recordings import read_blocks, read_whole, write_flac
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


@pytest.mark.parametrize("suffix", [*FORMATS, "aiff"])
def test_a_cut_off_file_is_read_as_far_as_it_goes_with_one_note(tmp_path, caplog, suffix):
    path = write_tone(tmp_path / f"tone.{suffix}")
    whole = read_whole(path)
    assert caplog.messages == []
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    cut = read_whole(path)
    assert len(cut) / len(whole) == pytest.approx(2 / 3, abs=0.1)
    assert cut[:-200] == pytest.approx(whole[: len(cut) - 200], abs=1e-3)
    if suffix != "ogg":  # which states no length
        (message,) = caplog.messages
        assert f"tone.{suffix} is cut off" in message
        assert f"{len(cut) / 16000:.1f} s" in message


@pytest.mark.parametrize("stated", [0, 2, 32000, 100_001, 127_000, 0x7FFFF000, 0xFFFFFFFF])
def test_a_wav_whose_header_was_never_put_right_is_read_whole(tmp_path, stated):
    path = write_tone(tmp_path / "tone.wav", 16000, 1)
    whole, data = read_whole(path), bytearray(path.read_bytes())
    data[4:8] = data[40:44] = stated.to_bytes(4, "little")
    path.write_bytes(data)
    assert np.array_equal(read_whole(path), whole)


def test_the_tags_after_a_wavs_sound_are_no_sound(tmp_path):
    path = write_tone(tmp_path / "tone.wav", 16000, 1)
    path.write_bytes(path.read_bytes() + b"id3 " + (9000).to_bytes(4, "little") + b"x" * 9000)
    assert len(read_whole(path)) == 4 * 16000
    path.write_bytes(path.read_bytes() * 2)
    assert len(read_whole(path)) == 8 * 16000


class Pipe(io.BytesIO):
    def seekable(self):
        return False


def encoded(kind, codec, rate=48000, layout="mono", sink=io.BytesIO):
    """Two seconds of silence, then two of noise, which misleads an estimate from the bit rate."""
    channels = av.AudioLayout(layout).nb_channels
    noise = np.random.default_rng(0).normal(0, 0.1, (channels, 4 * rate)).astype(np.float32)
    noise[:, : 2 * rate] = 0
    frame = av.AudioFrame.from_ndarray(noise, "fltp", layout)
    frame.rate = rate
    with av.open(file := sink(), "w", kind) as container:
        options = {"flags": "+qscale", "global_quality": "236"} if codec == "mp3" else {}
        stream = container.add_stream(codec, rate, options, layout=layout)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


AS_PEOPLE_HAVE_THEM = {
    "M4A from a phone": [("ipod", "aac")],
    "WebM from a browser": [("webm", "libopus")],
    "piped FLAC": [("flac", "flac", 48000, "mono", Pipe)],
    "piped MP3 with a variable rate": [("mp3", "mp3", 48000, "mono", Pipe)],
    "joined MP3": [("mp3", "mp3")] * 2,
    "joined MP3 of two kinds": [("mp3", "mp3"), ("mp3", "mp3", 22050, "stereo")],
    "joined WAV": [("wav", "pcm_s16le"), ("wav", "pcm_s24le", 44100, "stereo")],
    "three joined WAVs": [("wav", "pcm_s24le", 44100, "stereo")] * 3,
    "piped AAC": [("adts", "aac", 48000, "mono", Pipe)],
    "chained Ogg": [("ogg", "libopus")] * 2,
    "chained Ogg of two kinds": [("ogg", "libopus"), ("ogg", "libopus", 24000, "stereo")],
}


@pytest.mark.parametrize("name", AS_PEOPLE_HAVE_THEM)
def test_a_file_is_read_to_its_end_whatever_its_name(tmp_path, caplog, name):
    parts = AS_PEOPLE_HAVE_THEM[name]
    path = tmp_path / "kveld: 50%d.wav"
    path.write_bytes(b"".join(encoded(*part) for part in parts))
    wave = read_whole(path)
    assert len(wave) / 16000 == pytest.approx(4 * len(parts), abs=0.2)
    assert wave[-8000:-4000].std() > 0.02
    assert caplog.messages == []


def test_a_cut_off_mp3_with_a_variable_rate_gets_its_note(tmp_path, caplog):
    data = encoded("mp3", "mp3")
    (tmp_path / "cut.mp3").write_bytes(data[: len(data) * 2 // 3])
    assert len(read_whole(tmp_path / "cut.mp3")) > 2.5 * 16000
    assert "cut off" in caplog.text


@pytest.mark.parametrize("name", AS_PEOPLE_HAVE_THEM)
def test_a_file_cut_or_damaged_anywhere_is_read_or_refused_by_name(tmp_path, name):
    data = b"".join(encoded(*part) for part in AS_PEOPLE_HAVE_THEM[name])
    rng, path = np.random.default_rng(0), tmp_path / "torn.wav"
    for at in np.geomspace(10, len(data) - 1, 6).astype(int):
        for tail in (b"", rng.bytes(300) + data[at + 300 :]):
            path.write_bytes(data[:at] + tail)
            try:
                assert np.isfinite(read_whole(path)).all()
            except BadInput as error:
                assert "torn.wav" in str(error)


def test_a_named_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    data = encoded("flac", "flac", sink=Pipe)
    threading.Thread(target=pipe.write_bytes, args=[data], daemon=True).start()
    assert len(read_whole(pipe)) == 4 * 16000


def test_a_playlist_opens_no_other_file(tmp_path):
    write_tone(tmp_path / "tone.wav")
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile tone.wav\n")
    with pytest.raises(BadInput, match="not audio"):
        read_whole(tmp_path / "list.wav")


def test_a_written_clip_is_flac_that_others_can_read(tmp_path):
    samples = np.random.default_rng(0).uniform(-1.5, 1.5, 20000).astype(np.float32)
    write_flac(tmp_path / "clip.flac", samples)
    read, rate = soundfile.read(tmp_path / "clip.flac")
    assert rate == 16000
    assert read == pytest.approx(samples.clip(-1, 1), abs=1e-4)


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
