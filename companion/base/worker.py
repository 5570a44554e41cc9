"""The life of every thread: it starts, survives its own faults, and stops within a bound."""

import threading
import time
from collections.abc import Callable
from typing import Self

STOP_SECONDS = 2.0
AFTER_FAULT_SECONDS = 0.5


class Worker:
    """Calls `step` over and over on a thread of its own, for as long as the `with` lasts.

    `step` returns the seconds until it is next due, or None to sleep until `wake`. What it raises
    goes to `on_fault`, and the steps go on. `interrupt` is called by whoever stops the worker, to
    end a step that blocks. `finish` is the last thing that the thread does.
    """

    def __init__(
        self,
        name: str,
        step: Callable[[], float | None],
        *,
        on_fault: Callable[[Exception], object] = lambda _: None,
        interrupt: Callable[[], object] = lambda: None,
        finish: Callable[[], None] = lambda: None,
    ) -> None:
        self.stopping = False
        self._step, self._finish = step, finish
        self._on_fault, self._interrupt = on_fault, interrupt
        self._woken = threading.Event()
        self._busy_since: float | None = None
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def busy_seconds(self) -> float:
        """How long the present step has taken. Much of it means that the thread hangs."""
        since = self._busy_since
        return 0.0 if since is None else time.monotonic() - since

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        """A thread that hangs is left behind, and does not keep the program from ending."""
        if not self.stopping:
            self.stopping = True
            self.wake()
            self._interrupt()
            self._thread.join(STOP_SECONDS)

    def _run(self) -> None:
        while not self.stopping:
            pause = self._guarded(self._step)
            if pause is None or pause > 0:
                self._woken.wait(pause)
                self._woken.clear()
        self._guarded(self._finish)

    def _guarded(self, work: Callable[[], float | None]) -> float | None:
        self._busy_since = time.monotonic()
        try:
            return work()
        except Exception as fault:
            self._on_fault(fault)
            return AFTER_FAULT_SECONDS
        finally:
            self._busy_since = None
