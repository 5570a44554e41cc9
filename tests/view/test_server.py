import logging
import socket
import threading
from contextlib import ExitStack
from ipaddress import IPv4Address

import pytest
import segno

from companion.base.errors import MachineFault
from companion.events.actions import SayKind
from companion.events.outputs import Sentence
from companion.view import address, guards, pages, routes
from companion.view.qr import terminal_qr
from companion.view.server import TableView
from tests.view.device import running
from tests.view.phone import PATIENCE, Phone, hung_up


def say(view, text):
    view.notify(0, Sentence(SayKind.INFO, text))


def last_line(snapshot):
    return snapshot["log"][-1]["text"] if snapshot["log"] else None


def test_the_page_comes_under_a_strict_policy(view):
    page = Phone(view.url).get("/")
    policy = page.headers["Content-Security-Policy"]
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/view-key.json"])
def test_no_other_file_is_served(phone, path):
    assert phone.get(path).status == 404


def test_a_port_in_use_is_one_clear_message(view):
    port = Phone(view.url).port
    second = TableView(print, "127.0.0.1", port, None)
    with pytest.raises(MachineFault, match=f"port {port}: address already in use. Stop"), second:
        pass


def test_leaving_ends_the_thread_and_every_connection():
    before = set(threading.enumerate())
    with ExitStack() as clients:
        with TableView(print, "127.0.0.1", 0, None) as view:
            phone = Phone(view.url)
            idle = clients.enter_context(phone.connect())
            phone.join(view.code)
            page = clients.enter_context(phone.open_live())
            assert page.receive()
        assert set(threading.enumerate()) <= before
        assert hung_up(idle)
        assert page.receive() is None


def test_a_large_body_is_refused_before_it_is_sent(phone, posted):
    assert phone.send("POST", "/api/tap", **{"Content-Length": str(10**9)}).status == 413
    assert posted == []


def test_a_large_body_of_unstated_size_is_refused(phone, posted):
    chunks = iter([b'{"tap": "undo"}' + b" " * routes.MOST_BODY_BYTES])
    assert phone.send("POST", "/api/tap", chunks).status == 413
    assert posted == []


@pytest.mark.parametrize("body", [b"", b"\xff\xfe\xff", b"[" * 4000, b"[]", b'{"tap": []}'])
def test_a_senseless_body_is_refused(phone, posted, body, caplog):
    assert phone.send("POST", "/api/tap", body).status == 400
    assert posted == []
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


def test_a_storm_of_taps_does_not_reach_the_loop(tmp_path, monkeypatch):
    monkeypatch.setattr(routes, "SECONDS_PER_TAP", 3600)
    with running(tmp_path) as device:
        phone = device.phone()
        statuses = [phone.tap("volume", volume=3).status for _ in range(routes.TAP_BURST + 3)]
    assert statuses[routes.TAP_BURST :] == [429] * 3
    assert len(device.taken) == routes.TAP_BURST


@pytest.mark.parametrize(
    "sent",
    ["", "GET / HT", "POST /api/join HTTP/1.1\r\nHost: {0}\r\nOrigin: http://{0}\r\n{1}\r\n\r\n"],
)
def test_an_unfinished_request_is_dropped(view, monkeypatch, sent):
    monkeypatch.setattr(guards, "REQUEST_SECONDS", 0.1)
    phone = Phone(view.url)
    with phone.connect() as connection:
        connection.sendall(sent.format(phone.host, "Content-Length: 9").encode())
        assert hung_up(connection)


@pytest.mark.slow
def test_idle_connections_are_capped_and_lock_nobody_out(phone, monkeypatch):
    monkeypatch.setattr(guards, "MOST_CONNECTIONS", 4)
    monkeypatch.setattr(guards, "REQUEST_SECONDS", 10 * PATIENCE)
    with phone.open_live() as page, ExitStack() as stack:
        idle = [stack.enter_context(phone.connect()) for _ in range(10)]
        assert phone.get().status == 200
        assert all(map(hung_up, idle[:6]))
        assert page.receive()
        page.confirm()
        assert page.receive()


def test_live_pages_are_capped(phone):
    with ExitStack() as stack:
        opened = [stack.enter_context(phone.open_live()) for _ in range(pages.MOST_PAGES + 1)]
        assert [page.status for page in opened] == [101] * pages.MOST_PAGES + [503]


def test_a_stalled_page_gets_no_backlog_and_holds_up_no_other(view, phone):
    with phone.open_live() as stalled, phone.open_live() as lively:
        assert last_line(stalled.receive()) is None
        for text in ("en", "to", "tre"):
            say(view, text)
            while last_line(lively.receive()) != text:
                lively.confirm()
            lively.confirm()
        stalled.confirm()
        assert last_line(stalled.receive()) == "tre"


def test_a_page_that_stays_stalled_is_dropped(phone, monkeypatch):
    monkeypatch.setattr(pages, "STALL_SECONDS", 0.1)
    with phone.open_live() as page:
        assert page.receive()
        assert page.receive() is None


def test_notify_returns_while_the_server_thread_is_stuck():
    stuck, release = threading.Event(), threading.Event()

    def post(tap):
        stuck.set()
        release.wait(PATIENCE)
        stuck.clear()
        tap.resolve()
        tap.finish()

    with TableView(post, "127.0.0.1", 0, None) as view:
        phone = Phone(view.url)
        phone.join(view.code)
        tapping = threading.Thread(target=phone.tap, args=("undo",))
        tapping.start()
        assert stuck.wait(PATIENCE)
        for number in range(1000):
            say(view, str(number))
        assert stuck.is_set()
        release.set()
        tapping.join()
        assert last_line(phone.get().json()) == "999"


@pytest.mark.parametrize(
    ("header", "own"),
    [
        ("192.168.1.20:8088", True),
        ("Kjokken.local:8088", True),
        ("kjokken.local.", True),
        ("kjokken", True),
        ("localhost:9000", True),
        ("[::1]:8088", True),
        ("192.168.1.21:8088", False),
        ("kjokken.evil.example", False),
        ("192.168.1.20.evil.example", False),
        ("evil.example@192.168.1.20", False),
        ("", False),
    ],
)
def test_which_hosts_are_the_devices_own(monkeypatch, header, own):
    monkeypatch.setattr(socket, "gethostname", lambda: "kjokken")
    assert address.is_own_host(header, "::ffff:192.168.1.20", "::") is own


def test_the_home_network_is_preferred_to_bridges_and_loopback():
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3"}
    found["wlan0"] = "192.168.1.20"
    interfaces = [(name, IPv4Address(text)) for name, text in found.items()]
    assert address.best_address(interfaces) == "192.168.1.20"
    assert address.best_address(interfaces[:1]) is None


def test_addresses_are_found_without_a_packet_or_netlink(monkeypatch):
    class Mute(socket.socket):
        connect = connect_ex = send = sendto = sendmsg = None

        def __init__(self, family, kind):
            assert family == socket.AF_INET
            super().__init__(family, kind)

    monkeypatch.setattr(socket, "socket", Mute)
    for lookup in ("getaddrinfo", "gethostbyname", "if_nameindex"):
        monkeypatch.delattr(socket, lookup)
    assert ("lo", IPv4Address("127.0.0.1")) in address.interface_addresses()
    assert address.shown_host("0.0.0.0") not in ("0.0.0.0", "127.0.0.1")


def test_the_terminal_qr_code_holds_every_module(view):
    halves = {"█": (0, 0), "▀": (0, 1), "▄": (1, 0), " ": (1, 1)}
    lines = terminal_qr(view.join_url).split("\n")
    dark = [[halves[c][half] for c in line[2:-2]] for line in lines for half in (0, 1)]
    assert dark[2:-3] == [list(row) for row in segno.make_qr(view.join_url).matrix]
