"""A folder of open speech, noise and rooms, or of Common Voice as it is downloaded."""

import csv
import io
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import soundfile

from companion.base.errors import BadInput
from companion.base.text import decode
from models.recipe.data.clips import RATE, Wave, to_mono_16k

MOST_HOURS = 100  # of one folder, since training keeps all speech in memory
_SPEECH_TABLES = ("speech.tsv", "validated.tsv", "train.tsv")
_ONE_SPEAKER_IN = 12


@dataclass(frozen=True)
class Speech:
    wave: Wave
    text: str
    language: str
    speaker: str  # "corpus/name"
    age: str  # years, a word such as "twenties", or empty


def is_held_out(speaker: str) -> bool:
    """Whether a speaker belongs to the validation set."""
    return zlib.crc32(speaker.encode()) % _ONE_SPEAKER_IN == 1


def speech_table(folder: Path) -> Path:
    for name in _SPEECH_TABLES:
        if (folder / name).is_file():
            return folder / name
    raise BadInput(
        f"{folder} is no corpus: it has none of {', '.join(_SPEECH_TABLES)}. "
        "For Common Voice, give the folder of one language."
    )


def read_speech(folder: Path) -> Iterator[Speech]:
    table, samples = speech_table(folder), 0
    is_packed = table.name == _SPEECH_TABLES[0]
    columns = "path start length text language speaker" if is_packed else "path sentence client_id"
    for row in read_table(table, columns):
        if is_packed:
            corpus = Path(row["path"]).parent.name or folder.name
            wave, text, language = _piece(folder, row), row["text"], row["language"]
            speaker = f"{corpus}/{row['speaker']}"
        else:
            wave, text = _read(folder / "clips" / row["path"]), row["sentence"]
            language, speaker = row.get("locale") or folder.name, f"common-voice/{row['client_id']}"
        yield Speech(wave, text, language, speaker, row.get("age") or "")
        samples += len(wave)
        if samples > MOST_HOURS * 3600 * RATE:
            return


def read_noises(folder: Path) -> list[Wave]:
    table = folder / "noise.tsv"
    rows = read_table(table, "path start length") if table.is_file() else []
    return [_piece(folder, row) for row in rows]


def read_rooms(folder: Path) -> list[Wave]:
    return [_read(path) for path in sorted(folder.glob("rooms/**/*.flac"))]


def read_table(table: Path, columns: str) -> list[dict[str, str]]:
    text = io.StringIO(decode(table.read_bytes(), str(table)), newline="")
    reader = csv.DictReader(text, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if missing := [name for name in columns.split() if name not in (reader.fieldnames or ())]:
        raise BadInput(f"{table} has no column {missing[0]}. It needs {columns}, between tabs.")
    return [row for row in reader if row[columns.split()[0]]]


def _piece(folder: Path, row: dict[str, str]) -> Wave:
    if not (row["start"].isdecimal() and row["length"].isdecimal()):
        raise BadInput(f"{folder}: give the start and length of {row['path']} in whole samples.")
    return _read(folder / row["path"])[int(row["start"]) :][: int(row["length"])]


@lru_cache(maxsize=2)  # many clips share a file
def _read(path: Path) -> Wave:
    try:
        return to_mono_16k(*soundfile.read(path, dtype="float32"))
    except soundfile.LibsndfileError as error:
        raise BadInput(f"Cannot read {path}. Restore it, or delete its row.") from error
