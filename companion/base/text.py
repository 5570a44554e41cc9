"""Text as people's editors and spreadsheets save it."""

import io
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes

from companion.base.errors import BadInput

LONGEST_PIECE = 20_000_000  # bytes
_ENCODINGS = "utf_8 utf_16 utf_16_le utf_16_be utf_32 utf_32_le utf_32_be cp1252".split()
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")


def decode(data: bytes, name: object) -> str:
    """`name` is the file's, for the message."""
    # The threshold is out of reach, since a settings file or a transcript is no prose.
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise BadInput(
            f"{name}: this is not text, or it is cut off. Save it as plain text, in UTF-8."
        )
    return str(match)


def read_lines(source: io.BufferedIOBase, name: object) -> Iterator[str]:
    """Each line without its end, as soon as it has come, so that a pipe is answered at once."""
    for piece in _pieces(source, name):
        *lines, rest = _LINE_END.split(decode(piece, name))
        yield from [*lines, rest] if rest else lines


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
