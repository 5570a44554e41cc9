"""A forked player is killed at a random moment, and the folder is taken over."""

import os
import signal
import time
from itertools import count
from random import Random

import pytest

from companion.events.actions import Signal
from companion.events.state import Phase
from companion.journal.folder import read_history
from companion.journal.journal import Journal
from tests.referee.table import Table

# Every line changes the top card, the turn or the phase.
GAME = ("spar ni", "spar to", "pass", "spar tre", "trekker", "spar fire", "spar fem, ferdig")
SETUP = "nytt spill"


def place(table):
    state = table.state
    return (state.top, state.turn, state.hands) if state.phase is Phase.PLAYING else None


def places():
    table = Table()
    return [place(table.say(line)) for line in GAME]


def play_for_ever(folder, done, ticks):
    with Journal(folder) as journal:
        table = Table(journal=journal)
        for move in count(done):
            if move % len(GAME) == 0:
                table.say(SETUP)
            table.actions.clear()
            if Signal.TICK in table.say(GAME[move % len(GAME)]).actions:
                os.write(ticks, b".")


def ticks_before_a_kill(folder, done, delay):
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            play_for_ever(folder, done, writer)
        finally:
            os._exit(1)
    os.close(writer)
    with os.fdopen(reader, "rb") as pipe:
        first = pipe.read(1) if delay > 0 else b""
        time.sleep(abs(delay))
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        return len(first + pipe.read())


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_two_hundred_kills_lose_no_move_that_got_its_tick(tmp_path):
    random, expected, done = Random(4), places(), 0
    for kill in range(200):
        # A negative delay counts from the fork, so some kills fall in the start-up.
        ticked = done + ticks_before_a_kill(tmp_path, done, random.uniform(-0.003, 0.006))
        with Journal(tmp_path) as journal:
            resumed = place(Table(saved=journal.saved))
        done = ticked + (resumed != expected[(ticked - 1) % len(GAME)])  # saved, but not yet ticked
        assert resumed == expected[(done - 1) % len(GAME)], kill
        assert len(read_history(tmp_path).games) == done // len(GAME), kill
    assert done > 100
