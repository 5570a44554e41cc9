"""One channel out of several, chosen by where the speech is.

An average would be spoilt by a second channel that is hiss, the loudspeaker's own sound or the
same sound inverted. Loudness says nothing either, so the channels are compared by their syllables:
rises of the level, in the band of speech. A microphone has syllables that the loudspeaker's channel
lacks, but not the other way round.
"""

import numpy as np

from companion.base.samples import Samples

_FRAME_S = 0.02
_SPEECH_HZ = (250, 3500)
_SYLLABLE_FRAMES = 20
_SENTENCE_FRAMES = 200
_CLICK_FRAMES = 2  # a rise must last longer than this
_RISE_DB = (5.0, 17.0)  # a rise counts from the first, and in full from the second
_MEMORY_FRAMES = 1500
_SILENCE_DBFS = -93.0
# A microphone hears the room between words. A channel that is often dead silent is more likely
# the loudspeaker's, and is taken only when no other has speech.
_OFTEN_SILENT = 0.05
_WEIGHT_OF_OFTEN_SILENT = 0.1
_HEAD_START = 0.1  # frames of speech, so that a live channel beats a dead one before anyone speaks
_LEAD_TO_WIN = 3.0  # over an earlier channel, since the first is most often the microphone


class ChannelChooser:
    """Takes frames as (samples, channels), in blocks of any length."""

    def __init__(self, rate: int) -> None:
        self.channel = 0
        self._window = np.hanning(round(rate * _FRAME_S))[:, None]
        hz = np.fft.rfftfreq(len(self._window), 1 / rate)
        self._band = (hz >= _SPEECH_HZ[0]) & (hz <= _SPEECH_HZ[1])
        self._rest: Samples | None = None
        self._levels = np.zeros((0, 0))
        self._frames = 0
        self._silent_share = np.zeros(1)
        self._beyond = np.zeros((1, 1))  # [a, b]: the speech on channel a while b was quiet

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
        windowed = frames[:whole].reshape(-1, size, frames.shape[1]) * self._window
        power = (np.abs(np.fft.rfft(windowed, axis=1)[:, self._band]) ** 2).sum(axis=1)
        for dbfs in 10 * np.log10(power * 2 / (size * (self._window**2).sum()) + 1e-20):
            if dbfs.max() > _SILENCE_DBFS:
                self._weigh(np.maximum(dbfs, _SILENCE_DBFS))

    def _weigh(self, dbfs: Samples) -> None:
        earlier = self._levels.reshape(-1, len(dbfs))[-_SENTENCE_FRAMES:]
        self._levels = sentence = np.vstack([earlier, dbfs])
        syllable, now = sentence[-_SYLLABLE_FRAMES:], sentence[-_CLICK_FRAMES - 1 :]
        speech = np.interp(now.min(axis=0) - syllable.min(axis=0), _RISE_DB, (0, 1))
        quiet = np.interp(now.max(axis=0) - sentence.min(axis=0), _RISE_DB, (1, 0))
        self._frames = min(self._frames + 1, _MEMORY_FRAMES)
        silent = dbfs <= _SILENCE_DBFS
        self._silent_share = self._silent_share + (silent - self._silent_share) / self._frames
        # Only speech makes it forget, so the choice outlasts a long silence.
        kept = self._beyond * (1 - speech.max() / _MEMORY_FRAMES)
        self._beyond = kept + np.outer(speech, quiet)
        self.channel = self._best()

    def _best(self) -> int:
        weight = np.where(self._silent_share > _OFTEN_SILENT, _WEIGHT_OF_OFTEN_SILENT, 1)
        merit = (self._beyond + _HEAD_START) * weight[:, None]
        best = 0
        for other in range(1, len(merit)):
            if merit[other, best] > _LEAD_TO_WIN * merit[best, other]:
                best = other
        return best
