"""How soon the real `olsen listen` notices a virtual microphone going, and hears it come back."""

import argparse
import random
import statistics
import tempfile
import time

from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from benchmarks.virtual_room import Printed, listen, virtual_room, wait_until
from companion.panel import Light, Panel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=10)
    times = parser.parse_args().times
    random.seed(1)
    Device.pin_factory = MockFactory()
    lights: list[Light] = []
    Panel.show = lambda self, light: lights.append(light)  # type: ignore[method-assign]
    delays: dict[str, list[float]] = {"notices": [], "hears again": []}

    def play(_: Printed) -> None:
        for _time in range(times):
            time.sleep(random.uniform(1, 4))
            started = time.monotonic()
            room.unplug("microphone")
            wait_until(lambda: lights[-1] is Light.FAULT, "the fault light")
            delays["notices"].append(time.monotonic() - started)
            time.sleep(random.uniform(1, 6))
            started = time.monotonic()
            room.plug("microphone")
            # The fault ends when the first sound reaches the recogniser.
            wait_until(lambda: lights[-1] is not Light.FAULT, "the usual light")
            delays["hears again"].append(time.monotonic() - started)

    with virtual_room() as room, tempfile.TemporaryDirectory() as state:
        listen(["--state-dir", state], play)
    for name, some in delays.items():
        print(f"{name:<12}median {statistics.median(some):.1f} s   worst {max(some):.1f} s")


if __name__ == "__main__":
    main()
