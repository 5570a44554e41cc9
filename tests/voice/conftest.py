import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture
def needs_espeak():
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")


@pytest.fixture
def piper_voice():
    """An English voice: it takes the same path as the Norwegian one."""
    home = Path(os.environ.get("HF_HOME") or "~/.cache/huggingface").expanduser()
    found = sorted(home.glob("hub/models--rhasspy--piper-voices/**/en_US-ljspeech-medium.onnx"))
    if not found:
        pytest.skip("Piper's en_US-ljspeech-medium is not in the Hugging Face cache")
    return found[0]
