"""Which voice sits where. Each account keeps its own count of the labels heard from each seat."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from companion.belief.habits import Floats
from companion.events.inputs import Voice

# How often a label says nothing of the seat, from clear voices to one announcer for all.
_BLUR = np.array([0.03, 0.15, 0.4, 0.99])
_BLUR_PRIOR = np.array([0.35, 0.35, 0.15, 0.15])
_ANOTHER_LABEL = 0.4  # against a seat's count so far, that it gets one that it has not had
_CLEARLY = 3.0  # times better than from any other seat, for a voice to be one seat's alone
_MOST_LABELS = 24
_KEPT_FOR_THE_NEXT_GAME = 8.0  # utterances from each seat


@dataclass(frozen=True)
class Voices:
    labels: tuple[str, ...]  # the one heard longest ago first
    counts: Floats  # by account, seat and label
    blur: Floats  # by account, the chance of each level

    @staticmethod
    def unknown(players: int) -> "Voices":
        return Voices((), np.zeros((1, players, 0)), _BLUR_PRIOR[None])

    def of(self, accounts: NDArray[np.int_] | slice) -> "Voices":
        return Voices(self.labels, self.counts[accounts], self.blur[accounts])

    @staticmethod
    def joined(parts: Sequence["Voices"]) -> "Voices":
        counts = np.concatenate([part.counts for part in parts])
        return Voices(parts[0].labels, counts, np.concatenate([part.blur for part in parts]))

    def forgotten(self) -> "Voices":
        return Voices(self.labels, 0 * self.counts[:1], _BLUR_PRIOR[None])

    def mixed(self, shares: Floats) -> "Voices":
        """A row of `shares` makes one new account from the old ones."""
        counts = shares @ self.counts.reshape(len(self.counts), -1)
        shape = len(shares), *self.counts.shape[1:]
        return Voices(self.labels, counts.reshape(shape), shares @ self.blur)

    def with_labels(self, voice: Voice) -> "Voices":
        heard = dict(voice)
        labels = (*(label for label in self.labels if label not in heard), *heard)[-_MOST_LABELS:]
        columns = [self.labels.index(label) if label in self.labels else -1 for label in labels]
        blank = np.zeros((*self.counts.shape[:2], 1))
        counts = np.concatenate([self.counts, blank], axis=2)[:, :, columns]
        return Voices(labels, counts, self.blur)

    def fit(self, voice: Voice) -> Floats:
        """By account, seat and level of blur: how much likelier from that seat than from anyone."""
        chances = self._chances(voice)
        by_seat, by_label = self.counts.sum(2, keepdims=True), self.counts.sum(1, keepdims=True)
        total = by_seat.sum(1, keepdims=True)
        is_new = by_label < 0.01
        from_anyone = np.where(is_new, 1, by_label) / (total + 1)
        # A seat that has not spoken yet most likely has a voice of its own.
        gets_a_new = np.where(total > 0.5, 0.3 + 0.6 * np.exp(-3 * by_seat), 1)
        unused = np.where(is_new, gets_a_new, (1 - gets_a_new) * by_label / total.clip(0.5))
        from_seat = (self.counts + _ANOTHER_LABEL * unused) / (by_seat + _ANOTHER_LABEL)
        sharp = (from_seat / from_anyone) @ chances + (1 - chances.sum())
        return np.asarray(sharp[:, :, None] * (1 - _BLUR) + _BLUR)

    def heard(self, voice: Voice, fit: Floats, seats: NDArray[np.int_]) -> "Voices":
        """Each account has the speaker in one seat, or in none if that is 0."""
        rows = np.flatnonzero(seats)
        at = seats[rows] - 1
        counts, blur = self.counts.copy(), self.blur.copy()
        counts[rows, at] += self._chances(voice)
        blur[rows] *= fit[rows, at]
        return Voices(self.labels, counts, blur / blur.sum(1, keepdims=True))

    def reseated(self, old_seats: Sequence[int | None]) -> "Voices":
        """For the next game, from one account. None is a newcomer."""
        counts = np.zeros((1, len(old_seats), len(self.labels)))
        for seat, old in enumerate(old_seats):
            if old:
                row = self.counts[0, old - 1]
                counts[0, seat] = (
                    row * _KEPT_FOR_THE_NEXT_GAME / max(row.sum(), _KEPT_FOR_THE_NEXT_GAME)
                )
        return replace(self, counts=counts, blur=0.9 * self.blur[:1] + 0.1 * _BLUR_PRIOR)

    def introduced(self, seat: int, voice: Voice) -> "Voices":
        voices = self.with_labels(voice)
        counts = voices.counts.copy()
        counts[:, seat - 1] += voices._chances(voice)
        return replace(voices, counts=counts)

    def _chances(self, voice: Voice) -> Floats:
        heard = dict(voice)
        chances = np.array([heard.get(label, 0.0) for label in self.labels]).clip(0, 1)
        return np.asarray(chances / max(chances.sum(), 1))


def clearest_seat(fits: Sequence[float]) -> int | None:
    """The seat that a voice fits far better than any other."""
    if not fits:
        return None
    second, best = sorted(fits)[-2:]
    return fits.index(best) + 1 if best > _CLEARLY * second else None


def differ(one: Voice, other: Voice) -> bool:
    """Both are known, and they share no label to speak of."""
    shared = sum(min(chance, dict(other).get(label, 0)) for label, chance in one)
    return bool(one and other) and shared < 0.1
