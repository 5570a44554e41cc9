"""`olsen history`: past games and the family's tally."""

import argparse
from pathlib import Path

from companion.app.history import show_history
from companion.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_json(parser)
    options.add_config(parser)
    parser.add_argument("--state-dir", type=Path, metavar="DIR", help="where games are saved")


def run(args: argparse.Namespace) -> int:
    if args.config:
        options.settings_from(args)  # nothing in it matters here, but a wrong file is an error
    show_history(args.state_dir, args.json)
    return 0
