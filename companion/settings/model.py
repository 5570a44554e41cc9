"""The settings and their defaults."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_data_path

from companion.events.state import Preferences


def default_models_dir() -> Path:
    return Path(os.environ.get("OLSEN_MODELS") or user_data_path("olsen") / "models")


@dataclass(frozen=True)
class PanelSettings:
    """Pins go by their GPIO (BCM) numbers."""

    fitted: bool = True
    button_pin: int = 17
    buzzer_pin: int = 12
    light_pin: int = 27
    buzzer: str = "active"  # or "passive"
    button_active_low: bool = True
    buzzer_active_low: bool = False
    light_active_low: bool = False
    long_press_seconds: float = 5.0  # 0: never
    stuck_seconds: float = 10.0


@dataclass(frozen=True)
class Settings:
    preferences: Preferences = field(default_factory=Preferences)
    input: str = ""  # part of a device's name; "" is automatic
    output: str = ""
    voice: str = "auto"
    second_opinion: str = "auto"
    pronunciations: dict[str, tuple[str, ...]] = field(default_factory=dict)  # in IPA, by word
    vosk_model: Path | None = None
    models_dir: Path = field(default_factory=default_models_dir)
    view_port: int = 8088
    view_host: str = "0.0.0.0"
    panel: PanelSettings = field(default_factory=PanelSettings)
    warnings: tuple[str, ...] = field(default=(), compare=False)  # of what is allowed but unwise
