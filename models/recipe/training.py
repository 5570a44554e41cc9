"""The training loop of both networks. It saves as it goes, and picks up where it stopped."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.language.phones import BLANK, PHONES, SILENCE
from models.recipe.features import Batch
from models.recipe.scenes import Rng

# Half precision more than doubles the speed where the CPU has it, and is far slower elsewhere.
FAST_BFLOAT16 = bool(torch.cpu._is_avx512_bf16_supported())

_PEAK_RATE = 2e-3
_WARM_UP_STEPS = 100
_COOLING_SHARE = 0.7
_SAVE_EVERY = 200
_EDGE_FRAMES = 4  # of 10 ms, around the start and end of speech, where either answer is right
_NEVER = -40.0
_DETECTION_WEIGHT = 0.3  # where speech ends is vague, and must not crowd out the phones


def speech_loss(log_probs: Tensor, batch: Batch) -> Tensor:
    """CTC whose blank must be SILENCE between utterances and BLANK inside them.

    That makes the network its own voice detector, and lets Vosk end an utterance promptly.
    """
    stride = batch.speaking.shape[1] // log_probs.shape[1]

    def near(mask: Tensor) -> Tensor:
        widened = functional.max_pool1d(mask.float(), 2 * _EDGE_FRAMES + 1, stride, _EDGE_FRAMES)
        return widened[:, : log_probs.shape[1]] > 0

    may_speak, may_rest = near(batch.speaking), near(~batch.speaking)
    blank = torch.logaddexp(
        log_probs[..., SILENCE].masked_fill(~may_rest, _NEVER),
        log_probs[..., BLANK].masked_fill(~may_speak, _NEVER),
    )
    blank = blank.masked_fill(near(batch.unfair) & ~may_speak, 0)
    phones = log_probs[..., PHONES.start :].masked_fill(~may_speak[..., None], _NEVER)
    allowed = torch.cat([blank[..., None], phones], 2)
    # torch's CTC gradient holds only for normalised input, so the mass is taken out first.
    mass = allowed.logsumexp(2, keepdim=True)
    lengths = torch.tensor([len(labels) for labels in batch.phones])
    targets = torch.tensor([unit - BLANK for labels in batch.phones for unit in labels])
    frames = torch.full_like(lengths, allowed.shape[1])
    losses = functional.ctc_loss(
        (allowed - mass).transpose(0, 1), targets, frames, lengths, 0, "none", True
    )
    # A loss this large means that the text cannot fit the speech at all.
    losses = losses.clamp(max=5 * lengths + 20)
    return (losses.sum() - _DETECTION_WEIGHT * mass.sum()) / lengths.sum()


def train(network: nn.Module, next_batch: Callable[[Rng], Batch], steps: int, path: Path) -> None:
    torch.set_num_threads(1)
    named = dict(network.named_parameters())
    hidden = [named.pop(name) for name in list(named) if name.endswith("affine.weight")]
    optimisers = [
        torch.optim.Muon(hidden, weight_decay=0.05, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(named.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True),
    ]
    done = 0
    if path.exists():
        saved = torch.load(path)
        done = saved["step"]
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
    network.train()
    losses = []
    for step in range(done + 1, steps + 1):
        torch.manual_seed(step)
        batch = next_batch(np.random.default_rng(step))
        with torch.autocast("cpu", enabled=FAST_BFLOAT16):
            log_probs = network(batch.features)
        loss = speech_loss(log_probs, batch)
        network.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        rate = _PEAK_RATE * min(
            step / _WARM_UP_STEPS, 1, (1 - step / steps) / _COOLING_SHARE + 0.01
        )
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        losses.append(loss.item())
        if step % _SAVE_EVERY == 0 or step == steps:
            states = [optimiser.state_dict() for optimiser in optimisers]
            saved = {"step": step, "network": network.state_dict(), "optimisers": states}
            torch.save(saved, partial := path.with_suffix(".partial"))
            partial.rename(path)
            minutes = time.process_time() / 60
            print(f"{path.stem} {step}/{steps} loss {np.mean(losses):.3f} {minutes:.1f} CPU min")
            losses.clear()
