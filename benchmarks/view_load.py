"""Tick and buzzer with twenty open pages, one of them stalled, beside the same with none.

Moves and presses go through the real inbox, loop, referee, journal and view. The pages are
WebSocket clients in another process, which does not share the interpreter, as phones would not.
"""

import argparse
import asyncio
import itertools
import multiprocessing
import random
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue

import aiohttp
import numpy as np

from companion.app.assembly import SWITCH_SECONDS
from companion.app.inbox import Inbox, Order
from companion.app.loop import Loop
from companion.events.actions import Signal
from companion.events.inputs import Event, Heard
from companion.events.outputs import Notice
from companion.events.state import Preferences
from companion.journal.journal import Journal
from companion.language.parser import parse
from companion.referee.referee import Referee
from companion.view.server import TableView

PAGES = 20
PATIENCE = 30.0
ROUND_SECONDS = 4.0  # shorter than the view's patience, so that the stalled page stays connected
MOVES = ("trekker", "spar to", "trekker", "spar tre")  # the hands never run out


class Stopwatch:
    """The last output, so that whatever the view's `notify` costs is counted."""

    def __init__(self) -> None:
        self.signals: SimpleQueue[tuple[Signal, float]] = SimpleQueue()

    def notify(self, t: float, notice: Notice) -> None:
        if isinstance(notice, Signal):
            self.signals.put((notice, time.monotonic()))


class Players:
    def __init__(self, inbox: Inbox, stopwatch: Stopwatch) -> None:
        self._inbox, self._stopwatch = inbox, stopwatch
        self._moves = itertools.cycle(MOVES)

    def delay(self, wanted: Signal, phrase: str = "") -> float:
        """In ms from when it was due, since the posting thread waits for the interpreter too."""
        reading = parse(phrase) if phrase else None
        due = time.monotonic() + random.uniform(0.01, 0.05)
        time.sleep(max(0.0, due - time.monotonic()))
        if reading:
            t = self._inbox.clock()
            self._inbox.post(Heard(t, t, t, (reading,)))
        else:
            self._inbox.press()
        signal, at = self._stopwatch.signals.get(timeout=PATIENCE)
        if signal is not wanted:
            raise RuntimeError(f"wanted a {wanted}, and got a {signal}")
        return 1000 * (at - due)

    def play_a_round(self, delays: dict[Signal, list[float]]) -> None:
        end = time.monotonic() + ROUND_SECONDS
        while time.monotonic() < end:
            delays[Signal.TICK].append(self.delay(Signal.TICK, next(self._moves)))
            delays[Signal.KNOCK].append(self.delay(Signal.KNOCK))


async def hold_pages(url: str, code: str, pipe: Connection) -> None:
    received = [0] * PAGES

    async def follow(number: int, page: aiohttp.ClientWebSocketResponse) -> None:
        async for _ in page:
            received[number] += 1
            await page.send_str("ok")

    jar = aiohttp.CookieJar(unsafe=True)  # or it takes no cookie from an IP address
    async with aiohttp.ClientSession(url, headers={"Origin": url[:-1]}, cookie_jar=jar) as phone:
        await phone.post("/api/join", json={"code": code}, raise_for_status=True)
        _stalled, *pages = [await phone.ws_connect("/api/live") for _ in range(PAGES)]
        following = asyncio.gather(*itertools.starmap(follow, enumerate(pages, 1)))
        pipe.send("open")
        await asyncio.to_thread(pipe.recv)
        following.cancel()
        with suppress(asyncio.CancelledError):
            await following
    pipe.send(min(received[1:]))


def run_pages(url: str, code: str, pipe: Connection) -> None:
    while pipe.recv():
        asyncio.run(hold_pages(url, code, pipe))


@contextmanager
def pages_open(pipe: Connection, updates: list[int]) -> Iterator[None]:
    pipe.send(True)
    pipe.recv()
    yield
    pipe.send("close")
    updates.append(pipe.recv())


def events(inbox: Inbox) -> Iterator[Event]:
    while (message := inbox.take(PATIENCE)) is not Order.STOP:
        if isinstance(message, Event):
            yield message


def measure(view: TableView, players: Players, rounds: int) -> None:
    pipe, theirs = multiprocessing.Pipe()
    spawn = multiprocessing.get_context("spawn")
    spawn.Process(target=run_pages, args=(view.url, view.code, theirs), daemon=True).start()
    theirs.close()
    alone: dict[Signal, list[float]] = {Signal.TICK: [], Signal.KNOCK: []}
    watched: dict[Signal, list[float]] = {Signal.TICK: [], Signal.KNOCK: []}
    updates: list[int] = []
    players.delay(Signal.TICK, "spar ni")
    for _ in range(rounds):
        with pages_open(pipe, updates):
            players.play_a_round(watched)
        players.play_a_round(alone)
    pipe.send(False)
    print(f"{rounds} rounds each way; every working page got at least {sum(updates)} updates")
    for name, signal in (("tick", Signal.TICK), ("buzzer", Signal.KNOCK)):
        report(name, alone[signal], watched[signal])


def report(name: str, alone: list[float], watched: list[float]) -> None:
    before, after = (np.percentile(delays, [50, 99]) for delays in (alone, watched))
    for label, delays, (median, p99) in (("no", alone, before), (PAGES, watched, after)):
        print(f"{name:<7}{label} pages   median {median:6.2f} ms   p99 {p99:6.2f} ms", end="")
        print(f"   n = {len(delays)}")
    median, p99 = after / before
    print(f"{name:<7}ratio      median {median:6.2f}      p99 {p99:6.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10)
    rounds = parser.parse_args().rounds
    random.seed(1)
    sys.setswitchinterval(SWITCH_SECONDS)
    inbox, stopwatch = Inbox(), Stopwatch()
    with (
        tempfile.TemporaryDirectory() as state,
        Journal(Path(state)) as journal,
        TableView(inbox.tap, "127.0.0.1", 0, None) as view,
    ):
        referee = Referee(Preferences(), players=3, cards=5)
        table = Loop(referee, [view, stopwatch], journal=journal, clock=inbox.clock)
        loop = threading.Thread(target=table.run, args=(events(inbox),))
        loop.start()
        try:
            measure(view, Players(inbox, stopwatch), rounds)
        finally:
            inbox.post(Order.STOP)
            loop.join()


if __name__ == "__main__":
    main()
