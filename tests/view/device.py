"""The real loop, referee and view. Typed words stand in for the microphone."""

import threading
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue

from companion.events.inputs import Button, Clock, Heard
from companion.events.outputs import Level
from companion.events.state import Preferences
from companion.journal.journal import Journal
from companion.language.parser import parse
from companion.referee.referee import Referee
from companion.table import Table
from companion.view.server import TableView
from tests.view.phone import PATIENCE, Phone

SECONDS_A_MOVE = 3.0
DEAL = ("nytt spill", "to spillere og fem kort", "spar ni")
# Player 1 is down to one card after these, and has not called.
TO_ONE_CARD = ("spar to", "trekker tre, pass", "spar tre, ruter tre, kløver tre")


class Device:
    """The clock moves only with the events, so a slow machine plays the same game."""

    def __init__(self, state_dir, port, stack):
        self._now, self._inbox = 0.0, SimpleQueue()
        journal = stack.enter_context(Journal(state_dir))
        self.referee = Referee(Preferences(), saved=journal.saved)
        self.view = stack.enter_context(TableView(self._hear, "127.0.0.1", port, state_dir))
        self.port = Phone(self.view.url).port
        table = Table(self.referee, [self.view], journal=journal, view_code=lambda: self.view.code)
        loop = threading.Thread(target=table.run, args=(self._events(),))
        loop.start()
        stack.callback(loop.join)
        stack.callback(self._inbox.put, None)
        self.wait(0)

    def say(self, *phrases):
        for phrase in phrases:
            reading = parse(phrase, self.state.preferences.names)
            assert reading, phrase
            self._hear(reading)

    def press(self):
        self._give(Button)
        self.wait()

    def wait(self, seconds=SECONDS_A_MOVE):
        self._give(Clock, seconds)

    def sound(self, dbfs):
        self.view.notify(self._now, Level(dbfs))

    def phone(self):
        phone = Phone(self.view.url)
        phone.join(self.view.code)
        return phone

    @property
    def state(self):
        return self.referee.state

    def _hear(self, reading):
        self._give(lambda t: Heard(t, t, t, (reading,)))

    def _give(self, event_at, seconds=SECONDS_A_MOVE):
        self._now += seconds
        handled = threading.Event()
        self._inbox.put((event_at(self._now), handled))
        assert handled.wait(PATIENCE)

    def _events(self):
        for event, handled in iter(self._inbox.get, None):
            yield event
            handled.set()


@contextmanager
def running(state_dir, port=0):
    with ExitStack() as stack:
        yield Device(state_dir, port, stack)
