"""One output stream, kept open, in which a signal sounds on top of any speech."""

import time
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from companion.audio import portaudio
from companion.audio.sound import Sound

STALL_SECONDS = 3.0
_DECIBELS_A_STEP = 2.5


@dataclass
class _Track:
    rest: NDArray[np.float32] = field(default_factory=lambda: np.zeros(0, np.float32))

    def take(self, count: int) -> NDArray[np.float32]:
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken


class Loudspeaker:
    """Tracks are replaced whole, so the stream's callback needs no lock."""

    def __init__(self, name: str) -> None:
        self.volume = 7
        self.stream: portaudio.Stream | None = None
        self.has_played = False  # since it was opened
        self._name = name
        self._speech, self._signal = _Track(), _Track()
        self._pulled = 0.0

    def open(self) -> None:
        """Raises `portaudio.NoDevice`."""
        self.close()
        stream = portaudio.open_stream("output", self._name, self._fill)
        self._pulled = time.monotonic()
        portaudio.start(stream)
        self.stream = stream

    def close(self) -> None:
        stream, self.stream = self.stream, None
        if stream:
            stream.close()
        self._speech, self._signal = _Track(), _Track()
        self.has_played = False

    @property
    def is_open(self) -> bool:
        stream = self.stream
        return stream is not None and not stream.closed

    @property
    def stalled(self) -> bool:
        return self.is_open and time.monotonic() - self._pulled > STALL_SECONDS

    @property
    def sounding(self) -> bool:
        return len(self._speech.rest) > 0 and self.is_open and not self.stalled

    @property
    def signalling(self) -> bool:
        return len(self._signal.rest) > 0 and self.is_open and not self.stalled

    def speak(self, sound: Sound) -> float:
        """Returns the monotonic time at which it will be heard."""
        stream = self.stream
        self._speech = self._track(sound)
        return time.monotonic() + (stream.latency if stream else 0.0)

    def hush(self) -> None:
        self._speech = _Track()

    def signal(self, sound: Sound) -> None:
        self._signal = self._track(sound)

    def _track(self, sound: Sound) -> _Track:
        stream = self.stream
        return _Track(sound.at_rate(stream.rate)) if stream and len(sound.pcm) else _Track()

    def _fill(self, frames: NDArray[np.float32]) -> None:
        self._pulled, self.has_played = time.monotonic(), True
        mix = np.zeros(len(frames), np.float32)
        for track in (self._speech, self._signal):
            part = track.take(len(frames))
            mix[: len(part)] += part
        gain = 10 ** ((self.volume - 10) * _DECIBELS_A_STEP / 20)
        frames[:] = np.clip(mix * gain, -1, 1)[:, None]
