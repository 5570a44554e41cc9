"""One entry a line: a CRC-32 in hex, a space, and a JSON object that carries its version."""

import json
import zlib
from typing import Any

VERSION = 1
Entry = dict[str, Any]


class Damaged(ValueError):
    pass


class TooNew(ValueError):
    pass


def to_line(entry: Entry) -> bytes:
    body = json.dumps({"version": VERSION, **entry}, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)


def from_line(line: bytes, newest: int = VERSION) -> Entry:
    # A power cut can leave zeros where the file had grown but was not yet written.
    checksum, _, body = line.strip(b"\0\r\n").partition(b" ")
    if checksum != b"%08x" % zlib.crc32(body):
        raise Damaged("wrong checksum")
    try:
        entry: Entry = json.loads(body)
        too_new = entry["version"] > newest
    except (ValueError, KeyError, TypeError) as error:
        raise Damaged("not an entry") from error
    if too_new:
        raise TooNew(f"version {entry['version']}")
    return entry
