"""The loop's old name."""

from types import SimpleNamespace
from typing import Any

from companion.app.loop import Loop


def Table(*given: Any, view_code: Any = None, **named: Any) -> Loop:
    class View(SimpleNamespace):
        code = property(lambda _: view_code())

    return Loop(*given, view=View(url="") if view_code else None, **named)
