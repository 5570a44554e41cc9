"""The checks of the pins, the models and the disk, and the faults that were kept."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator

from companion.app.fault_log import read_faults
from companion.base.errors import MachineFault
from companion.doctor.checkup import UNATTENDED, Checkup, Finding, Status
from companion.events.actions import Signal
from companion.journal.journal import default_state_dir
from companion.panel import Light, Panel, open_panel, pins
from companion.panel.buzzer import TUNES

PRESS_SECONDS = 10.0
LEAST_FREE_BYTES = 20_000_000
FAULTS_SHOWN = 5


def buzzer(checkup: Checkup) -> Iterator[Finding]:
    if (panel := _panel(checkup, lambda: None)) is None:
        yield Finding(Status.SKIPPED, "no pins here, or none fitted: the loudspeaker stands in.")
        return
    with panel:
        panel.show(Light.LISTENING)
        for signal in (Signal.TICK, Signal.FOUL, Signal.KNOCK):
            panel.sound(signal)
            time.sleep(sum(note.seconds for note in TUNES[signal]) + 0.4)
    pin = checkup.settings.panel.buzzer_pin
    if pins.lacks_boot_line(checkup.settings.panel):
        line = pins.boot_line(checkup.settings.panel)
        cure = f"Run `sudo systemd/install` again, or add {line} to {pins.BOOT_CONFIG}."
        yield Finding(Status.WARNING, f"an active-low buzzer sounds from power-on. {cure}")
    cure = 'check its wires, and try buzzer = "passive" or buzzer_active_low under [panel].'
    yield checkup.confirmed(f"sounded tick, foul and knock on GPIO{pin}", cure)


def button(checkup: Checkup) -> Iterator[Finding]:
    pressed = threading.Event()
    if (panel := _panel(checkup, pressed.set)) is None:
        yield Finding(Status.SKIPPED, "no pins here, or none fitted: Enter stands in.")
        return
    with panel:
        if checkup.console is None:
            yield UNATTENDED
            return
        checkup.tell("Press the button.")
        pin = checkup.settings.panel.button_pin
        if not pressed.wait(PRESS_SECONDS):
            raise MachineFault(
                f"no press came on GPIO{pin}. Free the button if it is stuck, check its wires, "
                "and check button_pin and button_active_low under [panel]."
            )
    yield Finding(Status.OK, f"a press came on GPIO{pin}.")


def model(checkup: Checkup) -> Iterator[Finding]:
    recogniser = checkup.recogniser
    yield Finding(Status.OK, "the Vosk model loads.")
    if recogniser.second_opinion:
        yield Finding(Status.OK, "the second opinion is on.")
    else:
        cause = "the second opinion is turned off in the settings"
        yield Finding(Status.WARNING, f"on Vosk alone, which hears far less well: {cause}.")


def practice(checkup: Checkup) -> Iterator[Finding]:
    from companion.app.recognition import open_store

    store = open_store(checkup.settings, checkup.state_dir or default_state_dir())
    if not (rows := store.rows()):
        yield Finding(Status.OK, 'nothing has been practised. Say "vi vil øve" to be heard better.')
        return
    learned = store.cached() or store.learn().learned
    speakers, score = ", ".join(sorted({row.speaker for row in rows})), learned.score
    if not learned.layer:
        cause = f"nothing could be learned from the {len(rows)} clips in {store.folder}"
        yield Finding(Status.WARNING, f"{cause}. Practise again, or run `olsen learn` to see why.")
        return
    yield Finding(
        Status.OK,
        f"has learned {len(learned.layer.phones)} words from {sum(learned.clips.values())} clips "
        f"by {speakers}. Of the last {score.of} it heard {score.before}, and then {score.after}.",
    )


def storage(checkup: Checkup) -> Iterator[Finding]:
    folder = checkup.state_dir or default_state_dir()
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        with tempfile.TemporaryFile(dir=nearest, buffering=0) as probe:
            probe.write(bytes(4096))
            os.fsync(probe.fileno())
        free = shutil.disk_usage(nearest).free
    except OSError as error:
        raise MachineFault(
            f"games cannot be saved in {folder} ({error.strerror}). "
            "Make it a folder that you may write in, free some space, or give --state-dir."
        ) from None
    if free < LEAST_FREE_BYTES:
        yield Finding(Status.WARNING, f"only {free / 1e6:.0f} MB is free in {folder}. Free some.")
    else:
        yield Finding(Status.OK, f"games are saved in {folder}, with {free / 1e6:.0f} MB free.")


def faults(checkup: Checkup) -> Iterator[Finding]:
    """Only warnings, since they may be long mended."""
    try:
        past = read_faults(checkup.state_dir or default_state_dir())
    except OSError as error:
        yield Finding(Status.WARNING, f"cannot read {error.filename}: {error.strerror}.")
        return
    for fault in past[-FAULTS_SHOWN:]:
        yield Finding(Status.WARNING, f"{fault.at.astimezone():%Y-%m-%d %H:%M}: {fault.text}")
    if not past:
        yield Finding(Status.OK, "no earlier fault has been kept.")


def _panel(checkup: Checkup, on_press: Callable[[], None]) -> Panel | None:
    return open_panel(checkup.settings.panel, on_press, lambda: None, lambda _: None)
