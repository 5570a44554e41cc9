"""The table view as the loop sees it: an output that serves pages from a thread of its own."""

import asyncio
import errno
import logging
import os
import socket
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Self

from aiohttp import web

from companion.base.errors import MachineFault
from companion.base.worker import Worker
from companion.events.actions import Understood
from companion.events.meanings import Plain
from companion.events.outputs import Notice
from companion.view.access import Access
from companion.view.address import shown_host
from companion.view.guards import CountedProtocol
from companion.view.routes import Routes, join_url
from companion.view.snapshot import PublicState
from companion.view.taps import PageTap

_CURES = {
    errno.EADDRINUSE: "Stop the program that uses the port, or choose another in the settings.",
    errno.EACCES: "Choose a port above 1023 in the settings.",
    errno.EAFNOSUPPORT: "The service has no network unless it is installed with --view.",
}

# Without a handler, anyone on the network could fill the terminal with aiohttp's tracebacks.
_log = logging.getLogger("companion.view")
_log.addHandler(logging.NullHandler())


class TableView:
    """`post` is called from the view's thread. Port 0 takes any free port."""

    def __init__(
        self, post: Callable[[PageTap], None], host: str, port: int, state_dir: Path | None
    ) -> None:
        self._host, self._port = host, port
        self._access, self._public = Access(state_dir), PublicState()
        self._routes = Routes(self._access, self._public, post)

    @property
    def code(self) -> str:
        """It changes when phones are shut out: read it when it is needed."""
        return self._access.code

    @property
    def url(self) -> str:
        """Looked up each time, since the network may come up after the device."""
        return f"http://{shown_host(self._bound)}:{self._port}/"

    @property
    def join_url(self) -> str:
        return join_url(self.url, self.code)

    def notify(self, t: float, notice: Notice) -> None:
        self._public.take(t, notice)
        if isinstance(notice, Understood) and Plain.ASK_CODE in notice.reading.meanings:
            self._access.allow_guesses()

    def __enter__(self) -> Self:
        self._listener = _listen(self._host, self._port)
        self._bound: str = self._listener.getsockname()[0]
        self._port = self._listener.getsockname()[1]
        self._access.restore()
        self._stopping: Future[None] = Future()
        self._worker = Worker(
            "table-view",
            lambda: asyncio.run(self._serve()),
            on_fault=lambda fault: _log.error("the table view starts anew", exc_info=fault),
            interrupt=lambda: self._stopping.set_result(None),
            finish=self._listener.close,
        )
        self._worker.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.stop()

    async def _serve(self) -> None:
        runner = web.AppRunner(
            self._routes.application(self._host),
            logger=_log,
            access_log=None,
            auto_decompress=False,
            lingering_time=1.0,
            shutdown_timeout=0.1,
        )
        await runner.setup()
        http = runner.server
        assert http is not None
        server = await asyncio.get_running_loop().create_server(
            lambda: CountedProtocol(http(), self._routes.connections), sock=self._listener.dup()
        )
        await asyncio.wrap_future(self._stopping)
        server.close()
        self._routes.hang_up()
        await runner.cleanup()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except OSError as error:
        number = error.errno or 0
        cause = os.strerror(number).lower() if number > 0 else "no such host"
        cure = _CURES.get(number, "Give the view one of this machine's addresses in the settings.")
        raise MachineFault(
            f"The table view cannot listen on {host} port {port}: {cause}. {cure}"
        ) from None
