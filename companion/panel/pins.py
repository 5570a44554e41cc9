"""Finding gpiozero's pins, and explaining why they cannot be had."""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from companion.base.errors import MachineFault
from companion.settings import PanelSettings

BOARD_MODEL = Path("/proc/device-tree/model")
BOOT_CONFIG = Path("/boot/firmware/config.txt")
_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2")
_CHIP_NUMBERS = range(64)


def pin_factory(cleanup: ExitStack) -> Any | None:
    """None where there are no pins. gpiozero is not imported there, which saves start-up time."""
    gpiozero = sys.modules.get("gpiozero")
    chosen = os.environ.get("GPIOZERO_PIN_FACTORY", "")
    if chosen not in ("", "lgpio") or (gpiozero and gpiozero.Device.pin_factory):
        from gpiozero import Device

        Device.ensure_pin_factory()
        return Device.pin_factory
    if not (chosen or _on_a_pi()):
        return None
    # By name: gpiozero's own search hides lgpio's error, and ends on drivers that fail later.
    from gpiozero.pins.lgpio import LGPIOFactory

    factory = LGPIOFactory(header_chip())
    cleanup.callback(factory.close)
    return factory


def header_chip() -> int | None:
    """Its number differs from kernel to kernel. With None, gpiozero guesses."""
    import lgpio

    for number in _CHIP_NUMBERS:
        with suppress(lgpio.error):
            chip = lgpio.gpiochip_open(number)
            try:
                *_, label = lgpio.gpio_get_chip_info(chip)
            finally:
                lgpio.gpiochip_close(chip)
            if label.startswith(_HEADER_LABELS):
                return number
    return None


def boot_line(settings: PanelSettings) -> str:
    """For config.txt. A pin is pulled low from power-on, which sounds an active-low buzzer."""
    needed = settings.fitted and settings.buzzer_active_low
    return f"gpio={settings.buzzer_pin}=op,dh" if needed else ""


def lacks_boot_line(settings: PanelSettings) -> bool:
    try:
        lines = BOOT_CONFIG.read_bytes().split()
    except OSError:
        return False
    return bool(line := boot_line(settings)) and line.encode() not in lines


def _on_a_pi() -> bool:
    try:
        return b"Raspberry Pi" in BOARD_MODEL.read_bytes()
    except OSError:
        return False


def explained(error: Exception) -> MachineFault:
    cause = str(error) or type(error).__name__
    if isinstance(error, ImportError):
        cure = "run `sudo apt install python3-lgpio`, and use a venv with --system-site-packages"
    elif ".lgd-nfy" in cause:
        cure = "start Olsen from a folder that it may write in"
    elif "busy" in cause or "in use" in cause:
        cure = "stop the program that has the pin (`sudo systemctl stop olsen`, if it is Olsen)"
    elif "gpiochip" in cause or isinstance(error, PermissionError):
        cure = "join the gpio group (`sudo adduser $USER gpio`) and log in again"
    else:
        cure = "check the pins and the buzzer's kind under [panel] in the settings"
    return MachineFault(
        f"cannot open the GPIO pins ({cause}): {cure}. "
        "To play without button and buzzer, set fitted = false under [panel]."
    )
