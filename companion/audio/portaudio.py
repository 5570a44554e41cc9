"""PortAudio, which the microphone and the loudspeaker share: its devices and its streams."""

import atexit
import ctypes
import os
import platform
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from companion.base.errors import MachineFault

Direction = Literal["input", "output"]

BLOCKS_A_SECOND = 50

_THING = {"input": "microphone", "output": "loudspeaker"}
_SOUND_SERVERS = ("pulse", "pipewire")
_DEVICE_UNAVAILABLE = -9985  # PortAudio's word for ALSA's EBUSY
_COMMON_RATES = (48_000, 44_100, 16_000)

_lock = threading.RLock()  # PortAudio is not safe to open, close or restart from two threads
_streams: list[Any] = []


class NoDevice(MachineFault):
    """No device of that name can be opened just now."""


class DeviceBusy(NoDevice):
    """It is there, but another stream has it."""


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    channels: int
    rate: int


@dataclass(frozen=True)
class Stream:
    device: Device
    rate: int
    channels: int
    latency: float
    raw: Any

    @property
    def closed(self) -> bool:
        return bool(self.raw.closed)

    @property
    def running(self) -> bool:
        with _lock:
            return bool(self.raw.active)

    def close(self) -> None:
        with _lock:
            self.raw.close()
            if self.raw in _streams:
                _streams.remove(self.raw)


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
    _silence_c_libraries()
    return sounddevice


def devices(direction: Direction) -> list[Device]:
    sounddevice = library()
    with _lock:
        try:
            listed = sounddevice.query_devices()
        except sounddevice.PortAudioError:  # it failed to restart
            return []
    channels = f"max_{direction}_channels"
    return [
        Device(info["index"], info["name"], info[channels], round(info["default_samplerate"]))
        for info in listed
        if info[channels] > 0
    ]


def rescan() -> None:
    """PortAudio lists its devices only as it starts. Restarting it closes every stream."""
    with _lock:
        while _streams:
            _streams.pop().close()
        # Not sounddevice's own wrappers: they shut standard error, for our other threads too.
        library()._lib.Pa_Terminate()
        library()._lib.Pa_Initialize()


def sound_cards() -> list[tuple[str, bool]]:
    """A cheap sign of something plugged in or out. Access is granted a moment after the node."""
    return sorted((node.name, os.access(node, os.W_OK)) for node in Path("/dev/snd").glob("pcm*"))


def uses_a_sound_server() -> bool:
    """ALSA's names do not tell, but its plug-ins are loaded only when they are needed."""
    with suppress(OSError):
        loaded = Path("/proc/self/maps").read_bytes()
        return any(f"module_pcm_{server}".encode() in loaded for server in _SOUND_SERVERS)
    return False


def open_stream(direction: Direction, name: str, callback: Callable[..., None]) -> Stream:
    """Opens the device in the first format it accepts. The caller starts the stream."""
    sounddevice = library()
    kind = sounddevice.InputStream if direction == "input" else sounddevice.OutputStream
    refusal, busy = "", False
    with _lock:
        for device in _candidates(direction, name):
            for rate, channels in _formats(device):
                try:
                    raw = kind(
                        device=device.index,
                        samplerate=rate,
                        channels=channels,
                        blocksize=rate // BLOCKS_A_SECOND,
                        latency=0.08,
                        dtype="float32",
                        callback=_paced(callback, rate),
                    )
                except sounddevice.PortAudioError as error:
                    refusal = refusal or f"{device.name!r} will not open ({error.args[0]})"
                    busy = busy or _DEVICE_UNAVAILABLE in error.args
                    continue
                _streams.append(raw)
                return Stream(device, rate, channels, raw.latency, raw)
    raise (DeviceBusy if busy else NoDevice)(_explain(direction, name, refusal))


def start(stream: Stream) -> None:
    with _lock:
        try:
            stream.raw.start()
        except library().PortAudioError as error:
            stream.close()
            raise NoDevice(
                f"{stream.device.name!r} will not start ({error.args[0]}). Plug it in again."
            ) from None


def _silence_c_libraries() -> None:
    """ALSA and PortAudio print pages on each failed try, and a line on each hiccup. Only C's
    `stderr` is turned aside, so Python's messages still come through."""
    if platform.libc_ver()[0] == "glibc":  # elsewhere it may be a constant
        libc = ctypes.CDLL(None)
        libc.fopen.restype = ctypes.c_void_p
        if nowhere := libc.fopen(os.devnull.encode(), b"we"):
            ctypes.c_void_p.in_dll(libc, "stderr").value = nowhere


def _candidates(direction: Direction, name: str) -> list[Device]:
    return choose(devices(direction), name, library().default.device[direction])


def choose(found: list[Device], name: str, default: int) -> list[Device]:
    """The devices to try, the best first. Numbers change between boots, so only names count."""
    if name:
        wanted = name.casefold()
        named = [device for device in found if wanted in device.name.casefold()]
        return sorted(named, key=lambda device: device.name.casefold() != wanted)
    usual = [device for device in found if device.index == default]
    cards = [device for device in found if "(hw:" in device.name]
    # With no sound server, the default is card 0: on a Pi, an HDMI socket with nothing in it.
    plugged_in = [device for device in cards if "USB" in device.name]
    served = any(device.name in _SOUND_SERVERS for device in found)
    return list(dict.fromkeys([*(usual if served else plugged_in), *usual, *cards]))


def _formats(device: Device) -> Iterator[tuple[int, int]]:
    for rate in dict.fromkeys((device.rate, *_COMMON_RATES)):
        for channels in dict.fromkeys((min(2, device.channels), 1, device.channels)):
            yield rate, channels


def _explain(direction: Direction, name: str, refusal: str) -> str:
    thing = _THING[direction]
    if refusal:
        return f"the {thing} {refusal}. Plug it in again, and close other programs that use it."
    if name and (others := ", ".join(repr(device.name) for device in devices(direction))):
        return f"no {thing} is named {name!r}. Plug it in, or give --{direction} one of {others}."
    return f"no {thing} was found. Plug one in."


def _paced(callback: Callable[..., None], rate: int) -> Callable[..., None]:
    """ALSA's null and file devices have no clock, and would run as fast as the CPU can."""
    due = time.monotonic()

    def paced(data: Any, frames: int, *_: object) -> None:
        nonlocal due
        now = time.monotonic()
        due = max(due, now - 5) + 0.998 * frames / rate  # a real clock is never that fast
        if due - now > 0.25:
            time.sleep(due - now - 0.25)
        callback(data)

    return paced
