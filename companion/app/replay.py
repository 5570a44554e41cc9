"""A recording or a transcript through the loop, silently, saving nothing."""

import io
import secrets
import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from companion.app.loop import Loop
from companion.base.errors import BadInput
from companion.events.inputs import Event, Silence
from companion.events.memory import Saved
from companion.events.outputs import Output
from companion.language.transcript import read_transcript
from companion.referee.referee import Referee
from companion.settings import Settings
from companion.terminal.lines import JsonLines, TextLines
from companion.terminal.notes import note

STANDARD_INPUT = "-"

T = TypeVar("T")


def replay(
    file: str,
    settings: Settings,
    players: int | None,
    cards: int | None,
    as_json: bool,
    state_dir: Path | None = None,
) -> None:
    referee = Referee(settings.preferences, players, cards, Saved(run=secrets.token_hex(4)))
    outputs: list[Output] = [JsonLines() if as_json else TextLines()]
    if file == STANDARD_INPUT or file.lower().endswith(".txt"):
        events = primed(_typed(file, referee))
    else:
        from companion.app.recognition import RecogniserOutput, hear_blocks, open_recogniser
        from companion.audio.recordings import read_blocks

        blocks = primed(read_blocks(Path(file)))
        recogniser = open_recogniser(settings, state_dir)
        outputs.append(RecogniserOutput(recogniser))
        events = hear_blocks(blocks, recogniser)
    Loop(referee, outputs).run(events)


def primed(items: Iterator[T]) -> Iterator[T]:
    """Reads the first item now, so that unreadable input is refused before anything is printed."""
    return chain(list(islice(items, 1)), items)


def _typed(file: str, referee: Referee) -> Iterator[Event | Silence]:
    name = "standard input" if file == STANDARD_INPUT else file
    with _open(file) as source:
        yield from typed_to(referee, source, name)


def typed_to(referee: Referee, source: io.BufferedIOBase, name: str) -> Iterator[Event | Silence]:
    names, has_robot = lambda: referee.state.preferences.names, lambda: bool(referee.state.robot)
    return read_transcript(source, name, names, note, has_robot)


def _open(file: str) -> io.BufferedReader:
    if file == STANDARD_INPUT:
        if sys.stdin is None:
            raise BadInput("standard input is closed. Pipe a transcript in, or name a file.")
        return open(sys.stdin.fileno(), "rb", closefd=False)
    try:
        source = Path(file).open("rb")  # noqa: SIM115
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}. Check the name and who may read it.") from None
    if not source.peek(1):
        source.close()
        raise BadInput(f"{file}: the file is empty. Write one utterance a line, as in 'spar ni'.")
    return source
