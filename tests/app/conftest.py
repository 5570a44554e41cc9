import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from companion.settings import PanelSettings
from tests.app.playing import Speeches
from tests.cli.conftest import models_dir, room, view_settings  # noqa: F401


class Pins:
    def __init__(self, factory):
        wiring = PanelSettings()
        self.button = factory.pin(wiring.button_pin)
        self.buzzer = factory.pin(wiring.buzzer_pin)
        self.light = factory.pin(wiring.light_pin)

    def press(self):
        self.button.drive_low()
        self.button.drive_high()

    @property
    def beeps(self):
        return sum(bool(change.state) for change in self.buzzer.states)

    @property
    def blinks(self):
        return sum(bool(change.state) for change in self.light.states)


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield Pins(factory)
    factory.reset()


@pytest.fixture
def speeches(monkeypatch):
    return Speeches(monkeypatch)
