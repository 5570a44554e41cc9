import os
import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks.virtual_room import OLSEN

STATE = Path(__file__).parents[1] / "journal/sample-v1"


@pytest.mark.parametrize(
    "words",
    ["history", "history --json", "doctor --only storage", "replay -", "--help", "--version"],
)
def test_a_command_whose_reader_has_gone_exits_0_in_silence(words):
    shutil.copytree(STATE, os.environ["STATE_DIRECTORY"])
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as gone:
        done = subprocess.run(
            [*OLSEN, *words.split()], input=b"spar ni\n", stdout=gone, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (0, b"")
