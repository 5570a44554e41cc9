"""`olsen hear`: what each clip means to the recogniser."""

import argparse
from pathlib import Path

from companion.app.ear import open_ear
from companion.audio.recordings import check_readable, read_blocks
from companion.base.errors import BadInput
from companion.cli import options
from companion.evaluation.listening import Listened, listen
from companion.events.meanings import Asked
from companion.hearing.ear import Ear
from companion.hearing.judge import Outcome
from companion.terminal.lines import print_json
from companion.terminal.notes import note, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="WAV, FLAC, Ogg or MP3")
    parser.add_argument(
        "--asked", choices=[kind.value for kind in Asked], help="as just after that question"
    )
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    """A file that cannot be read gets its message, and the others are still heard."""
    settings = options.settings_from(args)
    asked = Asked(args.asked) if args.asked else None
    ear: Ear | None = None
    status = 0
    for name in args.files:
        try:
            check_readable(Path(name))
            ear = ear or open_ear(settings)
            listened = listen(ear, read_blocks(Path(name)), asked)
        except BadInput as error:
            note(str(error))
            status = error.exit_status
            continue
        if args.json:
            print_json(
                {"file": name, "meaning": listened.labels, "second_opinion": ear.second_opinion}
            )
        else:
            print(f"{printable(name)}: {_in_words(listened)}", flush=True)
    return status


def _in_words(listened: Listened) -> str:
    unclear = any(guess.outcome is Outcome.UNCLEAR for guess in listened.guesses)
    return ", ".join(listened.labels) or ("not made out" if unclear else "nothing for the game")
