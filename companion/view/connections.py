"""Caps and time-outs on TCP connections, which aiohttp leaves to a proxy."""

import asyncio
from collections import Counter

MOST_CONNECTIONS = 128  # besides the live pages
REQUEST_SECONDS = 10.0  # to send a request and read its answer


class Connections:
    """Each connection serves one request within a deadline, unless it is kept as a live page."""

    def __init__(self) -> None:
        self._deadlines: dict[asyncio.Transport, asyncio.TimerHandle] = {}  # the oldest first

    def opened(self, transport: asyncio.Transport) -> None:
        if len(self._deadlines) >= MOST_CONNECTIONS:
            self._drop(self._oldest_of_the_greediest())
        loop = asyncio.get_running_loop()
        self._deadlines[transport] = loop.call_later(REQUEST_SECONDS, self._drop, transport)

    def release(self, transport: asyncio.Transport) -> None:
        if deadline := self._deadlines.pop(transport, None):
            deadline.cancel()

    def drop_all(self) -> None:
        for transport in list(self._deadlines):
            self._drop(transport)

    def _drop(self, transport: asyncio.Transport) -> None:
        self.release(transport)
        transport.abort()

    def _oldest_of_the_greediest(self) -> asyncio.Transport:
        """Refusing the newcomer instead would let idle connections lock everyone out."""
        held = Counter(map(_peer, self._deadlines))
        return max(self._deadlines, key=lambda transport: held[_peer(transport)])


class Counted(asyncio.Protocol):
    """Passes everything on to aiohttp's protocol, and tells `Connections` who comes and goes."""

    _transport: asyncio.Transport

    def __init__(self, inner: asyncio.Protocol, connections: Connections) -> None:
        self._inner, self._connections = inner, connections

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport
        self._inner.connection_made(transport)
        self._connections.opened(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.release(self._transport)
        self._inner.connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._inner.data_received(data)

    def eof_received(self) -> bool | None:
        return self._inner.eof_received()

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()


def _peer(transport: asyncio.Transport) -> str:
    return str((transport.get_extra_info("peername") or ("",))[0])
