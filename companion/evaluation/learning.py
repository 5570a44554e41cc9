"""The work of `olsen learn`."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from companion.app.recognition import open_store
from companion.audio.recordings import read_blocks, read_whole
from companion.audio.wav import to_pcm
from companion.base.errors import BadInput
from companion.base.samples import RATE, Samples
from companion.clips.manifest import Row, read_manifest
from companion.practice import store
from companion.practice.screening import LONGEST_S, Unfit, check_sound, reading_in
from companion.practice.store import NO_BETTER, PracticeStore
from companion.settings import Settings
from companion.terminal.lines import print_json, print_line
from companion.terminal.notes import note, printable

_SOURCE = "olsen learn"


def learn(manifests: Sequence[Path], state_dir: Path, settings: Settings, as_json: bool) -> None:
    rows = [row for manifest in manifests for row in read_manifest(manifest)]
    practice = open_store(settings, state_dir)
    practice.check_room_for(len(rows))
    left_out: dict[Path, str] = {}
    fresh = list(_fresh(rows, practice, left_out))
    sitting = f"{_SOURCE} {zlib.crc32(repr([row for row, _ in fresh]).encode()):08x}"
    added = practice.add(
        [(replace(row, source=sitting, start=None, end=None), x) for row, x in fresh]
    )
    is_kept = False
    if not (learned := practice.cached()):
        outcome = practice.learn()
        practice.keep(outcome, added, note)
        given = dict(zip(added, (row for row, _ in fresh), strict=True))
        left_out |= {given.get(row, row).path: why for row, why in outcome.left_out.items()}
        learned, is_kept = outcome.learned, outcome.is_kept
    for path, why in left_out.items():
        if why != NO_BETTER:
            note(f"left out {printable(str(path))}: {why}.")
    score, clips = learned.score, sum(learned.clips.values())
    if as_json:
        named = [{"file": str(path), "reason": why} for path, why in left_out.items()]
        print_json(
            {"type": "learned", "clips": clips, "kept": is_kept, **vars(score), "left_out": named}
        )
        return
    if score.of:
        print_line(
            f"Before, it heard {score.before} of {score.of}. With practice it hears {score.after}."
        )
    if NO_BETTER in left_out.values():
        print_line("It would hear no better with these clips, so it keeps what it had.")
    print_line(f"It has learned from {clips} clips, in {printable(str(practice.folder))}.")


def forget(state_dir: Path, as_json: bool) -> None:
    had_any = store.forget(state_dir)
    if as_json:
        print_json({"type": "forgotten", "had_any": had_any})
    else:
        print_line("The practice is deleted." if had_any else "There was no practice to delete.")


def _fresh(
    rows: Sequence[Row], practice: PracticeStore, left_out: dict[Path, str]
) -> Iterator[tuple[Row, Samples]]:
    """A clip that it has already would be measured on after it was learned from."""
    known = practice.checksums()
    whole = lru_cache(maxsize=1)(read_whole)
    for row in rows:
        try:
            if row.start is None or row.end is None:
                samples = _first_seconds(row.path, LONGEST_S + 1)
            else:
                samples = whole(row.path)[
                    max(0, int(row.start * RATE)) : int(row.end * RATE)
                ].copy()
            if reading_in(row):
                check_sound(samples)
        except (Unfit, BadInput) as why:
            left_out[row.path] = str(why).removeprefix(f"{row.path}: ").rstrip(".")
            continue
        samples = samples[: LONGEST_S * RATE]
        if (checksum := zlib.crc32(to_pcm(samples))) not in known:
            known.add(checksum)
            yield row, samples


def _first_seconds(path: Path, seconds: int) -> Samples:
    samples = np.zeros(0, np.float32)
    for block in read_blocks(path):
        if len(samples := np.concatenate([samples, block])) > seconds * RATE:
            break
    return samples
