"""`olsen hear`: what each clip means to the recogniser."""

import argparse

from companion.base.errors import BadInput
from companion.cli import options
from companion.evaluation.commands import hear
from companion.events.meanings import Asked


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="WAV, FLAC, Ogg, MP3 or M4A")
    parser.add_argument(
        "--asked", choices=[kind.value for kind in Asked], help="as just after that question"
    )
    options.add_state_dir(parser)
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    asked = Asked(args.asked) if args.asked else None
    all_read = hear(args.files, asked, options.settings_from(args), args.state_dir, args.json)
    return 0 if all_read else BadInput.exit_status
