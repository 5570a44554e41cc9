"""A typed game as timed events, read a line at a time however it was saved."""

import codecs
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from companion.base.errors import BadInput
from companion.events.inputs import Button, Clock, Event, Heard, Unclear, Voice
from companion.language.parser import parse

LINE_GAP_SECONDS = 3.0
LONGEST_LINE = 10_000  # characters; the rest of a longer line is skipped, and it is no move

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TIME = re.compile(
    r"@\s*([0-9]{1,9}(?:[.,][0-9]+)?|\.[0-9]+)(?:\s*s\b)?(?![.,:]?[0-9]|e[+-]?[0-9])"
)
_MARK = re.compile(r"\W*\[\s*(knapp|uklart)\s*\]\W*", re.IGNORECASE)
_VOICE_TAG = re.compile(r"\W*\[\s*stemme\b[\s:=]*([^\]]*?)\s*\]", re.IGNORECASE)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_OTHER_LINE_ENDS = re.compile("[\x85\u2028\u2029]")
_NOT_UTF_8 = re.compile("[\udc80-\udcff]")


def read_transcript(
    source: io.BufferedReader,
    name: str,
    names: Callable[[], Sequence[str]] = tuple,
    warn: Callable[[str], None] = lambda _: None,
) -> Iterator[Event]:
    """`names` gives the players' names, which may change as the game goes."""
    began = -LINE_GAP_SECONDS
    for number, line in enumerate(_lines(source, name), 1):
        text = _without_comment(line)
        if not text:
            continue
        stated, text = _split_time(text, f"{name}, line {number}")
        if stated is not None and stated < began:
            warn(f"{name}, line {number}: @{stated:g} is before the line above, at {began:g} s.")
        began = began + LINE_GAP_SECONDS if stated is None else stated
        yield _event(text, began, names())


def _event(text: str, t: float, names: Sequence[str]) -> Event:
    voice: Voice = ()
    if tag := _VOICE_TAG.match(text):
        voice, text = ((tag[1].upper(), 1.0),), text[tag.end() :]
    if mark := _MARK.fullmatch(text):
        return Button(t) if mark[1].lower() == "knapp" else Unclear(t, t, t, voice=voice)
    reading = parse(text, names)
    return Heard(t, t, t, (reading,), voice=voice) if reading else Clock(t)


def _without_comment(line: str) -> str:
    visible = "".join(c for c in _COLOUR_CODE.sub("", line) if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", visible).partition("#")[0].strip().strip("\x1a")


def _split_time(text: str, place: str) -> tuple[float | None, str]:
    if not text.startswith("@"):
        return None, text
    if not (time := _TIME.match(text)):
        raise BadInput(
            f"{place}: {text.split()[0][:20]!r} is not a time. "
            "Write the seconds from the start, as in '@14.2 spar fem'."
        )
    return float(time[1].replace(",", ".")), text[time.end() :]


def _lines(source: io.BufferedReader, name: str) -> Iterator[str]:
    encoding = _encoding(source.peek(256)[:256])
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    text = io.TextIOWrapper(source, encoding, errors)
    try:
        while line := text.readline(LONGEST_LINE):
            if _BINARY.search(line):
                raise BadInput(
                    f"{name}: this is not text. Save the transcript as plain text, "
                    "or give a recording by its own name, such as game.wav."
                )
            rest = line
            while len(rest) == LONGEST_LINE and not rest.endswith("\n"):
                rest = text.readline(LONGEST_LINE)
            yield from _OTHER_LINE_ENDS.split(_as_windows_1252(line))
    except UnicodeError:
        raise BadInput(
            f"{name}: the text is cut off or is not {encoding.upper()} throughout. "
            "Save it again as UTF-8."
        ) from None
    finally:
        if not source.closed:
            text.detach()  # the caller owns the file


def _encoding(start: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows by the zero half of each Latin letter.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _as_windows_1252(line: str) -> str:
    """Line by line, so that a file patched together in two editors reads right too."""
    if not _NOT_UTF_8.search(line):
        return line
    raw = line.encode("utf-8", "surrogateescape").removeprefix(codecs.BOM_UTF8)
    return raw.decode("cp1252", "replace")
