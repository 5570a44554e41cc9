"""A private sound server as microphone and loudspeaker, and the real `olsen listen` in it.

The tests and the benchmarks share it. It touches no sound device of the machine.
"""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from companion.audio import portaudio
from companion.audio.sound import Sound
from companion.cli.main import main
from companion.voice import espeak

TOOLS = ("pulseaudio", "pactl", "pacat", "espeak-ng")
DEVICES = ("--input", "table-microphone", "--output", "table-loudspeaker")
PATIENCE_SECONDS = 40.0
DEMO = Path(portaudio.__file__).parents[1] / "demo" / "game.opus"
ENTRY = "import sys; from companion.cli.main import main; sys.exit(main())"
OLSEN = (sys.executable, "-P", "-c", ENTRY)

T = TypeVar("T")


def missing_tools() -> list[str]:
    return [tool for tool in TOOLS if shutil.which(tool) is None]


def wait_until(condition: Callable[[], T], what: str) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.02)
    return result


class Room:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_RUNTIME_PATH": str(folder),
            "PULSE_STATE_PATH": str(folder),
            "PULSE_COOKIE": f"{folder}/cookie",
            "PULSE_CONFIG": f"{folder}/daemon.conf",
            "ALSA_CONFIG_PATH": f"{folder}/alsa.conf",
        }
        self._modules: dict[str, str] = {}
        self._hiss: subprocess.Popen[bytes] | None = None

    def name_devices(self, names: dict[str, str]) -> None:
        """ALSA's names for the server's devices. PortAudio numbers them in this order."""
        # PortAudio 19.6 aborts unless one of the listed devices fails to open.
        lines = ["pcm.broken { type hw card 31 }"]
        lines += [f'pcm.{name} {{ type pulse device "{to}" }}' for name, to in names.items()]
        (self.folder / "alsa.new").write_text("\n".join(lines) + "\n")
        (self.folder / "alsa.new").replace(self.folder / "alsa.conf")

    def plug(self, device: str) -> None:
        """The device is "microphone" or "loudspeaker". A real microphone is never quite silent."""
        options = [f"sink_name={device}", "rate=48000", "channels=2", "norewinds=1"]
        self._modules[device] = self.pactl("load-module", "module-null-sink", *options)
        if device == "microphone":
            with open("/dev/urandom", "rb") as noise:  # noqa: PTH123
                self._hiss = subprocess.Popen(
                    self._pacat(48_000, "--volume=4000"), stdin=noise, stderr=subprocess.DEVNULL
                )

    def unplug(self, device: str) -> None:
        self.pactl("unload-module", self._modules.pop(device))
        if device == "microphone":
            self.stop_hiss()

    def stop_hiss(self) -> None:
        if self._hiss:
            self._hiss.kill()
            self._hiss.wait()

    def say(self, text: str, voice: str = "nb+f4") -> None:
        """In a voice that is kept out of training. It returns when the words are over."""
        sound = espeak.synthesise(text, voice)
        pause = np.zeros(sound.rate // 5, np.int16)
        self.play(Sound(np.concatenate([pause, sound.pcm // 2, pause]), sound.rate))

    def play(self, sound: Sound) -> None:
        pcm, timeout = sound.pcm.tobytes(), sound.seconds + PATIENCE_SECONDS
        subprocess.run(self._pacat(sound.rate), input=pcm, check=True, timeout=timeout)

    def pactl(self, *words: str) -> str:
        done = subprocess.run(["pactl", *words], capture_output=True, text=True, check=True)
        return done.stdout.strip()

    @staticmethod
    def _pacat(rate: int, *options: str) -> list[str]:
        sound = ["--format=s16le", "--channels=1", f"--rate={rate}", "--latency-msec=200"]
        return ["pacat", "--device=microphone", *sound, *options]


@contextmanager
def virtual_room(*, rescues: bool = False) -> Iterator[Room]:
    """While it lasts, this process and its children see only the room's devices.

    A stream dies with its device, as when a plug is pulled, unless the server `rescues` it.
    """
    with tempfile.TemporaryDirectory(prefix="olsen-") as name:
        room = Room(Path(name))
        with _environment(room.environment), _server(room, rescues):
            try:
                room.plug("dummy")  # the first is the default, where stranded streams end up
                room.plug("microphone")
                room.plug("loudspeaker")
                room.name_devices(
                    {"table-microphone": "microphone.monitor", "table-loudspeaker": "loudspeaker"}
                )
                portaudio.rescan()
                yield room
            finally:
                room.stop_hiss()


@contextmanager
def _environment(values: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            del os.environ[name]
        os.environ.update(before)


@contextmanager
def _server(room: Room, rescues: bool) -> Iterator[None]:
    (room.folder / "daemon.conf").write_text(f"rescue-streams = {rescues}\nenable-shm = no\n")
    socket = room.folder / "socket"
    protocol = f"module-native-protocol-unix auth-anonymous=1 socket={socket}"
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no"]
    with subprocess.Popen([*command, "-L", protocol], stderr=subprocess.DEVNULL) as server:
        try:
            wait_until(socket.exists, "the sound server")
            yield
        finally:
            server.terminate()


class Printed(io.StringIO):
    """The JSON lines of a running `olsen listen`."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[dict[str, Any]] = []
        self.status: int | None = None
        self._seen = 0

    def write(self, text: str) -> int:
        self.lines += [json.loads(line) for line in text.splitlines() if line]
        return len(text)

    def expect(self, **fields: object) -> dict[str, Any]:
        """Waits for a line with these fields, later than the last one expected."""

        def found() -> dict[str, Any] | None:
            for index, line in list(enumerate(self.lines))[self._seen :]:
                if fields.items() <= line.items():
                    self._seen = index + 1
                    return line
            if self.status is not None:
                raise EOFError(f"it ended with status {self.status} and no {fields}")
            return None

        line = wait_until(found, str(fields))
        assert line is not None
        return line


def listen(
    options: Sequence[str], play: Callable[[Printed], None], command: str = "listen"
) -> Printed:
    """Runs `olsen listen` in this process, for the mock pins, until `play` returns."""
    printed = Printed()
    failures: list[BaseException] = []

    def play_and_stop() -> None:
        try:
            printed.expect(type="state")
            play(printed)
        except BaseException as failure:
            failure.add_note("\n".join(json.dumps(x, ensure_ascii=False) for x in printed.lines))
            failures.append(failure)
        if printed.status is None:
            os.kill(os.getpid(), signal.SIGINT)

    players = threading.Thread(target=play_and_stop, daemon=True)
    with redirect_stdout(printed):
        players.start()
        printed.status = main([command, "--json", *DEVICES, *options])
    players.join()
    if failures:
        raise failures[0]
    return printed
