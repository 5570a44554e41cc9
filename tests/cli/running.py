"""The command as a process of its own."""

import json
import subprocess
import sys

import pytest

from benchmarks.virtual_room import DEMO, ENTRY


def olsen(*words, before="", stdin="", **options):
    """`before` is Python that runs first."""
    command = [sys.executable, "-c", f"{before}\n{ENTRY}", *map(str, words)]
    return subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", timeout=120, **options
    )


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_is_the_demo_game(lines):
    """Every move is heard, at its time, and nothing else: it goes just as its transcript does."""
    typed = lines_of(olsen("replay", DEMO.with_suffix(".txt"), "--json").stdout)
    heard, said = ([line for line in game if line["type"] == "heard"] for game in (lines, typed))
    assert len(said) >= 18
    assert [line["meaning"] for line in heard] == [line["meaning"] for line in said]
    assert [line["t"] for line in heard] == pytest.approx([line["t"] for line in said], abs=0.7)
    assert _verdicts(lines) == _verdicts(typed)
    assert "ruling" in _verdicts(lines)
    assert lines[-1] | {"t": None} == typed[-1] | {"t": None, "phase": "over"}


def _verdicts(lines):
    return [line["kind"] for line in lines if line["type"] == "say" and line["kind"] != "info"]
