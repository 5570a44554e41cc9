"""Spares Vosk the hours in which a room only hums or hisses."""

import numpy as np

from companion.base.samples import RATE, Samples

# Each band has its own floor, since vowels stand out from hiss and consonants from rumble.
_BAND_EDGES_HZ = np.array([200, 1000, 3000, 7500])
_OPENS_AT_DB = 5.0  # above the floor; speech that is quieter than this cannot be made out anyway
_FLOOR_RISES_DB_A_SECOND = 3.0
_FLOOR_FALLS = 0.1  # of the way down to a quieter block
_STAYS_OPEN_S = 0.6
_FEWEST_SAMPLES = 160


class Gate:
    def __init__(self) -> None:
        self._floors_db: Samples | None = None
        self._quiet_s = 0.0

    def is_open(self, samples: Samples) -> bool:
        """Whether anything has lately stood out from the steady background."""
        if len(samples) >= _FEWEST_SAMPLES:
            power = np.abs(np.fft.rfft(samples[1:] - samples[:-1], len(samples))) ** 2
            bands = np.add.reduceat(power, _BAND_EDGES_HZ * len(samples) // RATE)[:-1]
            levels = 10 * np.log10(bands + 1e-7)
            if self._floors_db is None:
                self._floors_db = levels
            seconds, gaps = len(samples) / RATE, levels - self._floors_db
            self._quiet_s = 0 if gaps.max() > _OPENS_AT_DB else self._quiet_s + seconds
            self._floors_db += np.minimum(gaps * _FLOOR_FALLS, _FLOOR_RISES_DB_A_SECOND * seconds)
        return self._quiet_s < _STAYS_OPEN_S
