"""Text as people's editors and spreadsheets save it."""

import codecs


def decode(data: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a byte order mark."""
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        # A wide encoding shows by its mark, or by the zeros in the file's first character.
        first = data[:4].decode(encoding, "replace")[:1]
        if first == "\ufeff" or (first and first.isascii()):
            return data.decode(encoding, "replace").removeprefix("\ufeff")
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    return "".join(map(_utf_8_or_windows, lines))


def _utf_8_or_windows(line: bytes) -> str:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
