"""A folder of clips with their manifest, which is whole after every clip."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from companion.base import durable
from companion.base.errors import BadInput, MachineFault
from companion.base.samples import Samples
from companion.clips.manifest import TALK, Row, append_rows, labels_in_play, listed_rows
from companion.events.meanings import answers
from companion.language.parser import parse


@dataclass(frozen=True)
class Prompt:
    text: str
    meaning: str  # as in a manifest

    @classmethod
    def of(cls, text: str) -> "Prompt":
        reading = parse(text)
        said = labels_in_play(reading, answers(reading.meanings[0])) if reading else [TALK]
        return cls(text, ", ".join(said))


class ClipFolder:
    """Nothing is overwritten. The user may delete any row, and any clip."""

    def __init__(self, folder: Path, suffix: str, write: Callable[[Path, Samples], None]) -> None:
        self.manifest = folder / "manifest.tsv"
        self._suffix, self._write = suffix, write
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"{folder} is a file. Name a folder for the clips.")

    def rows(self) -> list[Row]:
        return [row for row in self._listed() if row.path.is_file()]

    def add(self, clips: Iterable[tuple[Row, Samples]]) -> list[Row]:
        """All of them or none. Each row is given its path."""
        listed, rows = set(self._listed()), list[Row]()
        taken = {row.path for row in listed}
        try:
            for unsaved, samples in clips:
                named = (replace(unsaved, path=self._path(unsaved, number)) for number in count(1))
                # The clip of a row that has lost it is put back in its place.
                free = (row for row in named if row in listed or row.path not in taken)
                rows.append(next(row for row in free if not row.path.exists()))
                durable.make_folder(rows[-1].path.parent)
                self._write(rows[-1].path, samples)
            if new := [row for row in rows if row not in listed]:
                append_rows(self.manifest, new)
        except OSError as error:
            for row in rows:
                with suppress(OSError):
                    row.path.unlink()
            raise MachineFault(
                f"Cannot save the clips in {self.manifest.parent}: {error.strerror}. "
                "Free some space, or choose another folder."
            ) from error
        return rows

    def _listed(self) -> list[Row]:
        return listed_rows(self.manifest) if self.manifest.exists() else []

    def _path(self, row: Row, number: int) -> Path:
        name = f"{_file_name(row.text)}-{number}{self._suffix}"
        return self.manifest.parent / _file_name(row.speaker) / name


def as_speaker(name: str) -> str:
    """As a manifest gives it back."""
    return " ".join(unicodedata.normalize("NFC", name).split()) or "-"


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60] or "clip"
