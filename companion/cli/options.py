"""Options that several commands share."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from companion.base.errors import BadInput
from companion.events.public import RobotLevel
from companion.rules.game import HAND_SIZES, PLAYER_COUNTS
from companion.rules.house import CHOICES, RankTaken, choice_of
from companion.settings import Settings, load
from companion.terminal.notes import note


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="the settings file (TOML)")


def add_game(parser: argparse.ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument(
        "--players", type=_one_of(PLAYER_COUNTS), metavar="N", help="2 to 6 players"
    )
    parser.add_argument(
        "--cards",
        type=_one_of(HAND_SIZES),
        metavar="N",
        help="5 to 8 cards each; with --players, the first card named is the turned-up card",
    )
    parser.add_argument(
        "--rule",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"a house rule, repeatable: {', '.join(CHOICES)}",
    )
    parser.add_argument(
        "--robot",
        type=str.lower,
        choices=[level.value for level in RobotLevel],
        metavar="LEVEL",
        help="the box takes the last seat, as one of the --players: easy, hard or none",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="fixes the robot's cards")
    add_config(parser)


def add_devices(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--input", metavar="DEVICE", help="part of the microphone's name")
    parser.add_argument("--output", metavar="DEVICE", help="part of the loudspeaker's name")
    add_state_dir(parser, "where games and the practice are saved")


def add_state_dir(
    parser: argparse.ArgumentParser, summary: str = "hear with what was practised there"
) -> None:
    parser.add_argument("--state-dir", type=Path, metavar="DIR", help=summary)


def add_view(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--view", action="store_true", help="serve the table view to phones")


def settings_from(args: argparse.Namespace) -> Settings:
    """The settings file, overridden by whichever shared options the command has."""
    settings = load(args.config)
    for warning in settings.warnings:
        note(f"warning: {warning}")
    return with_options(settings, args)


def with_options(settings: Settings, args: argparse.Namespace) -> Settings:
    given, preferences = vars(args), settings.preferences
    robot = RobotLevel(given.get("robot") or preferences.robot)
    preferences = replace(preferences, robot=robot, seed=given.get("seed"))
    settings = replace(settings, preferences=preferences)
    return replace(
        _with_rules(settings, given.get("rule") or ()),
        input=given.get("input") or settings.input,
        output=given.get("output") or settings.output,
    )


def _with_rules(settings: Settings, assignments: Iterable[str]) -> Settings:
    values = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise BadInput(f"--rule {assignment}: write NAME=VALUE, as in --rule draw_limit=2.")
        try:
            values[name.strip()] = choice_of(name.strip(), value)
        except ValueError as error:
            raise BadInput(f"--rule {assignment}: {error}.") from None
    try:
        rules = settings.preferences.rules.with_rules(values)
    except RankTaken as error:
        raise BadInput(f"--rule: {error}.") from None
    return replace(settings, preferences=replace(settings.preferences, rules=rules))


def _one_of(allowed: range) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if text.strip() not in map(str, allowed):
            raise argparse.ArgumentTypeError(
                f"cannot be {text!r}; use a number from {allowed[0]} to {allowed[-1]}"
            )
        return int(text)

    return convert
