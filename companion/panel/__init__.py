"""The button, the buzzer and the status light on a Raspberry Pi's pins."""

from companion.panel.panel import Light, Panel, open_panel

__all__ = ["Light", "Panel", "open_panel"]
