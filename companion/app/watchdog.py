"""Tells systemd that the service is ready and still working (the sd_notify protocol)."""

import os
import socket
import time
from contextlib import suppress

FEEDS_PER_TIMEOUT = 4
LONGEST_INTERVAL = 2.0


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
