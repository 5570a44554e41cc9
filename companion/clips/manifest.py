"""Manifests: tab-separated lists of recordings and what is said in them."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from companion.base import durable
from companion.base.errors import BadInput
from companion.base.text import decode
from companion.events.inputs import Reading
from companion.events.labels import LABEL_KINDS, labels
from companion.events.meanings import Asked, answers
from companion.language.parser import parse
from companion.rules.cards import Rank, Suit

VERSION = "1"
COLUMNS = ("path", "text", "meaning", "speaker", "language", "kind", "source", "licence")
_HEADER = [*COLUMNS, "start", "end", "version"]
TALK = "other"
NOISE = "noise"
_LARGEST_BYTES = 50_000_000
# How spreadsheets, R and pandas write an empty cell.
_NO_VALUE = re.compile(r"[-–—?]*|#?n/?a|n\.a\.|#i/t|nan|null|none|<na>|\\n", re.IGNORECASE)
_SUITS, _RANKS = "|".join(Suit), "|".join(Rank)
_VALUES = {"card": rf"({_SUITS}|\?) ({_RANKS})", "suit": _SUITS, "rank": _RANKS, "number": r"\d+"}
_ASKED = {"rank": Asked.RANK, "number": Asked.NUMBER, "yes": Asked.YES_NO, "no": Asked.YES_NO}


@dataclass(frozen=True)
class Row:
    path: Path
    text: str
    meaning: str  # labels joined by ", ", or "word:WORD", TALK or NOISE
    speaker: str = "-"
    language: str = "nb"
    kind: str = "human"
    source: str = "-"
    licence: str = "-"
    # Rows that share a long recording say where in it they are.
    start: float | None = None
    end: float | None = None

    @property
    def is_norwegian(self) -> bool:
        return re.split("[-_]", self.language)[0] in ("nb", "nn", "no", "")

    @property
    def expected(self) -> list[str]:
        """The labels that should be heard."""
        if self.meaning.startswith("word:"):
            reading = parse(self.meaning.removeprefix("word:"))
            return [] if not reading or reading.is_bare_answer else labels(reading.meanings)
        return [] if self.meaning in (TALK, NOISE) else self.meaning.split(", ")

    @property
    def is_introduction(self) -> bool:
        """Whether it gives a first name, as opposed to a seat's number."""
        return any(re.match(r"name:\D", label) for label in self.expected)

    @property
    def asked(self) -> Asked | None:
        """The question that this row is a bare answer to."""
        if ", " in self.meaning:
            return None
        kind = self.meaning.partition(":")[0]
        if kind == "suit":
            reading = parse(self.text)
            return Asked.SUIT if not reading or reading.is_bare_answer else None
        return _ASKED.get(kind)


def labels_in_play(reading: Reading, asked: Asked | None) -> list[str]:
    """A bare answer means something only to the question that waits for it."""
    if not reading.is_bare_answer:
        return labels(reading.meanings)
    return labels(meaning for meaning in reading.meanings if answers(meaning) is asked)


def read_manifest(path: Path) -> list[Row]:
    """It must list some recordings, and they must all be there."""
    rows = []
    for number, row in _numbered_rows(path):
        if not row.path.is_file():
            cause = f"there is no recording {row.path}; paths start at the manifest's folder"
            raise BadInput(f"{path}, line {number}: {cause}.")
        rows.append(row)
    if not rows:
        raise _lists_nothing(path)
    return rows


def listed_rows(path: Path) -> list[Row]:
    """However few, and whether or not their recordings are still there."""
    return [row for _, row in _numbered_rows(path)]


def _numbered_rows(path: Path) -> Iterator[tuple[int, Row]]:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the name and path.") from error
    if len(data) > _LARGEST_BYTES:
        raise BadInput(f"{path} is over 50 MB, too large for a manifest. Split it.")
    header: list[str] | None = None
    for number, cells in _lines(path, decode(data, path)):
        if not header:
            header = _header(cells)
            continue
        try:
            yield number, _row(path.parent, dict(zip(header, cells, strict=False)))
        except ValueError as error:
            raise BadInput(f"{path}, line {number}: {error}.") from error
    if header == []:
        raise _lists_nothing(path)


def _lists_nothing(path: Path) -> BadInput:
    return BadInput(
        f"{path} lists no recordings. A manifest has a line of tab-separated column names, "
        "with at least path and meaning, and then a line for each recording."
    )


def write_manifest(path: Path, rows: Iterable[Row]) -> None:
    lines = [_HEADER, *([_cells(path, row)[name] for name in _HEADER] for row in rows)]
    durable.replace(path, _as_text(lines, "\t").encode())


def append_rows(path: Path, rows: Iterable[Row]) -> None:
    """Whatever the user has added to the file stays, columns and comments included."""
    text = decode(path.read_bytes(), path).rstrip("\r\n") + "\n" if path.exists() else ""
    header = next(filter(None, (_header(cells) for _, cells in _lines(path, text))), None)
    if not header:
        header, text = _HEADER, text.lstrip() + _as_text([_HEADER], "\t")
    lines = ([_cells(path, row).get(name, "") for name in header] for row in rows)
    durable.replace(path, (text + _as_text(lines, _delimiter(text))).encode())


def remove_rows(path: Path, rows: Collection[Row]) -> None:
    """Every other line stays as it is."""
    gone = {number for number, row in _numbered_rows(path) if row in rows}
    lines = io.StringIO(decode(path.read_bytes(), path), newline=None)
    durable.replace(path, "".join(x for n, x in enumerate(lines, 1) if n not in gone).encode())


def _cells(manifest: Path, row: Row) -> dict[str, str]:
    times = {"start": row.start, "end": row.end}
    return {
        "path": row.path.relative_to(manifest.parent).as_posix(),
        **{column: getattr(row, column) for column in COLUMNS[1:]},
        **{name: "" if t is None else f"{t:.2f}" for name, t in times.items()},
        "version": VERSION,
    }


def _as_text(lines: Iterable[Iterable[str]], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(lines)
    return text.getvalue()


def _header(cells: list[str]) -> list[str]:
    names = [cell.lower() for cell in cells]
    return names if {"path", "meaning"} <= set(names) else []


def _delimiter(text: str) -> str:
    """Spreadsheets may have saved it with semicolons or commas."""
    header = re.search(r"(?im)^.*\bmeaning\b.*$", text)
    return max("\t;,", key=(header[0] if header else "").count)


def _lines(path: Path, text: str) -> Iterable[tuple[int, list[str]]]:
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=_delimiter(text), skipinitialspace=True)
    try:
        for cells in reader:
            if any("\n" in cell and "\t" in cell for cell in cells):
                raise csv.Error(f"a quotation mark before line {reader.line_num} is not closed")
            if any(cell.strip() for cell in cells) and not cells[0].startswith("#"):
                yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise BadInput(f"{path} is not a manifest: {error}. Give a tab-separated file.") from error


def _row(folder: Path, cells: dict[str, str]) -> Row:
    if not cells.get("path") or not cells.get("meaning"):
        raise ValueError("the path or the meaning is empty; fill in both, with tabs between")
    if (_number(cells, "version") or 1) >= int(VERSION) + 1:
        raise ValueError(f"format version {cells['version']} is newer than this program; upgrade")
    start, end = _number(cells, "start"), _number(cells, "end")
    if (start is None) != (end is None):
        raise ValueError("start and end belong together; give both or neither")
    path = _on_disk(folder / cells["path"].replace("\\", "/"))
    words = {name: " ".join(_composed(cell).split()) for name, cell in cells.items()}
    words |= {name: words.get(name, "").lower() for name in ("language", "kind")}
    meaning = ", ".join(map(_checked, words["meaning"].split(",")))
    details = {name: words[name] for name in COLUMNS[3:] if words.get(name)}
    return Row(path, words.get("text", ""), meaning, **details, start=start, end=end)


def _number(cells: dict[str, str], column: str) -> float | None:
    cell = cells.get(column, "")
    if _NO_VALUE.fullmatch(cell):
        return None
    with suppress(ValueError):
        if math.isfinite(number := float(cell.replace(",", "."))):
            return number
    raise ValueError(f"{column} cannot be {cell[:20]!r}; write a number such as 12.5, or nothing")


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _on_disk(path: Path) -> Path:
    """macOS spells "å" as two characters, and like Windows it ignores letter case."""
    if path.exists() or not (folder := _on_disk(path.parent)).is_dir():
        return path
    wanted = _composed(path.name).casefold()
    alike = [entry for entry in folder.iterdir() if _composed(entry.name).casefold() == wanted]
    return alike[0] if len(alike) == 1 else folder / path.name


def _checked(label: str) -> str:
    kind, _, value = (part.strip() for part in label.lower().partition(":"))
    value = value.title() if kind.endswith("name") else value
    label = f"{kind}:{value}" if value else kind
    kinds = [*LABEL_KINDS, "word", TALK, NOISE]
    if kind not in kinds:
        (nearest,) = get_close_matches(kind, kinds, n=1, cutoff=0)
        raise ValueError(f"{label!r} is no meaning; the nearest kind is {nearest!r}")
    if not re.fullmatch(_VALUES.get(kind, ".*"), value):
        raise ValueError(f"{label!r} is no {kind}; write it as in 'card:spar 5' or 'rank:ess'")
    return label
