"""The three parts on their pins."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from enum import Enum, auto
from functools import partial
from typing import Any, Self

from companion.base.worker import Worker
from companion.events.actions import Signal
from companion.panel import pins
from companion.panel.buzzer import LET_GO, TUNES, Buzzer
from companion.panel.presses import Gesture, Presses
from companion.settings import PanelSettings

# lgpio reports a level only once it has held this long, so more would delay or lose a quick slap.
BOUNCE_SECONDS = 0.005


class Light(Enum):
    LISTENING = auto()
    RESTING = auto()
    FAULT = auto()


# Seconds on and off. While listening the light is steady.
BLINKS = {Light.RESTING: (0.2, 2.8), Light.FAULT: (0.15, 0.15)}


class Panel:
    """Made by `open_panel`. Its methods return at once, and may be called from any thread."""

    def __init__(self, buzzer: Buzzer, lamp: Any, cleanup: ExitStack) -> None:
        self._buzzer = buzzer
        self._lamp = lamp
        self._cleanup = cleanup
        self._shown: Light | None = None
        self._lamp_lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lamp_lock:
            self._lamp.close()
        self._cleanup.close()

    def sound(self, signal: Signal) -> None:
        self._buzzer.play(TUNES[signal], interrupt=signal is Signal.KNOCK)

    def show(self, light: Light) -> None:
        with self._lamp_lock:
            if light is self._shown or self._lamp.closed:
                return
            self._shown = light
            if light in BLINKS:
                self._lamp.blink(*BLINKS[light])
            else:
                self._lamp.on()


def open_panel(
    settings: PanelSettings,
    on_press: Callable[[], None],
    on_long_press: Callable[[], None],
    on_stuck: Callable[[bool], None],
    on_hold: Callable[[bool], None] = lambda _: None,
) -> Panel | None:
    """None off a Pi, or with no panel fitted. The callbacks come from other threads.
    `on_hold` tells whether the button is down, where a long press means something."""
    if not settings.fitted:
        return None
    with ExitStack() as cleanup:
        try:
            factory = pins.pin_factory(cleanup)
            if factory is None:
                return None
            buzzer = _open_buzzer(settings, factory, cleanup)
            lamp = _open_lamp(settings, factory, cleanup)
            button = _open_button(settings, factory, cleanup)
        except Exception as error:  # lgpio's errors have no narrower base
            raise pins.explained(error) from error
        reactions: dict[Gesture, Callable[[], None]] = {
            Gesture.PRESS: on_press,
            Gesture.HELD: partial(buzzer.play, LET_GO, interrupt=True),
            Gesture.LONG_PRESS: on_long_press,
            Gesture.STUCK: partial(on_stuck, True),
            Gesture.FREED: partial(on_stuck, False),
        }
        presses = Presses(settings.long_press_seconds, settings.stuck_seconds)
        held = on_hold if settings.long_press_seconds else lambda _: None
        cleanup.enter_context(_ButtonWatch(button, presses, reactions, held).worker)
        return Panel(buzzer, lamp, cleanup.pop_all())


def _open_buzzer(settings: PanelSettings, factory: Any, cleanup: ExitStack) -> Buzzer:
    from gpiozero import OutputDevice, PWMOutputDevice

    passive = settings.buzzer == "passive"
    device = (PWMOutputDevice if passive else OutputDevice)(
        settings.buzzer_pin, active_high=not settings.buzzer_active_low, pin_factory=factory
    )
    cleanup.callback(device.close)

    def set_tone(hertz: int) -> None:
        if device.closed:  # gpiozero closes every device when the program ends
            return
        if passive and hertz:
            device.frequency = hertz
            device.value = 0.5
        else:
            device.value = bool(hertz)

    buzzer = Buzzer(set_tone)
    cleanup.callback(buzzer.close)
    return buzzer


def _open_lamp(settings: PanelSettings, factory: Any, cleanup: ExitStack) -> Any:
    from gpiozero import LED

    lamp = LED(settings.light_pin, active_high=not settings.light_active_low, pin_factory=factory)
    return cleanup.enter_context(lamp)


def _open_button(settings: PanelSettings, factory: Any, cleanup: ExitStack) -> Any:
    from gpiozero import DigitalInputDevice

    button = DigitalInputDevice(
        settings.button_pin,
        pull_up=settings.button_active_low,
        bounce_time=BOUNCE_SECONDS,
        pin_factory=factory,
    )
    return cleanup.enter_context(button)


class _ButtonWatch:
    """Reports edges from the pin's own thread, and what comes of holding from a second one."""

    def __init__(
        self,
        button: Any,
        presses: Presses,
        reactions: dict[Gesture, Callable[[], None]],
        on_hold: Callable[[bool], None],
    ) -> None:
        self._on_hold = on_hold
        self._presses = presses
        self._reactions = reactions
        self._lock = threading.Lock()
        self.worker = Worker("button", self._keep_time)
        with self._lock:
            button.when_activated = lambda: self._edge(presses.down, True)
            button.when_deactivated = lambda: self._edge(presses.up, False)
            if button.is_active:
                presses.found_down(time.monotonic())

    def _edge(self, step: Callable[[float], list[Gesture]], is_down: bool) -> None:
        if not self.worker.stopping:
            self._react(step)
            self._on_hold(is_down)
            self.worker.wake()

    def _keep_time(self) -> float | None:
        self._react(self._presses.wait)
        deadline = self._presses.deadline
        return None if deadline is None else deadline - time.monotonic()

    def _react(self, step: Callable[[float], list[Gesture]]) -> None:
        with self._lock:
            for gesture in step(time.monotonic()):
                self._reactions[gesture]()
                if gesture is Gesture.STUCK:
                    self._on_hold(False)
