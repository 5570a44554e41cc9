"""Voice activity by energy. It spares Vosk the hours in which a room only hums or hisses."""

import numpy as np

from companion.base.samples import RATE, Samples

FRAME = 480
# Each band has its own floor, since vowels stand out from hiss and consonants from rumble.
_BAND_EDGES = np.array([200, 1000, 3000, 7500]) * FRAME // RATE
_ACTIVE_DB = 5.0  # above the floor; speech that is quieter than this cannot be made out anyway
_FLOOR_RISES_DB = 3.0 * FRAME / RATE  # 3 dB a second
_FLOOR_FALLS = 0.1  # of the way down to a quieter frame
_HANGOVER = round(0.6 * RATE / FRAME)


class EnergyVad:
    def __init__(self) -> None:
        self._floors_db: Samples | None = None
        self._quiet_frames = 0

    def is_active(self, samples: Samples) -> bool:
        """Whether anything has lately stood out from the steady background. Give whole frames."""
        frames = samples.reshape(-1, FRAME)
        power = np.abs(np.fft.rfft(frames[:, 1:] - frames[:, :-1], FRAME)) ** 2
        for levels in 10 * np.log10(np.add.reduceat(power, _BAND_EDGES, axis=1)[:, :-1] + 1e-7):
            if self._floors_db is None:
                self._floors_db = levels
            gaps = levels - self._floors_db
            self._quiet_frames = 0 if gaps.max() > _ACTIVE_DB else self._quiet_frames + 1
            self._floors_db += np.minimum(gaps * _FLOOR_FALLS, _FLOOR_RISES_DB)
        return self._quiet_frames < _HANGOVER
