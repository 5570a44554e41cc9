"""Each scenario goes through `olsen replay`, and so through the loop that referees live play.

`#!` gives the options. `#=` gives what must hold when the lines above it have been replayed, and
there a null in a list stands for any value. `speaks`, `mentions`, `omits`, `verdict` and `players`
are about what is said from the last of those lines on.
"""

import json
import re
import shlex
from pathlib import Path

import pytest

from companion.cli.main import main

ROOT = Path(__file__).parents[2]
OWN = sorted((ROOT / "tests/referee/scenarios").glob("*.txt"))
SHARED = sorted((ROOT.parent / "shared/scenarios").rglob("*.txt"))
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="../shared/scenarios is absent"))


def time_of_the_last(lines):
    t = -3.0
    for line in filter(None, (line.partition("#")[0].strip() for line in lines)):
        t = float(stated[1]) if (stated := re.match(r"@([\d.]+)", line)) else t + 3
    return t


def outcome(printed, since, wanted):
    lines = [json.loads(line) for line in printed.splitlines()]
    marks = [line.get("kind") or line.get("signal") for line in lines]
    lately = [line for line in lines if line["type"] == "say" and line["t"] >= since]
    ruling = [{}, *(line for line in lately if line["kind"] == "ruling")][-1]
    said = " ".join(line["text"] for line in lately).casefold()
    assert lines[-1]["type"] == "state"
    return lines[-1] | {
        **{f"{m}s": marks.count(m) for m in ("objection", "question", "ruling", "knock")},
        "speaks": bool(lately),
        "mentions": [w if w.casefold() in said else said for w in wanted.get("mentions", ())],
        "omits": [said if w.casefold() in said else w for w in wanted.get("omits", ())],
        "verdict": ruling.get("verdict"),
        "players": ruling.get("players"),
    }


def masked(got, wanted):
    if isinstance(got, list) and isinstance(wanted, list) and len(got) == len(wanted):
        return [None if want is None else item for item, want in zip(got, wanted, strict=True)]
    return got


@pytest.mark.parametrize("path", [*OWN, *(SHARED or [ABSENT])], ids=lambda p: p and p.stem)
def test_scenario_holds(path, tmp_path, capsys):
    lines, transcript = path.read_text(encoding="utf-8").splitlines(), tmp_path / "so-far.txt"
    options = [word for line in lines if line.startswith("#!") for word in shlex.split(line[2:])]
    checkpoints = {n: json.loads(line[2:]) for n, line in enumerate(lines, 1) if line[:2] == "#="}
    assert checkpoints, "the scenario states no result"
    for number, wanted in checkpoints.items():
        transcript.write_text("\n".join(lines[:number]), encoding="utf-8")
        assert main(["replay", str(transcript), "--json", *options]) == 0
        got = outcome(capsys.readouterr().out, time_of_the_last(lines[:number]), wanted)
        assert {key: masked(got[key], wanted[key]) for key in wanted} == wanted, f"line {number}"
