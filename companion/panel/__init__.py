"""The button, the buzzer and the status light on a Raspberry Pi's pins."""

from companion.panel.panel import Light, Panel, open_panel
from companion.panel.power import power_off

__all__ = ["Light", "Panel", "open_panel", "power_off"]
