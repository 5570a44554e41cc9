"""A phone without a browser: plain HTTP to a view on 127.0.0.1."""

import json
import socket
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from urllib.parse import urlsplit

PATIENCE = 30  # seconds; only a failing test waits this long


@dataclass
class Answer:
    status: int
    headers: HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


class Phone:
    def __init__(self, url):
        self.port = urlsplit(url).port
        self.host = f"127.0.0.1:{self.port}"
        self.cookie = None

    def send(self, method, path, body=None, **changed):
        """A header that is given as None is left out."""
        headers = {"Host": self.host, "Origin": f"http://{self.host}", "Cookie": self.cookie}
        headers = {name: value for name, value in (headers | changed).items() if value is not None}
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            if cookie := response.headers["Set-Cookie"]:
                self.cookie = cookie.partition(";")[0]
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def get(self, path="/api/state", **headers):
        return self.send("GET", path, **headers)

    def post(self, path, value, **headers):
        return self.send("POST", path, json.dumps(value), **headers)

    def join(self, code, **headers):
        return self.post("/api/join", {"code": code}, **headers)

    def tap(self, name, **details):
        return self.post("/api/tap", {"tap": name, **details})

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=PATIENCE)

    def open_live(self, origin=None):
        return LivePage(self, origin or f"http://{self.host}")


class LivePage:
    """Just enough of a WebSocket client to stall on purpose."""

    def __init__(self, phone, origin):
        self._socket = phone.connect()
        self._socket.sendall(
            f"GET /api/live HTTP/1.1\r\nHost: {phone.host}\r\nOrigin: {origin}\r\n"
            f"Cookie: {phone.cookie}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        self._stream = self._socket.makefile("rb")
        self.status = int(self._stream.readline().split()[1])
        while self._stream.readline().strip():
            pass

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stream.close()
        self._socket.close()

    def receive(self):
        """The next snapshot, or None once the view has hung up."""
        try:
            head = self._stream.read(2)
        except ConnectionError:
            return None
        if head[:1] != b"\x81":
            return None
        size = head[1] if head[1] < 126 else int.from_bytes(self._stream.read(2))
        return json.loads(self._stream.read(size))

    def confirm(self):
        self._socket.sendall(b"\x81\x82\0\0\0\0ok")


def hung_up(connection):
    try:
        while connection.recv(4096):
            pass
    except ConnectionError:
        return True
    except TimeoutError:
        return False
    return True


def another_code(code):
    return f"{(int(code) + 1) % 1_000_000:06}"
