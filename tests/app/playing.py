"""Steps that the live tests share."""

import time

from benchmarks.virtual_room import wait_until
from companion.hearing.frontend.echo import EchoCanceller

TWO_PLAYERS = ["--players", "2", "--cards", "5"]


class Speeches:
    """What the device has said aloud, as hearing was told of it."""

    def __init__(self, monkeypatch):
        self.said = []
        self.ends = time.monotonic()
        told = EchoCanceller.speaks

        def speaks(echo, began, ended, text, samples):
            self.said.append(text)
            self.ends = time.monotonic() + ended - began
            told(echo, began, ended, text, samples)

        monkeypatch.setattr(EchoCanceller, "speaks", speaks)

    def until(self, words):
        """Waits, as polite players do, until the device has said this and is done."""
        wait_until(lambda: any(words in text for text in self.said), f"{words!r} to be said")
        wait_until(lambda: time.monotonic() > self.ends + 0.5, "the device to finish")
        self.said.clear()
