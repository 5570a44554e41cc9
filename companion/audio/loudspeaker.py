"""One output stream, kept open, in which a signal sounds on top of any speech."""

import math
import time
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from companion.audio import portaudio
from companion.audio.sound import Sound

ECHO_SECONDS = 1.0  # a speakerphone may hear itself this late
WAKING_SECONDS = 0.5  # a loudspeaker that has slept loses this much
_DECIBELS_A_STEP = 2.5
# Many fall asleep on digital silence. This hum is too low and too faint to hear.
_HUM_HZ, _HUM_PEAK = 20, 0.0005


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
        self.openings = 0  # a new one has lost whatever was sounding
        self.name = name
        self._speech, self._signal = _Track(), _Track()
        self._sounded = -math.inf
        self._rate = self._frames_played = 0

    def open(self) -> portaudio.Stream:
        """Raises `portaudio.NoDevice`."""
        self.close()
        stream = portaudio.open_stream("output", self.name, self._fill)
        self._rate, self._frames_played = stream.rate, 0
        stream.start()
        self.openings += 1
        self.stream = stream
        return stream

    def close(self) -> None:
        stream, self.stream = self.stream, None
        self._speech, self._signal = _Track(), _Track()
        if stream:
            stream.close()

    @property
    def works(self) -> bool:
        stream = self.stream
        return stream is not None and not (stream.closed or stream.stalled)

    @property
    def speaking(self) -> bool:
        return len(self._speech.rest) > 0 and self.works

    @property
    def signalling(self) -> bool:
        return len(self._signal.rest) > 0 and self.works

    def may_be_heard(self) -> bool:
        return time.monotonic() - self._sounded < ECHO_SECONDS

    def speak(self, sound: Sound) -> float:
        """Returns the monotonic time at which it will be heard."""
        stream = self.stream
        wait = max(0.0, WAKING_SECONDS - self._frames_played / stream.rate) if stream else 0.0
        self._speech = self._track(sound, wait)
        return time.monotonic() + (stream.latency + wait if stream else 0.0)

    def signal(self, sound: Sound) -> None:
        self._signal = self._track(sound)

    def _track(self, sound: Sound, wait: float = 0.0) -> _Track:
        if not ((stream := self.stream) and len(sound.pcm)):
            return _Track()
        return _Track(np.pad(sound.at_rate(stream.rate), (round(wait * stream.rate), 0)))

    def _fill(self, frames: NDArray[np.float32]) -> None:
        mix = np.zeros(len(frames), np.float32)
        for track in (self._speech, self._signal):
            part = track.take(len(frames))
            mix[: len(part)] += part
        if mix.any():
            self._sounded = time.monotonic()
        gain = 10 ** ((self.volume - 10) * _DECIBELS_A_STEP / 20)
        seconds = (self._frames_played + np.arange(len(frames))) / self._rate
        self._frames_played += len(frames)
        hum = _HUM_PEAK * np.sin(2 * np.pi * _HUM_HZ * seconds)
        frames[:] = np.clip(mix * gain + hum, -1, 1)[:, None]
