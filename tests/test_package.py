"""The product as it is installed, away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.cli.running import assert_is_the_demo_game, lines_of

PROJECT = Path(__file__).resolve().parent.parent
NO_NETWORK = """
import sys
def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo", "socket.sendto"), event
sys.addaudithook(refuse)
from companion.cli import main
assert main.__file__.startswith(sys.argv[1])
status = main.main(["demo", "--json", "--config", "settings.toml"])
assert "torch" not in sys.modules
sys.exit(status)
"""


@pytest.mark.slow
def test_the_wheel_holds_every_model_and_hears_the_whole_demo_game_with_no_network(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    (path,), site = tmp_path.glob("*.whl"), tmp_path / "site"
    assert path.stat().st_size < 25_000_000
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(site)
    shipped = [
        file.relative_to(PROJECT) for file in PROJECT.glob("models/*/**/*") if file.is_file()
    ]
    missing = [
        f
        for f in shipped
        if not {"recipe", "__pycache__"} & set(f.parts) and not (site / "companion" / f).exists()
    ]
    assert shipped and not missing
    environment = {**os.environ, "PYTHONPATH": str(site), "XDG_CONFIG_HOME": str(tmp_path)}
    command = [sys.executable, "-c", NO_NETWORK, site]
    environment["OLSEN_MODELS"] = str(tmp_path / "nothing fetched")
    (tmp_path / "settings.toml").write_text('[hearing]\nsecond_opinion = "on"')
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert done.stderr == b""
    assert_is_the_demo_game(lines_of(done.stdout))
