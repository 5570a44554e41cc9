"""Trains the voice activity network, and writes it as the device loads it."""

import time
from collections import deque
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from companion.hearing.decoding.vosk import FRAMES_PER_CHUNK
from companion.hearing.frontend.vad import BANDS, CHUNK, FRAMES, STATE, log_bands
from models.recipe.augment.microphones import count_lately
from models.recipe.augment.scenes import Mask, Rng, Scenes
from models.recipe.networks.vad_network import Network

_CHUNKS = 80  # of a scene
_MOST_SKIPPED = 25  # at its start, or the network would learn that every stream opens with speech
_LONGEST_GAP_S = 4.0
_BATCH, _FRESH = 32, 8  # scenes. Making one takes longer than learning from it.
_KEPT = 8000
_VALIDATION = 300
_RATE = 5e-3
_CHECK_EVERY = 500
# In frames of 10 ms.
_FIRST_SOUND = 4  # too little to be told from a noise
_LINGERS = 18  # Vosk must get so much after a word before it decodes the word's end
_FADES = 15
_ONSET, _PAUSE = 36, 40
_ONSET_WEIGHT = 4.0  # later on, Vosk has found the speech and keeps listening by itself


class _Stream(NamedTuple):
    bands: Tensor
    is_speech: Tensor  # at the end of each chunk
    weights: Tensor


def train(to_train_on: Scenes, held_out: Scenes, steps: int, out: Path) -> None:
    torch.manual_seed(0)
    rng, network = np.random.default_rng(0), Network()
    validation = [_stream(held_out, rng) for _ in range(min(steps, _VALIDATION))]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.02)
    streams = deque[_Stream](maxlen=_KEPT)
    for step in range(1, steps + 1):
        optimiser.param_groups[0]["lr"] = _RATE * min(step / 50, 1, 1.5 * (1 - step / (steps + 1)))
        streams.extend(_stream(to_train_on, rng) for _ in range(_FRESH))
        loss = _loss(network.train(), [streams[n] for n in rng.integers(len(streams), size=_BATCH)])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        if step % _CHECK_EVERY == 0:
            with torch.no_grad():
                checked = _loss(network.eval(), validation).item()
            minutes = time.process_time() / 60
            print(f"vad {step}/{steps} validation {checked:.3f}, {minutes:.1f} CPU min", flush=True)
    export(network, out)


def export(network: Network, path: Path) -> None:
    """It takes one chunk at a time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 1, FRAMES, BANDS), torch.zeros(1, STATE + 1)),
        path,
        input_names=["bands", "state"],
        output_names=["odds", "next_state"],
        dynamo=False,
    )


def _stream(scenes: Scenes, rng: Rng) -> _Stream:
    scene = scenes.scene((_CHUNKS + _MOST_SKIPPED) * CHUNK, rng, longest_gap_s=_LONGEST_GAP_S)
    speaking = scene.speaking
    is_speech = _lately(speaking, _LINGERS)
    starts = speaking & ~_lately(np.append(False, speaking[:-1]), _PAUSE)
    weights = np.where(_lately(starts, _ONSET), _ONSET_WEIGHT, 1) * ~_lately(starts, _FIRST_SOUND)
    # Either answer is right as the speech fades, and for far talk, which Vosk must sort out.
    weights *= is_speech | ~(_lately(speaking, _LINGERS + _FADES) | scene.unfair.any())
    bands = log_bands(scene.wave.reshape(-1, CHUNK) / np.float32(32768))
    ends = slice(FRAMES_PER_CHUNK - 1, None, FRAMES_PER_CHUNK)
    skipped = rng.integers(_MOST_SKIPPED + 1)
    parts = bands, is_speech[ends], weights[ends]
    return _Stream(*(torch.tensor(part[skipped:][:_CHUNKS]).float() for part in parts))


def _lately(frames: Mask, count: int) -> Mask:
    return count_lately(frames, count) > 0


def _loss(network: Network, streams: list[_Stream]) -> Tensor:
    bands, is_speech, weights = (torch.stack(parts) for parts in zip(*streams, strict=True))
    odds, _ = network(bands, torch.zeros(len(bands), STATE + 1))
    return functional.binary_cross_entropy_with_logits(odds, is_speech, weights)
