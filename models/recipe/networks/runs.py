"""What each of the two networks is fed, and how fast it learns."""

from collections import deque
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import AdamW

from models.recipe.augment import features
from models.recipe.augment.scenes import Rng, Scenes
from models.recipe.networks.muon import Muon
from models.recipe.networks.tdnn import Tdnn
from models.recipe.networks.training import train
from models.recipe.networks.whisper import PhoneWhisper

# (scenes, 10 ms frames). Vosk hears a stream; the second opinion hears one utterance at a time.
_STREAM_SHAPES = [(20, 420), (20, 420), (10, 840)]
_UTTERANCE_SHAPES = [(36, 136), (28, 176), (28, 176), (22, 224), (22, 224), (16, 288), (10, 480)]
_VALIDATION_BATCHES = 14
_WAITING_BATCHES = 200
_ADAM = {"betas": (0.9, 0.98), "weight_decay": 0.01, "fused": True}
# At twice this rate, or with an untrained head above it, the encoder collapses to blanks.
_ENCODER_RATE = 2e-4
_HEAD_RATE = 1.5e-3
_HEAD_ALONE_STEPS = 200
# Whisper has heard Norwegian, and hard tuning on other languages makes it forget.
_HARD_SHARE = 0.65
_DRAWN_BACK = 1 / 3
_GENTLE_PACE = 0.2

_FrontEnd = Callable[[Tensor, Rng], Tensor]


def train_tdnn(
    network: Tdnn, training: Scenes, held_out: Scenes, steps: int, checkpoint: Path, rate: float
) -> None:
    named = dict(network.named_parameters())
    hidden = [named.pop(name) for name in list(named) if name.endswith("affine.weight")]
    optimisers = [Muon(hidden, rate), AdamW([{"params": named.values(), **_ADAM}], rate)]
    draw = partial(_batch, features.kaldi_fbank, _STREAM_SHAPES, 0.8)
    batches, validation = _each_twice(partial(draw, training)), _fixed(draw, held_out)
    train(network, optimisers, batches, validation, steps, checkpoint)


def train_whisper(
    network: PhoneWhisper, training: Scenes, held_out: Scenes, steps: int, checkpoint: Path
) -> None:
    """A published encoder is tuned hard, drawn part of the way back, and then tuned gently."""
    draw = partial(_batch, partial(features.whisper_mel, network.bands), _UTTERANCE_SHAPES, 0.4)
    validation = _fixed(draw, held_out)

    def tune(pace: float, frozen_steps: int, steps: int, checkpoint: Path) -> None:
        head = [*network.hidden.parameters(), *network.output.parameters()]
        encoder = {"params": network.encoder.parameters(), "frozen_steps": frozen_steps}
        groups = [encoder | {"lr": pace * _ENCODER_RATE}, {"params": head, "lr": pace * _HEAD_RATE}]
        optimiser = AdamW([group | _ADAM for group in groups], fused=True)
        train(network, [optimiser], partial(draw, training), validation, steps, checkpoint)

    hard_steps = 0 if network.has_trained_head else round(steps * _HARD_SHARE)
    if hard_steps:
        published = deepcopy(network.encoder)
        tune(1, _HEAD_ALONE_STEPS, hard_steps, checkpoint.with_stem(f"hard-{checkpoint.stem}"))
        draw_toward(network.encoder, published, _DRAWN_BACK)
    tune(_GENTLE_PACE, 0, steps - hard_steps, checkpoint)


@torch.no_grad()
def draw_toward(network: nn.Module, other: nn.Module, share: float) -> None:
    for own, theirs in zip(network.parameters(), other.parameters(), strict=True):
        own.lerp_(theirs, share)


def _batch(
    front_end: _FrontEnd,
    shapes: Sequence[tuple[int, int]],
    longest_gap_s: float,
    scenes: Scenes,
    rng: Rng,
) -> features.Batch:
    shape = shapes[int(rng.integers(len(shapes)))]
    return features.make_batch(scenes, front_end, shape, longest_gap_s, rng)


def _each_twice(draw: Callable[[Rng], features.Batch]) -> Callable[[Rng], features.Batch]:
    """Making scenes takes as long as a small network takes to learn from them."""
    waiting: deque[features.Batch] = deque()

    def next_batch(rng: Rng) -> features.Batch:
        if len(waiting) == _WAITING_BATCHES:
            return waiting.popleft()
        waiting.append(draw(rng))
        return waiting[-1]

    return next_batch


def _fixed(draw: Callable[[Scenes, Rng], features.Batch], scenes: Scenes) -> list[features.Batch]:
    return [draw(scenes, np.random.default_rng(seed)) for seed in range(_VALIDATION_BATCHES)]
