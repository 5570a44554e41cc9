"""Which device to use, and why. Numbers change between boots, so only names count."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Literal

Direction = Literal["input", "output"]

_SOUND_SERVERS = ("pulse", "pipewire")
_MICROPHONES = re.compile(
    r"\bmic|mi[ck]ro[pf]h?on|yeti|snowball|r[øo]de\b|samson|fifine|quadcast|solocast|seiren"
    r"|at20\d\d|respeaker|headset|cam\b|camera",
    re.IGNORECASE,
)
_SPEAKERPHONES = re.compile(
    r"\bspeak|conf|\bemeet|officecore|calisto|poly sync|yealink [cs]p|\byvc|\bsp ?[123]0\b",
    re.IGNORECASE,
)
_HDMI = re.compile("hdmi", re.IGNORECASE)


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    inputs: int
    outputs: int
    rate: int

    def channels(self, direction: Direction) -> int:
        return self.inputs if direction == "input" else self.outputs

    @property
    def card(self) -> int | None:
        """ALSA's number for a bare sound card, which takes one stream each way."""
        found = re.search(r"\(hw:(\d+),\d+\)", self.name)
        return int(found[1]) if found else None

    @property
    def is_speakerphone(self) -> bool:
        return bool(self.inputs and _SPEAKERPHONES.search(self.name))


class Reason(Enum):
    """The best first."""

    NAMED = "it has the name that was asked for"
    SERVER = "it is the sound server's default"
    SPEAKERPHONE = "it is a speakerphone"
    MICROPHONE = "it is a plugged-in microphone"
    LOUDSPEAKER = "it is a sound card that only plays"
    USB_INPUT = "it is a plugged-in sound card"
    DEFAULT = "it is the system's default"
    OTHER_INPUT = "it is a sound card that records"
    CARD_SOCKET = "no loudspeaker was found, and this is the socket of a card that also records"
    PI_SOCKET = "no loudspeaker was found, and this is the Pi's own headphone socket"
    MICROPHONE_SOCKET = "no loudspeaker was found, and this is a microphone's headphone socket"
    HDMI = "no loudspeaker was found, and this is an HDMI socket"
    DEFAULT_SOCKET = "no loudspeaker would open, and the system's default is only a socket"


_SOCKETS = list(Reason)[list(Reason).index(Reason.CARD_SOCKET) :]


@dataclass(frozen=True)
class Choice:
    device: Device
    direction: Direction
    reason: Reason

    @property
    def doubt(self) -> str | None:
        """A socket takes sound whether or not anything is plugged into it."""
        if self.reason not in _SOCKETS:
            return None
        return (
            f"speaking through {self.device.name!r}: {self.reason.value}. Plug in a USB "
            "loudspeaker, or, if that socket has one, name it as output under [sound]."
        )


def rank(found: list[Device], direction: Direction, name: str, default: int) -> list[Choice]:
    """The devices to try, the best first."""
    able = [device for device in found if device.channels(direction)]
    if name:
        wanted = _comparable(name)
        named = [device for device in able if wanted in _comparable(device.name)]
        named.sort(key=lambda device: _comparable(device.name) != wanted)
        return [Choice(device, direction, Reason.NAMED) for device in named]
    choices = [
        Choice(device, direction, _reason(device, direction, found))
        for device in able
        if device.card is not None or device.index == default
    ]
    return sorted(choices, key=lambda choice: list(Reason).index(choice.reason))


def _comparable(name: str) -> bytes:
    """A name that was not UTF-8 has lost its æ, ø and å."""
    return name.casefold().encode("ascii", errors="replace")


def _reason(device: Device, direction: Direction, found: list[Device]) -> Reason:
    if device.card is None:
        if any(other.name in _SOUND_SERVERS for other in found):
            return Reason.SERVER
        # With no sound server the default is card 0, which on a Pi is a socket of its own.
        plays_on_a_card = any(other.card is not None and other.outputs for other in found)
        return (
            Reason.DEFAULT_SOCKET if direction == "output" and plays_on_a_card else Reason.DEFAULT
        )
    if device.is_speakerphone:
        return Reason.SPEAKERPHONE
    card = [other for other in found if other.card == device.card]
    named_microphone = _MICROPHONES.search(device.name)
    if direction == "input":
        if "USB" not in device.name:
            return Reason.OTHER_INPUT
        only_records = not any(other.outputs for other in card)
        return Reason.MICROPHONE if named_microphone or only_records else Reason.USB_INPUT
    if _HDMI.search(device.name):
        return Reason.HDMI
    if device.name.startswith("bcm2835"):
        return Reason.PI_SOCKET
    if named_microphone:
        return Reason.MICROPHONE_SOCKET
    return Reason.CARD_SOCKET if any(other.inputs for other in card) else Reason.LOUDSPEAKER
