"""Each scenario goes through `olsen replay`, and so through the loop that referees live play.

`#!` gives the options. `#=` gives what must hold when the lines above it have been replayed, and
there a null in a list stands for any value.
"""

import json
import shlex
from pathlib import Path

import pytest

from companion.cli.main import main

ROOT = Path(__file__).parents[2]
OWN = sorted((ROOT / "tests/referee/scenarios").glob("*.txt"))
SHARED = sorted((ROOT.parent / "shared/scenarios").rglob("*.txt"))
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="../shared/scenarios is absent"))


def outcome(printed):
    lines = [json.loads(line) for line in printed.splitlines()]
    marks = [line.get("kind") or line.get("signal") for line in lines]
    assert lines[-1]["type"] == "state"
    return lines[-1] | {
        f"{m}s": marks.count(m) for m in ("objection", "question", "ruling", "knock")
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
        got = outcome(capsys.readouterr().out)
        assert {key: masked(got[key], wanted[key]) for key in wanted} == wanted, f"line {number}"
