"""The events of a live game, one after another, for the loop."""

import time
from collections.abc import Iterator

from companion.app.health import Health, Trouble
from companion.app.inbox import Inbox, Message, Order
from companion.app.listener import Listener
from companion.app.loop import Announcement, Input, Tap
from companion.app.watchdog import Watchdog
from companion.events.inputs import Button, Clock, Event
from companion.events.outputs import Level
from companion.language.announcements import CANNOT_POWER_OFF, POWERING_OFF
from companion.panel import power_off
from companion.voice.voice import Voice

TICK_SECONDS = 0.05
# Time waits for hearing, so that a call is heard before the knock after it is judged. Not for ever.
MOST_LAG_SECONDS = 3.0
HUNG_SECONDS = 12.0
FAREWELL_SECONDS = 5.0


class LiveEvents:
    """It runs only when the loop asks for the next event, so a hung loop starves the watchdog."""

    def __init__(
        self, inbox: Inbox, listener: Listener, voice: Voice, health: Health, watchdog: Watchdog
    ) -> None:
        self._inbox = inbox
        self._listener = listener
        self._voice = voice
        self._health = health
        self._watchdog = watchdog
        self._power_off_by: float | None = None

    def __iter__(self) -> Iterator[Input]:
        self._watchdog.ready()
        while True:
            heard_until = self._listener.heard_until  # read first: its events are then in the inbox
            message = self._inbox.take(TICK_SECONDS)
            if message is Order.STOP:
                break
            if message is None:
                yield Clock(max(heard_until, self._inbox.clock() - MOST_LAG_SECONDS))
            else:
                yield from self._open(message)
            yield from self._chores()
        self._watchdog.stopping()
        self._listener.stop()
        while (message := self._inbox.take(0)) is not None:
            if isinstance(message, Event):
                yield message

    def _open(self, message: Message) -> Iterator[Input]:
        match message:
            case Exception():
                raise message
            case Trouble():
                self._health.report(message, self._inbox.clock())
            case Order():
                self._power_off_by = self._inbox.clock() + FAREWELL_SECONDS
                yield Announcement(POWERING_OFF)
            case Announcement() | Level() | Tap():
                yield message
            case _:
                yield message
                self._health.observe(message)
                if isinstance(message, Button):
                    self._health.remind()

    def _chores(self) -> Iterator[Announcement]:
        now = self._inbox.clock()
        yield from self._health.news(now)
        if self._power_off_by is not None and (self._voice.quiet or now > self._power_off_by):
            self._power_off_by = None
            if not power_off():  # every decision is on the disk by now
                yield Announcement(CANNOT_POWER_OFF)
        if time.monotonic() - min(self._listener.heartbeat, self._voice.heartbeat) < HUNG_SECONDS:
            self._watchdog.feed()
