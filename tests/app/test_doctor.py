import os
import pty
import subprocess

import numpy as np
import pytest

from benchmarks.virtual_room import DEVICES, OLSEN
from companion.cli.main import main
from companion.doctor.sound import judge_level
from tests.cli.running import lines_of, olsen


def worst(output):
    order = ["skipped", "ok", "warning", "fault"]
    lines = sorted(lines_of(output), key=lambda line: order.index(line["status"]))
    return {line["name"]: line["status"] for line in lines}


def test_it_finishes_with_no_terminal_and_no_devices(room):
    room.name_devices({})
    done = olsen("doctor", "--json")
    assert done.returncode == 1
    assert worst(done.stdout) == {
        "settings": "ok",
        "microphone": "fault",
        "loudspeaker": "fault",
        "buzzer": "skipped",
        "button": "skipped",
        "model": "ok",
        "hearing": "skipped",
        "practice": "ok",
        "storage": "ok",
        "faults": "ok",
    }
    assert "no microphone was found. Plug one in." in done.stdout
    assert olsen("doctor", "--only", "microphone").returncode == 1


def test_working_parts_pass(room, capsys, monkeypatch):
    parts = ["--only", "microphone", "--only", "loudspeaker"]
    assert main(["doctor", "--json", *DEVICES, *parts]) == 0
    assert worst(capsys.readouterr().out) == {"microphone": "ok", "loudspeaker": "ok"}


def test_a_state_folder_that_cannot_be_written_is_a_fault(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["doctor", "--only", "storage", "--state-dir", str(tmp_path / "file/games")]) == 1
    assert "cannot be saved" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("peak", "finding"),
    [(0, "silence"), (4e-5, "silence"), (0.002, "faint"), (0.2, "no clipping"), (3, "is clipping")],
)
def test_the_level_is_judged(peak, finding):
    tone = np.clip(peak * np.sin(np.arange(16_000) / 5), -1, 1).astype(np.float32)
    assert finding in judge_level([tone], spoken=True).text


def test_a_person_is_asked_about_the_buzzer_and_says_three_cards(room):
    keyboard, terminal = pty.openpty()
    command = [*OLSEN, "doctor", *DEVICES, "--only", "buzzer", "--only", "hearing"]
    environment = os.environ | {"GPIOZERO_PIN_FACTORY": "mock", "COLUMNS": "200", "TERM": "xterm"}
    with (
        subprocess.Popen(command, stdin=terminal, stdout=terminal, env=environment) as doctor,
        os.fdopen(keyboard, "r+b", buffering=0) as screen,
    ):
        os.close(terminal)

        def see(text):
            shown = b""
            while text.encode() not in shown:
                shown += screen.read(1)  # an OSError if the doctor has gone

        see("Did you hear it?")
        screen.write(b"nei\n")
        see('buzzer = "passive"')
        for asked, said, verdict in (
            ("spar fem", "spar fem", "heard 'spar fem'"),
            ("hjerter dame", "spar konge", "took 'hjerter dame' for 'spar konge'"),
            ("kløver åtte", "kløver åtte", "heard 'kløver åtte'"),
        ):
            see(f"Say: {asked}")
            room.say(said)
            see(verdict)
        assert doctor.wait(timeout=30) == 1
