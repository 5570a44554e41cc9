"""The natural voice. It runs in a process of its own, so that neither its memory, its CPU time
nor a crash in it touches the listening."""

import os
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

from companion.audio.sound import Sound
from companion.base.errors import MachineFault
from companion.voice.wording import plain

NORWEGIAN = "no_NO-talesyntese-medium.onnx"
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
        self._worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(model)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for us to handle
        )

    def synthesise(self, text: str) -> Sound:
        """From one thread at a time."""
        requests, answers = self._worker.stdin, self._worker.stdout
        assert requests is not None and answers is not None
        try:
            os.write(requests.fileno(), f"{plain(text)}\n".encode())
            rate, size = _HEADER.unpack(answers.read(_HEADER.size))
            return Sound(np.frombuffer(answers.read(size), "<i2", size // 2), rate).trimmed()
        except (OSError, ValueError, struct.error):
            raise MachineFault(
                f"{self._model}: Piper could not speak with this voice. "
                "Delete the file and run `olsen setup`."
            ) from None

    def close(self) -> None:
        with self._worker:
            self._worker.kill()


def _serve(model: str) -> None:
    """The worker: a line in, a sound out, until its input closes."""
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
