"""Each speaker of the open corpora as one run of speech with no pauses."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from models.recipe.cache import cached
from models.recipe.data import open_corpus
from models.recipe.data.clips import RATE, Wave, frame_power

_OLDEST_CHILD = 15
_SHORTEST_S, _LONGEST_S = 2, 120


@dataclass(frozen=True)
class Speaker:
    name: str
    is_child: bool
    speech: NDArray[np.float16]

    @property
    def seconds(self) -> float:
        return len(self.speech) / RATE


def is_child(age: str) -> bool:
    return age.isdecimal() and int(age) <= _OLDEST_CHILD


def without_pauses(wave: Wave) -> Wave:
    """An announcement is said in one go, while a child who reads aloud stops between words."""
    power = frame_power(wave)
    if not power.any():
        return wave[:0]
    spoken = ndimage.binary_dilation(power > np.quantile(power, 0.97) / 100, iterations=3)
    kept: Wave = wave[: len(power) * 160].reshape(-1, 160)[spoken].ravel()
    return kept


def speakers(work: Path, corpora: Sequence[Path]) -> list[Speaker]:
    def gather(path: Path) -> None:
        clips, children = defaultdict(list), set()
        for speech in (speech for folder in corpora for speech in open_corpus.read_speech(folder)):
            if len(wave := without_pauses(speech.wave)) > RATE / 5:
                clips[speech.speaker].append((wave / wave.std()).astype(np.float16))
            if is_child(speech.age):
                children.add(speech.speaker)
        runs = {name: np.concatenate(mine)[: _LONGEST_S * RATE] for name, mine in clips.items()}
        runs = {name: run for name, run in runs.items() if len(run) > _SHORTEST_S * RATE}
        np.savez(
            path,
            names=list(runs),
            children=[name in children for name in runs],
            ends=np.cumsum([len(run) for run in runs.values()]),
            speech=np.concatenate(list(runs.values())),
        )

    inputs = (*corpora, open_corpus, sys.modules[__name__])
    with np.load(cached(work / "voice-print/speakers.npz", gather, *inputs)) as file:
        runs = np.split(file["speech"], file["ends"][:-1])
        return list(map(Speaker, file["names"].tolist(), file["children"].tolist(), runs))
