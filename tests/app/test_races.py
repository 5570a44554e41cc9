"""Nothing waits on anything: the real `olsen listen`, in a process of its own, with one part made
to hang, lag or fail at the worst moment."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest

from benchmarks.virtual_room import DEVICES, ENTRY, wait_until
from companion.language import notices as words
from companion.voice import espeak, piper
from tests.app.playing import TWO_PLAYERS

pytestmark = pytest.mark.slow
SPEAKER = {"table-loudspeaker": "loudspeaker"}
MICROPHONE = {"table-microphone": "microphone.monitor"}

# Files in the process's folder steer it, and `snd` there stands in for /dev/snd.
PRELUDE = """
import os, pathlib, sys, time
from companion.hearing.frontend.echo import EchoCanceller
from companion.hearing.recogniser import Recogniser
from companion.voice import piper

def before(name, action, kind=Recogniser):
    real = getattr(kind, name)
    setattr(kind, name, lambda *given, **named: (action(*given), real(*given, **named))[1])

def wait_while(flag):
    pathlib.Path(flag + "-reached").touch()
    while os.path.exists(flag):
        time.sleep(0.02)

def speaks(echo, began, ended, text, *_):
    if os.path.exists("fail-once"):
        raise ZeroDivisionError(os.remove("fail-once"))
    with open("spoken", "a", encoding="utf-8") as log:
        print(time.time() + ended - began, text, file=log)

before("__init__", lambda *_: wait_while("loading"))
before("feed", lambda *_: os.path.exists("lagging") and wait_while("lagging"))
before("speaks", speaks, EchoCanceller)
glob = pathlib.Path.glob
pathlib.Path.glob = lambda p, name: glob(pathlib.Path("snd") if str(p) == "/dev/snd" else p, name)
piper.FIRST_TIMEOUT_SECONDS = 2
"""


class Box:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        (folder / "snd").mkdir()
        (folder / "spoken").touch()

    def start(self, *command, stdout=None, prelude=""):
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", PRELUDE + prelude + ENTRY, *command, "--json", *DEVICES],
            stdin=subprocess.PIPE,
            stdout=stdout or self._stack.enter_context((self.folder / "printed").open("wb")),
            cwd=self.folder,
            env=os.environ | {"GPIOZERO_PIN_FACTORY": "mock", "PATH": f".:{os.defpath}"},
            bufsize=0,
        )
        self._stack.enter_context(self.process)
        self._stack.callback(self.process.kill)

    def flag(self, name):
        (self.folder / name).touch()
        return self.folder / name

    def script(self, name, body):
        (self.folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.folder / name).chmod(0o755)

    def press(self):
        self.process.stdin.write(b"\n")

    def lines(self, **fields):
        whole = (self.folder / "printed").read_bytes().split(b"\n")[:-1]
        return [line for line in map(json.loads, whole) if fields.items() <= line.items()]

    def prints(self, **fields):
        return wait_until(lambda: self.lines(**fields), str(fields))[0]

    def spoken(self):
        return (self.folder / "spoken").read_text("utf-8").splitlines()

    def says(self, text, *, finishes=True):
        wait_until(lambda: any(text in line for line in self.spoken()), f"{text!r} to be said")
        if finishes:
            wait_until(lambda: time.time() > float(self.spoken()[-1].split()[0]) + 1, "quiet")


@pytest.fixture
def box(room, tmp_path):
    with ExitStack() as stack:
        yield Box(tmp_path, stack)


def loud_seconds(pcm, rate):
    frames = pcm[: len(pcm) // (rate // 50) * (rate // 50)].reshape(-1, rate // 50).std(axis=1)
    return np.sum(frames > 0.05 * frames.max()) / 50


def test_an_unplugged_microphone_does_not_lose_its_own_announcement(room, box):
    node = box.flag("snd/pcmC1D0c")
    box.start("listen")
    box.says("Klar")
    record = ["parec", "-d", "loudspeaker.monitor", "--format=s16le", "--channels=1", "--rate=8000"]
    with (
        (box.folder / "heard").open("wb") as file,
        subprocess.Popen([*record, "--latency-msec=50"], stdout=file) as recorder,
    ):
        try:
            room.unplug("microphone")
            box.says("mikrofonen", finishes=False)
            node.unlink()
            box.says("ledningen")
        finally:
            recorder.terminate()
    whole = espeak.synthesise(words.NO_MICROPHONE)
    heard = np.fromfile(box.folder / "heard", "<i2")
    assert loud_seconds(heard, 8000) > 0.85 * loud_seconds(whole.pcm, whole.rate)


def test_a_second_press_does_not_overtake_speech_that_came_before_it(room, box):
    box.start("listen", *TWO_PLAYERS)
    box.says("Klar")
    room.say("spar konge")
    box.prints(top="spar konge")
    time.sleep(2)
    lagging = box.flag("lagging")
    room.say("spar dame")
    box.press()
    box.prints(signal="knock")
    time.sleep(0.6)
    box.press()
    time.sleep(0.1)
    lagging.unlink()
    card, ruling = box.prints(meaning=["card:spar dame"]), box.prints(kind="ruling")
    assert box.lines().index(card) < box.lines().index(ruling)


def test_a_sentence_on_which_espeak_hangs_is_still_said(room, box):
    real = shutil.which("espeak-ng")
    box.script("espeak-ng", f'rm hang-once 2>/dev/null && exec sleep 60\nexec {real} "$@"')
    box.start("listen")
    box.says("Klar")
    time.sleep(2)  # for the sentences that are made ahead
    hang = box.flag("hang-once")
    room.say("hva er koden")
    box.says("Visningen", finishes=False)
    assert not hang.exists()


def test_a_hung_piper_is_given_up(box, models_dir):
    piper.voice_folder(models_dir).mkdir(parents=True)
    for name in (piper.NORWEGIAN, f"{piper.NORWEGIAN}.json"):
        (piper.voice_folder(models_dir) / name).touch()
    box.script("hung", "exec sleep 60")
    box.start("doctor", "--only", "loudspeaker", prelude="sys.executable = './hung'\n")
    assert "did not answer in time" in box.prints(status="fault")["text"]


def test_the_voice_outlives_an_exception(room, box):
    failure = box.flag("fail-once")
    box.start("listen")
    wait_until(lambda: not failure.exists(), "the exception")
    time.sleep(2)
    room.say("hva er koden")
    box.says("Visningen", finishes=False)


def test_a_reader_that_stalls_stops_neither_the_referee_nor_its_end(room, box):
    unread, output = os.pipe()
    fcntl.fcntl(output, fcntl.F_SETPIPE_SZ, 4096)
    os.write(output, bytes(4096))
    with os.fdopen(unread), os.fdopen(output, "wb") as stdout:
        box.start("listen", stdout=stdout)
        box.says("Klar")
        room.say("hva er koden")
        box.says("Visningen", finishes=False)
        box.process.terminate()
        assert box.process.wait(timeout=30) == 0


def test_a_card_that_appears_while_the_models_load_is_found(room, box):
    room.name_devices(SPEAKER)
    loading = box.flag("loading")
    box.start("listen", *TWO_PLAYERS)
    wait_until((box.folder / "loading-reached").exists, "the models to be loading")
    room.name_devices(SPEAKER | MICROPHONE)
    box.flag("snd/pcmC1D0c")
    loading.unlink()
    box.says("Klar")
    assert not box.lines(signal="fault")
    room.say("spar konge")
    box.prints(top="spar konge")


def test_a_loudspeaker_that_was_absent_is_looked_for_again(room, box):
    room.name_devices(MICROPHONE)
    box.start("listen", *TWO_PLAYERS)
    box.prints(text=words.NO_LOUDSPEAKER)
    room.name_devices(SPEAKER | MICROPHONE)
    box.says(words.SPEAKING_AGAIN)
    room.say("spar konge")
    box.prints(top="spar konge")
