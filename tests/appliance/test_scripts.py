"""./play and ./check on a copy, with stand-ins for apt, pip and olsen that only write a log."""

import os
import shutil

import pytest

from tests.appliance.tools import ROOT, run, tool

STAND_INS = {
    "bin/dpkg-query": '[[ " $MISSING " == *" ${!#} "* ]] || echo installed',
    "bin/apt-get": 'echo "apt-get $*" >>"$LOG"; exit ${APT:-0}',
    "bin/systemctl": "exit ${SERVICE:-3}",
    "bin/sudo": '"$@"',
    "my games/.venv/bin/python": '[[ $1 == -c ]] && exit; echo "${*:2}" >>"$LOG"; '
    '[[ $2 != pip ]] || cat $PIP_CONSTRAINT $PIP_BUILD_CONSTRAINT >"$LOG.lock"; exit ${PIP:-0}',
    "my games/.venv/bin/olsen": 'IFS="|"; echo "$*" >>"$LOG"; n=${1^^}; exit ${!n:-0}',
}


@pytest.fixture
def start(tmp_path):
    for name, body in STAND_INS.items():
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/bash\n{body}\n")
        path.chmod(0o755)
    checkout = tmp_path / "my games"
    shutil.copytree(ROOT / "scripts", checkout / "scripts")
    for name in ("play", "check", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, checkout)

    def start(script, *arguments, **outcomes):
        log = tmp_path / "log"
        log.write_text("")
        env = {"PATH": f"{tmp_path / 'bin'}:{os.defpath}", "LOG": str(log), **outcomes}
        result = run(checkout / script, *arguments, cwd=tmp_path, env=env)
        return result, log.read_text().splitlines()

    return start


def test_the_scripts_pass_shellcheck():
    scripts = ["play", "check", "systemd/install", "systemd/olsen"]
    scripts += [path for path in ROOT.glob("scripts/*") if path.is_file() and path.suffix != ".py"]
    result = run(tool("shellcheck"), "--external-sources", *scripts, cwd=ROOT)
    assert (result.returncode, result.stdout) == (0, "")


def test_a_second_run_installs_nothing(start):
    _, first = start("play", MISSING="espeak-ng")
    assert first[1].endswith("--no-install-recommends espeak-ng")
    assert first[2].endswith("--editable .")
    result, second = start("play")
    assert second == ["setup", "doctor|--only|microphone", "listen"]
    assert (result.returncode, result.stdout) == (0, "")


@pytest.mark.parametrize("script", ["play", "check"])
def test_pip_and_its_builds_are_held_to_the_lock_and_follow_a_new_one(start, tmp_path, script):
    start(script)
    (tmp_path / "my games/requirements.lock").write_text("numpy==2.0.0\n")
    start(script)
    assert (tmp_path / "log.lock").read_text() == "numpy==2.0.0\n" * 2


def test_options_reach_the_commands_that_take_them(start):
    _, log = start("play", "--config", "our rules.toml", "--input=USB", "--players", "3")
    assert log[1:] == [
        "setup|--config|our rules.toml",
        "doctor|--only|microphone|--config|our rules.toml|--input=USB",
        "listen|--config|our rules.toml|--input=USB|--players|3",
    ]


def test_without_a_microphone_it_says_so_and_runs_the_demo(start):
    result, log = start("play", "--json", "--state-dir", "here", DOCTOR="1")
    assert log[-1] == "demo|--json"
    assert "no microphone" in result.stderr


def test_it_says_when_the_service_holds_the_microphone(start):
    result, log = start("play", DOCTOR="1", SERVICE="0")
    assert (result.returncode, log[-1]) == (1, "doctor|--only|microphone")
    assert "sudo systemctl stop olsen" in result.stderr


def test_offline_with_changed_dependencies_it_still_plays(start, tmp_path):
    start("play")
    (tmp_path / "my games/pyproject.toml").write_text("changed")
    result, log = start("play", MISSING="espeak-ng", APT="100", PIP="1", SETUP="1")
    assert log[-1] == "listen"
    for warning in ("apt install espeak-ng", "could not update", "optional models"):
        assert warning in result.stderr


def test_a_failed_first_install_stops_and_is_tried_again(start):
    result, log = start("play", PIP="1")
    assert (result.returncode, len(log)) == (1, 1)
    assert start("play")[1][0].startswith("pip install")


def test_check_adds_the_test_tools_and_passes_its_arguments_on(start):
    start("play")
    _, log = start("check", "-k", "card", MISSING="chromium")
    assert log[1].endswith(" chromium")
    assert log[2].endswith(".[dev]")
    assert log[3:] == ["setup", "pytest -k card"]


def test_check_does_not_go_on_without_its_tools(start):
    result, log = start("check", MISSING="chromium", APT="100")
    assert result.returncode == 1
    assert not any(line.startswith("pytest") for line in log)
