"""The terminal of a game in real time. The referee never waits for whoever reads it."""

import io
import os
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import TextIO

from companion.base.worker import Worker
from companion.events.outputs import Notice, Output
from companion.terminal.lines import JsonLines, TextLines, print_json, use_utf_8
from companion.terminal.notes import note

MOST_WAITING = 2000  # lines, or pictures of the screen; past that, the oldest are dropped


@dataclass(frozen=True)
class ViewAddress:
    url: str
    code: str
    qr_code: str


@contextmanager
def open_terminal(as_json: bool, hint: str, view: ViewAddress | None = None) -> Iterator[Output]:
    if as_json:
        use_utf_8()
    with ExitStack() as stack:
        stdout, stderr = QueuedStream(sys.stdout), QueuedStream(sys.stderr)
        for context in (
            stderr.worker,
            redirect_stderr(stderr),
            stdout.worker,
            redirect_stdout(stdout),
        ):
            stack.enter_context(context)
        if view:
            note(f"the table view is at {view.url} and its code is {view.code}.")
        yield _Terminal(_display(stack, as_json, hint, view), stdout)


def _display(stack: ExitStack, as_json: bool, hint: str, view: ViewAddress | None) -> Output:
    if as_json:
        if view:
            print_json({"type": "view", "t": 0.0, "url": view.url, "code": view.code})
        return JsonLines()
    if sys.stdout.isatty():
        from companion.terminal.screen import Screen, can_draw

        if can_draw():
            return stack.enter_context(Screen(hint, view.qr_code if view else ""))
    if view:
        print(view.qr_code)
    return TextLines()


class QueuedStream(io.StringIO):
    """Stands in for a standard stream, and leaves the writing to a thread."""

    def __init__(self, stream: TextIO | None) -> None:
        super().__init__()
        self.fault: OSError | None = None
        self.has_dropped = False
        self.worker = Worker("terminal", self._drain, finish=self._drain)
        self._stream = stream or io.StringIO()
        self._waiting: deque[str] = deque(maxlen=MOST_WAITING)

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self._stream.encoding or "utf-8"

    def isatty(self) -> bool:
        return self._stream.isatty()

    def write(self, text: str) -> int:
        self.has_dropped |= len(self._waiting) == MOST_WAITING
        self._waiting.append(text)
        self.worker.wake()
        return len(text)

    def _drain(self) -> None:
        try:
            while self._waiting:
                self._pass_on(self._waiting.popleft())
        except OSError as fault:
            self.fault = fault

    def _pass_on(self, text: str) -> None:
        try:
            descriptor = self._stream.fileno()
        except io.UnsupportedOperation:
            self._stream.write(text)
            self._stream.flush()
            return
        # Not through the stream: a thread that hung there would hold its lock as Python exits.
        data = text.encode(self.encoding, "backslashreplace")
        while data:
            data = data[os.write(descriptor, data) :]


class _Terminal:
    def __init__(self, display: Output, stdout: QueuedStream) -> None:
        self._display, self._stdout = display, stdout
        self._has_warned = False

    def notify(self, t: float, notice: Notice) -> None:
        """A reader that has gone ends the game, as in `olsen listen | head`."""
        if self._stdout.fault:
            raise self._stdout.fault
        if self._stdout.has_dropped and not self._has_warned:
            self._has_warned = True
            note("standard output is not being read, so its oldest lines are dropped.")
        self._display.notify(t, notice)
