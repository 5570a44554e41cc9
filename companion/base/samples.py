"""Sound as it passes between the rooms: mono floats at one rate."""

import numpy as np
from numpy.typing import NDArray

RATE = 16000
Samples = NDArray[np.float32]
_LOUDEST = 4.0  # a float recording may go somewhat over full scale


def bounded(samples: Samples) -> Samples:
    """A broken file or driver may give any float, and its square would overflow."""
    return np.nan_to_num(samples, posinf=0, neginf=0).clip(-_LOUDEST, _LOUDEST)
