"""The human Norwegian words of the test speech. Half are to fit on, and half to report on."""

import zlib
from pathlib import Path

from companion.audio.recordings import read_whole
from companion.clips.manifest import TALK, Row, read_manifest
from models.recipe.data.clips import RATE, Clip, to_pcm, trim

HALVES = ("calibration", "report")
LONGEST_TALK = 3 * RATE


def half_of(row: Row) -> str:
    return HALVES[zlib.crc32(row.path.name.encode()) % 2]


def other_words(speech: Path, half: str = HALVES[0]) -> list[Clip]:
    rows = [row for row in read_manifest(speech / "manifest.tsv") if row.language != "sv"]
    return [
        Clip(to_pcm(wave), (), f"norwegian/{row.text}")
        for row in rows
        if row.meaning == TALK and half_of(row) == half
        if RATE // 5 < len(wave := trim(read_whole(row.path))) < LONGEST_TALK
    ]
