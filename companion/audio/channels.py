"""One channel out of several, chosen by where the speech is.

An average would be spoilt by a second channel that is hiss, the loudspeaker's own sound or the
same sound inverted. Loudness says nothing either, so the channels are compared by their syllables:
rises of the level, in the band of speech.
"""

from collections import deque

import numpy as np

from companion.base.samples import Samples

_FRAME_S = 0.02
_SPEECH_HZ = (250, 3500)
_SYLLABLE_FRAMES = 20
_CLICK_FRAMES = 2  # a rise must last longer than this
# A rise counts from the first, and in full from the second. With no cap, the loudspeaker's clean
# sound would outweigh a microphone that hears both it and the players.
_RISE_DB = (5.0, 17.0)
_MEMORY_FRAMES = 1500
_SILENCE_DBFS = -93.0
# A microphone hears the room between words. A channel that is often dead silent is more likely
# the loudspeaker's, and is taken only when no other has speech.
_OFTEN_SILENT = 0.15
_WEIGHT_OF_OFTEN_SILENT = 0.2
_HEAD_START = 0.5  # frames of speech, so that a live channel beats a dead one before anyone speaks
_LEAD_TO_SWITCH = 1.1


class ChannelChooser:
    """Takes frames as (samples, channels), in blocks of any length. A tie keeps the channel."""

    def __init__(self, rate: int) -> None:
        self.channel = 0
        self._window = np.hanning(round(rate * _FRAME_S))[:, None]
        hz = np.fft.rfftfreq(len(self._window), 1 / rate)
        self._band = (hz >= _SPEECH_HZ[0]) & (hz <= _SPEECH_HZ[1])
        self._rest: Samples | None = None
        self._levels: deque[Samples] = deque(maxlen=_SYLLABLE_FRAMES)
        self._frames = 0
        self._speech = self._silent_share = np.zeros(1)

    def choose(self, frames: Samples, device_sounds: bool = False) -> Samples:
        """What comes while the device itself sounds is no evidence of where the players are."""
        if not device_sounds:
            self.observe(frames)
        return np.ascontiguousarray(frames[:, self.channel])

    def observe(self, frames: Samples) -> None:
        if frames.shape[1] == 1:
            return
        frames = frames if self._rest is None else np.concatenate([self._rest, frames])
        size = len(self._window)
        whole = len(frames) - len(frames) % size
        self._rest = frames[whole:].copy()
        windowed = np.nan_to_num(frames[:whole]).reshape(-1, size, frames.shape[1]) * self._window
        power = (np.abs(np.fft.rfft(windowed, axis=1)[:, self._band]) ** 2).sum(axis=1)
        for dbfs in 10 * np.log10(power * 2 / (size * (self._window**2).sum()) + 1e-20):
            self._weigh(np.maximum(dbfs, _SILENCE_DBFS))

    def _weigh(self, dbfs: Samples) -> None:
        self._levels.append(dbfs)
        self._frames = min(self._frames + 1, _MEMORY_FRAMES)
        silent = dbfs <= _SILENCE_DBFS
        self._silent_share = self._silent_share + (silent - self._silent_share) / self._frames
        levels = np.array(self._levels)
        rise = levels[-_CLICK_FRAMES - 1 :].min(axis=0) - levels.min(axis=0)
        speech = np.interp(rise, _RISE_DB, (0, 1))
        # Only speech makes it forget, so the choice outlasts a long silence.
        self._speech = self._speech * (1 - speech.max() / _MEMORY_FRAMES) + speech
        weight = np.where(self._silent_share > _OFTEN_SILENT, _WEIGHT_OF_OFTEN_SILENT, 1)
        merit = (self._speech + _HEAD_START) * weight
        if merit.max() > _LEAD_TO_SWITCH * merit[self.channel]:
            self.channel = int(merit.argmax())
