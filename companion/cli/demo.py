"""`olsen demo`: the bundled game through the real recogniser."""

import argparse
from dataclasses import replace
from importlib.resources import as_file, files

from companion.app.replay import replay
from companion.cli import options
from companion.events.state import Preferences
from companion.settings import load


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    options.add_view(parser)


def run(args: argparse.Namespace) -> int:
    settings = load(args.config)
    if args.config is None:  # the game was not played by this family's house rules
        settings = replace(settings, preferences=Preferences())
    settings = options.with_options(settings, args)
    with as_file(files("companion") / "demo" / "game.opus") as game:
        if args.view:
            from companion.app.demo import show

            show(game, settings, args.players, args.cards, args.json)
        else:
            replay(str(game), settings, args.players, args.cards, args.json)
    return 0
