"""Voice activity. A tiny network spares Vosk the hours in which a room only hums or clatters."""

from pathlib import Path

import numpy as np

from companion.base.samples import RATE, Samples
from companion.hearing.frontend.mel import mel_bank
from companion.hearing.inference import open_network

CHUNK = 1920  # samples
BANDS = 64
FRAMES = 6  # to a chunk
STATE = 64
_WINDOW = np.hanning(480).astype(np.float32)
_FRAME_STARTS = np.linspace(0, CHUNK - len(_WINDOW), FRAMES).astype(int)
_FRAMING = _FRAME_STARTS[:, None] + np.arange(len(_WINDOW))
_BANK = mel_bank(BANDS, np.linspace(0, RATE / 2, len(_WINDOW) // 2 + 1))
_FLOOR = np.float32(1e-9)  # about what rounding to 16 bits leaves in a band
_LEAST_ODDS = 0.5  # log odds. Some noise gets through, since a word that is withheld is lost.


def log_bands(chunks: Samples) -> Samples:
    """(..., CHUNK) to (..., FRAMES, BANDS)."""
    magnitudes = np.abs(np.fft.rfft(chunks[..., _FRAMING] * _WINDOW))
    bands: Samples = np.log(np.square(magnitudes, dtype=np.float32) @ _BANK + _FLOOR)
    return bands


class Vad:
    def __init__(self, network: Path) -> None:
        self._network = open_network(network)
        self.restart()

    def restart(self) -> None:
        self._state = np.zeros((1, STATE + 1), np.float32)

    def is_active(self, chunk: Samples) -> bool:
        """Whether somebody may be speaking, or has only just stopped."""
        given = {"bands": log_bands(chunk)[None, None], "state": self._state}
        odds, self._state = self._network.run(["odds", "next_state"], given)
        return bool(odds.item() >= _LEAST_ODDS)
