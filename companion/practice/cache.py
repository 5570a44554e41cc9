"""What was learned, so that it need not be learned at every start. It can always be rebuilt."""

import io
import json
import zipfile
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from companion.base import durable
from companion.hearing.adaptation import Example, TaughtLayer
from companion.hearing.decoding.ctc import Frames
from companion.practice.learning import Score

_VERSION = 1  # raise it when learning changes


@dataclass(frozen=True)
class Learned:
    layer: TaughtLayer | None
    clips: dict[str, bool]  # by stamp: whether the layer was taught each one that was judged
    score: Score  # on the clips that came last


def write(path: Path, key: object, learned: Learned) -> None:
    about = {
        "version": _VERSION,
        "key": key,
        "clips": learned.clips,
        "score": astuple(learned.score),
    }
    arrays = {}
    if layer := learned.layer:
        frames = [example.frames for example in layer.rehearsal]
        rehearsal = [(each.words, len(each.frames.log_probs)) for each in layer.rehearsal]
        about |= {"phones": layer.phones, "examples": layer.examples, "rehearsal": rehearsal}
        arrays = {
            "weights": layer.weights,
            "bias": layer.bias,
            "centre": layer.centre,
            "log_probs": np.concatenate([each.log_probs for each in frames]),
            "embeddings": np.concatenate([each.embeddings for each in frames]),
        }
    np.savez(data := io.BytesIO(), allow_pickle=False, about=json.dumps(about), **arrays)
    durable.replace(path, data.getvalue())


def read(path: Path, key: object) -> Learned | None:
    """None if it is missing or damaged, or was made with another `key`."""
    try:
        with np.load(path) as stored:
            about = json.loads(str(stored["about"]))
            if (about["version"], about["key"]) != (_VERSION, key):
                return None
            layer = None
            if "phones" in about:
                words, lengths = zip(*about["rehearsal"], strict=True)
                ends = np.cumsum(lengths)[:-1]
                frames = map(
                    Frames, *(np.split(stored[x], ends) for x in ("log_probs", "embeddings"))
                )
                layer = TaughtLayer(
                    {word: tuple(phones) for word, phones in about["phones"].items()},
                    about["examples"],
                    stored["weights"],
                    stored["bias"],
                    stored["centre"],
                    list(map(Example, map(tuple, words), frames)),
                )
            return Learned(layer, about["clips"], Score(*about["score"]))
    except (OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile):
        return None
