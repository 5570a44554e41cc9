"""How well `olsen replay` follows whole spoken games, in a calm kitchen and in a loud one.

The games are those of `python -m benchmarks.sets report`. The command that is measured is the
installed one, or that in $OLSEN.
"""

import argparse
import json
import os
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from pathlib import Path
from typing import Any

from benchmarks.sets.families import Script, Utterance
from benchmarks.sets.games import CARDS_EACH
from benchmarks.sets.kitchen import NOISE_BELOW_DB

Line = dict[str, Any]

_SLACK_S = 0.35  # between when words begin and when the recogniser says that they did
_BARE_ANSWERS = {"yes", "no", "rank", "number", "name"}  # they do nothing unless asked for
_MEASURES = (
    "Top card right after each card",
    "Plain cards heard",
    "Loose cards heard",
    "Cards heard as another",
    "Other plain moves heard",
    "Other loose moves heard",
    "Table talk taken for a move",
    "Pauses with a false move",
    "Turn right after each move",
    "Winner right",
    "Whole result right",
)


def replay(recording: Path, players: int) -> list[Line]:
    command = [*shlex.split(os.environ.get("OLSEN", "olsen")), "replay", "--json", str(recording)]
    command += ["--players", str(players), "--cards", str(CARDS_EACH)]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def outcomes(script: Script, lines: Sequence[Line]) -> Iterator[tuple[str, bool, Utterance]]:
    """Each measure that applies to each utterance, and whether it held."""
    states = [line for line in lines if line["type"] == "state"]
    starts = [said.start for said in script.utterances]
    for said, before, after in zip(
        script.utterances,
        [-inf, *(said.end for said in script.utterances)],
        [*starts[1:], inf],
        strict=False,
    ):
        # A noise just before the words can be heard as their beginning.
        begins = max(before, said.start - 3 * _SLACK_S)
        heard = _moves(lines, begins, said.end)
        yield "Pauses with a false move", bool(_moves(lines, before, begins)), said
        if said.kind == "talk":
            yield "Table talk taken for a move", bool(heard), said
            continue
        state = next((s for s in reversed(states) if s["t"] <= after + _SLACK_S), {})
        meant = said.meaning.split(", ")
        if said.kind == "card":
            cards = [label for label in heard if label.startswith("card:")]
            yield "Top card right after each card", state.get("top") == said.top, said
            yield f"{'Loose' if said.loose else 'Plain'} cards heard", meant[0] in cards, said
            yield "Cards heard as another", bool(cards) and meant[0] not in cards, said
        else:
            yield f"Other {'loose' if said.loose else 'plain'} moves heard", heard == meant, said
        if said.kind in ("card", "draw", "pass") and said.turn:
            yield "Turn right after each move", state.get("turn") == said.turn, said
    last = states[-1]
    yield "Winner right", last["out"][:1] == script.out[:1], said
    yield "Whole result right", last["phase"] == "over" and last["out"] == script.out, said


def _moves(lines: Sequence[Line], start: float, end: float) -> list[str]:
    heard = (line for line in lines if line["type"] == "heard" and start <= line["t"] < end)
    labels = (label for line in heard for label in line["meaning"])
    return [label for label in labels if label.partition(":")[0] not in _BARE_ANSWERS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=Path, help="such as build/recipe/trials/report/families")
    parser.add_argument("--kitchen", choices=NOISE_BELOW_DB, help="only this one")
    parser.add_argument("--save", type=Path, help="a folder for each replay's JSON")
    parser.add_argument("--misses", action="store_true", help="list what was not heard rightly")
    args = parser.parse_args()
    if not (paths := sorted(args.games.glob("*.json"))):
        parser.error(f"{args.games} has no games. `python -m benchmarks.sets report` makes them.")
    kitchens = [args.kitchen] if args.kitchen else list(NOISE_BELOW_DB)
    held: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for kitchen in kitchens:
        for path in paths:
            script, name = Script.read(path), f"{path.stem}-{kitchen}"
            lines = replay(path.with_name(f"{name}.flac"), len(script.voices))
            if args.save:
                args.save.mkdir(parents=True, exist_ok=True)
                text = "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines)
                (args.save / f"{name}.jsonl").write_text(text, "utf-8")
            for measure, holds, said in outcomes(script, lines):
                held[measure, kitchen].append(holds)
                if args.misses and "right" not in measure and holds != measure.endswith("heard"):
                    print(name, said.start, script.voices[said.seat], repr(said.text), measure)
    print(f"| {len(paths)} games |", " | ".join(kitchens), "|")
    print("|---" * (len(kitchens) + 1) + "|")
    for measure in _MEASURES:
        counts = (held[measure, kitchen] for kitchen in kitchens)
        cells = (f"{sum(c)} of {len(c)} ({100 * sum(c) / max(1, len(c)):.1f} %)" for c in counts)
        print(f"| {measure} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
