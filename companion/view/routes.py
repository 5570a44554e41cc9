"""The routes."""

import asyncio
import json
import math
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import PurePath

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from companion.view import guards, pages
from companion.view.access import Access, TooManyGuesses
from companion.view.guards import Connections, RateLimit, refusal
from companion.view.qr import svg_qr
from companion.view.snapshot import PublicState
from companion.view.tap_readings import BadTap, LateTap
from companion.view.taps import PageTap

MOST_BODY_BYTES = 4096
TAP_BURST, SECONDS_PER_TAP = 30, 0.2  # faster than fingers, and nothing to the loop
_COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers grant; every visit renews it
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class Routes:
    def __init__(
        self, access: Access, public: PublicState, post: Callable[[PageTap], None]
    ) -> None:
        self.connections = Connections()
        self._access, self._public, self._post = access, public, post
        self._pages = pages.LivePages(public.as_json)
        self._taps = RateLimit(TAP_BURST, SECONDS_PER_TAP)
        self._saving = asyncio.Lock()

    def application(self, host: str) -> web.Application:
        app = web.Application(
            middlewares=[guards.own_site_only(host)], client_max_size=MOST_BODY_BYTES
        )
        app.on_response_prepare.append(guards.add_headers)
        app.add_routes(_static_routes())
        app.router.add_post("/api/join", self._join)
        app.router.add_get("/api/state", self._state)
        app.router.add_get("/api/live", self._live)
        app.router.add_post("/api/tap", self._tap)
        app.router.add_get("/api/invitation", self._invitation)
        app.router.add_get("/api/invitation.svg", self._invitation_qr)
        app.router.add_post("/api/shut-out", self._shut_out)
        return app

    def hang_up(self) -> None:
        self.connections.drop_all()
        self._pages.drop_all()

    async def _join(self, request: web.Request) -> web.Response:
        match await _body(request):
            case {"code": str(code)}:
                return _with_key(web.json_response({}), request, self._key_for(code))
        raise refusal(web.HTTPBadRequest, "Skriv inn koden.")

    async def _state(self, request: web.Request) -> web.Response:
        key = self._require_key(request)
        return _with_key(self._table(), request, key)

    async def _live(self, request: web.Request) -> web.StreamResponse:
        self._require_key(request)
        socket, transport = pages.new_socket(), request.transport
        if transport is None or not socket.can_prepare(request):
            raise refusal(web.HTTPBadRequest, "Dette er ikke en WebSocket.")
        if self._pages.full:
            raise refusal(web.HTTPServiceUnavailable, "For mange sider er åpne.")
        self.connections.release(transport)
        await self._pages.serve(request, socket, transport)
        return socket

    async def _tap(self, request: web.Request) -> web.Response:
        self._require_key(request)
        body = await _body(request)
        self._require_key(request)  # it may have been shut out while the body came
        self._spend_tap()
        try:
            tap = PageTap(body, self._public, abandoned=lambda: request.transport is None)
            self._post(tap)
            await tap.outcome()
        except BadTap as error:
            kind = web.HTTPConflict if isinstance(error, LateTap) else web.HTTPBadRequest
            raise refusal(kind, str(error)) from None
        return self._table()

    async def _invitation(self, request: web.Request) -> web.Response:
        self._require_key(request)
        if "refresh" not in request.query:  # or a page left open would give guesses without end
            self._access.allow_guesses()
        return web.json_response({"code": self._access.code})

    async def _invitation_qr(self, request: web.Request) -> web.Response:
        self._require_key(request)
        self._spend_tap()
        picture = svg_qr(join_url(f"http://{request.host}/", self._access.code))
        return web.Response(body=picture, content_type="image/svg+xml")

    async def _shut_out(self, request: web.Request) -> web.Response:
        self._require_key(request)
        self._spend_tap()
        key = self._access.shut_out_all()
        async with self._saving:
            saved = await asyncio.to_thread(self._access.save)
        self._pages.drop_all()  # last, or on a slow disk this phone would retry with its old key
        return _with_key(web.json_response({"saved": saved}), request, key)

    def _table(self) -> web.Response:
        clock = {"Olsen-Clock": f"{time.monotonic():.3f}"}
        return web.json_response(text=self._public.as_json(), headers=clock)

    def _key_for(self, code: str) -> str:
        try:
            key = self._access.join(code)
        except TooManyGuesses as error:
            message = (
                "For mange feil forsøk. Si «hva er koden» til dommeren, "
                "eller åpne Mer på en telefon som er med. Prøv så igjen."
            )
            answer = refusal(web.HTTPTooManyRequests, message)
            answer.headers[hdrs.RETRY_AFTER] = str(math.ceil(error.wait))
            raise answer from None
        if key is None:
            raise refusal(web.HTTPUnauthorized, "Det var feil kode. Prøv igjen.")
        return key

    def _require_key(self, request: web.Request) -> str:
        key = request.cookies.get(_cookie_name(request), "")
        if key and not self._access.admits(key):
            message = "Denne telefonen er stengt ute, eller dommeren har glemt den. Skriv ny kode."
            raise refusal(web.HTTPUnauthorized, message, shut_out=True)
        if not key:
            raise refusal(web.HTTPUnauthorized, "Skriv inn koden først.")
        self.connections.renew(request.transport)
        return key

    def _spend_tap(self) -> None:
        if self._taps.wait:
            raise refusal(web.HTTPTooManyRequests, "Det gikk litt fort. Prøv igjen.")
        self._taps.spend()


def join_url(url: str, code: str) -> str:
    """The code goes in the fragment, which a link preview or a proxy never gets."""
    return f"{url}#{code}"


async def _body(request: web.Request) -> object:
    if (size := request.content_length or 0) > MOST_BODY_BYTES:
        raise web.HTTPRequestEntityTooLarge(MOST_BODY_BYTES, size)
    try:
        return json.loads(await request.read())
    except (ValueError, RecursionError, ConnectionError, web.RequestPayloadError):
        raise refusal(web.HTTPBadRequest, "Dommeren kunne ikke lese dette.") from None


def _cookie_name(request: web.Request) -> str:
    """Cookies know no ports, and a demo beside the service must not replace the service's key."""
    return f"olsen-{request.get_extra_info('sockname', ('', 0))[1]}"


def _with_key(response: web.Response, request: web.Request, key: str) -> web.Response:
    response.set_cookie(
        _cookie_name(request), key, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict"
    )
    return response


def _static_routes() -> list[web.RouteDef]:
    return [
        web.get("/" + file.name.removesuffix("index.html"), _serving(file.read_bytes(), media_type))
        for file in (files("companion.view") / "static").iterdir()
        if (media_type := _MEDIA_TYPES.get(PurePath(file.name).suffix))
    ]


def _serving(content: bytes, media_type: str) -> Handler:
    async def serve(_: web.Request) -> web.Response:
        return web.Response(body=content, content_type=media_type, charset="utf-8")

    return serve
