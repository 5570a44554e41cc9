"""What each of the two networks is fed, and how fast it learns."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from torch import Tensor
from torch.optim import AdamW

from models.recipe import features
from models.recipe.muon import Muon
from models.recipe.scenes import Rng, Scenes
from models.recipe.tdnn import Tdnn
from models.recipe.training import train
from models.recipe.whisper import PhoneWhisper

# (scenes, 10 ms frames). Vosk hears a stream; the second opinion hears one utterance at a time.
_STREAM_SHAPES = [(20, 420), (20, 420), (10, 840)]
_UTTERANCE_SHAPES = [(36, 136), (28, 176), (28, 176), (22, 224), (22, 224), (16, 288), (10, 480)]
_VALIDATION_BATCHES = 14
_ADAM = {"betas": (0.9, 0.98), "weight_decay": 0.01, "fused": True}
# At twice this rate, or with an untrained head above it, the encoder collapses to blanks.
_ENCODER_RATE = 2e-4
_HEAD_ALONE_STEPS = 200

_FrontEnd = Callable[[Tensor, Rng], Tensor]


def train_tdnn(
    network: Tdnn, training: Scenes, held_out: Scenes, steps: int, checkpoint: Path, rate: float
) -> None:
    named = dict(network.named_parameters())
    hidden = [named.pop(name) for name in list(named) if name.endswith("affine.weight")]
    optimisers = [Muon(hidden, rate), AdamW([{"params": named.values(), **_ADAM}], rate)]
    draw = partial(_batch, features.kaldi_fbank, _STREAM_SHAPES, 0.8)
    train(network, optimisers, partial(draw, training), _fixed(draw, held_out), steps, checkpoint)


def train_whisper(
    network: PhoneWhisper, training: Scenes, held_out: Scenes, steps: int, checkpoint: Path
) -> None:
    head = [*network.hidden.parameters(), *network.output.parameters()]
    frozen = 0 if network.has_trained_head else _HEAD_ALONE_STEPS
    encoder = {"params": network.encoder.parameters(), "lr": _ENCODER_RATE, "frozen_steps": frozen}
    optimiser = AdamW([encoder | _ADAM, {"params": head, "lr": 1.5e-3} | _ADAM], fused=True)
    draw = partial(_batch, partial(features.whisper_mel, network.bands), _UTTERANCE_SHAPES, 0.4)
    train(network, [optimiser], partial(draw, training), _fixed(draw, held_out), steps, checkpoint)


def _batch(
    front_end: _FrontEnd,
    shapes: Sequence[tuple[int, int]],
    longest_gap_s: float,
    scenes: Scenes,
    rng: Rng,
) -> features.Batch:
    shape = shapes[int(rng.integers(len(shapes)))]
    return features.make_batch(scenes, front_end, shape, longest_gap_s, rng)


def _fixed(draw: Callable[[Scenes, Rng], features.Batch], scenes: Scenes) -> list[features.Batch]:
    return [draw(scenes, np.random.default_rng(seed)) for seed in range(_VALIDATION_BATCHES)]
