"""The real `olsen listen` on a virtual microphone, with a voice kept out of training."""

import json
import signal
import subprocess
import urllib.error
import urllib.request

import numpy as np
import pytest

from benchmarks.virtual_room import DEVICES, OLSEN, listen, wait_until
from companion.language import notices
from tests.app.playing import TWO_PLAYERS

pytestmark = pytest.mark.slow


def test_a_spoken_game_with_a_forgotten_call_and_a_made_one(room, pins, speeches):
    def knock(printed):
        wait_until(lambda: not pins.buzzer.state, "the tick to end")
        beeps = pins.beeps
        pins.press()
        printed.expect(signal="knock")
        assert pins.beeps > beeps
        return printed.expect(kind="ruling")["text"]

    def play(printed):
        def lay(words, **state):
            room.say(words)
            printed.expect(signal="tick")
            printed.expect(type="state", **state)

        speeches.until("Klar")
        lay("spar konge", top="spar konge")
        lay("spar fire og ruter fire", hands=[3, 5])
        lay("ruter dame og kløver dame", hands=[3, 3])
        lay("kløver knekt og hjerter knekt", hands=[1, 3])
        assert "trekk" in knock(printed).lower()
        printed.expect(hands=[4, 3])
        speeches.until("rekk")
        lay("hjerter fem og spar fem, Olsen", hands=[4, 1])
        assert "rakk å si Olsen" in knock(printed)
        speeches.until("rakk å si")
        lay("spar dame", hands=[3, 1])
        lay("spar åtte", phase="over")

    printed = listen(TWO_PLAYERS, play)
    assert printed.status == 0
    assert {"phase": "over", "hands": [3, 0], "out": [2]}.items() <= printed.lines[-1].items()
    times = [line["t"] for line in printed.lines]
    assert times == sorted(times)


def test_it_does_not_take_its_own_voice_for_a_player_and_resumes_a_saved_game(room, speeches):
    def begin(printed):
        speeches.until("Klar")
        room.say("spar konge")
        printed.expect(top="spar konge")

    listen(TWO_PLAYERS, begin)
    speeches.said.clear()
    room.name_devices({"table-microphone": "microphone.monitor", "table-loudspeaker": "microphone"})

    def hear_itself(printed):
        speeches.until("sin tur")
        room.say("spar dame")
        printed.expect(top="spar dame")

    lines = listen([], hear_itself).lines
    assert lines[0]["text"] == "Det ligger spar konge."
    assert [line["text"] for line in lines if line["type"] == "heard"] == ["spar dame"]


def test_a_ruling_does_not_wait_for_the_rules_to_be_explained(room, pins, speeches):
    def play(printed):
        speeches.until("Klar")
        room.say("spar konge")
        room.say("hvordan er reglene")
        wait_until(lambda: speeches.said, "the explanation to begin")
        pins.press()
        ruling = printed.expect(kind="ruling")["text"]
        wait_until(lambda: ruling in speeches.said, "the ruling")
        assert not any("Olsen" in text for text in speeches.said)  # the last of the rules

    listen(TWO_PLAYERS, play)


def start(*options, stdin):
    command = [*OLSEN, "listen", "--json", *DEVICES, *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, stdin=stdin, encoding="utf-8", **pipes)


def next_line(process, **fields):
    return next(x for x in map(json.loads, process.stdout) if fields.items() <= x.items())


def test_enter_and_the_loudspeaker_stand_in_and_sigterm_ends_it(room, tmp_path):
    record = ["parec", "-d", "loudspeaker.monitor", "--format=s16le", "--channels=1", "--rate=8000"]
    heard = tmp_path / "loudspeaker.raw"

    def sounding():
        """By sample, above the hum that keeps a loudspeaker awake."""
        return np.abs(np.fromfile(heard, "<i2")) > 32

    def longest_tone():
        """Seconds of the knock's pitch, in tenths."""
        raw = heard.read_bytes()
        tenths = np.frombuffer(raw[: len(raw) // 1600 * 1600], "<i2").reshape(-1, 800)
        return np.sum(np.abs(np.fft.rfft(tenths)).argmax(axis=1) == 100) / 10

    with (
        heard.open("wb") as file,
        subprocess.Popen([*record, "--latency-msec=100"], stdout=file) as recorder,
        start(*TWO_PLAYERS, stdin=subprocess.PIPE) as olsen,
    ):
        try:
            next_line(olsen, type="state")
            wait_until(lambda: sounding().any(), "it to say that it is ready")
            wait_until(lambda: not sounding()[-4000:].any(), "it to finish")
            room.say("spar konge")
            next_line(olsen, phase="playing")
            olsen.stdin.write("\n")
            olsen.stdin.close()  # and the end of input does not end the game
            next_line(olsen, signal="knock")
            next_line(olsen, kind="ruling")
            wait_until(lambda: longest_tone() >= 0.3, "the knock in the loudspeaker")
        finally:
            recorder.terminate()
            olsen.send_signal(signal.SIGTERM)
        assert json.loads(olsen.stdout.readlines()[-1])["type"] == "state"
        notes = olsen.stderr.read()
    assert olsen.returncode == 0
    assert "Enter is the button" in notes
    assert all(line.startswith("olsen: ") for line in notes.splitlines())


def test_a_closed_pipe_ends_it_quietly(room):
    with start(stdin=subprocess.PIPE) as olsen:
        try:
            next_line(olsen, type="state")
            olsen.stdout.close()
            olsen.stdin.write("\n")
            olsen.stdin.flush()
            assert olsen.wait(timeout=40) == 0
        finally:
            olsen.kill()
        assert "Error" not in olsen.stderr.read()


def test_the_view_is_served_and_its_code_is_spoken(room, speeches, view_settings):
    def play(printed):
        view = printed.lines[0]
        assert view["type"] == "view"
        code = notices.view_code(view["code"])
        speeches.until(code)
        with pytest.raises(urllib.error.HTTPError, match="401"):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                view["url"] + "api/state"
            )
        room.say("hva er koden")
        printed.expect(meaning=["ask-code"])
        printed.expect(text=code)

    assert listen(["--view", *view_settings], play).status == 0
