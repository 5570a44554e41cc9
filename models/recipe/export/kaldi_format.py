"""Kaldi's binary format, as far as our model needs it."""

import struct
from collections.abc import Sequence
from itertools import chain, product

import numpy as np
from torch import Tensor, nn

from companion.hearing.decoding.graph import SILENCE_PHONE, TRANSITION_STATES, WORD_PHONE
from companion.language.phones import UNITS

Item = str | bool | int | float | bytes | Tensor


def encode(*items: Item) -> bytes:
    return b"".join(map(_encode_item, items))


def _encode_item(item: Item) -> bytes:
    match item:
        case str():
            return item.encode() + b" "
        case bool():
            return b"T" if item else b"F"
        case int():
            return struct.pack("<bi", 4, item)
        case float():
            return struct.pack("<bf", 4, item)
        case bytes():
            return item
    values = item.detach().numpy()
    if values.ndim == 1:
        return encode("FV", len(values), values.astype("<f4").tobytes())
    # A matrix of 16-bit steps between its extremes halves the file.
    low, spread = values.min(), np.ptp(values)
    steps = np.rint((values - low) / spread * 65535).astype("<u2")
    return encode("CM2", struct.pack("<ffii", low, spread, *values.shape), steps.tobytes())


def tensors_after(model: bytes, token: str) -> list[Tensor]:
    """Every vector or matrix that `encode` wrote after this token."""
    tensors = []
    for part in model.split(encode(token))[1:]:
        if part.startswith(b"FV "):
            (count,) = struct.unpack_from("<i", part, 4)
            values = np.frombuffer(part, "<f4", count, 8)
        else:
            low, spread, rows, columns = struct.unpack_from("<ffii", part, 4)
            steps = np.frombuffer(part, "<u2", rows * columns, 20).reshape(rows, columns)
            values = low + steps * (spread / 65535)
        tensors.append(Tensor(values.astype(np.float32)))
    return tensors


def double(value: float) -> bytes:
    return struct.pack("<bd", 8, value)


def _integers(values: Sequence[int]) -> bytes:
    return struct.pack(f"<bi{len(values)}i", 4, len(values), *values)


def _pairs(values: Sequence[tuple[int, int]]) -> bytes:
    return struct.pack(f"<bi{2 * len(values)}i", 4, len(values), *chain(*values))


def transition_model() -> bytes:
    """HMM state n + 1 is unit n, with two ways out: on to state 0, which is unused, or the end."""
    units = len(UNITS)
    hub = encode(0, units, *(encode(state + 1, 1 / units) for state in range(units)))
    states = [encode(unit + 1, 2, 0, 0.5, units + 1, 0.5) for unit in range(units)]
    phones = _integers([SILENCE_PHONE, WORD_PHONE]) + _integers([-1, 0, 0])
    topology = encode("<Topology>", phones, 1, units + 2, hub, *states, -1, 0, "</Topology>")
    triples = [encode(phone, unit + 1, unit) for phone, unit in TRANSITION_STATES]
    log_probs = Tensor([0] + [np.log(0.5)] * 2 * len(triples))
    head = encode("<TransitionModel>", topology, "<Triples>", len(triples), *triples, "</Triples>")
    return head + encode("<LogProbs>", log_probs, "</LogProbs>", "</TransitionModel>")


class Nnet3:
    """Each method adds a component that reads `source`, and returns the new node's name."""

    def __init__(self, inputs: int) -> None:
        self._nodes = [f"input-node name=input dim={inputs}"]
        self._components: list[bytes] = []

    def _add(self, kind: str, source: str, *body: Item) -> str:
        name = f"layer{len(self._components)}"
        self._nodes.append(f"component-node name={name} component={name} input={source}")
        self._components.append(encode("<ComponentName>", name, f"<{kind}>", *body, f"</{kind}>"))
        return name

    def affine(self, source: str, weight: Tensor, bias: Tensor) -> str:
        return self._add(
            "FixedAffineComponent", source, "<LinearParams>", weight, "<BiasParams>", bias
        )

    def convolution(self, source: str, conv: nn.Conv2d, height: int) -> str:
        """Over time and `height` bands, centred in both. Channels vary fastest in a node."""
        assert conv.bias is not None
        frames, bands = (range(-(size // 2), size // 2 + 1) for size in conv.kernel_size)
        shape = encode(
            *("<NumFiltersIn>", conv.in_channels, "<NumFiltersOut>", conv.out_channels),
            *("<HeightIn>", height, "<HeightOut>", height // conv.stride[1]),
            *("<HeightSubsampleOut>", conv.stride[1]),
            *("<Offsets>", _pairs([*product(frames, bands)])),
            *("<RequiredTimeOffsets>", _integers(frames)),
        )
        return self._add(
            "TimeHeightConvolutionComponent",
            source,
            *("<LearningRate>", 0.0, "<Model>", "<ConvolutionModel>", shape, "</ConvolutionModel>"),
            *("<LinearParams>", conv.weight.permute(0, 2, 3, 1).flatten(1)),
            *("<BiasParams>", conv.bias, "<MaxMemoryMb>", 200.0),
            *("<UseNaturalGradient>", False, "<NumMinibatchesHistory>", 4.0),
            *("<AlphaInOut>", 4.0, 4.0, "<RankInOut>", 1, 1),
        )

    def nonlinear(self, kind: str, source: str, width: int) -> str:
        statistics = ("<ValueAvg>", Tensor(), "<DerivAvg>", Tensor(), "<Count>", double(0))
        return self._add(kind, source, "<Dim>", width, *statistics)

    def batch_norm(self, source: str, width: int, mean: Tensor, variance: Tensor) -> str:
        shape = encode("<Dim>", width, "<BlockDim>", len(mean))
        mode = encode("<Epsilon>", 1e-5, "<TargetRms>", 1.0, "<TestMode>", True)
        statistics = encode("<Count>", double(1), "<StatsMean>", mean, "<StatsVar>", variance)
        return self._add("BatchNormComponent", source, shape, mode, statistics)

    def copy(self, source: str, width: int) -> str:
        return self._add("NoOpComponent", source, "<Dim>", width, "<BackpropScale>", 1.0)

    def acoustic_model(self, output: str) -> bytes:
        nodes = [*self._nodes, f"output-node name=output input={output} objective=linear"]
        config = ("\n" + "\n".join(nodes) + "\n\n").encode()
        parts = encode("<NumComponents>", len(self._components), *self._components)
        network = encode("<Nnet3>", config, parts, "</Nnet3>")
        return network + encode("<LeftContext>", 0, "<RightContext>", 0, "<Priors>", Tensor())
