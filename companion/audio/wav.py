"""Our own clips, as plain WAV. A box that listens has no memory to spare for FFmpeg."""

import io
import wave
from pathlib import Path

import numpy as np

from companion.base import durable
from companion.base.errors import BadInput
from companion.base.samples import RATE, Samples

_FORMAT = (1, 2, RATE)  # channels, bytes a sample, and rate


def to_pcm(samples: Samples) -> bytes:
    return np.rint(samples * 32768).clip(-32768, 32767).astype("<i2").tobytes()


def write_wav(path: Path, samples: Samples) -> None:
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((*_FORMAT, 0, "NONE", ""))
        file.writeframes(to_pcm(samples))
    durable.replace(path, data.getvalue())


def read_wav(path: Path) -> Samples:
    try:
        with wave.open(str(path)) as file:
            pcm = np.frombuffer(file.readframes(file.getnframes()), "<i2")
            if file.getparams()[:3] != _FORMAT or len(pcm) < file.getnframes():
                raise ValueError
    except (OSError, EOFError, ValueError, wave.Error) as error:
        raise BadInput(f"{path} is damaged, or no 16-bit mono WAV at 16 kHz.") from error
    return np.asarray(pcm / np.float32(32768))
