"""The speaker network: convolutions over time and pitch, then over time, then attentive pooling."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.hearing.speakers.embeddings import BANDS, PITCHES, SIZE

_WIDTH = 192
_HEADS = 4


def _convolution(inputs: int, outputs: int, stride: tuple[int, int]) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class _OverTime(nn.Module):
    """Three frames, `gap` apart, as one matrix product: twice as fast as torch's convolution."""

    def __init__(self, inputs: int, outputs: int, gap: int = 0) -> None:
        super().__init__()
        self.gap = gap
        self.linear = nn.Linear(inputs * (3 if gap else 1), outputs, bias=False)
        self.norm = nn.BatchNorm1d(outputs)

    def forward(self, frames: Tensor) -> Tensor:
        if gap := self.gap:
            padded = functional.pad(frames, (0, 0, gap, gap))
            frames = torch.cat([padded[:, : -2 * gap], frames, padded[:, 2 * gap :]], 2)
        outputs: Tensor = self.norm(self.linear(frames.flatten(0, 1))).relu_()
        return outputs.view(frames.shape[0], -1, self.norm.num_features)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Sequential(
            _convolution(1, 16, (1, 2)), _convolution(16, 32, (2, 2)), _convolution(32, 32, (1, 2))
        )
        self.joined = _OverTime(2 * (BANDS + PITCHES) + 32 * BANDS // 8, _WIDTH)
        self.layers = nn.ModuleList(_OverTime(_WIDTH, _WIDTH, gap) for gap in (1, 2))
        self.wide = _OverTime(_WIDTH, 2 * _WIDTH)
        self.attention = nn.Linear(_WIDTH, _HEADS)
        self.output = nn.Sequential(
            nn.BatchNorm1d(4 * _WIDTH),
            nn.Linear(4 * _WIDTH, SIZE, bias=False),
            nn.BatchNorm1d(SIZE),
        )

    def forward(self, features: Tensor) -> Tensor:
        """(batch, an even number of frames, features) to (batch, SIZE) of unit length."""
        pairs = features.reshape(features.shape[0], -1, 2 * (BANDS + PITCHES))
        image = self.front(features[..., :BANDS, None].permute(0, 3, 1, 2))
        frames = self.joined(torch.cat([pairs, image.permute(0, 2, 3, 1).flatten(2)], 2))
        for layer in self.layers:
            frames = frames + layer(frames)
        weights = self.attention(frames).float().softmax(1)[..., None]
        wide = self.wide(frames).unflatten(2, (_HEADS, -1))
        weighted = wide * weights
        mean = weighted.sum(1)
        spread = ((weighted * wide).sum(1) - mean * mean).clamp(min=1e-3).sqrt()
        return functional.normalize(self.output(torch.cat([mean, spread], 1).flatten(1)))
