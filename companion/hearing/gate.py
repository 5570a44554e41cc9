"""Spares Vosk the hours in which a room only hums."""

from math import inf, log10

import numpy as np

from companion.hearing.sound import RATE, Samples

_OPENS_AT_DB = 4.0  # above the floor; speech that is quieter than this cannot be made out anyway
_FLOOR_RISES_DB_A_SECOND = 1.0
_FLOOR_FALLS = 0.3  # of the way down to a quieter block
_STAYS_OPEN_S = 0.6


class Gate:
    def __init__(self) -> None:
        self._floor_db = inf
        self._quiet_s = 0.0

    def is_open(self, samples: Samples) -> bool:
        """Whether anything has lately stood out from the steady background."""
        if len(samples) > 1:
            change = np.diff(samples)  # rumble counts little, and consonants much
            level = 10 * log10(float(change @ change) / len(change) + 1e-11)
            seconds = len(samples) / RATE
            if self._floor_db == inf:
                self._floor_db = level
            self._quiet_s = 0 if level > self._floor_db + _OPENS_AT_DB else self._quiet_s + seconds
            gap = level - self._floor_db
            self._floor_db += min(gap * _FLOOR_FALLS, _FLOOR_RISES_DB_A_SECOND * seconds)
        return self._quiet_s < _STAYS_OPEN_S
