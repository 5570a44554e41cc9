"""What keeps other sites and floods out: checks, headers, rate limits and connection caps."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Callable

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

from companion.view.address import is_own_host

MOST_CONNECTIONS = 128  # besides the live pages
REQUEST_SECONDS = 10.0  # to send a request and read its answer
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Server": "olsen",
    "X-Content-Type-Options": "nosniff",
}


def refusal(kind: type[web.HTTPError], message: str, **more: bool) -> web.HTTPError:
    """The page shows the message to the family."""
    body = json.dumps({"error": message, **more}, ensure_ascii=False)
    return kind(text=body, content_type="application/json")


def own_site_only(configured_host: str) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get(hdrs.HOST, "")
        reached_at = request.get_extra_info("sockname")
        if not reached_at or not is_own_host(host, reached_at[0], configured_host):
            raise refusal(web.HTTPForbidden, "Bruk adressen som dommeren oppgir.")
        origin = request.headers.get(hdrs.ORIGIN)
        only_reads = request.method in ("GET", "HEAD") and hdrs.UPGRADE not in request.headers
        if origin != f"http://{host}" and not (origin is None and only_reads):
            raise refusal(web.HTTPForbidden, "Bare dommerens egen side slipper inn.")
        return await handler(request)

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    if not isinstance(response, web.WebSocketResponse):
        response.force_close()  # so that one deadline covers a connection's whole life
        response.headers[hdrs.CONNECTION] = "close"


class RateLimit:
    """`burst` tries at once, and then one more every `interval` seconds."""

    def __init__(
        self, burst: int, interval: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._burst, self._interval, self._clock = burst, interval, clock
        self._full_at = clock()

    @property
    def wait(self) -> float:
        """Seconds until the next try is allowed."""
        return max(0.0, self._full_at - self._clock() - (self._burst - 1) * self._interval)

    def spend(self) -> None:
        self._full_at = max(self._full_at, self._clock()) + self._interval

    def refill(self) -> None:
        self._full_at = self._clock()


class Connections:
    """Each connection serves one request within a deadline, unless it is kept as a live page.

    aiohttp leaves such caps and time-outs to a proxy.
    """

    def __init__(self) -> None:
        self._deadlines: dict[asyncio.Transport, asyncio.TimerHandle] = {}  # the oldest first

    def opened(self, transport: asyncio.Transport) -> None:
        if len(self._deadlines) >= MOST_CONNECTIONS:
            self._drop(self._oldest_of_the_greediest())
        self._set_deadline(transport)

    def renew(self, transport: asyncio.Transport | None) -> None:
        """A browser opens connections ahead of need, and may use one with no time left."""
        if transport in self._deadlines:
            self._deadlines[transport].cancel()
            self._set_deadline(transport)

    def release(self, transport: asyncio.Transport) -> None:
        if deadline := self._deadlines.pop(transport, None):
            deadline.cancel()

    def drop_all(self) -> None:
        for transport in list(self._deadlines):
            self._drop(transport)

    def _set_deadline(self, transport: asyncio.Transport) -> None:
        loop = asyncio.get_running_loop()
        self._deadlines[transport] = loop.call_later(REQUEST_SECONDS, self._drop, transport)

    def _drop(self, transport: asyncio.Transport) -> None:
        self.release(transport)
        transport.abort()

    def _oldest_of_the_greediest(self) -> asyncio.Transport:
        """Refusing the newcomer instead would let idle connections lock everyone out."""
        held = Counter(map(_peer, self._deadlines))
        return max(self._deadlines, key=lambda transport: held[_peer(transport)])


class CountedProtocol(asyncio.Protocol):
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
