import socket
import time
import uuid

import pytest

from companion.app.systemd import Watchdog, power_off


@pytest.fixture(params=["path", "abstract"])
def manager(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path may be 107 bytes at most
    name = "notify" if request.param == "path" else f"@olsen-test-{uuid.uuid4()}"
    monkeypatch.setenv("NOTIFY_SOCKET", name)
    monkeypatch.setenv("WATCHDOG_USEC", "30000000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(name.replace("@", "\0"))
        listener.setblocking(False)
        yield listener


def received(manager):
    messages = []
    while True:
        try:
            messages.append(manager.recv(100).decode())
        except BlockingIOError:
            return messages


def test_the_three_messages(manager):
    watchdog = Watchdog()
    assert watchdog.under_systemd
    watchdog.ready()
    watchdog.feed()
    watchdog.stopping()
    assert received(manager) == ["READY=1", "WATCHDOG=1", "STOPPING=1"]


def test_feeding_is_paced_by_the_timeout(manager, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "4000000")
    watchdog = Watchdog()
    for tenth in range(40):
        monkeypatch.setattr(time, "monotonic", lambda tenth=tenth: 100 + tenth / 10)
        watchdog.feed()
    assert received(manager) == ["WATCHDOG=1"] * 4


def test_nothing_is_sent_while_nobody_feeds(manager, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "20000")
    watchdog = Watchdog()
    watchdog.feed()
    time.sleep(0.1)
    assert received(manager) == ["WATCHDOG=1"]


def test_a_manager_that_is_full_or_gone_holds_nothing_up(manager):
    watchdog = Watchdog()
    for _ in range(5000):
        watchdog.ready()
    assert 0 < len(received(manager)) < 5000
    manager.close()
    watchdog.stopping()


def test_outside_systemd_no_socket_is_made(monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    monkeypatch.setattr(socket, "socket", lambda *_: pytest.fail("made a socket"))
    watchdog = Watchdog()
    watchdog.ready()
    watchdog.feed()
    assert not watchdog.under_systemd


def test_power_off_is_only_a_request_and_only_in_the_service(monkeypatch, tmp_path):
    monkeypatch.delenv("OLSEN_POWER_OFF_FILE", raising=False)
    assert not power_off()
    monkeypatch.setenv("OLSEN_POWER_OFF_FILE", str(tmp_path / "absent/request"))
    assert not power_off()
    monkeypatch.setenv("OLSEN_POWER_OFF_FILE", str(tmp_path / "request"))
    assert power_off()
    assert (tmp_path / "request").exists()
