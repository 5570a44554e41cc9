"""A typed game as timed events, read a line at a time however it was saved."""

import io
import re
from collections.abc import Callable, Iterator, Sequence

from companion.base.errors import BadInput
from companion.base.text import read_lines
from companion.events.inputs import Button, Clock, Event, Heard, Ignored, Silence, Unclear, Voice
from companion.language.parser import parse
from companion.language.spelling import visible, words_of

LINE_GAP_SECONDS = 3.0
_SILENT_SECONDS = LINE_GAP_SECONDS - 0.1
LONGEST_LINE = 10_000  # characters; the rest of a longer line is skipped, and it is no move

_TIME = re.compile(
    r"@\s*([0-9]{1,9}(?:[.,][0-9]+)?|\.[0-9]+)(?:\s*s\b)?(?![.,:]?[0-9]|e[+-]?[0-9])"
)
_MARK = re.compile(r"\W*\[\s*(knapp|uklart)\s*\]\W*", re.IGNORECASE)
_VOICE_TAG = re.compile(r"\W*\[\s*stemme\b[\s:=]*([^\]]*?)\s*\]", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")


def read_transcript(
    source: io.BufferedIOBase,
    name: str,
    names: Callable[[], Sequence[str]] = tuple,
    warn: Callable[[str], None] = lambda _: None,
    has_robot: Callable[[], bool] = bool,
) -> Iterator[Event | Silence]:
    """`names` gives the players' names, which may change as the game goes. After a line with no
    time, the robot has its whole turn before the next is read."""
    began, was_timed = -LINE_GAP_SECONDS, False
    for number, line in enumerate(read_lines(source, name), 1):
        if _BINARY.search(line):
            raise BadInput(
                f"{name}: this is not text. Save the transcript as plain text, "
                "or give a recording by its own name, such as game.wav."
            )
        text = _without_comment(line[:LONGEST_LINE])
        if not text:
            continue
        stated, text = _split_time(text, f"{name}, line {number}")
        if stated is not None and stated < began:
            warn(f"{name}, line {number}: @{stated:g} is before the line above, at {began:g} s.")
        if stated is None and was_timed and has_robot():
            yield Silence(began + _SILENT_SECONDS)
        began, was_timed = (began + LINE_GAP_SECONDS, False) if stated is None else (stated, True)
        yield _event(text, began, names())
        if stated is None and has_robot():
            yield Silence(began + _SILENT_SECONDS)


def _event(text: str, t: float, names: Sequence[str]) -> Event:
    voice: Voice = ()
    if tag := _VOICE_TAG.match(text):
        voice, text = ((tag[1].upper(), 1.0),), text[tag.end() :]
    if mark := _MARK.fullmatch(text):
        return Button(t) if mark[1].lower() == "knapp" else Unclear(t, t, t, voice=voice)
    reading = parse(text, names)
    if reading:
        return Heard(t, t, t, (reading,), voice=voice)
    return Ignored(t, was_talk=True) if words_of(text) else Clock(t)


def _without_comment(line: str) -> str:
    return visible(_COLOUR_CODE.sub("", line)).partition("#")[0].strip().strip("\x1a")


def _split_time(text: str, place: str) -> tuple[float | None, str]:
    if not text.startswith("@"):
        return None, text
    if not (time := _TIME.match(text)):
        raise BadInput(
            f"{place}: {text.split()[0][:20]!r} is not a time. "
            "Write the seconds from the start, as in '@14.2 spar fem'."
        )
    return float(time[1].replace(",", ".")), text[time.end() :]
