"""Button to buzzer in the real `olsen listen`, on mock pins, while recognition is busy.

Beside it, in the same process, gpiozero alone copies a second button to a second buzzer: the floor.
"""

import argparse
import itertools
import random
import tempfile
import threading
import time
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import numpy as np
from gpiozero import Device, DigitalInputDevice, OutputDevice
from gpiozero.pins.mock import MockFactory, MockPin

from benchmarks.virtual_room import DEMO, Printed, listen, virtual_room, wait_until
from companion.app.recognition import hear_blocks, open_recogniser
from companion.audio.recordings import read_blocks
from companion.hearing.recogniser import Recogniser
from companion.referee.thresholds import ONE_KNOCK
from companion.settings import Settings

SPARE_BUTTON, SPARE_BUZZER = 5, 6


class TimedPin(MockPin):  # type: ignore[misc]
    rose = 0.0

    def _set_state(self, value: float) -> None:
        if value:
            self.rose = time.monotonic()
        super()._set_state(value)


def press(button: Any, buzzer: TimedPin) -> float:
    """From when the press was due, since a pin's thread must wait for the interpreter too."""
    due = time.monotonic() + random.uniform(0.01, 0.05)
    time.sleep(max(0, due - time.monotonic()))
    button.drive_low()
    wait_until(lambda: buzzer.rose >= due, "the buzzer")
    button.drive_high()
    return 1000 * (buzzer.rose - due)


def recognise_without_pause(recogniser: Recogniser, done: threading.Event) -> None:
    """A second recogniser at full speed: every press comes while one is at work."""
    blocks = itertools.cycle(list(read_blocks(DEMO)))
    for _ in hear_blocks(itertools.takewhile(lambda _: not done.is_set(), blocks), recogniser):
        pass


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=200)
    parser.add_argument("--stall", type=float, default=0, help="seconds that each write takes")
    args = parser.parse_args()
    presses = args.presses
    random.seed(1)
    settings, done = Settings(), threading.Event()
    pins = Device.pin_factory = MockFactory(pin_class=TimedPin)
    button, buzzer = DigitalInputDevice(SPARE_BUTTON, pull_up=True), OutputDevice(SPARE_BUZZER)
    button.when_activated, button.when_deactivated = buzzer.on, buzzer.off
    recogniser = open_recogniser(settings)
    delays: dict[str, list[float]] = {"olsen listen": [], "gpiozero alone": []}

    def play(printed: Printed) -> None:
        time.sleep(2)
        room.say("spar konge")
        printed.expect(phase="playing")
        threading.Thread(
            target=recognise_without_pause, args=(recogniser, done), daemon=True
        ).start()
        if args.stall:
            stalls.enter_context(patch("os.fsync", lambda _: done.wait(args.stall)))
        ours = (pins.pin(settings.panel.button_pin), pins.pin(settings.panel.buzzer_pin))
        for count in range(presses):
            if count % 20 == 19:  # or the table would be taken to have left
                room.say("angre" if count % 40 == 39 else "spar dame")
            time.sleep(ONE_KNOCK + 0.1)
            delays["olsen listen"].append(press(*ours))
            delays["gpiozero alone"].append(press(button.pin, buzzer.pin))
        done.set()

    with virtual_room() as room, tempfile.TemporaryDirectory() as state, ExitStack() as stalls:
        listen(["--players", "2", "--cards", "5", "--state-dir", state], play)
    print(f"{presses} presses, second opinion {'on' if recogniser.second_opinion else 'off'}")
    for name, some in delays.items():
        median, p99, worst = np.percentile(some, [50, 99, 100])
        print(f"{name:<16}median {median:5.1f} ms   p99 {p99:5.1f} ms   worst {worst:5.1f} ms")
    ours, floor = (np.percentile(some, 99) for some in delays.values())
    print(f"p99 is {ours / floor:.1f} times the floor")


if __name__ == "__main__":
    main()
