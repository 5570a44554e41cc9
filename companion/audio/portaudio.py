"""The PortAudio library: its list of devices, and streams on them."""

import atexit
import ctypes
import os
import platform
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from companion.audio.devices import Choice, Device, Direction, rank
from companion.base.errors import MachineFault
from companion.base.samples import Samples

BLOCKS_A_SECOND = 50
STALL_SECONDS = 2.5
CARD_NODES = Path("/dev/snd")

_THING = {"input": "microphone", "output": "loudspeaker"}
_DEVICE_UNAVAILABLE = -9985  # PortAudio's word for ALSA's EBUSY
# A Jabra Speak has one clock for both directions, and playback must set it to 48 kHz.
_PLAYBACK_RATE = 48_000
_COMMON_RATES = (48_000, 44_100, 16_000)
_STOP_THE_SERVICE = "Stop it with `sudo systemctl stop olsen`, and start it again afterwards."

_lock = threading.RLock()  # PortAudio is not safe to open, close or restart from two threads
_streams: set["Stream"] = set()


class NoDevice(MachineFault):
    """No device of that name can be opened just now."""


class DeviceBusy(NoDevice):
    """It is there, but another stream has it."""


class Stream:
    """Made by `open_stream`."""

    def __init__(
        self, choice: Choice, rate: int, channels: int, callback: Callable[[Samples], None]
    ) -> None:
        self.choice, self.rate, self.channels = choice, rate, channels
        self.closed = False
        self.has_run = False
        self._callback = callback
        self._called = self._due = time.monotonic()
        sounddevice, is_input = library(), choice.direction == "input"
        wanted = {"device": choice.device.index, "samplerate": rate, "channels": channels}
        # An open that fails while another stream runs can crash PortAudio, whose threads share
        # one error code. A check that fails is harmless.
        check = sounddevice.check_input_settings if is_input else sounddevice.check_output_settings
        check(**wanted, dtype="float32")
        self._raw = (sounddevice.InputStream if is_input else sounddevice.OutputStream)(
            **wanted,
            blocksize=rate // BLOCKS_A_SECOND,
            latency=0.08,
            dtype="float32",
            callback=self._paced,
        )
        self.latency: float = self._raw.latency
        _streams.add(self)

    @property
    def name(self) -> str:
        return self.choice.device.name

    @property
    def stalled(self) -> bool:
        return time.monotonic() - self._called > STALL_SECONDS

    @property
    def ended(self) -> bool:
        with _lock:
            return self.closed or not self._raw.active

    def start(self) -> None:
        with _lock:
            try:
                self._raw.start()
            except library().PortAudioError as error:
                self.close()
                cause = f"{self.name!r} will not start ({error.args[0]})"
                raise NoDevice(f"{cause}. Plug it in again.") from None

    def close(self) -> None:
        self.closed = True
        with _lock:
            _streams.discard(self)
            self._raw.close()

    def _paced(self, frames: Samples, *_: object) -> None:
        """ALSA's null and file devices have no clock, and would run as fast as the CPU can."""
        now = self._called = time.monotonic()
        self.has_run = True
        # A real clock is never that fast.
        self._due = max(self._due, now - 5) + 0.998 * len(frames) / self.rate
        if self._due - now > 0.25:
            time.sleep(self._due - now - 0.25)
        self._callback(frames)


@cache
def library() -> Any:
    try:
        import sounddevice
    except OSError:
        raise MachineFault(
            "the PortAudio library is missing, so there is no microphone or loudspeaker. "
            "Install it with `sudo apt install libportaudio2`."
        ) from None
    # Its tidying at exit would wait for ever on a device that has hung.
    atexit.unregister(sounddevice._exit_handler)
    # One name that is not UTF-8 would stop both the listing and the opening of that device.
    as_bytes = sounddevice._ffi_string
    sounddevice._ffi_string = lambda text: as_bytes(text).decode(errors="replace").encode()
    _silence_c_libraries()
    return sounddevice


def devices() -> list[Device]:
    sounddevice = library()
    with _lock:
        try:
            listed = sounddevice.query_devices()
        except sounddevice.PortAudioError:  # it failed to restart
            return []
    return [
        Device(
            info["index"],
            info["name"],
            info["max_input_channels"],
            info["max_output_channels"],
            round(info["default_samplerate"]),
        )
        for info in listed
    ]


def names(direction: Direction) -> str:
    return ", ".join(repr(device.name) for device in devices() if device.channels(direction))


def rescan() -> None:
    """PortAudio lists its devices only as it starts. Restarting it closes every stream."""
    with _lock:
        for stream in list(_streams):
            stream.close()
        # Not sounddevice's own wrappers: they shut standard error, for our other threads too.
        library()._lib.Pa_Terminate()
        library()._lib.Pa_Initialize()


def rescan_would_find_loudspeaker(name: str) -> bool:
    """Asks a process of its own, so that the microphone is not disturbed in vain."""
    return _succeeds([sys.executable, "-P", "-m", __name__, name], timeout=10)


def sound_cards() -> list[tuple[str, bool]]:
    """A cheap sign of something plugged in or out. Access is granted a moment after the node."""
    return sorted((node.name, os.access(node, os.W_OK)) for node in CARD_NODES.glob("pcm*"))


def uses_a_sound_server() -> bool:
    """ALSA's names do not tell, but its plug-ins are loaded only when they are needed."""
    with suppress(OSError):
        loaded = Path("/proc/self/maps").read_bytes()
        return b"module_pcm_pulse" in loaded or b"module_pcm_pipewire" in loaded
    return False


def open_stream(direction: Direction, name: str, callback: Callable[[Samples], None]) -> Stream:
    """Opens the best device in the first format that it accepts. The caller starts the stream."""
    refusal, busy = "", False
    with _lock:
        for choice in _choices(direction, name):
            for rate, channels in _formats(choice):
                try:
                    return Stream(choice, rate, channels, callback)
                except library().PortAudioError as error:
                    refusal = refusal or f"{choice.device.name!r} will not open ({error.args[0]})"
                    busy = busy or _DEVICE_UNAVAILABLE in error.args
    raise (DeviceBusy if busy else NoDevice)(_explain(direction, name, refusal))


def _choices(direction: Direction, name: str) -> list[Choice]:
    return rank(devices(), direction, name, library().default.device[direction])


def _formats(choice: Choice) -> Iterator[tuple[int, int]]:
    most = choice.device.channels(choice.direction)
    first = _PLAYBACK_RATE if choice.direction == "output" else choice.device.rate
    for rate in dict.fromkeys((first, choice.device.rate, *_COMMON_RATES)):
        for channels in dict.fromkeys((min(2, most), 1, most)):
            yield rate, channels


def _explain(direction: Direction, name: str, refusal: str) -> str:
    thing = _THING[direction]
    if _service_runs():  # PortAudio does not even list a card that is taken
        return f"no {thing} is free: the olsen service holds its sound card. {_STOP_THE_SERVICE}"
    if refusal:
        return f"the {thing} {refusal}. Plug it in again, and close other programs that use it."
    if name and (others := names(direction)):
        return f"no {thing} is named {name!r}. Plug it in, or give --{direction} one of {others}."
    return f"no {thing} was found. Plug one in."


@cache
def _service_runs() -> bool:
    is_this = "NOTIFY_SOCKET" in os.environ
    return not is_this and _succeeds(["systemctl", "is-active", "--quiet", "olsen.service"], 2)


def _succeeds(command: list[str], timeout: float) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=timeout).returncode == 0
    except (OSError, subprocess.TimeoutExpired):
        return False


def _silence_c_libraries() -> None:
    """ALSA and PortAudio print pages on each failed try, and a line on each hiccup. Only C's
    `stderr` is turned aside, so Python's messages still come through."""
    if platform.libc_ver()[0] == "glibc":  # elsewhere it may be a constant
        libc = ctypes.CDLL(None)
        libc.fopen.restype = ctypes.c_void_p
        if nowhere := libc.fopen(os.devnull.encode(), b"we"):
            ctypes.c_void_p.in_dll(libc, "stderr").value = nowhere


if __name__ == "__main__":
    sys.exit(not _choices("output", sys.argv[1]))
