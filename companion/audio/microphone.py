"""The microphone as mono 16 kHz blocks, whatever rate and channel count it offers."""

import queue
import time
from contextlib import suppress
from typing import Self

import numpy as np
import soxr

from companion.audio import portaudio
from companion.base.samples import RATE, Samples

MOST_WAITING_BLOCKS = 8 * portaudio.BLOCKS_A_SECOND  # further behind than this, sound is lost
SILENCE_DBFS = -90.0


class Microphone:
    """Raises `portaudio.NoDevice` on entry. An empty name is the usual microphone."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._blocks: queue.Queue[tuple[float, Samples]] = queue.Queue(MOST_WAITING_BLOCKS)
        self._next_time: float | None = None

    def __enter__(self) -> Self:
        return self.open()

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(self) -> Self:
        self.stream = portaudio.open_stream("input", self._name, self._arrived)
        self._resampler = soxr.ResampleStream(self.stream.rate, RATE, 1, quality="MQ")
        portaudio.start(self.stream)
        return self

    def close(self) -> None:
        self.stream.close()

    def skip_to_sound(self) -> bool:
        """Drops the waiting blocks that are all zeros, and tells whether any is left."""
        while not self._blocks.empty():
            if self._blocks.queue[0][1].any():
                return True
            self._blocks.get_nowait()
        return False

    @property
    def backlog(self) -> float:
        """The seconds of sound that wait to be read."""
        return self._blocks.qsize() / portaudio.BLOCKS_A_SECOND

    def read(self, timeout: float) -> tuple[float, Samples] | None:
        """The next block and the monotonic time of its first sample, or None if none came."""
        while True:
            try:
                arrived, frames = self._blocks.get(timeout=timeout)
            except queue.Empty:
                return None
            mono = np.nan_to_num(frames.mean(axis=1), posinf=0, neginf=0)
            block = self._resampler.resample_chunk(mono)
            if len(block):
                held_back = len(block) + self._resampler.delay()
                return self._steady(arrived - held_back / RATE, len(block) / RATE), block

    def discard_backlog(self) -> None:
        with suppress(queue.Empty):
            for _ in range(MOST_WAITING_BLOCKS):
                self._blocks.get_nowait()
        self._next_time = None

    def _arrived(self, frames: Samples) -> None:
        with suppress(queue.Full):
            self._blocks.put_nowait((time.monotonic(), frames.copy()))

    def _steady(self, stamped: float, duration: float) -> float:
        """Blocks arrive in bursts, late but never early: count samples, and lean on the stamps."""
        counted = stamped if self._next_time is None else self._next_time
        late = stamped - counted
        if late > 1.0:  # sound was lost
            counted = stamped
        else:
            counted += 0.005 * late if late > 0 else max(late, -duration / 2)
        self._next_time = counted + duration
        return counted


def dbfs(samples: Samples) -> float:
    power = float(np.mean(np.square(samples))) if len(samples) else 0.0
    return max(SILENCE_DBFS, 10 * float(np.log10(power + 1e-20)))
