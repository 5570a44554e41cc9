import os
import signal
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import pytest

from benchmarks.virtual_room import DEVICES, OLSEN, listen, wait_until
from companion.app import fault_log
from companion.app.fault_log import MOST_KEPT, read_faults, save_fault
from companion.audio import levels
from companion.audio.devices import Device
from companion.cli.main import main
from companion.language import notices as words
from tests.app.playing import TWO_PLAYERS

SAMPLE_V1 = '{"version": 1, "at": "2026-12-25T09:49:34+00:00", "text": "the button is stuck."}\n'


@pytest.fixture
def state_dir():
    return Path(os.environ["STATE_DIRECTORY"])


def shown(capsys):
    capsys.readouterr()
    assert main(["doctor", "--only", "faults"]) == 0
    return capsys.readouterr().out


def test_a_fault_outlives_a_kill(room, state_dir, capsys):
    room.unplug("microphone")
    with subprocess.Popen([*OLSEN, "listen", *DEVICES], stdin=subprocess.DEVNULL) as device:
        try:
            wait_until(lambda: read_faults(state_dir), "the fault to be kept")
        finally:
            device.send_signal(signal.SIGKILL)
    assert "table-microphone" in shown(capsys)


def test_a_press_on_a_muted_speakerphone_is_told_and_kept(
    room, pins, speeches, monkeypatch, capsys
):
    monkeypatch.setattr(Device, "is_speakerphone", True)
    monkeypatch.setattr(levels, "MUTED_AT_A_PRESS_SECONDS", 1.0)
    monkeypatch.setattr(levels, "MUTED_SECONDS", 1.0)
    room.stop_hiss()

    def play(printed):
        speeches.until("Klar")
        room.say("spar konge")
        printed.expect(top="spar konge")
        assert not any(line.get("signal") == "fault" for line in printed.lines)
        time.sleep(3)
        pins.press()
        printed.expect(text=words.SILENT_MICROPHONE)
        speeches.until("slått av")

    listen(TWO_PLAYERS, play)
    assert "only silence" in shown(capsys)


def test_an_error_that_ends_it_is_kept(tmp_path, capsys):
    (tmp_path / "s.toml").write_text('[hearing]\nvosk_model = "gone"\n')
    assert main(["listen", "--config", str(tmp_path / "s.toml")]) == 1
    assert "gone" in shown(capsys)


@pytest.mark.parametrize(("result", "text"), [("watchdog", "hung"), ("success", "no earlier")])
def test_what_only_systemd_saw_is_kept(result, text, capsys):
    unit = (Path(__file__).parents[2] / "systemd/olsen.service").read_text("utf-8")
    options = unit.partition("ExecStopPost=-/usr/bin/env python ")[2].splitlines()[0].split()
    environment = os.environ | {"SERVICE_RESULT": result}
    subprocess.run([sys.executable, *options], env=environment, check=True)
    assert text in shown(capsys)


def test_version_1_is_read_past_damage_and_added_to(tmp_path):
    (tmp_path / "faults").write_bytes(b'\0\xff\n[]\n{"at": 3}\n' + SAMPLE_V1.encode() + b'{"ver')
    save_fault(tmp_path, "new")
    assert [fault.text for fault in read_faults(tmp_path)] == ["the button is stuck.", "new"]
    assert (tmp_path / "faults").read_text().startswith(SAMPLE_V1)


def test_it_is_bounded_and_a_fault_that_keeps_coming_is_seldom_written(tmp_path, monkeypatch):
    texts = [f"fault {n}" for n in range(MOST_KEPT + 3)]
    for text in [*texts, texts[5]]:
        save_fault(tmp_path, text)
    assert [fault.text for fault in read_faults(tmp_path)] == texts[3:]
    monkeypatch.setattr(fault_log, "REWRITE_AFTER", timedelta(0))
    save_fault(tmp_path, texts[5])
    assert [fault.text for fault in read_faults(tmp_path)] == [*texts[3:5], *texts[6:], texts[5]]
