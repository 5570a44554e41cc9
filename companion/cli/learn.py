"""`olsen learn`: labelled clips into the practice."""

import argparse
from pathlib import Path

from companion.base.errors import BadInput
from companion.cli import options
from companion.evaluation.learning import forget, learn
from companion.journal.journal import default_state_dir


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("manifests", type=Path, nargs="*", metavar="MANIFEST")
    parser.add_argument("--forget", action="store_true", help="delete all that was practised")
    options.add_state_dir(parser, "where the practice is kept")
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    state_dir = args.state_dir or default_state_dir()
    if args.forget and args.manifests:
        raise BadInput("give --forget or manifests, not both. See `olsen learn --help`.")
    if args.forget:
        forget(state_dir, args.json)
    else:
        learn(args.manifests, state_dir, options.settings_from(args), args.json)
    return 0
