import queue
import sys
import threading
import time
from types import SimpleNamespace

import pytest
from gpiozero import LED, Device
from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.base.errors import MachineFault
from companion.events.actions import Signal
from companion.panel import Light, open_panel, pins
from companion.panel.buzzer import LET_GO, MOST_NOTES_WAITING, TUNES, Buzzer, Note
from companion.settings import PanelSettings

PATIENCE = 20
WIRING = PanelSettings()


@pytest.fixture
def board(monkeypatch):
    with MockFactory(pin_class=MockPWMPin) as factory:
        monkeypatch.setattr(Device, "pin_factory", factory)
        yield factory


@pytest.fixture
def no_mock_pins(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)


def opened(reports=None, **changes):
    put = (reports or queue.Queue()).put
    return open_panel(PanelSettings(**changes), lambda: put("press"), lambda: put("long"), put)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def levels(pin):
    return [change.state for change in pin.states[1:]]


@pytest.mark.parametrize("active_low", [True, False])
def test_a_press_is_reported_before_the_edge_returns(board, active_low):
    reports, pin = queue.Queue(), board.pin(WIRING.button_pin)
    with opened(reports, button_active_low=active_low):
        assert reports.empty()
        pin.drive_low() if active_low else pin.drive_high()
        assert reports.get_nowait() == "press"


@pytest.mark.parametrize(
    ("kind", "active_low", "on", "off"),
    [
        ("active", False, 1, 0),
        ("active", True, 0, 1),
        ("passive", False, 0.5, 0),
        ("passive", True, 0.5, 1),
    ],
)
def test_each_kind_of_buzzer_starts_at_once_and_ends_silent(board, kind, active_low, on, off):
    pin = board.pin(WIRING.buzzer_pin)
    with opened(buzzer=kind, buzzer_active_low=active_low) as panel:
        assert pin.state == off
        pin.clear_states()
        panel.sound(Signal.FOUL)
        assert levels(pin)[0] == on
        wait_until(lambda: levels(pin) == [on, off, on, off])
        assert pin.frequency == (TUNES[Signal.FOUL][0].hertz if kind == "passive" else None)


def test_the_signals_differ_in_rhythm_alone():
    rhythms = {tuple(note.seconds for note in tune) for tune in (*TUNES.values(), LET_GO)}
    assert len(rhythms) == len(Signal) + 1


def test_a_knock_cuts_in_and_a_tick_waits():
    tones = []
    buzzer = Buzzer(tones.append)
    buzzer.play([Note(100, 1000)])
    buzzer.play([Note(200, 0)])
    assert tones == [100]
    buzzer.play([Note(300, 1000)], interrupt=True)
    buzzer.close()
    assert tones == [100, 300, 0]


def test_a_flood_of_signals_is_dropped():
    tones = []
    buzzer = Buzzer(tones.append)
    with buzzer._lock:  # so that none is played before the last has come
        for _ in range(1000):
            buzzer.play([Note(100, 0)])
    wait_until(lambda: buzzer._note_ends is None)
    buzzer.close()
    assert 1 < tones.count(100) <= MOST_NOTES_WAITING


def test_a_long_press_beeps_and_is_reported_on_release(board):
    reports, button = queue.Queue(), board.pin(WIRING.button_pin)
    with opened(reports, long_press_seconds=0.05, stuck_seconds=1000):
        button.drive_low()
        wait_until(lambda: levels(board.pin(WIRING.buzzer_pin)))
        assert list(reports.queue) == ["press"]
        button.drive_high()
        assert list(reports.queue) == ["press", "long"]


def test_a_button_jammed_at_boot_is_stuck_and_then_works_again(board):
    class Jammed(MockPWMPin):
        def _set_pull(self, value):
            self._pull = value

    reports, button = queue.Queue(), board.pin(WIRING.button_pin, pin_class=Jammed)
    with opened(reports, long_press_seconds=0.05, stuck_seconds=0.1):
        assert reports.get(timeout=PATIENCE) is True
        button.drive_high()
        assert reports.get_nowait() is False
        time.sleep(0.05)
        button.drive_low()
        assert reports.get_nowait() == "press"


@pytest.mark.parametrize("active_low", [True, False])
def test_the_light_is_steady_while_listening_and_blinks_otherwise(board, active_low):
    pin = board.pin(WIRING.light_pin)
    with opened(light_active_low=active_low) as panel:
        for blinking in (Light.FAULT, Light.RESTING):
            panel.show(Light.LISTENING)
            assert pin.state == (not active_low)
            pin.clear_states()
            panel.show(blinking)
            wait_until(lambda: active_low in levels(pin))


def test_closing_frees_pins_and_threads_and_later_calls_do_nothing(board):
    threads = set(threading.enumerate())
    with opened() as panel:
        panel.show(Light.FAULT)
        panel.sound(Signal.KNOCK)
    panel.sound(Signal.KNOCK)
    panel.show(Light.RESTING)
    assert not board.pin(WIRING.buzzer_pin).state
    assert set(threading.enumerate()) <= threads
    with opened() as again:
        assert again


def test_a_pin_in_use_is_explained_and_the_others_are_let_go(board):
    with LED(WIRING.button_pin), pytest.raises(MachineFault, match="stop the program"):
        opened()
    with opened() as panel:
        assert panel


def test_no_panel_off_a_pi(no_mock_pins, monkeypatch, tmp_path):
    monkeypatch.setattr(pins, "BOARD_MODEL", tmp_path / "absent")
    assert opened() is None


def test_no_panel_when_none_is_fitted(board):
    assert opened(fitted=False) is None


def test_a_pi_without_lgpio_is_told_the_cure(no_mock_pins, monkeypatch, tmp_path):
    (tmp_path / "model").write_bytes(b"Raspberry Pi Zero 2 W Rev 1.0\0")
    monkeypatch.setattr(pins, "BOARD_MODEL", tmp_path / "model")
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with pytest.raises(MachineFault, match="apt install python3-lgpio"):
        opened()


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "pinctrl-bcm2835", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({4: "gpio-brcmstb@107d508520", 11: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}, 15),
        ({}, None),
    ],
)
def test_the_headers_chip_is_found_by_its_label(no_mock_pins, monkeypatch, labels, header):
    handles, asked = [], []
    lgpio = SimpleNamespace(
        error=KeyError,
        gpiochip_open=lambda chip: labels[chip] and (handles.append(chip) or chip),
        gpio_get_chip_info=lambda chip: [0, 54, f"gpiochip{chip}", labels[chip]],
        gpiochip_close=handles.remove,
    )
    driver = SimpleNamespace(LGPIOFactory=lambda chip: asked.append(chip) or MockFactory())
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", driver)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "lgpio")
    with opened():
        assert (asked, handles) == ([header], [])


def test_an_active_low_buzzer_needs_its_line_in_config_txt(monkeypatch, tmp_path):
    monkeypatch.setattr(pins, "BOOT_CONFIG", tmp_path / "config.txt")
    wiring = PanelSettings(buzzer_pin=13, buzzer_active_low=True)
    for text, lacks in (
        ("gpio=12=op,dh", True),
        ("#gpio=13=op,dh", True),
        ("gpio=13=op,dh", False),
    ):
        pins.BOOT_CONFIG.write_text(f"[all]\r\n{text}\r\n")
        assert pins.lacks_boot_line(wiring) == lacks
        assert not pins.lacks_boot_line(PanelSettings())
