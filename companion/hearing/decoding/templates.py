"""Dynamic time warping against the family's own takes of each taught word.

The taught layer knows a word by its phones. A take also has its pace, and the voice.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from companion.base.samples import Samples

_LONGEST = 25  # frames
_WARP_COST = 0.05  # for holding a frame, or skipping one


class Templates:
    def __init__(self, takes: Sequence[tuple[str, NDArray[np.int8]]], centre: Samples) -> None:
        """Each take is a word with its embeddings, and `centre` is the mean of all speech."""
        self._centre = centre
        self._words = np.array([word for word, _ in takes])
        self._lengths = np.array([min(len(each), _LONGEST) for _, each in takes])
        self._frames = self._directions(np.concatenate([each[:_LONGEST] for _, each in takes]))
        firsts = np.cumsum(self._lengths) - self._lengths
        self._rows = (firsts + np.arange(self._lengths.max())[:, None]) % len(self._frames)

    def likenesses(self, embeddings: NDArray[np.int8]) -> dict[str, float]:
        """For each word, the mean cosine of its takes, wherever in the sound each fits best."""
        distances = (1 - self._frames @ self._directions(embeddings).T)[self._rows]
        totals = distances[0]
        least = totals.min(axis=1)
        for done, distance in enumerate(distances[1:], 2):
            before = totals + _WARP_COST
            before[:, 1:] = np.minimum(before[:, 1:], totals[:, :-1])
            before[:, 2:] = np.minimum(before[:, 2:], totals[:, :-2] + _WARP_COST)
            totals = before + distance
            least = np.where(self._lengths == done, totals.min(axis=1), least)
        alike = 1 - least / self._lengths
        return {w: float(alike[self._words == w].mean()) for w in set(self._words.tolist())}

    def _directions(self, embeddings: NDArray[np.int8]) -> Samples:
        centred: Samples = embeddings - self._centre
        centred /= np.linalg.norm(centred, axis=1, keepdims=True)
        return centred
