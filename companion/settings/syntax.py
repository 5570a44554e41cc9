"""TOML as people type it, to entries that know their line.

tomllib reads one statement at a time. That gives each value its line number, and lets a statement
be mended (curly quotes, missing quotes, a colon) only when it is not valid as it stands.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

LONGEST_STATEMENT = 30  # lines

_DOUBLE_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»″", '"'))
_SINGLE_QUOTES = str.maketrans(dict.fromkeys("‘’‚‛", "'"))
_HEADING = re.compile(r"""\[\s*["']?([\w -]+)["']?\s*\]\s*(#.*)?""")
_ASSIGNMENT = re.compile(r"""([\w"'“”„«‘][\w"'“”„«»‘’. \t-]*)[=:](.*)""", re.DOTALL)
_UNQUOTED = re.compile(r"""([^"'“”„«»‘\[\]{}=#\n]+|\[[^"'“”„«»‘\[\]#\n]+\]\s*)(#.*)?""")


class Mistake(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(frozen=True)
class Entry:
    line: int
    section: str  # "" at the top of the file
    key: str | None  # None for the section's heading
    value: object = None


def entries(text: str) -> Iterator[Entry | Mistake]:
    """Goes on past a mistake, so that the rest of the file can still be used."""
    lines = [_without_invisibles(line).strip() for line in re.split(r"\r*\n|\r", text)]
    section, done = "", 0
    for number, line in enumerate(lines, 1):
        if number <= done or not line or line.startswith(("#", ";", "//", "```")):
            continue
        if heading := _HEADING.fullmatch(line):
            section = _plain_name(heading[1])
            yield Entry(number, section, None)
        elif statement := _statement(lines[number - 1 : number - 1 + LONGEST_STATEMENT]):
            table, length = statement
            done = number + length - 1
            yield from _flattened(number, section, table)
        else:
            yield Mistake(number, _why_unreadable(line))


def _without_invisibles(line: str) -> str:
    kinds = ((c, unicodedata.category(c)) for c in unicodedata.normalize("NFC", line))
    return "".join(" " if kind == "Zs" else c for c, kind in kinds if kind != "Cf" and c != "\x1a")


def _plain_name(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _statement(lines: Sequence[str]) -> tuple[dict[str, Any], int] | None:
    """The assignment that starts on the first line, and how many lines it takes."""
    may_go_on = re.search(r"""[=:]\s*(\[|"{3}|'{3})""", lines[0])
    for length in range(1, len(lines) + 1 if may_go_on else 2):
        if assignment := _ASSIGNMENT.fullmatch("\n".join(lines[:length])):
            key = assignment[1].translate(_DOUBLE_QUOTES | _SINGLE_QUOTES)
            key = re.sub(r"(?<=\w)\s+(?=\w)", "_", key)
            key = ".".join(f'"{part.strip()}"' for part in re.sub("[\"']", "", key).split("."))
            for value in _spellings(assignment[2].strip()):
                with suppress(ValueError, RecursionError):
                    return tomllib.loads(f"{key} = {value}"), length
    return None


def _spellings(value: str) -> Iterator[str]:
    yield value
    yield (value := value.translate(_DOUBLE_QUOTES))
    yield value.translate(_SINGLE_QUOTES)
    if bare := _UNQUOTED.fullmatch(value):
        yield f"'''{bare[1].strip()}'''"


def _flattened(line: int, section: str, table: dict[str, Any]) -> Iterator[Entry]:
    for key, value in table.items():
        name = _plain_name(key)
        if isinstance(value, dict):
            inner = f"{section}.{name}".lstrip(".")
            yield Entry(line, inner, None)
            yield from _flattened(line, inner, value)
        else:
            yield Entry(line, section, name, value)


def _why_unreadable(line: str) -> str:
    shown = f"cannot read {line[:60]!r}"
    if line.startswith("["):
        return f"{shown}; write a heading as [rules]"
    assignment = _ASSIGNMENT.fullmatch(line)
    if not assignment:
        return f"{shown}; write a setting as name = value, and start a comment with #"
    if not assignment[2].split("#")[0].strip():
        return f"{shown}; put a value after the =, or remove the line"
    if "\\" in line:
        return f"{shown}; put text with a backslash in 'single quotes'"
    return f'{shown}; check its quotes, commas and brackets, as in names = ["Ingrid", "Ola"]'
