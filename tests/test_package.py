"""The product as it is installed, away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
NO_NETWORK = """
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo", "socket.sendto"), event
sys.addaudithook(refuse)
from companion.cli import main
assert main.__file__.startswith(sys.argv[1])
status = main.main(["demo", "--json"])
assert "torch" not in sys.modules
sys.exit(status)
"""


def test_the_wheel_hears_the_whole_demo_game_with_no_network(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert (site / "companion/models/second-opinion/head.onnx").is_file()
    environment = {**os.environ, "PYTHONPATH": str(site), "XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", NO_NETWORK, site]
    output = subprocess.check_output(command, cwd=tmp_path, env=environment, timeout=120)
    lines = [json.loads(line) for line in output.splitlines()]
    heard = [line["meaning"] for line in lines if line["type"] == "heard"]
    assert len(heard) >= 15
    assert {"card:kløver 8", "draw", "call", "knock"} <= {label for h in heard for label in h}
    assert lines[-1]["phase"] == "over"
