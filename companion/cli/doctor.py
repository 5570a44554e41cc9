"""`olsen doctor`: each part tried in turn, with the cure for what is wrong."""

import argparse
import sys
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.table import Table
from rich.text import Text

from companion.base.errors import MachineFault, OlsenError
from companion.cli import options
from companion.cli.checks import parts, sound
from companion.cli.checks.visit import Finding, Status, Visit
from companion.cli.lines import print_json
from companion.cli.notes import printable
from companion.settings import SettingsError, default_path

CHECKS: dict[str, Callable[[Visit], Iterator[Finding]]] = {
    "microphone": sound.microphone,
    "loudspeaker": sound.loudspeaker,
    "buzzer": parts.buzzer,
    "button": parts.button,
    "model": parts.model,
    "hearing": sound.hearing,
    "storage": parts.storage,
}
_STYLES = {
    Status.OK: "green",
    Status.WARNING: "yellow",
    Status.FAULT: "bold red",
    Status.SKIPPED: "dim",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        action="append",
        choices=CHECKS,
        metavar="PART",
        help=f"check just this part, repeatable: {', '.join(CHECKS)}",
    )
    options.add_devices(parser)
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    console = Console(highlight=False)
    worst = 0
    for name, finding in _findings(args, console):
        if finding.status is Status.FAULT:
            worst = MachineFault.exit_status
        if args.json:
            print_json({"type": "check", "name": name} | vars(finding))
        else:
            _print(console, name, finding)
    return worst


def _findings(args: argparse.Namespace, console: Console) -> Iterator[tuple[str, Finding]]:
    try:
        settings = options.settings_from(args)
        found = Finding(Status.OK, str(args.config or default_path() or "the defaults; no file"))
    except SettingsError as error:
        if args.only or args.config:
            raise
        settings = options.with_options(error.fallback, args)
        found = Finding(Status.FAULT, str(error))
    if not args.only:
        yield "settings", found
    attended = not args.json and sys.stdout.isatty() and bool(sys.stdin and sys.stdin.isatty())
    visit = Visit(settings, args.state_dir, console if attended else None)
    for name in dict.fromkeys(args.only or CHECKS):
        try:
            yield from ((name, finding) for finding in CHECKS[name](visit))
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
