from contextlib import ExitStack
from typing import Any

from companion.events.outputs import Output
from companion.terminal import live


def open_terminal(stack: ExitStack, as_json: bool, view: Any, hint: str) -> Output:
    address = None
    if view:
        from companion.view.qr import terminal_qr

        address = live.ViewAddress(view.url, view.code, terminal_qr(view.join_url))
    return stack.enter_context(live.open_terminal(as_json, hint, address))
