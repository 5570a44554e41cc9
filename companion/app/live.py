"""The inputs of a live game, one after another, for the loop."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from companion.app.health import Health, Probes
from companion.app.inbox import Inbox, Order
from companion.app.listener import Listener
from companion.app.loop import Announcement, Input, Tap
from companion.app.systemd import Watchdog, power_off
from companion.base.worker import Worker
from companion.events.inputs import Button, Clock, Event, LongPress, Speech
from companion.language.notices import CANNOT_POWER_OFF, POWERING_OFF
from companion.voice.voice import Voice

TICK_SECONDS = 0.05
# Time waits for hearing, so that a call is heard before the knock after it is judged. Not for ever.
MOST_LAG_SECONDS = 3.0
HUNG_SECONDS = 15.0
FAREWELL_SECONDS = 5.0


@dataclass
class LiveInputs:
    """It runs only when the loop asks for more, so a hung loop starves the watchdog, as any of the
    `workers` does. A press or a tap is ahead of hearing: one that `must_wait` is held until all
    speech before it has been heard."""

    inbox: Inbox
    listener: Listener
    voice: Voice
    health: Health
    probes: Probes
    watchdog: Watchdog
    workers: Sequence[Worker]
    must_wait: Callable[[float], bool]
    _held: deque[Button | Tap] = field(default_factory=deque)
    _power_off_by: float | None = None

    def __iter__(self) -> Iterator[Input]:
        self.watchdog.ready()
        while True:
            heard_until = self.listener.heard_until  # read first: its events are then in the inbox
            match message := self.inbox.take(TICK_SECONDS):
                case Order.STOP:
                    break
                case Order.POWER_OFF:
                    self._power_off_by = self.inbox.clock() + FAREWELL_SECONDS
                    yield from self._release(math.inf)
                    yield LongPress(0.0)
                    yield Announcement(POWERING_OFF)
                case Exception():
                    raise message
                case None:
                    t = max(heard_until, self.inbox.clock() - MOST_LAG_SECONDS)
                    yield from self._release(t)
                    yield Clock(t)
                case Button() | Tap():
                    self._held.append(message)
                    yield from self._release(message.t - MOST_LAG_SECONDS)
                    if isinstance(message, Button):
                        self.health.remind()
                case _:
                    if isinstance(message, Speech):
                        yield from self._release(message.t)
                        self.health.observe(message)
                    yield message
            yield from self._upkeep(self.inbox.clock())
        self.watchdog.stopping()
        self.listener.worker.stop()
        yield from (m for m in iter(lambda: self.inbox.take(0), None) if isinstance(m, Event))
        yield from self._held

    def _release(self, until: float) -> Iterator[Button | Tap]:
        held = self._held
        while held and (held[0].t <= until or not self.must_wait(held[0].t)):
            yield held.popleft()

    def _upkeep(self, now: float) -> Iterator[Announcement]:
        for fault, probe in self.probes.items():
            self.health.report(fault, probe(), now)
        yield from self.health.news(now)
        if self._power_off_by is not None and (self.voice.quiet or now > self._power_off_by):
            self._power_off_by = None
            if not power_off():  # the journal is written out as the service stops
                yield Announcement(CANNOT_POWER_OFF)
        if all(worker.busy_seconds < HUNG_SECONDS for worker in self.workers):
            self.watchdog.feed()
