"""A folder of recorded clips. Its manifest is whole after every clip; nothing is overwritten."""

import re
from itertools import count
from pathlib import Path

import soundfile

from companion.base.errors import BadInput, MachineFault
from companion.evaluation.manifest import Row, append_row, read_manifest
from companion.evaluation.prompts import Prompt
from companion.hearing.sound import RATE, Samples


class ClipFolder:
    def __init__(self, folder: Path, speaker: str) -> None:
        self.manifest = folder / "manifest.tsv"
        self._speaker = " ".join(speaker.split())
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
            folder.mkdir(parents=True, exist_ok=True)
            soundfile.write(path, samples.clip(-1, 1), RATE)
            append_row(self.manifest, row)
        except (OSError, soundfile.LibsndfileError) as error:
            raise MachineFault(
                f"Cannot save {path}: {error}. Free some space, or choose another folder."
            ) from error
        return row


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60] or "clip"
