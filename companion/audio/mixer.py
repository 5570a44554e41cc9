"""ALSA sets a card that it has not seen before to -20 dB, which is too faint for a table."""

import os
import re
import shutil
import subprocess

from companion.audio.devices import Device

_NEW_CARD_DB = (-24.0, -17.0)  # the nearest step to -20 dB; any other level is somebody's choice
_PLAYBACK = re.compile(
    # Not "Mic", which would play the microphone through the loudspeaker.
    r"^Simple mixer control ('(?:PCM|Speaker|Headphone|Headset|Master)',\d+)\n"
    r"(?:  .*\n)*?  .*: Playback -?\d+ \[\d+%\] \[(-?[\d.]+)dB\]",
    re.MULTILINE,
)


def raise_new_card(device: Device) -> str | None:
    """Says what it did, if anything."""
    if device.card is None:
        return None
    card = str(device.card)
    controls = _PLAYBACK.findall(_run("amixer", "-c", card, "scontents") or "")
    raised = [
        control
        for control, decibels in controls
        if _NEW_CARD_DB[0] <= float(decibels) <= _NEW_CARD_DB[1]
        and _run("amixer", "-c", card, "sset", control, "playback", "0dB", "unmute") is not None
    ]
    if not raised:
        return None
    # Only root may. The service has systemd do it, and an unstored level is just raised again.
    _run("alsactl", "store", card)
    return f"{device.name!r} was at a new card's low level, and is now at 0 dB."


def _run(program: str, *arguments: str) -> str | None:
    path = shutil.which(program, path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    try:
        done = subprocess.run([path or program, *arguments], capture_output=True, timeout=2)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.decode(errors="replace")
