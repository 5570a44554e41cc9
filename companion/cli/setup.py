"""`olsen setup`: the optional models."""

import argparse
from pathlib import Path

from companion.cli import options
from companion.setup.models import set_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="folder",
        type=Path,
        metavar="FOLDER",
        help="take the files from this folder, and use no network",
    )
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    set_up(options.settings_from(args), args.folder, args.json)
    return 0
