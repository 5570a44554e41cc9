"""How well the voice prints tell four people apart in one kitchen, and what a print costs.

The people are human, and none was trained on. Each has a seat, moves their head, and says 0.9 s.
"""

import argparse
import csv
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from benchmarks.sets.kitchen import NOISE_BELOW_DB, Kitchen, from_seat, seats
from companion.audio.recordings import read_whole
from companion.hearing.models import SHIPPED, SPEAKER_NETWORK
from companion.hearing.speakers.diarisation import Diariser
from companion.hearing.speakers.embeddings import SpeakerEncoder
from models.recipe.data.clips import RATE, Wave
from models.recipe.data.speakers import is_child, without_pauses
from models.recipe.networks.speaker_tables import Said, followed, told_apart

_SAID = int(0.9 * RATE)
_TABLES = {
    "Two adults and two children": {"adult": 2, "child": 2},
    "Four children": {"child": 4},
    "Four adults, one word each time": {"one word": 4},
}


def utterances(folder: Path, rng: np.random.Generator) -> Iterator[tuple[str, str, Wave]]:
    """The kind of speaker, the speaker, and a piece of each of their clips."""
    read = lru_cache(1)(read_whole)
    with (folder / "manifest.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            clip = read(folder / row["path"])[int(row["start"]) :][: int(row["length"])]
            wave = without_pauses(clip)
            kind = "one word" if not row["age"] else "child" if is_child(row["age"]) else "adult"
            yield kind, row["speaker"], wave[rng.integers(max(1, len(wave) - _SAID)) :][:_SAID]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voices", type=Path, help="the folder of test speakers")
    parser.add_argument("speech", type=Path, help="the folder of test speech, for its noise")
    parser.add_argument("--model", type=Path, default=SHIPPED / SPEAKER_NETWORK)
    args = parser.parse_args()
    printer, kitchen = SpeakerEncoder(args.model), Kitchen(args.speech, "report")
    rng = np.random.default_rng(1)
    table = seats(rng, 4, places=8, reflections=25)
    by_speaker: dict[tuple[str, str], list[Wave]] = defaultdict(list)
    for kind, speaker, wave in utterances(args.voices, rng):
        by_speaker[kind, speaker].append(wave)
    said: dict[tuple[str, str], list[Said]] = defaultdict(list)
    for (kind, _), waves in by_speaker.items():
        seconds = np.array([len(wave) / RATE for wave in waves], np.float32)
        in_seats = [[from_seat(wave, seat, rng)[: len(wave)] for seat in table] for wave in waves]
        for name, below_db in NOISE_BELOW_DB.items():
            prints = [
                [printer.embed(sound + kitchen.noise(len(sound), below_db)) for sound in sounds]
                for sounds in in_seats
            ]
            said[name, kind].append(Said(np.array(prints), seconds))
    print(
        "| Table | Speakers | Kitchen | Right after 1, 3, 8 samples | Unenrolled | Sure | Labels |"
    )
    print("|---" * 7 + "|")
    for title, seated in _TABLES.items():
        for name in NOISE_BELOW_DB:
            groups = [(said[name, kind], count) for kind, count in seated.items()]
            shares = ", ".join(f"{100 * told_apart(groups, n):.1f}" for n in (1, 3, 8))
            live = followed(groups)
            print(
                f"| {title} | {sum(len(group) for group, _ in groups)} | {name} | {shares} % "
                f"| {100 * live.right:.1f} % | {100 * live.sure:.1f} % | {live.labels:.1f} |"
            )
    print(f"\n{_milliseconds(args.model, kitchen):.1f} ms of processor time for 1 s of speech")


def _milliseconds(model: Path, kitchen: Kitchen) -> float:
    voices, sounds = Diariser(SpeakerEncoder(model)), kitchen.noise(300 * RATE).reshape(-1, RATE)
    began = time.process_time()
    for sound in sounds:
        voices.identify(sound)
    return 1000 * (time.process_time() - began) / len(sounds)


if __name__ == "__main__":
    main()
