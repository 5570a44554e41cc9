"""`olsen practice`: one practice round from the microphone."""

import argparse

from companion.cli import listen


def add_arguments(parser: argparse.ArgumentParser) -> None:
    listen.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return listen.run(args, only_to_practise=True)
