import re
import shutil

import pytest

from companion.cli.main import main
from tests.appliance.tools import ROOT, run, tool

UNITS = ("olsen.service", "olsen-power-off.path", "olsen-power-off.service")


def values(name, key):
    return re.findall(rf"^{key}=(.*)$", (ROOT / "systemd" / name).read_text("utf-8"), re.MULTILINE)


@pytest.fixture(params=["plain", "view"])
def units(request, tmp_path):
    folder = tmp_path / request.param
    (folder / "olsen.service.d").mkdir(parents=True)
    for name in UNITS:
        shutil.copy(ROOT / "systemd" / name, folder)
    if request.param == "view":
        shutil.copy(ROOT / "systemd/view.conf", folder / "olsen.service.d")
    return folder


def test_verify_is_clean(units):
    result = run(tool("systemd-analyze"), "verify", *(units / name for name in UNITS))
    assert (result.returncode, result.stdout + result.stderr) == (0, "")


def test_exposure_is_low_and_only_the_view_has_a_network(units):
    report = run(tool("systemd-analyze"), "security", "--offline=true", units / "olsen.service")
    assert float(re.search(r"Overall exposure level .*: ([\d.]+)", report.stdout)[1]) <= 3.0
    assert ("no access to the host's network" in report.stdout) == (units.name == "plain")


def test_the_drop_in_changes_only_the_command_and_the_network():
    keys = set(re.findall(r"^(\w+)=", (ROOT / "systemd/view.conf").read_text(), re.MULTILINE))
    assert keys == {"ExecStart", "PrivateNetwork", "RestrictAddressFamilies", "IPAddressAllow"}


@pytest.mark.parametrize("name", ["olsen.service", "view.conf"])
def test_the_command_and_its_options_exist(name, capsys):
    _, program, command, *options = values(name, "ExecStart")[-1].split()
    try:
        main([command, "--help"])
    except SystemExit as done:
        assert done.code == 0
    usage = capsys.readouterr().out
    assert f"{program} listen" in usage
    assert all(option in usage for option in options)


def test_the_shutdown_request_is_watched_writable_and_gone_after_a_boot():
    (watched,) = values("olsen-power-off.path", "PathExists")
    (folder,) = values("olsen.service", "RuntimeDirectory")
    assert f"OLSEN_POWER_OFF_FILE={watched}" in values("olsen.service", "Environment")
    assert watched.startswith(f"/run/{folder}/")
