"""Learns the voices at the table as they speak, with no enrolment.

The prints stay in this object's memory, and only labels and chances leave it. The referee learns
where each label sits, so it costs little to give one person two labels, and much to give two one.
"""

from dataclasses import dataclass
from itertools import count
from math import sqrt

import numpy as np

from companion.base.samples import RATE, Samples
from companion.events.inputs import Voice
from companion.hearing.speakers.embeddings import SHORTEST, SIZE, SpeakerEncoder

MOST_LABELS = 12
_LONGEST = 3 * RATE
_REMEMBERED = 240  # utterances, about three games
_LEAST_CHANCE = 0.01


@dataclass(frozen=True)
class Likeness:
    """How the cosines between prints are read. docs/voice-prints.md says how these were fitted."""

    same: float = 0.25  # at this cosine a known voice is as likely as a new one
    sharpness: float = 16.0  # nats for a cosine of 1
    few_samples: float = 0.35  # a voice with so much speech behind it has half that sharpness
    short_s: float = 0.4  # a print of so few seconds is half noise
    # All at one table share a microphone, a room and perhaps a family likeness. This much of the
    # mean print is taken away, so that only what differs between them counts.
    shared: float = 0.6
    habit: float = 0.5  # how far a label that is often heard is favoured
    new_from: float = 0.4  # the chance of a new voice at which it gets a label

    def reliability(self, seconds: float) -> float:
        return sqrt(seconds / (seconds + self.short_s))


class Diariser:
    def __init__(self, encoder: SpeakerEncoder) -> None:
        self._encoder = encoder
        self._clusters = Clusters()

    def identify(self, samples: Samples) -> Voice:
        """Give each utterance once, since it is also learned from."""
        samples = samples[-_LONGEST:]
        if len(samples) < SHORTEST or not 0 < np.ptp(samples) < np.inf:
            return ()
        return self._clusters.add(self._encoder.embed(samples), len(samples) / RATE)

    def forget(self) -> None:
        self._clusters.clear()


class Clusters:
    """The latest prints, each shared out among the labels that may have said it."""

    def __init__(self, likeness: Likeness | None = None) -> None:
        self._likeness = likeness or Likeness()
        self._numbers = count(1)  # a label is never used for a second voice
        self.clear()

    def clear(self) -> None:
        self._labels: list[str] = []
        self._prints = np.zeros((0, SIZE), np.float32)
        self._shares = np.zeros((0, 0))  # (prints, labels)

    def add(self, voice_print: Samples, seconds: float) -> Voice:
        reliability = self._likeness.reliability(seconds)
        chances = self._chances(voice_print, reliability)
        shares = chances
        if (new := 1 - chances.sum()) >= self._likeness.new_from:
            chances = np.append(chances[self._open_label()], new)
            shares = np.eye(len(chances))[-1]
        self._prints = np.vstack([self._prints, voice_print])[-_REMEMBERED:]
        self._shares = np.vstack([self._shares, shares * reliability])[-_REMEMBERED:]
        likely = (n for n in np.argsort(-chances) if chances[n] >= _LEAST_CHANCE)
        return tuple((self._labels[n], float(chances[n])) for n in likely)

    def _chances(self, voice_print: Samples, reliability: float) -> Samples:
        """For each label. What they leave is the chance of a new voice."""
        likeness = self._likeness
        prints = np.vstack([self._prints, voice_print])
        prints -= likeness.shared * prints.sum(0) / (len(prints) + 2)
        prints /= np.linalg.norm(prints, axis=1, keepdims=True)
        speech = self._shares.sum(0) + 1e-6
        cosines = prints[:-1] @ prints[-1] @ self._shares / speech
        sharpness = likeness.sharpness * speech / (speech + likeness.few_samples)
        odds = np.exp(sharpness * (cosines - likeness.same * reliability)) * speech**likeness.habit
        return np.asarray(odds / (1 + odds.sum()), np.float32)

    def _open_label(self) -> list[int]:
        """Returns which labels are kept. The least heard of late makes way when all are taken."""
        kept = list(range(len(self._labels)))
        if len(kept) == MOST_LABELS:
            lately = 0.98 ** np.arange(len(self._shares))[::-1] @ self._shares
            del kept[lately.argmin()]
        self._labels = [*(self._labels[n] for n in kept), f"v{next(self._numbers)}"]
        self._shares = np.pad(self._shares[:, kept], ((0, 0), (0, 1)))
        return kept
