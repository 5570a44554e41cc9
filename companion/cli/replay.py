"""`olsen replay`: a recording or a transcript."""

import argparse

from companion.app.replay import replay
from companion.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="a recording (WAV, FLAC, Ogg, MP3, M4A), a transcript (.txt), or - for standard input",
    )
    options.add_game(parser)
    options.add_state_dir(parser)


def run(args: argparse.Namespace) -> int:
    replay(
        args.file, options.settings_from(args), args.players, args.cards, args.json, args.state_dir
    )
    return 0
