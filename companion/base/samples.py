"""Sound as it passes between the rooms: mono floats at one rate."""

import numpy as np
from numpy.typing import NDArray

RATE = 16000
Samples = NDArray[np.float32]
