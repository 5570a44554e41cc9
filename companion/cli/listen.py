"""`olsen listen`: a live game."""

import argparse

from companion.app.assembly import listen
from companion.base import heap
from companion.cli import options
from companion.settings import Settings, SettingsError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    options.add_devices(parser)
    options.add_view(parser)


def run(args: argparse.Namespace, *, only_to_practise: bool = False) -> int:
    heap.keep_small()
    listen(
        lambda: settings_with_fallback(args),
        players=args.players,
        cards=args.cards,
        state_dir=args.state_dir,
        with_view=args.view,
        as_json=args.json,
        only_to_practise=only_to_practise,
    )
    return 0


def settings_with_fallback(args: argparse.Namespace) -> Settings:
    """The options also hold for the settings that a faulty file falls back to."""
    try:
        return options.settings_from(args)
    except SettingsError as error:
        error.fallback = options.with_options(error.fallback, args)
        raise
