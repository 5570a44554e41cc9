"""The command as a process of its own."""

import json
import subprocess
import sys

from benchmarks.virtual_room import ENTRY


def olsen(*words, before="", stdin="", **options):
    """`before` is Python that runs first."""
    command = [sys.executable, "-c", f"{before}\n{ENTRY}", *map(str, words)]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options
    )


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]
