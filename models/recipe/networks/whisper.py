"""The second opinion in torch: a Whisper encoder under a phone head, at 25 frames a second."""

import re
from pathlib import Path

from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from companion.base.errors import BadInput
from models.recipe.networks.tdnn import Layer, output_layer, splice

HEAD_WIDTH = 64  # of one attention head, in every size of Whisper
POSITIONS = 500  # ten seconds
_HIDDEN = 256


class _Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.q_proj, self.v_proj, self.out_proj = (nn.Linear(width, width) for _ in range(3))
        self.k_proj = nn.Linear(width, width, bias=False)

    def forward(self, frames: Tensor) -> Tensor:
        query, key, value = (
            part(frames).view(*frames.shape[:2], -1, HEAD_WIDTH).transpose(1, 2)
            for part in (self.q_proj, self.k_proj, self.v_proj)
        )
        # On a CPU, torch's fused attention is four times slower than this to train.
        mixed = (query @ key.mT / HEAD_WIDTH**0.5).softmax(3) @ value
        projected: Tensor = self.out_proj(mixed.transpose(1, 2).flatten(2))
        return projected


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.self_attn_layer_norm, self.self_attn = nn.LayerNorm(width), _Attention(width)
        self.final_layer_norm = nn.LayerNorm(width)
        self.fc1, self.fc2 = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, frames: Tensor) -> Tensor:
        frames = frames + self.self_attn(self.self_attn_layer_norm(frames))
        added: Tensor = self.fc2(functional.gelu(self.fc1(self.final_layer_norm(frames))))
        summed: Tensor = frames + added
        return summed


class Encoder(nn.Module):
    """Its parts are named as in Whisper's published weights."""

    def __init__(self, bands: int, width: int, depth: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(bands, width, 3, padding=1)
        self.conv2 = nn.Conv1d(width, width, 3, stride=2, padding=1)
        self.embed_positions = nn.Embedding(POSITIONS, width)
        self.layers = nn.ModuleList(_Block(width) for _ in range(depth))

    def forward(self, mel: Tensor) -> Tensor:
        frames = functional.gelu(_as_product(self.conv1, mel))
        frames = functional.gelu(_as_product(self.conv2, frames))
        positions = self.embed_positions.weight[: frames.shape[1]].detach()
        frames = self.layers[0](frames + positions.to(frames.dtype))
        frames = functional.avg_pool1d(frames.mT, 2, ceil_mode=True).mT
        for layer in self.layers[1:]:
            frames = layer(frames)
        return functional.layer_norm(frames, frames.shape[2:])


def _as_product(conv: nn.Conv1d, frames: Tensor) -> Tensor:
    """The convolution as one matrix product, which a CPU trains faster."""
    windows = functional.pad(frames, (0, 0, 1, 1)).unfold(1, 3, conv.stride[0])
    return functional.linear(windows.flatten(2), conv.weight.flatten(1), conv.bias)


class PhoneWhisper(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        """Its size is that of `weights`, which hold the encoder and perhaps a trained head."""
        super().__init__()
        width, self.bands, _ = weights["encoder.conv1.weight"].shape
        depth = sum(name.endswith("fc1.bias") for name in weights)
        self.encoder = Encoder(self.bands, width, depth)
        self.scale = nn.BatchNorm1d(width, affine=False)
        self.hidden = Layer(3 * width, _HIDDEN)
        self.output = output_layer(_HIDDEN)
        self.has_trained_head = "output.weight" in weights
        self.load_state_dict(weights, strict=False)

    def forward(self, mel: Tensor) -> Tensor:
        frames = self.encoder(mel)
        frames = self.scale(frames.flatten(0, 1)).view(frames.shape)
        logits: Tensor = self.output(self.hidden(splice(frames, (-1, 0, 1))))
        return logits.float().log_softmax(2)


def published_weights(folder: Path, depth: int | None = None) -> dict[str, Tensor]:
    """The lowest layers, or all, of any Whisper encoder saved as Hugging Face publishes them."""
    weights: dict[str, Tensor] = {}
    for path in sorted(folder.glob("model*.safetensors")):
        with safe_open(path, "pt") as file:
            for name in file.keys():  # noqa: SIM118 (it is no dict)
                own = name.removeprefix("model.")
                layer = re.match(r"encoder\.layers\.(\d+)", own)
                if own.startswith("encoder.") and not (depth and layer and int(layer[1]) >= depth):
                    weights[own] = file.get_tensor(name).float()
    if "encoder.conv1.weight" not in weights:
        raise BadInput(
            f"{folder} has no Whisper encoder. Give a folder with its model.safetensors."
        )
    positions = "encoder.embed_positions.weight"
    return weights | {positions: weights[positions][:POSITIONS]}
