"""The natural voice. It runs in a process of its own, so that neither its memory, its CPU time
nor a crash in it touches the listening."""

import os
import select
import struct
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from companion.audio.sound import Sound
from companion.base.errors import MachineFault
from companion.voice.wording import plain

NORWEGIAN = "no_NO-talesyntese-medium.onnx"
FIRST_TIMEOUT_SECONDS = 60.0  # it loads the model too
TIMEOUT_SECONDS = 30.0
_HEADER = struct.Struct("<II")  # the rate and the number of bytes


def voice_folder(models_dir: Path) -> Path:
    return models_dir / "voice"


def installed_voice(models_dir: Path) -> Path | None:
    """The Norwegian voice, or else any Piper voice that was put in the folder."""
    try:
        models = [m for m in voice_folder(models_dir).glob("*.onnx") if Path(f"{m}.json").is_file()]
    except OSError:
        return None
    return min(models, key=lambda model: (model.name != NORWEGIAN, model.name), default=None)


class Piper:
    def __init__(self, model: Path) -> None:
        self._model = model
        self._timeout = FIRST_TIMEOUT_SECONDS
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(model)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for us to handle
        )

    def synthesise(self, text: str) -> Sound:
        """From one thread at a time."""
        assert self._process.stdin is not None
        deadline, self._timeout = time.monotonic() + self._timeout, TIMEOUT_SECONDS
        try:
            self._process.stdin.write(f"{plain(text)}\n".encode())
            rate, size = _HEADER.unpack(self._read(_HEADER.size, deadline))
            sound = Sound(np.frombuffer(self._read(size, deadline), "<i2"), rate)
            # The Norwegian voice now and then begins with seconds of it.
            return sound.without_leading_hiss().trimmed()
        except TimeoutError:
            self._process.kill()
            cause = 'Piper did not answer in time. Set voice = "espeak" if it happens again.'
        except (OSError, ValueError, EOFError):
            cause = "Piper could not speak with this voice. Delete the file and run `olsen setup`."
        raise MachineFault(f"{self._model}: {cause}")

    def close(self) -> None:
        with self._process:
            self._process.kill()

    def _read(self, size: int, deadline: float) -> bytes:
        answers, data = self._process.stdout, bytearray()
        assert answers is not None
        while len(data) < size:
            if not select.select([answers], [], [], max(0, deadline - time.monotonic()))[0]:
                raise TimeoutError
            if not (more := answers.read(size - len(data))):
                raise EOFError
            data += more
        return bytes(data)


def _serve(model: str) -> None:
    """The child process: a line in, a sound out, until its input closes."""
    import json

    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever the libraries print must not be taken for sound
    os.nice(10)

    import onnxruntime
    from piper import PiperConfig, PiperVoice

    options = onnxruntime.SessionOptions()
    options.enable_cpu_mem_arena = False  # an arena keeps the longest sentence's memory for ever
    options.intra_op_num_threads = max(1, min(3, (os.cpu_count() or 1) - 1))
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    voice = PiperVoice(session=session, config=config)
    for line in sys.stdin.buffer:
        pcm = b"".join(chunk.audio_int16_bytes for chunk in voice.synthesize(line.decode()))
        answers.write(_HEADER.pack(config.sample_rate, len(pcm)) + pcm)
        answers.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
