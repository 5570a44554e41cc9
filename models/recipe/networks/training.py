"""The training loop of both networks. It keeps the weights that do best on held-out speakers."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.language.phones import BLANK, PHONES, SILENCE
from models.recipe.augment.features import Batch
from models.recipe.augment.scenes import Rng
from models.recipe.networks.processor import DEVICE, fastest_precision

_WARM_UP_STEPS = 100
_COOLING_SHARE = 0.7
_CHECK_EVERY = 400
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
    units = [unit - BLANK for labels in batch.phones for unit in labels]
    targets = torch.tensor(units, dtype=torch.long, device=allowed.device)
    frames = torch.full_like(lengths, allowed.shape[1])
    losses = functional.ctc_loss(
        (allowed - mass).transpose(0, 1), targets, frames, lengths, 0, "none", True
    )
    # A loss this large means that the text cannot fit the speech at all.
    losses = losses.clamp(max=5 * lengths.to(losses.device) + 20)
    return (losses.sum() - _DETECTION_WEIGHT * mass.sum()) / max(1, len(targets))


def train(
    network: nn.Module,
    optimisers: Sequence[torch.optim.Optimizer],
    next_batch: Callable[[Rng], Batch],
    validation: Sequence[Batch],
    steps: int,
    checkpoint: Path,
) -> None:
    """Leaves the best weights in `network`, and goes on from `checkpoint` if that exists.

    A parameter group with "frozen_steps" starts to learn after so many steps.
    """
    network.to(DEVICE)
    peaks = [group["lr"] for optimiser in optimisers for group in optimiser.param_groups]
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
    else:
        saved = {"step": 0, "least": validation_loss(network, validation), "best": _copy(network)}
        print(f"{checkpoint.stem} starts at validation loss {saved['least']:.3f}", flush=True)
    groups = [group for optimiser in optimisers for group in optimiser.param_groups]
    losses = []
    for step in range(saved["step"] + 1, steps + 1):
        cooling = min(1, (1 - step / steps) / _COOLING_SHARE + 0.01)
        for group, peak in zip(groups, peaks, strict=True):
            thawed = step - group.get("frozen_steps", 0)
            group["lr"] = peak * cooling * min(1, max(0, thawed) / _WARM_UP_STEPS)
            for parameter in group["params"]:
                parameter.requires_grad_(thawed > 0)
        network.train().zero_grad()
        loss = _loss(network, next_batch(np.random.default_rng([steps, step])))
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        for optimiser in optimisers:
            optimiser.step()
        losses.append(loss.item())
        if step % _CHECK_EVERY == 0 or step == steps:
            if (held_out := validation_loss(network, validation)) < saved["least"]:
                saved |= {"least": held_out, "best": _copy(network)}
            states = [optimiser.state_dict() for optimiser in optimisers]
            saved |= {"step": step, "network": network.state_dict(), "optimisers": states}
            torch.save(saved, partial := checkpoint.with_suffix(".partial"))
            partial.rename(checkpoint)
            print(
                f"{checkpoint.stem} {step}/{steps} loss {np.mean(losses):.3f}, validation "
                f"{held_out:.3f}, {time.process_time() / 60:.1f} CPU min",
                flush=True,
            )
            losses.clear()
    network.load_state_dict(saved["best"])
    network.cpu().eval()


@torch.no_grad()
def validation_loss(network: nn.Module, batches: Sequence[Batch]) -> float:
    network.eval()
    return float(np.mean([_loss(network, batch).item() for batch in batches]))


def _loss(network: nn.Module, batch: Batch) -> Tensor:
    batch = batch.to(DEVICE)
    with fastest_precision():
        log_probs = network(batch.features)
    return speech_loss(log_probs, batch)


def _copy(network: nn.Module) -> dict[str, Tensor]:
    return {name: tensor.clone() for name, tensor in network.state_dict().items()}
