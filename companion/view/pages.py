"""The open pages. Each gets the newest snapshot once it has confirmed the one before.

So a page's queue never holds more than one message, and a stalled page delays no other.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from aiohttp import WSMsgType, web

MOST_PAGES = 32
STALL_SECONDS = 10.0
HEARTBEAT_SECONDS = 2.0  # a pulled plug closes no socket: the page goes by the silence
LOOK_SECONDS = 0.1  # pages look for news, so that the table's loop never has to wake this thread
_MOST_REPLY_BYTES = 64


class LivePages:
    def __init__(self, snapshot: Callable[[], str]) -> None:
        self._snapshot = snapshot
        self._transports: set[asyncio.Transport] = set()

    @property
    def full(self) -> bool:
        return len(self._transports) >= MOST_PAGES

    async def serve(
        self, request: web.Request, socket: web.WebSocketResponse, transport: asyncio.Transport
    ) -> None:
        self._transports.add(transport)
        try:
            with suppress(TimeoutError, ConnectionError):
                await socket.prepare(request)
                while await _delivered(socket, shown := self._snapshot()):
                    await self._news(shown)
        finally:
            self._transports.discard(transport)
            transport.abort()

    def drop_all(self) -> None:
        for transport in self._transports:
            transport.abort()

    async def _news(self, shown: str) -> None:
        clock = asyncio.get_running_loop().time
        heartbeat = clock() + HEARTBEAT_SECONDS
        while True:
            await asyncio.sleep(LOOK_SECONDS - clock() % LOOK_SECONDS)  # all pages wake as one
            if self._snapshot() != shown or clock() >= heartbeat:
                return


def new_socket() -> web.WebSocketResponse:
    return web.WebSocketResponse(compress=False, max_msg_size=_MOST_REPLY_BYTES)


async def _delivered(socket: web.WebSocketResponse, snapshot: str) -> bool:
    """With the device's clock, by which the page times its taps."""
    async with asyncio.timeout(STALL_SECONDS):
        await socket.send_str(f'{{"clock":{time.monotonic():.3f},{snapshot[1:]}')
        return (await socket.receive()).type is WSMsgType.TEXT
