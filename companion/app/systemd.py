"""What the service tells systemd: that it is ready, still works, or wants a shutdown.

Run as a program after the service has ended, it keeps the faults that only systemd saw.
"""

import os
import socket
import time
from contextlib import suppress
from pathlib import Path

from companion.app.fault_log import save_fault

FEEDS_PER_TIMEOUT = 4
LONGEST_INTERVAL = 2.0

# By systemd's $SERVICE_RESULT. An error that the program ends on, it has kept itself.
_SUDDEN_ENDS = {
    "watchdog": "hung",
    "timeout": "took too long to start or to stop",
    "oom-kill": "ran out of memory",
    "signal": "was killed",
    "core-dump": "crashed",
}


class Watchdog:
    """Does nothing outside systemd. It has no thread, so a loop that hangs stops feeding it."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._interval = _feeding_interval()
        self._next_feed = 0.0

    @property
    def under_systemd(self) -> bool:
        return bool(self._address)

    def ready(self) -> None:
        self._send(b"READY=1")

    def feed(self) -> None:
        now = time.monotonic()
        if now >= self._next_feed:
            self._next_feed = now + self._interval
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> None:
        if not self.under_systemd:
            return
        # A full or missing socket must never stop or delay the game.
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message, socket.MSG_DONTWAIT, self._address)


def _feeding_interval() -> float:
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    if not microseconds.isdecimal():
        return LONGEST_INTERVAL
    return min(LONGEST_INTERVAL, int(microseconds) / 1e6 / FEEDS_PER_TIMEOUT)


def power_off() -> bool:
    """Asks for a shutdown, and says whether the request was made.

    Only the installed service is given the file's name, and olsen-power-off.path acts on it as
    root. The file is under /run, so a request cannot outlive the shutdown that it caused.
    """
    request = os.environ.get("OLSEN_POWER_OFF_FILE")
    if not request:
        return False
    try:
        Path(request).touch()
    except OSError:
        return False
    return True


def _keep_a_sudden_end() -> None:
    if end := _SUDDEN_ENDS.get(os.environ.get("SERVICE_RESULT", "")):
        save_fault(Path(os.environ["STATE_DIRECTORY"]), f"the service {end}.")


if __name__ == "__main__":
    _keep_a_sudden_end()
