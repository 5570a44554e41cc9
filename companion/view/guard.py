"""The checks that every request passes, and the headers that every answer carries."""

import json

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware

from companion.view.address import is_own_host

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


def refusal(kind: type[web.HTTPError], message: str) -> web.HTTPError:
    """The page shows the message to the family."""
    body = json.dumps({"error": message}, ensure_ascii=False)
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
