"""The `olsen` command. Only the chosen command's module is imported, to keep the start quick."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import NoReturn

from companion.base.errors import BadInput, MachineFault, OlsenError
from companion.terminal.notes import note

COMMANDS = {
    "listen": "Referee a live game from the microphone.",
    "replay": "Referee a recording or a typed transcript, silently.",
    "demo": "Replay a bundled spoken game through the real recogniser.",
    "hear": "Say what each clip means to the recogniser.",
    "evaluate": "Measure accuracy, false triggers and cost on a manifest of clips.",
    "record": "Prompt for phrases and save them as clips with a manifest.",
    "practice": "Teach it how this family says the cards, from the microphone.",
    "learn": "Add labelled clips to the practice, and learn from all of it.",
    "setup": "Fetch the natural voice once, and say which models are there.",
    "doctor": "Check microphone, loudspeaker, button, buzzer, model and storage.",
    "history": "Show past games and the family's tally.",
}
INTERRUPTED = 130  # what a shell reports for Ctrl-C


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}. See `{self.prog} --help`.")


class _Notes(logging.Handler):
    """For the warnings of the rooms that cannot reach the terminal."""

    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logging.getLogger("companion").handlers = [_Notes()]
    try:
        return _run_and_flush(sys.argv[1:] if argv is None else list(argv))
    except OlsenError as error:
        note(str(error))
        return error.exit_status
    except BrokenPipeError:  # the reader has seen enough, as in `olsen demo | head`
        _abandon_output()
        return 0
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        note(_unforeseen(error))
        return MachineFault.exit_status


def _run_and_flush(words: list[str]) -> int:
    try:
        return _run(words)
    except SystemExit as end:
        if isinstance(end.__context__, BrokenPipeError):  # rich makes an exit with 1 of it
            raise end.__context__ from None
        raise
    finally:
        print(end="", flush=True)


def _run(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        return _without_command(words)
    name = words[0]
    command = import_module(f"companion.cli.{name}")
    parser = _Parser(prog=f"olsen {name}", description=COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(words[1:])))


def _without_command(words: list[str]) -> int:
    if words and not words[0].startswith("-"):
        (nearest,) = get_close_matches(words[0], COMMANDS, n=1, cutoff=0)
        raise BadInput(
            f"there is no command {words[0]!r}; the nearest is {nearest!r}. See `olsen --help`."
        )
    listing = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="olsen",
        usage="olsen COMMAND [OPTIONS]",
        description="An offline, Norwegian-speaking referee for the card game Vri Åtter.",
        epilog=f"commands:\n{listing}\n\n`olsen COMMAND --help` lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    if not parser.parse_args(words).version:
        parser.error(f"name a command: {', '.join(COMMANDS)}")
    print("olsen", import_module("importlib.metadata").version("olsen-companion"))
    return 0


def _unforeseen(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        place = error.filename or "input or output failed"
        return f"{place}: {error.strerror}. Mend that, and try again."
    return (
        f"an unforeseen fault: {type(error).__name__}: {error}. "
        "Run again with PYTHONDEVMODE=1 to see where, and please report it."
    )


def _abandon_output() -> None:
    """Python would flush the closed pipe again on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
