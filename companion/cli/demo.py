"""`olsen demo`: the bundled game through the real recogniser."""

import argparse
import math
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from importlib.resources import as_file, files
from pathlib import Path

from companion.audio.recordings import read_blocks
from companion.cli import ears, options, replay, showing
from companion.cli.notes import note
from companion.events.inputs import Clock, Event
from companion.events.state import Preferences
from companion.hearing.ear import Ear
from companion.hearing.sound import RATE, Samples
from companion.live.inbox import Inbox, Order
from companion.live.listener import LevelMeter
from companion.referee.referee import Referee
from companion.settings import Settings, load
from companion.table import Aside, Table

LINGER_SECONDS = 60.0  # how long the page stays up when there is nobody to press Ctrl-C


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    options.add_view(parser)


def run(args: argparse.Namespace) -> int:
    settings = load(args.config)
    if args.config is None:  # the game was not played by this family's house rules
        settings = replace(settings, preferences=Preferences())
    settings = options.with_options(settings, args)
    with as_file(files("companion") / "demo" / "game.opus") as game:
        if args.view:
            _show(game, settings, args)
        else:
            replay.replay(str(game), settings, args)
    return 0


def _show(game: Path, settings: Settings, args: argparse.Namespace) -> None:
    inbox = Inbox()
    with inbox.stopping_on_signals(), ExitStack() as stack:
        blocks = replay.primed(read_blocks(game))
        ear = ears.open_ear(settings)
        view = showing.open_view(stack, inbox, settings, None)
        terminal = showing.open_terminal(stack, args.json, view, "a recorded game · Ctrl-C ends")
        referee = Referee(settings.preferences, args.players, args.cards)
        table = Table(referee, [ears.Briefing(ear), view, terminal], view_code=lambda: view.code)
        inbox.start_clock()
        table.run(_at_its_own_pace(blocks, ear, inbox))


def _at_its_own_pace(blocks: Iterator[Samples], ear: Ear, inbox: Inbox) -> Iterator[Event | Aside]:
    meter, heard = LevelMeter(), 0
    for block in blocks:
        began, heard = heard / RATE, heard + len(block)
        if (yield from _taps_until(heard / RATE, inbox)):
            return
        yield from ear.feed(block, began)
        yield from meter.feed(block)
        yield Clock(heard / RATE)
    yield from ear.finish()
    at_a_terminal = sys.stdin is not None and sys.stdin.isatty()
    how_long = "until Ctrl-C" if at_a_terminal else f"for {LINGER_SECONDS:g} s"
    note(f"the recording is over; the page stays up {how_long}.")
    end = math.inf if at_a_terminal else inbox.clock() + LINGER_SECONDS
    while (now := inbox.clock()) < end and not (yield from _taps_until(now + 0.2, inbox)):
        yield Clock(inbox.clock())


def _taps_until(t: float, inbox: Inbox) -> Generator[Event, None, bool]:
    """Returns whether it was told to stop."""
    while (message := inbox.take(t - inbox.clock())) is not None:
        if message is Order.STOP:
            return True
        if isinstance(message, Event):
            yield message
    return False
