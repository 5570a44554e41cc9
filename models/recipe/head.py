"""The second opinion in torch: Whisper's frozen encoder, and our phone head on it."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from models.recipe.tdnn import Layer, output_layer, splice

STRIDE = 4  # mel frames to an output frame
_HEAD_WIDTH = 64  # of one attention head, in every size of Whisper


class FrozenEncoder:
    """Gives the last two layers, each normalised, as `companion.hearing.encoder` does."""

    def __init__(self, weights: Path, dtype: torch.dtype) -> None:
        prefix = "model.encoder."
        self._weights = {
            name.removeprefix(prefix): tensor.to(dtype)
            for name, tensor in load_file(weights).items()
            if name.startswith(prefix)
        }
        self._dtype = dtype
        self._depth = sum(name.endswith("fc1.bias") for name in self._weights)
        self.width = len(self._weights["conv1.bias"])

    @torch.no_grad()
    def __call__(self, mel: Tensor) -> Tensor:
        frames = mel.mT.to(self._dtype)
        for stride in (1, 2):
            frames = functional.gelu(
                functional.conv1d(frames, *self._of(f"conv{stride}"), stride, 1)
            )
        frames = frames.mT.contiguous() + self._weights["embed_positions.weight"][: frames.shape[2]]
        layers = []
        for number in range(self._depth):
            frames = self._layer(frames, f"layers.{number}.")
            layers.append(frames)
        return torch.cat([functional.layer_norm(layer, [self.width]) for layer in layers[-2:]], 2)

    def _of(self, name: str) -> tuple[Tensor, Tensor | None]:
        return self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias")

    def _layer(self, frames: Tensor, name: str) -> Tensor:
        normal = functional.layer_norm(
            frames, [self.width], *self._of(name + "self_attn_layer_norm")
        )
        query, key, value = (
            functional.linear(normal, *self._of(f"{name}self_attn.{part}_proj"))
            .view(*frames.shape[:2], -1, _HEAD_WIDTH)
            .transpose(1, 2)
            for part in "qkv"
        )
        mixed = (
            functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        )
        frames = frames + functional.linear(mixed, *self._of(name + "self_attn.out_proj"))
        normal = functional.layer_norm(frames, [self.width], *self._of(name + "final_layer_norm"))
        hidden = functional.gelu(functional.linear(normal, *self._of(name + "fc1")))
        return frames + functional.linear(hidden, *self._of(name + "fc2"))


class Head(nn.Module):
    def __init__(self, inputs: int, width: int = 256) -> None:
        super().__init__()
        self.scale = nn.BatchNorm1d(inputs, affine=False)
        self.first = Layer(inputs, width)
        self.halve = Layer(width * 3, width)
        self.layers = nn.ModuleList(Layer(width * 3, width) for _ in range(3))
        self.output = output_layer(width)

    def forward(self, encoded: Tensor) -> Tensor:
        frames = self.scale(encoded.flatten(0, 1)).view(encoded.shape)
        if self.training:
            frames = frames * functional.dropout(torch.ones_like(frames[:, :1]), 0.15)
        frames = self.halve(splice(self.first(frames), (-1, 0, 1))[:, ::2])
        for layer in self.layers:
            frames = frames + layer(splice(frames, (-1, 0, 1)))
        logits: Tensor = self.output(frames)
        return logits.float().log_softmax(2)
