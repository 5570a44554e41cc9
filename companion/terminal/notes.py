"""Words for the person at the keyboard. They go to standard error, so JSON stays clean."""

import sys
import unicodedata
from contextlib import suppress


def note(text: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            lines = "\n".join(map(printable, text.split("\n")))
            sys.stderr.write(f"olsen: {lines}\n")
            sys.stderr.flush()


def printable(text: str) -> str:
    """Names and file names must not steer the terminal."""
    return "".join(" " if unicodedata.category(c) == "Cc" else c for c in text)
