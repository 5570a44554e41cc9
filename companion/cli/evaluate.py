"""`olsen evaluate`: accuracy, false moves and cost on a manifest."""

import argparse
from dataclasses import replace
from pathlib import Path

from companion.cli import options
from companion.evaluation.commands import evaluate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("manifests", type=Path, nargs="+", metavar="MANIFEST")
    parser.add_argument("--vosk-alone", action="store_true", help="leave out the second opinion")
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help="save misses against false moves as SVG"
    )
    options.add_state_dir(parser)
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.settings_from(args)
    if args.vosk_alone:
        settings = replace(settings, second_opinion="off")
    evaluate(args.manifests, args.plot, settings, args.state_dir, args.json)
    return 0
