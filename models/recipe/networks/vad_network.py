"""The voice activity network: convolutions over one chunk's bands, and a GRU over the chunks."""

import torch
from torch import Tensor, nn

from companion.hearing.frontend.vad import BANDS, FRAMES, STATE

_LEVEL_KEPT = 0.7  # from one chunk to the next
_SPREAD = 3.0  # of the log bands


def _convolution(inputs: int, outputs: int, stride: tuple[int, int]) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, (3, 5), stride, (1, 2), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Sequential(
            _convolution(1, 8, (1, 2)),
            _convolution(8, 16, (2, 2)),
            _convolution(16, 16, (1, 2)),
            nn.Flatten(),
            nn.Linear(16 * (FRAMES // 2) * (BANDS // 8), STATE, bias=False),
            nn.BatchNorm1d(STATE),
            nn.ReLU(inplace=True),
        )
        self.memory = nn.GRU(STATE, STATE, batch_first=True)
        self.output = nn.Linear(STATE, 1)

    def forward(self, bands: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """(streams, chunks, FRAMES, BANDS) to the log odds of speech in each chunk, and the state.

        The state is the GRU's and the running level, by which the microphone's gain drops out.
        It is zero at the start.
        """
        memory, level = state[None, :, :STATE].contiguous(), state[:, STATE]
        levels = []
        for latest in bands.mean((2, 3)).unbind(1):
            level = torch.where(level == 0, latest, _LEVEL_KEPT * (level - latest) + latest)
            levels.append(level)
        levelled = (bands - torch.stack(levels, 1)[..., None, None]) / _SPREAD
        chunks = self.front(levelled.reshape(-1, 1, FRAMES, BANDS))
        remembered, memory = self.memory(chunks.reshape(bands.shape[0], -1, STATE), memory)
        return self.output(remembered)[..., 0], torch.cat([memory[0], level[:, None]], 1)
