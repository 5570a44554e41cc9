"""The second opinion: Whisper's encoder, tuned to give phones, run on one segment at a time."""

import os
from dataclasses import dataclass
from functools import cache
from math import exp, log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.hearing.frontend.mel import log_mel
from companion.hearing.inference import open_network
from companion.language.phones import NEIGHBOURS, PHONES, SILENCE, UNITS

EMBEDDING_STEPS = 8  # to the embeddings' spread of 1. Kept whole, a round is 3 MB.
FRAME_S = 0.04
_SILENT = log(0.5)
_SHORTEST = int(0.9 * RATE)
# In noise the network is too sure of itself, and drops faint phones: "fire" becomes "ti".
_TEMPERATURE = 1.25
_BLANK_COST = 1.0
_LENT_TO_A_NEIGHBOUR = 0.15  # of a phone's odds


@dataclass(frozen=True, eq=False)
class Frames:
    """A row for each 40 ms."""

    log_probs: Samples  # of each unit, allowing for the mistakes that the network makes
    embeddings: NDArray[np.int8]  # the encoder's last layer, blended with the frames beside it

    @property
    def voiced(self) -> Span:
        """From the first frame with a voice in it to the last, in seconds. Empty for a noise."""
        frames = np.flatnonzero(self.log_probs[:, SILENCE] < _SILENT).tolist()
        return Span(frames[0] * FRAME_S, (frames[-1] + 1) * FRAME_S) if frames else Span(0, 0)


class CtcNetwork:
    def __init__(self, network: Path) -> None:
        # Half the cores, so that listening and the buzzer are never kept waiting.
        self._network = open_network(network, max(1, min(2, (os.cpu_count() or 1) // 2)))
        self._bands: int = self._network.get_inputs()[0].shape[2]

    def run(self, samples: Samples) -> tuple[Samples, Samples]:
        """Log probabilities and embeddings, as they come."""
        mel = log_mel(np.pad(samples, (0, max(0, _SHORTEST - len(samples)))), self._bands)
        log_probs, embeddings = self._network.run(["phones", "embeddings"], {"mel": mel[None]})
        return log_probs[0], embeddings[0]

    def frames(self, samples: Samples) -> Frames:
        log_probs, embeddings = self.run(samples)
        padded = np.concatenate([embeddings[:1], embeddings, embeddings[-1:]])
        blended = (padded[:-2] + 2 * embeddings + padded[2:]) * (EMBEDDING_STEPS / 3)
        return Frames(smoothed(log_probs), np.rint(blended).clip(-127, 127).astype(np.int8))


def smoothed(log_probs: Samples) -> Samples:
    odds = np.exp(log_probs / _TEMPERATURE) @ _confusions() + np.float32(1e-30)
    result: Samples = np.log(odds / odds.sum(axis=1, keepdims=True))
    return result


@cache
def _confusions() -> Samples:
    """How much each unit that the network hears counts for each unit."""
    counts = np.eye(len(UNITS), dtype=np.float32)
    counts[: PHONES.start] *= exp(-_BLANK_COST)
    for one, other in NEIGHBOURS:
        counts[one, other] = counts[other, one] = _LENT_TO_A_NEIGHBOUR
    return counts
