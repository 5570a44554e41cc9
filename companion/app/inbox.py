"""The loop's one queue. Callbacks from audio, pins, pages and signals only stamp and post."""

import queue
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto

from companion.app.loop import Input, Tap, TapRequest
from companion.events.inputs import Button, Holding

MOST_WAITING = 500  # reached only if the loop has hung


class Order(Enum):
    STOP = auto()
    POWER_OFF = auto()


Message = Input | Order | Exception


class Inbox:
    def __init__(self) -> None:
        self._queue: queue.SimpleQueue[Message] = queue.SimpleQueue()  # safe in a signal handler
        self._presses: deque[None] = deque()  # one for each press or tap in the queue
        self.start_clock()

    def start_clock(self) -> None:
        self.origin = time.monotonic()

    def clock(self) -> float:
        return time.monotonic() - self.origin

    def post(self, message: Message) -> None:
        if isinstance(message, Order | Exception) or self._queue.qsize() < MOST_WAITING:
            if isinstance(message, Button | Tap):
                self._presses.append(None)
            self._queue.put(message)

    def is_pressed(self) -> bool:
        return bool(self._presses)

    def hold(self, is_down: bool) -> None:
        self.post(Holding(0.0, is_down))  # with no time, so that it cannot overtake hearing

    def press(self) -> None:
        self.post(Button(self.clock()))

    def tap(self, request: TapRequest) -> None:
        self.post(Tap(self.clock(), request))

    def take(self, timeout: float) -> Message | None:
        try:
            message = self._queue.get(timeout=max(0.0, timeout))
        except queue.Empty:
            return None
        if isinstance(message, Button | Tap):
            self._presses.pop()
        return message

    @contextmanager
    def stopping_on_signals(self) -> Iterator[None]:
        """A second Ctrl-C interrupts whatever is slow to stop."""

        def stop(*_: object) -> None:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            self.post(Order.STOP)

        handlers = {
            signal.SIGINT: stop,
            signal.SIGTERM: stop,
            signal.SIGTTIN: signal.SIG_IGN,  # in the background, using the terminal would halt us
            signal.SIGTTOU: signal.SIG_IGN,
        }
        if threading.current_thread() is not threading.main_thread():
            handlers = {}
        before = {number: signal.signal(number, new) for number, new in handlers.items()}  # type: ignore[arg-type]
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
