"""`olsen doctor`: checks the parts of the box."""

import argparse

from companion.base.errors import MachineFault
from companion.cli import options
from companion.doctor.checkup import Finding, Status
from companion.doctor.report import CHECKS, examine
from companion.settings import SettingsError, default_path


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
    try:
        settings = options.settings_from(args)
        found = Finding(Status.OK, str(args.config or default_path() or "the defaults; no file"))
    except SettingsError as error:
        if args.only or args.config:
            raise
        settings = options.with_options(error.fallback, args)
        found = Finding(Status.FAULT, str(error))
    healthy = examine(settings, None if args.only else found, args.only, args.state_dir, args.json)
    return 0 if healthy else MachineFault.exit_status
