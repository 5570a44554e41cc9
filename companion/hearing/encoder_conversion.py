"""Whisper's published weights to a small 8-bit ONNX encoder for short audio, with no torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from companion.hearing.mel import BANDS
from companion.hearing.sound import Samples

LONGEST_S = 12
_POSITIONS_A_SECOND = 50
_HEAD_WIDTH = 64
_BLOCK = 128
_PREFIX = "model.encoder."
_CONTRIBUTED = "com.microsoft"


def convert(weights: Path) -> bytes:
    """Input "mel" is (1, bands, frames). Output "encoded" is the last two layers, normalised."""
    return _Converter(weights).model()


class _Converter:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            self._index = json.loads(file.read(length))
        self._data_start = 8 + length
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._width = len(self._weight("conv1.bias"))

    def model(self) -> bytes:
        frames = self._front()
        layers: list[str] = []
        while f"{_PREFIX}layers.{len(layers)}.fc1.bias" in self._index:
            frames = self._layer(frames, f"layers.{len(layers)}.")
            layers.append(frames)
        ones = np.ones(self._width, np.float32)
        normal = [self._op("LayerNormalization", layer, ones) for layer in layers[-2:]]
        self._nodes.append(helper.make_node("Concat", normal, ["encoded"], axis=2))
        graph = helper.make_graph(
            self._nodes,
            "whisper-encoder",
            [helper.make_tensor_value_info("mel", TensorProto.FLOAT, [1, BANDS, "frames"])],
            [helper.make_tensor_value_info("encoded", TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIBUTED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        return bytes(model.SerializeToString())

    def _weight(self, name: str) -> Samples:
        """Read one at a time: the whole file would not fit beside us on a small Pi."""
        entry = self._index[_PREFIX + name]
        start, end = entry["data_offsets"]
        values = np.fromfile(self._path, "<f4", (end - start) // 4, offset=self._data_start + start)
        return values.reshape(entry["shape"])

    def _pair(self, name: str) -> tuple[Samples, Samples]:
        weight = self._weight(f"{name}.weight")
        if name.endswith("k_proj"):  # the keys have no bias
            return weight, np.zeros(len(weight), np.float32)
        return weight, self._weight(f"{name}.bias")

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(value, f"c{len(self._constants)}"))
            names.append(value if isinstance(value, str) else self._constants[-1].name)
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _gelu(self, frames: str) -> str:
        return self._op("Gelu", frames, domain=_CONTRIBUTED)

    def _front(self) -> str:
        frames = "mel"
        for stride in (1, 2):
            kernel = self._pair(f"conv{stride}")
            frames = self._gelu(self._op("Conv", frames, *kernel, strides=[stride], pads=[1, 1]))
        frames = self._op("Transpose", frames, perm=[0, 2, 1])
        table = self._weight("embed_positions.weight")[: LONGEST_S * _POSITIONS_A_SECOND]
        count = self._op("Shape", frames, start=1, end=2)
        return self._op("Add", frames, self._op("Slice", table, np.zeros(1, np.int64), count))

    def _linear(self, frames: str, name: str) -> str:
        weight, bias = self._pair(name)
        rows, columns = weight.shape
        blocks = weight.reshape(rows, -1, _BLOCK)
        scales = np.abs(blocks).max(axis=2, keepdims=True) / 127 + np.float32(1e-12)
        codes = (np.rint(blocks / scales) + 128).astype(np.uint8)
        product = self._op(
            "MatMulNBits",
            frames,
            codes,
            scales.ravel(),
            domain=_CONTRIBUTED,
            K=columns,
            N=rows,
            bits=8,
            block_size=_BLOCK,
            accuracy_level=4,
        )
        return self._op("Add", product, bias)

    def _layer(self, frames: str, name: str) -> str:
        normal = self._op("LayerNormalization", frames, *self._pair(name + "self_attn_layer_norm"))
        parts = [self._linear(normal, f"{name}self_attn.{part}_proj") for part in "qkv"]
        heads = self._width // _HEAD_WIDTH
        mixed = self._op("MultiHeadAttention", *parts, domain=_CONTRIBUTED, num_heads=heads)
        frames = self._op("Add", frames, self._linear(mixed, name + "self_attn.out_proj"))
        normal = self._op("LayerNormalization", frames, *self._pair(name + "final_layer_norm"))
        hidden = self._gelu(self._linear(normal, name + "fc1"))
        return self._op("Add", frames, self._linear(hidden, name + "fc2"))
