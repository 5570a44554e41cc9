import os

import pytest

from benchmarks.virtual_room import wait_until
from companion.voice import espeak, piper, synthesiser
from companion.voice.synthesiser import Synthesiser, natural_voice

pytestmark = pytest.mark.usefixtures("needs_espeak")
RULING = "Spiller to sa Olsen."


def is_espeaks(sound, text):
    return sound.pcm.tobytes() == espeak.synthesise(text).pcm.tobytes()


def put_voice(models_dir, name=piper.NORWEGIAN):
    folder = piper.voice_folder(models_dir)
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(b"no model")
    (folder / f"{name}.json").write_text("{}")
    return folder / name


@pytest.mark.slow
def test_piper_speaks_what_is_ready_and_espeak_what_cannot_wait(piper_voice):
    warnings = []
    with Synthesiser(piper_voice, warnings.append) as voice:
        voice.prepare([RULING])
        wait_until(lambda: voice.cached_bytes, "the prepared sentence")
        ready = voice.sound(RULING, hurried=lambda: True)
        hurried = voice.sound("Ja.", hurried=lambda: True)
        awaited = voice.sound("Ja.", hurried=lambda: False)
    assert 0.5 < ready.seconds < 5
    assert not is_espeaks(ready, RULING)
    assert is_espeaks(hurried, "Ja.")
    assert not is_espeaks(awaited, "Ja.")
    assert not warnings


@pytest.mark.slow
def test_a_sentence_is_joined_from_parts_where_piper_is_too_slow(piper_voice, monkeypatch):
    monkeypatch.setattr(synthesiser, "WORTH_WAITING_SECONDS", 0)
    parts = ["spar fem", "passer ikke på", "ruter ni"]
    with Synthesiser(piper_voice, print) as voice:
        voice.prepare([*parts, "passer"])
        wait_until(lambda: len(voice._prepared) == 4, "the parts")
        made = [voice.sound(part, hurried=lambda: False) for part in parts]
        whole = voice.sound("Ruter ni passer ikke på spar fem.", hurried=lambda: False)
        other = voice.sound("Ruter ti passer ikke på spar fem.", hurried=lambda: True)
    assert whole.pcm.tobytes().startswith(made[2].pcm.tobytes())
    assert whole.pcm.tobytes().endswith(made[0].pcm.tobytes())
    assert whole.seconds == pytest.approx(sum(part.seconds for part in made) + 0.08, abs=0.001)
    assert is_espeaks(other, "Ruter ti passer ikke på spar fem.")


def test_a_broken_piper_voice_falls_back_and_says_so_once(tmp_path):
    warnings = []
    with Synthesiser(put_voice(tmp_path), warnings.append) as voice:
        for text in (RULING, "Ja."):
            assert is_espeaks(voice.sound(text, hurried=lambda: False), text)
    (warning,) = warnings
    assert piper.NORWEGIAN in warning
    assert "olsen setup" in warning


def test_the_cache_is_bounded_and_keeps_the_prepared_sentences(monkeypatch):
    monkeypatch.setattr(synthesiser, "RECENT_BYTES", 100_000)
    with Synthesiser(None, print) as voice:
        voice.prepare([RULING])
        prepared = wait_until(lambda: voice.cached_bytes, "the prepared sentence")
        first = voice.sound(RULING, lambda: True)
        made = sum(voice.sound(f"Spar {n}.", lambda: True).pcm.nbytes for n in range(2, 10))
        assert made > 100_000 >= voice.cached_bytes - prepared
        assert voice.sound(RULING, lambda: True) is first


@pytest.mark.parametrize(
    ("choice", "megabytes", "natural"),
    [("auto", 430, False), ("auto", 920, True), ("piper", 430, True), ("espeak", 4000, False)],
)
def test_the_voice_fits_the_machine(choice, megabytes, natural, tmp_path, monkeypatch):
    model = put_voice(tmp_path)
    put_voice(tmp_path, "en_US-ljspeech-medium.onnx")
    sizes = {"SC_PHYS_PAGES": megabytes, "SC_PAGE_SIZE": 1_000_000}
    monkeypatch.setattr(os, "sysconf", sizes.get)
    assert natural_voice(choice, tmp_path)[0] == (model if natural else None)


def test_asking_for_a_voice_that_is_not_installed_names_the_cure(tmp_path):
    assert natural_voice("auto", tmp_path) == (None, None)
    assert "olsen setup" in natural_voice("piper", tmp_path)[1]
