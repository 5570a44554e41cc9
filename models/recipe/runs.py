"""What each of the two networks is fed."""

from collections import deque
from dataclasses import replace
from pathlib import Path

import torch

from models.recipe import features, sources
from models.recipe.head import FrozenEncoder, Head
from models.recipe.scenes import Rng, Stage
from models.recipe.tdnn import Tdnn
from models.recipe.training import FAST_BFLOAT16, train

# (scenes, 10 ms frames). Vosk hears a stream; the head hears one utterance at a time.
_STREAM_SHAPES = [(20, 420), (20, 420), (20, 420), (10, 840)]
_UTTERANCE_SHAPES = [(40, 120), (30, 160), (30, 160), (20, 240), (20, 240), (12, 400)]
# Encoding costs ten times what a step does, so encoded batches are kept and drawn from again.
_STEPS_PER_ENCODING = 3
_BATCHES_KEPT = 1200


def train_tdnn(work: Path, steps: int) -> None:
    stage = Stage(work)

    def next_batch(rng: Rng) -> features.Batch:
        shape = _STREAM_SHAPES[rng.integers(len(_STREAM_SHAPES))]
        return features.make_batch(stage, features.kaldi_fbank, shape, 0.8, rng)

    torch.manual_seed(0)
    train(Tdnn(), next_batch, steps, work / "tdnn.pt")


def train_head(work: Path, steps: int, size: str) -> None:
    stage = Stage(work)
    dtype = torch.bfloat16 if FAST_BFLOAT16 else torch.float32
    encoder = FrozenEncoder(sources.whisper_weights(size), dtype)
    kept: deque[features.Batch] = deque(maxlen=_BATCHES_KEPT)

    def next_batch(rng: Rng) -> features.Batch:
        if len(kept) >= 50 and rng.integers(_STEPS_PER_ENCODING):
            return kept[rng.integers(len(kept))]
        shape = _UTTERANCE_SHAPES[rng.integers(len(_UTTERANCE_SHAPES))]
        batch = features.make_batch(stage, features.whisper_mel, shape, 0.5, rng)
        kept.append(replace(batch, features=encoder(batch.features)))
        return kept[-1]

    torch.manual_seed(0)
    train(Head(2 * encoder.width), next_batch, steps, work / f"head-{size}.pt")
