"""The microphone as mono 16 kHz blocks, whatever rate and channel count it offers."""

import queue
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Self

import soxr

from companion.audio import portaudio
from companion.audio.channels import ChannelChooser
from companion.audio.levels import MuteDetector
from companion.base.errors import MachineFault
from companion.base.samples import RATE, Samples, bounded

MOST_WAITING_BLOCKS = 8 * portaudio.BLOCKS_A_SECOND  # further behind than this, sound is lost


class Microphone:
    """Opens at once, or raises `portaudio.NoDevice`. An empty name is the usual microphone.

    `device_sounds` tells whether our own loudspeaker may be in the sound just now."""

    def __init__(self, name: str, device_sounds: Callable[[], bool] = lambda: False) -> None:
        self.opened = time.monotonic()
        self.first_sound: float | None = None  # the time of anything but exact zeros
        self.last_sound = self.opened
        self._device_sounds = device_sounds
        self._blocks: queue.Queue[tuple[float, bool, Samples]] = queue.Queue(MOST_WAITING_BLOCKS)
        self._next_time: float | None = None
        self.stream = portaudio.open_stream("input", name, self._arrived)
        self.mute = MuteDetector(self.stream.choice.device.is_speakerphone)
        self.channels = ChannelChooser(self.stream.rate)
        self._resampler = soxr.ResampleStream(self.stream.rate, RATE, 1, quality="MQ")
        self.stream.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.stream.close()

    def take_over_from(self, earlier: "Microphone") -> None:
        """Keeps what was learned of the same device."""
        old, new = earlier.stream, self.stream
        if (old.name, old.rate, old.channels) == (new.name, new.rate, new.channels):
            self.mute, self.channels = earlier.mute, earlier.channels

    def skip_to_sound(self) -> None:
        while not self._blocks.empty() and not self._blocks.queue[0][2].any():
            self._blocks.get_nowait()

    @property
    def backlog(self) -> float:
        """The seconds of sound that wait to be read."""
        return self._blocks.qsize() / portaudio.BLOCKS_A_SECOND

    def read(self, timeout: float) -> tuple[float, Samples] | None:
        """The next block and the monotonic time of its first sample, or None if none came."""
        while True:
            try:
                arrived, device_sounds, frames = self._blocks.get(timeout=timeout)
            except queue.Empty:
                return None
            block = self._resampler.resample_chunk(self.channels.choose(frames, device_sounds))
            self.mute.feed(block, device_sounds)
            if len(block):
                held_back = len(block) + self._resampler.delay()
                return self._steady(arrived - held_back / RATE, len(block) / RATE), block

    def blocks(self, seconds: float) -> Iterator[tuple[float, Samples]]:
        """From now on, for a command that ends if the microphone does."""
        self.discard_backlog()
        while seconds > 0:
            if (block := self.read(2 * portaudio.STALL_SECONDS)) is None:
                raise MachineFault("the microphone has stopped. Plug it in again.")
            seconds -= len(block[1]) / RATE
            yield block

    def discard_backlog(self) -> None:
        with suppress(queue.Empty):
            for _ in range(MOST_WAITING_BLOCKS):
                self._blocks.get_nowait()
        self._next_time = None

    def _arrived(self, frames: Samples) -> None:
        now, frames = time.monotonic(), bounded(frames)  # a copy, as the buffer is PortAudio's
        if frames.any():
            self.first_sound, self.last_sound = self.first_sound or now, now
        with suppress(queue.Full):
            self._blocks.put_nowait((now, self._device_sounds(), frames))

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
