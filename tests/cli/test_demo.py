import gc
import json
import signal
import subprocess
import time
import tracemalloc

import numpy as np
import pytest
import soundfile

from benchmarks.virtual_room import OLSEN
from companion.cli.main import main
from tests.cli.running import assert_is_the_demo_game, lines_of, olsen

NO_NETWORK = "import socket; socket.socket.connect = socket.getaddrinfo = None"


@pytest.mark.slow
def test_the_demo_hears_a_whole_game_with_no_network_and_no_portaudio():
    blocked = "import sys; sys.modules['sounddevice'] = None"
    done = olsen("demo", "--json", before=f"{blocked}\n{NO_NETWORK}")
    assert done.returncode == 0
    assert_is_the_demo_game(lines_of(done.stdout))


@pytest.mark.slow
def test_with_the_view_it_keeps_the_pace_of_the_recording(view_settings):
    command = [*OLSEN, "demo", "--json", "--view", *view_settings]
    started = time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as demo:
        try:
            lines = map(json.loads, demo.stdout)
            view = next(lines)
            line = next(line for line in lines if line["t"] > 4)
            assert time.monotonic() - started > line["t"]
        finally:
            demo.send_signal(signal.SIGINT)
        assert list(lines)[-1]["type"] == "state"
    assert demo.returncode == 0
    assert view["url"].startswith("http://127.0.0.1:")
    assert view["code"].isdigit()


@pytest.mark.slow
def test_a_recording_is_streamed(tmp_path, capsys):
    """Even the short one is longer than what is read ahead to choose the channel."""
    soundfile.write(tmp_path / "long.flac", np.zeros((120 * 48_000, 2), np.int16), 48_000)
    soundfile.write(tmp_path / "short.flac", np.zeros((20 * 48_000, 2), np.int16), 48_000)
    main(["replay", str(tmp_path / "short.flac")])  # loads the modules
    tracemalloc.start()
    main(["replay", str(tmp_path / "short.flac"), "--json"])
    _, short = tracemalloc.get_traced_memory()
    capsys.readouterr()
    main(["replay", str(tmp_path / "long.flac"), "--json"])
    _, long = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert lines_of(capsys.readouterr().out)[-1]["t"] >= 120
    assert long - short < 120 * 16_000 * 4 / 2  # half the recording, as it is heard


@pytest.mark.slow
def test_a_replay_frees_its_models_without_the_garbage_collector(tmp_path):
    soundfile.write(tmp_path / "short.flac", np.zeros(16_000, np.int16), 16_000)
    main(["replay", str(tmp_path / "short.flac")])  # loads the modules
    gc.disable()
    tracemalloc.start()
    try:
        main(["replay", str(tmp_path / "short.flac")])
        left, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert left < 500_000
