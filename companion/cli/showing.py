"""Where a game in real time is shown: the terminal, and the table view."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from companion.cli.lines import JsonLines, TextLines, print_json
from companion.cli.notes import note
from companion.events.outputs import Output
from companion.live.inbox import Inbox
from companion.settings import Settings

if TYPE_CHECKING:
    from companion.view.server import TableView


def open_view(
    stack: ExitStack, inbox: Inbox, settings: Settings, state_dir: Path | None
) -> "TableView":
    from companion.view.server import TableView

    view = TableView(inbox.tap, settings.view_host, settings.view_port, state_dir)
    stack.enter_context(view)
    return view


def open_terminal(stack: ExitStack, as_json: bool, view: "TableView | None", hint: str) -> Output:
    qr_code = ""
    if view:
        from companion.view.qr import terminal_qr

        note(f"the table view is at {view.url} and its code is {view.code}.")
        qr_code = terminal_qr(view.join_url)
    if as_json:
        if view:
            print_json({"type": "view", "t": 0.0, "url": view.url, "code": view.code})
        return JsonLines()
    if sys.stdout.isatty():
        from companion.cli.screen import Screen, can_draw

        if can_draw():
            return stack.enter_context(Screen(hint, qr_code))
    if qr_code:
        print(qr_code, flush=True)
    return TextLines()
