"""Each part tried in turn, with the cure for what is wrong."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from companion.base.errors import OlsenError
from companion.doctor import parts, sound
from companion.doctor.checkup import Checkup, Finding, Status
from companion.settings import Settings
from companion.terminal.lines import print_json
from companion.terminal.notes import printable

CHECKS: dict[str, Callable[[Checkup], Iterator[Finding]]] = {
    "microphone": sound.microphone,
    "loudspeaker": sound.loudspeaker,
    "buzzer": parts.buzzer,
    "button": parts.button,
    "model": parts.model,
    "practice": parts.practice,
    "hearing": sound.hearing,
    "storage": parts.storage,
    "faults": parts.faults,
}
_STYLES = {
    Status.OK: "green",
    Status.WARNING: "yellow",
    Status.FAULT: "bold red",
    Status.SKIPPED: "dim",
}


def examine(
    settings: Settings,
    about_settings: Finding | None,
    only: Sequence[str],
    state_dir: Path | None,
    as_json: bool,
) -> bool:
    """Prints each finding as it is made, and tells whether all is free of faults."""
    console = Console(highlight=False)
    attended = not as_json and sys.stdout.isatty() and bool(sys.stdin and sys.stdin.isatty())
    checkup = Checkup(settings, state_dir, console if attended else None)
    first = [("settings", about_settings)] if about_settings else []
    healthy = True
    for name, finding in chain(first, _findings(checkup, only or CHECKS)):
        healthy &= finding.status is not Status.FAULT
        if as_json:
            print_json({"type": "check", "name": name} | vars(finding))
        else:
            _print(console, name, finding)
    return healthy


def _findings(checkup: Checkup, names: Iterable[str]) -> Iterator[tuple[str, Finding]]:
    for name in dict.fromkeys(names):
        try:
            yield from ((name, finding) for finding in CHECKS[name](checkup))
        except OlsenError as error:
            yield name, Finding(Status.FAULT, str(error))


def _print(console: Console, name: str, finding: Finding) -> None:
    text = printable(finding.text)
    if not console.is_terminal:
        print(f"{finding.status:<9}{name:<13}{text}", flush=True)
        return
    row = Table.grid()
    row.add_column(width=9, style=_STYLES[finding.status])
    row.add_column(width=13, style="bold")
    row.add_column(overflow="fold")
    row.add_row(finding.status, name, Text(text))
    console.print(row)
