import json
import os
import pty
import subprocess
import sys

import pytest

from companion.terminal.live import MOST_WAITING

# Far more than a pipe or a terminal holds. The file shows that the game got to its end.
GAME = """
import pathlib, sys, time
from companion.events.actions import SayKind
from companion.events.outputs import Sentence
from companion.terminal.live import open_terminal
from companion.terminal.notes import note

with open_terminal(sys.argv[2] == "json", "") as terminal:
    for n in range(6000):
        terminal.notify(n, Sentence(SayKind.INFO, f"Kløver {n}"))
        note("." * 50)
    print(file=open(sys.argv[1], "w"), flush=True)
    sys.stdin.read()
"""


def play(tmp_path, form, **streams):
    os.mkfifo(played := tmp_path / "played")
    command = [sys.executable, "-c", GAME, played, form]
    env = os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "ascii"}
    game = subprocess.Popen(command, stdin=subprocess.PIPE, env=env, **streams)
    played.read_text()
    return game


@pytest.mark.slow
@pytest.mark.timeout(60)
@pytest.mark.parametrize(("channel", "form"), [(os.pipe, "json"), (pty.openpty, "screen")])
def test_a_reader_that_stalls_stops_neither_the_game_nor_its_end(tmp_path, channel, form):
    reader, writer = channel()
    with play(tmp_path, form, stdout=writer, stderr=writer) as game:
        game.communicate()
    assert game.returncode == 0
    os.close(reader)
    os.close(writer)


@pytest.mark.timeout(60)
def test_a_reader_that_wakes_gets_whole_lines_and_the_latest(tmp_path):
    with play(tmp_path, "json", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as game:
        lines = [json.loads(line) for line in game.communicate()[0].splitlines()]
    assert MOST_WAITING <= len(lines) < 6000
    assert [line["t"] for line in lines[-MOST_WAITING:]] == list(range(6000 - MOST_WAITING, 6000))
    assert lines[-1]["text"] == "Kløver 5999"
