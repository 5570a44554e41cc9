"""Peak memory and start-up time of the real `olsen listen`, with the demo game played to it.

For Piper, run `olsen setup` first. The floor is Python with the Vosk model loaded and nothing else.
"""

import argparse
import json
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.virtual_room import DEMO, DEVICES, OLSEN, Room, virtual_room
from companion.audio.recordings import read_whole
from companion.audio.sound import FULL_SCALE, Sound
from companion.base.samples import RATE
from companion.hearing.models import SHIPPED, VOSK
from companion.settings import Settings
from companion.voice.piper import installed_voice

FLOOR = "import sys, vosk; vosk.SetLogLevel(-1); m = vosk.Model(sys.argv[1]); input(chr(10))"


def megabytes(process: int | str, field: str) -> float:
    with suppress(OSError):
        for line in Path(f"/proc/{process}/status").read_text().splitlines():
            if line.startswith(f"{field}:"):
                return int(line.split()[1]) * 1024 / 1e6
    return 0.0


def children(process: int) -> Iterator[str]:
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            # Between vfork and exec a child shows its parent's memory, and its parent's name.
            mine = f"\nPPid:\t{process}\n" in status.read_text()
            if mine and b"listen" not in (status.parent / "cmdline").read_bytes().split(b"\0"):
                yield status.parent.name


def floor() -> float:
    command = [sys.executable, "-c", FLOOR, str(SHIPPED / VOSK)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as python:
        assert python.stdout
        python.stdout.readline()
        peak = megabytes(python.pid, "VmHWM")
        python.communicate(b"\n")
    return peak


def measure(room: Room, game: Sound, options: list[str]) -> tuple[float, float, float, int]:
    """Seconds to start, the listening process's peak, its largest helper's, utterances heard."""
    started = time.monotonic()
    command = [*OLSEN, "listen", "--json", *DEVICES, *options]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as olsen:
        assert olsen.stdout
        lines = map(json.loads, olsen.stdout)
        next(line for line in lines if line["type"] == "state")
        ready, helper = time.monotonic() - started, 0.0
        players = threading.Timer(2, room.play, [game])
        players.start()
        while players.is_alive():
            helper = max([helper, *(megabytes(child, "VmHWM") for child in children(olsen.pid))])
            players.join(0.5)
        peak = megabytes(olsen.pid, "VmHWM")
        olsen.send_signal(signal.SIGTERM)
        return ready, peak, helper, sum(line["type"] == "heard" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="of the game, for each set-up")
    parser.add_argument("--learn", type=Path, help="a manifest to practise on before each set-up")
    args = parser.parse_args()
    samples = read_whole(DEMO)[: args.seconds * RATE].clip(-1, 1)
    game = Sound((samples * FULL_SCALE).astype("<i2"), RATE)
    models, least = Settings().models_dir, floor()
    print(f"floor {least:.0f} MB; Piper's voice: {installed_voice(models)}")
    for second, voice, view in (
        ("off", "espeak", []),
        ("on", "espeak", []),
        ("on", "espeak", ["--view"]),
        ("on", "piper", []),
    ):
        name = f"second opinion {second}, {' '.join([voice, *view])}"
        if voice == "piper" and not installed_voice(models):
            print(f"{name}: not installed")
            continue
        with virtual_room() as room, tempfile.TemporaryDirectory() as state:
            settings = room.folder / "settings.toml"
            settings.write_text(
                f'[sound]\nvoice = "{voice}"\n[hearing]\nsecond_opinion = "{second}"\n'
                '[view]\nhost = "127.0.0.1"\n'
            )
            options = ["--config", str(settings), "--state-dir", state, *view]
            if args.learn:
                learn = [*OLSEN, "learn", str(args.learn), "--state-dir", state]
                subprocess.run(learn, check=True, stdout=subprocess.DEVNULL)
            ready, peak, helper, heard = measure(room, game, options)
        print(
            f"{name}: listens in {ready:.1f} s, peak {peak:.0f} MB ({peak / least:.1f} times the "
            f"floor), {peak + helper:.0f} MB with the voice's process; {heard} utterances",
            flush=True,
        )


if __name__ == "__main__":
    main()
