"""`olsen record`: clips of the family's own voices."""

import argparse
from pathlib import Path

from companion.base.errors import BadInput
from companion.cli import options
from companion.evaluation.recording import record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where the clips are saved")
    parser.add_argument("--speaker", default="speaker", metavar="NAME", help="who is speaking")
    parser.add_argument("--count", type=int, metavar="N", help="stop after N phrases")
    parser.add_argument("--input", metavar="DEVICE", help="part of the microphone's name")
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    if args.count is not None and args.count < 1:
        raise BadInput(f"--count cannot be {args.count}; use 1 or more.")
    record(args.folder, args.speaker, args.count, options.settings_from(args), args.json)
    return 0
