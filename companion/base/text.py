"""Text as people's editors and spreadsheets save it."""

import io
import logging
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator

from bs4.dammit import UnicodeDammit

from companion.base.errors import BadInput

LONGEST_PIECE = 20_000_000  # bytes
_UNMARKED = ["utf-8", "windows-1252"]  # in this order, where there is no byte order mark
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # our message says what is wrong


def decode(data: bytes, name: object) -> str:
    """`name` is the file's, for the message."""
    return _decoded(data, name, None)[0]


def read_lines(source: io.BufferedIOBase, name: object) -> Iterator[str]:
    """Each line without its end, as soon as it has come, so that a pipe is answered at once."""
    marked = None
    for piece in _pieces(source, name):
        text, marked = _decoded(piece, name, marked)
        *lines, rest = _LINE_END.split(text)
        yield from [*lines, rest] if rest else lines


def _decoded(data: bytes, name: object, marked: str | None) -> tuple[str, str | None]:
    """`marked` is the encoding of a byte order mark, here or in an earlier piece."""
    read = UnicodeDammit(data, [marked] if marked else [], user_encodings=_UNMARKED)
    text, marked = read.unicode_markup or "", marked or read.detector.sniffed_encoding
    if not read.markup or data in (BOM_UTF16_LE, BOM_UTF16_BE):  # it misreads an empty file
        return "", marked
    is_a_guess = read.original_encoding not in ([marked] if marked else _UNMARKED)
    if is_a_guess or read.contains_replacement_characters or "\0" in text:
        raise BadInput(
            f"{name}: this is not text in a known encoding, or it is cut off. "
            "Save it as plain text, in UTF-8."
        )
    return text, marked


def _pieces(source: io.BufferedIOBase, name: object) -> Iterator[bytes]:
    waiting = bytearray()
    while arrived := source.read1(1 << 18):
        waiting += arrived
        if len(waiting) > LONGEST_PIECE:
            raise BadInput(
                f"{name}: over {LONGEST_PIECE // 10**6} MB of text. Split it in lines and files."
            )
        if waiting[-4:].rstrip(b"\0").endswith(b"\n"):
            yield bytes(waiting)
            waiting.clear()
    yield bytes(waiting)
