"""The real loop, referee and view. Typed words stand in for the microphone."""

import threading
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue

from companion.app.loop import Loop, Tap
from companion.events.actions import Understood
from companion.events.inputs import Button, Clock, Heard, Unclear
from companion.events.outputs import Sentence
from companion.events.state import Preferences
from companion.journal.journal import Journal
from companion.language.parser import parse
from companion.referee.referee import Referee
from companion.view.server import TableView
from tests.view.phone import PATIENCE, Phone

SECONDS_A_MOVE = 3.0
DEAL = ("nytt spill", "to spillere og fem kort", "spar ni")
# Player 1 is down to one card after these, and has not called.
TO_ONE_CARD = ("spar to", "trekker tre, pass", "spar tre, ruter tre, kløver tre")
# By the count a hand is empty after these, but nobody has called or said "ferdig".
NEARLY_OUT_UNNOTICED = tuple(f"spar {rank}" for rank in (2, 3, 4, 5, 6, 7, 10, "knekt", "dame"))
TO_THE_END = ("olsen", "trekker tre, pass", "kløver to", "ferdig")


class Device:
    """The clock moves only with the events, so a slow machine plays the same game."""

    def __init__(self, state_dir, port, stack):
        self._now, self._inbox = 0.0, SimpleQueue()
        self.notices = []
        self.seconds_a_tap = SECONDS_A_MOVE
        journal = stack.enter_context(Journal(state_dir))
        self.referee = Referee(Preferences(), saved=journal.saved)
        self.view = stack.enter_context(TableView(self._post, "127.0.0.1", port, state_dir))
        self.port = Phone(self.view.url).port
        loop = Loop(self.referee, [self.view, self], journal=journal, view=self.view)
        thread = threading.Thread(target=loop.run, args=(self._events(),))
        thread.start()
        stack.callback(thread.join)
        stack.callback(self._inbox.put, None)
        self.wait(0)

    def notify(self, t, notice):
        self.notices.append(notice)

    def say(self, *phrases):
        for phrase in phrases:
            reading = parse(phrase, self.state.preferences.names)
            assert reading, phrase
            self._give(lambda t, reading=reading: Heard(t, t, t, (reading,)))

    def mumble(self):
        """Right after the last words, where a call would be."""
        self._give(lambda t: Unclear(t, t, t), 0.5)

    def press(self):
        self._give(Button)
        self.wait()

    @contextmanager
    def stalled(self):
        """The loop takes nothing until the end of the block. Gives a way to count what waits."""
        stuck, free = threading.Event(), threading.Event()
        self._inbox.put((lambda t: (stuck.set(), free.wait(PATIENCE), Clock(t))[-1], 0, stuck))
        assert stuck.wait(PATIENCE)
        try:
            yield self._inbox.qsize
        finally:
            free.set()
            self.wait(0)

    def wait(self, seconds=SECONDS_A_MOVE):
        self._give(Clock, seconds)

    def phone(self):
        phone = Phone(self.view.url)
        phone.join(self.view.code)
        return phone

    @property
    def state(self):
        return self.referee.state

    @property
    def taken(self):
        """The words of every reading that the referee has acted on."""
        return [notice.reading.text for notice in self.notices if isinstance(notice, Understood)]

    @property
    def sentences(self):
        return [notice for notice in self.notices if isinstance(notice, Sentence)]

    def _post(self, request):
        self._inbox.put((lambda t: Tap(t, request), self.seconds_a_tap, threading.Event()))

    def _give(self, event_at, seconds=SECONDS_A_MOVE):
        handled = threading.Event()
        self._inbox.put((event_at, seconds, handled))
        assert handled.wait(PATIENCE)

    def _events(self):
        for event_at, seconds, handled in iter(self._inbox.get, None):
            self._now += seconds
            yield event_at(self._now)
            handled.set()


@contextmanager
def running(state_dir, port=0):
    with ExitStack() as stack:
        yield Device(state_dir, port, stack)
