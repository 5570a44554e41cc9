"""The inputs of a live game, one after another, for the loop."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

from companion.app.health import Health, Probes
from companion.app.inbox import Inbox, Order
from companion.app.listener import Listener
from companion.app.loop import Announcement, Input, Tap
from companion.app.watchdog import Watchdog
from companion.base.worker import Worker
from companion.events.inputs import Button, Clock, Event, Speech
from companion.language.announcements import CANNOT_POWER_OFF, POWERING_OFF
from companion.panel import power_off
from companion.voice.voice import Voice

TICK_SECONDS = 0.05
# Time waits for hearing, so that a call is heard before the knock after it is judged. Not for ever.
MOST_LAG_SECONDS = 3.0
HUNG_SECONDS = 15.0
FAREWELL_SECONDS = 5.0


class Upkeep:
    """Runs between the loop's inputs, so a hung loop starves the watchdog as a hung thread does."""

    def __init__(
        self,
        health: Health,
        probes: Probes,
        watchdog: Watchdog,
        workers: Sequence[Worker],
        voice: Voice,
    ) -> None:
        self.health, self.watchdog = health, watchdog
        self._probes, self._voice = probes, voice
        self._workers = [*workers, voice.worker]
        self._power_off_by: float | None = None

    def power_off(self, now: float) -> Announcement:
        self._power_off_by = now + FAREWELL_SECONDS
        return Announcement(POWERING_OFF)

    def news(self, now: float) -> Iterator[Announcement]:
        for fault, probe in self._probes.items():
            self.health.report(fault, probe(), now)
        yield from self.health.news(now)
        if self._power_off_by is not None and (self._voice.quiet or now > self._power_off_by):
            self._power_off_by = None
            if not power_off():  # every decision is on the disk by now
                yield Announcement(CANNOT_POWER_OFF)
        if all(worker.busy_seconds < HUNG_SECONDS for worker in self._workers):
            self.watchdog.feed()


def live_inputs(
    inbox: Inbox, listener: Listener, upkeep: Upkeep, must_wait: Callable[[float], bool]
) -> Iterator[Input]:
    """A press or a tap is ahead of hearing. One that `must_wait` is held until all speech before
    it has been heard."""
    held: deque[Button | Tap] = deque()

    def release(until: float) -> Iterator[Button | Tap]:
        while held and (held[0].t <= until or not must_wait(held[0].t)):
            yield held.popleft()

    upkeep.watchdog.ready()
    while True:
        heard_until = listener.heard_until  # read first: its events are then in the inbox
        match message := inbox.take(TICK_SECONDS):
            case Order.STOP:
                break
            case Order.POWER_OFF:
                yield upkeep.power_off(inbox.clock())
            case Exception():
                raise message
            case None:
                t = max(heard_until, inbox.clock() - MOST_LAG_SECONDS)
                yield from release(t)
                yield Clock(t)
            case Button() | Tap():
                held.append(message)
                yield from release(message.t - MOST_LAG_SECONDS)
                if isinstance(message, Button):
                    upkeep.health.remind()
            case _:
                if isinstance(message, Speech):
                    yield from release(message.t)
                    upkeep.health.observe(message)
                yield message
        yield from upkeep.news(inbox.clock())
    upkeep.watchdog.stopping()
    listener.worker.stop()
    while (message := inbox.take(0)) is not None:
        if isinstance(message, Event):
            yield message
    yield from held
