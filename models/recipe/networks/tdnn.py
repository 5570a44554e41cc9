"""The network inside the Vosk model, made only of layers that Kaldi's nnet3 has."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.language.phones import BLANK, SILENCE, UNITS
from models.recipe.augment.features import KALDI_BANDS

STRIDE = 3  # input frames to an output frame
# In output frames. Looking ahead delays the tick, so the upper layers only look back.
OFFSETS = [(-1, 0, 1)] * 4 + [(-4, -2, 0), (-6, -3, 0), (-6, -3, 0), (-8, -4, 0)]
BYPASS = 0.7
# Fixed and linear: shrinks the overall level, so that the microphone's gain matters little.
LEVEL_MATRIX = (torch.eye(KALDI_BANDS) - 0.7 / KALDI_BANDS) / 2.5
LEVEL_BIAS = -1.6


def splice(frames: Tensor, offsets: tuple[int, ...]) -> Tensor:
    """Neighbouring frames side by side; the ends are repeated."""
    back, ahead, count = -min(offsets), max(offsets), frames.shape[1]
    first, last = frames[:, :1].expand(-1, back, -1), frames[:, -1:].expand(-1, ahead, -1)
    padded = torch.cat([first, frames, last], 1)
    return torch.cat([padded[:, back + offset :][:, :count] for offset in offsets], 2)


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.affine = nn.Linear(inputs, outputs)
        self.norm = nn.BatchNorm1d(outputs, affine=False)

    def forward(self, frames: Tensor) -> Tensor:
        flat: Tensor = self.norm(self.affine(frames.flatten(0, 1)).relu())
        return flat.view(*frames.shape[:2], -1)


def output_layer(width: int) -> nn.Linear:
    """Starts out predicting no phone, without which short runs stall."""
    layer = nn.Linear(width, len(UNITS))
    with torch.no_grad():
        layer.weight *= 0.2
        layer.bias[[SILENCE, BLANK]] = 3.5
    return layer


class Tdnn(nn.Module):
    def __init__(self, width: int = 256) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(1, 16, 5, (1, 2), (0, 2))
        self.norm1 = nn.BatchNorm2d(16, affine=False)
        self.conv2 = nn.Conv2d(16, 48, (3, 5), (STRIDE, 2), (0, 2))
        self.norm2 = nn.BatchNorm2d(48, affine=False)
        self.first = Layer(48 * KALDI_BANDS // 4, width)
        self.layers = nn.ModuleList(Layer(width * 3, width) for _ in OFFSETS)
        self.output = output_layer(width)

    def forward(self, fbank: Tensor) -> Tensor:
        with torch.autocast(fbank.device.type, enabled=False):
            level = fbank @ LEVEL_MATRIX.to(fbank.device) + LEVEL_BIAS
        image = functional.pad(level[:, None], (0, 0, 3, 3), mode="replicate")
        image = self.conv1(image).contiguous(memory_format=torch.channels_last)
        image = self.norm2(self.conv2(self.norm1(image.relu())).relu())
        frames = self.first(image.permute(0, 2, 3, 1).flatten(2))
        for layer, offsets in zip(self.layers, OFFSETS, strict=True):
            frames = torch.add(layer(splice(frames, offsets)), frames, alpha=BYPASS)
        logits: Tensor = self.output(frames)
        return logits.float().log_softmax(2)
