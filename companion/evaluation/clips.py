"""What `olsen record` asks for, and the folder where it saves the answers."""

import random
import re
import unicodedata
from dataclasses import dataclass
from importlib.resources import files
from itertools import count
from pathlib import Path

from companion.audio.recordings import write_flac
from companion.base import durable
from companion.base.errors import BadInput, MachineFault
from companion.base.samples import Samples
from companion.evaluation.listening import labels_in_play
from companion.evaluation.manifest import TALK, Row, append_row, read_manifest
from companion.events.meanings import answers
from companion.language.parser import parse


@dataclass(frozen=True)
class Prompt:
    text: str
    meaning: str


def prompts(speaker: str) -> list[Prompt]:
    """Every card once, the other phrases, and talk that is no move.

    In an order of the speaker's own, so that short sittings cover different phrases.
    """
    lines = files(__package__).joinpath("prompts.txt").read_text(encoding="utf-8").splitlines()
    texts = [line for line in lines if line and not line.startswith("#")]
    ranks = "to tre fire fem seks sju åtte ni ti knekt dame konge ess"
    texts += [
        f"{suit} {rank}"
        for suit in ("spar", "hjerter", "ruter", "kløver")
        for rank in ranks.split()
    ]
    random.Random(speaker).shuffle(texts)
    return [Prompt(text, _meaning(text)) for text in texts]


def _meaning(text: str) -> str:
    reading = parse(text)
    return ", ".join(labels_in_play(reading, answers(reading.meanings[0]))) if reading else TALK


class ClipFolder:
    """Its manifest is whole after every clip, and nothing is overwritten."""

    def __init__(self, folder: Path, speaker: str) -> None:
        self.manifest = folder / "manifest.tsv"
        self._speaker = " ".join(unicodedata.normalize("NFC", speaker).split())
        if folder.exists() and not folder.is_dir():
            raise BadInput(f"{folder} is a file. Name a folder for the clips.")
        rows = read_manifest(self.manifest) if self.manifest.exists() else []
        self._done = {row.text for row in rows if row.speaker == self._speaker}

    def has(self, prompt: Prompt) -> bool:
        return prompt.text in self._done

    def add(self, prompt: Prompt, samples: Samples, kind: str = "human") -> Row:
        folder = self.manifest.parent / _file_name(self._speaker)
        names = (folder / f"{_file_name(prompt.text)}-{number}.flac" for number in count(1))
        path = next(path for path in names if not path.exists())
        row = Row(path, prompt.text, prompt.meaning, self._speaker, "nb", kind, "olsen record")
        try:
            durable.make_folder(folder)
            write_flac(path, samples)
            append_row(self.manifest, row)
        except OSError as error:
            raise MachineFault(
                f"Cannot save {path}: {error.strerror}. Free some space, or choose another folder."
            ) from error
        return row


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60] or "clip"
