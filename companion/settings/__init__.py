"""The settings file. `settings.toml` beside this module is its commented sample."""

from companion.settings.loading import SettingsError, default_path, load
from companion.settings.model import PanelSettings, Settings

__all__ = ["PanelSettings", "Settings", "SettingsError", "default_path", "load"]
