"""A recording at its own pace, shown on the table view."""

import math
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from pathlib import Path

from companion.app.assembly import address_of, open_view
from companion.app.inbox import Inbox, Order
from companion.app.listener import LevelMeter
from companion.app.loop import Input, Loop, Tap
from companion.app.recognition import RecogniserOutput, open_recogniser
from companion.app.replay import primed
from companion.audio.recordings import read_blocks
from companion.base.samples import RATE, Samples
from companion.events.inputs import Clock
from companion.hearing.recogniser import Recogniser
from companion.referee.referee import Referee
from companion.settings import Settings
from companion.terminal.live import open_terminal
from companion.terminal.notes import note

LINGER_SECONDS = 60.0  # how long the page stays up when there is nobody to press Ctrl-C


def show(
    game: Path, settings: Settings, players: int | None, cards: int | None, as_json: bool
) -> None:
    inbox = Inbox()
    with inbox.stopping_on_signals(), ExitStack() as stack:
        blocks = primed(read_blocks(game))
        recogniser = stack.enter_context(open_recogniser(settings))
        view = open_view(stack, inbox, settings, None)
        hint = "a recorded game · Ctrl-C ends"
        terminal = stack.enter_context(open_terminal(as_json, hint, address_of(view)))
        referee = Referee(settings.preferences, players, cards)
        loop = Loop(referee, [RecogniserOutput(recogniser), view, terminal], view=view)
        inbox.start_clock()
        loop.run(_at_its_own_pace(blocks, recogniser, inbox))


def _at_its_own_pace(
    blocks: Iterator[Samples], recogniser: Recogniser, inbox: Inbox
) -> Iterator[Input]:
    meter, heard = LevelMeter(), 0
    for block in blocks:
        began, heard = heard / RATE, heard + len(block)
        if (yield from _taps_until(heard / RATE, inbox)):
            return
        yield from recogniser.feed(block, began)
        yield from meter.feed(block)
        yield Clock(heard / RATE)
    yield from recogniser.finish()
    at_a_terminal = sys.stdin is not None and sys.stdin.isatty()
    how_long = "until Ctrl-C" if at_a_terminal else f"for {LINGER_SECONDS:g} s"
    note(f"the recording is over; the page stays up {how_long}.")
    end = math.inf if at_a_terminal else inbox.clock() + LINGER_SECONDS
    while (now := inbox.clock()) < end and not (yield from _taps_until(now + 0.2, inbox)):
        yield Clock(inbox.clock())


def _taps_until(t: float, inbox: Inbox) -> Generator[Tap, None, bool]:
    """Returns whether it was told to stop."""
    while (message := inbox.take(t - inbox.clock())) is not None:
        if message is Order.STOP:
            return True
        if isinstance(message, Tap):
            yield message
    return False
