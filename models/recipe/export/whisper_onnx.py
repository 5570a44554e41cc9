"""The second opinion as the device runs it: ONNX with 8-bit weights, and back to torch from that.

The products are plain 8-bit ones, for which ONNX Runtime has NEON kernels on every Pi. Those for
signed weights are the faster.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor

from models.recipe.networks.whisper import HEAD_WIDTH, PhoneWhisper

_CONTRIBUTED = "com.microsoft"
_OUTPUTS = ("phones", "embeddings")
_SCALE = ".scale"


def write(network: PhoneWhisper, path: Path) -> None:
    """Input "mel" is (1, frames, bands). Outputs "phones" and "embeddings" have a row for four."""
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(_Writer(network).model(), path)


def read(path: Path) -> dict[str, Tensor]:
    stored = {w.name: numpy_helper.to_array(w) for w in onnx.load(path).graph.initializer}
    weights = {}
    for name, values in stored.items():
        if name + _SCALE in stored:
            middle = 128 * (values.dtype == np.uint8)  # as earlier releases wrote them
            values = ((values.astype(np.float32) - middle) * stored[name + _SCALE]).T
            if ".conv" in name:
                values = values.reshape(len(values), 3, -1).transpose(0, 2, 1)
        weights[name] = torch.tensor(values).float()
    return weights


class _Writer:
    def __init__(self, network: PhoneWhisper) -> None:
        self._network = network
        self._weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
        self._width = network.scale.num_features
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        frames = self._block(self._front(), "encoder.layers.0.")
        pooled = self._op(
            "AveragePool", self._turned(frames), kernel_shape=[2], strides=[2], ceil_mode=1
        )
        frames = self._turned(pooled)
        for number in range(1, len(self._network.encoder.layers)):
            frames = self._block(frames, f"encoder.layers.{number}.")
        frames = self._op("LayerNormalization", frames, np.ones(self._width, np.float32))
        self._nodes.append(helper.make_node("Identity", [frames], ["embeddings"]))
        frames = self._windows(self._standardised(frames, "scale"), "edge")
        frames = self._op("Relu", self._linear(frames, "hidden.affine"))
        logits = self._linear(self._standardised(frames, "hidden.norm"), "output")
        self._nodes.append(helper.make_node("LogSoftmax", [logits], ["phones"], axis=2))
        shape: list[int | str] = [1, "frames", self._network.bands]
        graph = helper.make_graph(
            self._nodes,
            "second-opinion",
            [helper.make_tensor_value_info("mel", TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in _OUTPUTS],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIBUTED, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8)

    def _constant(self, name: str, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, name))
        return name

    def _weight(self, name: str) -> str:
        return self._constant(name, self._weights[name])

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [
            value if isinstance(value, str) else self._constant(f"c{len(self._constants)}", value)
            for value in inputs
        ]
        output = f"n{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _turned(self, frames: str) -> str:
        return self._op("Transpose", frames, perm=[0, 2, 1])

    def _gelu(self, frames: str) -> str:
        return self._op("Gelu", frames, domain=_CONTRIBUTED)

    def _windows(self, frames: str, edges: str, stride: int = 1) -> str:
        """Each frame between its two neighbours."""
        padded = self._op("Pad", frames, np.array([0, 1, 0, 0, 1, 0]), mode=edges)
        parts = [
            self._op("Slice", padded, *np.array([[start], [end], [1], [stride]]))
            for start, end in ((0, -2), (1, -1), (2, np.iinfo(np.int64).max))
        ]
        return self._op("Concat", *parts, axis=2)

    def _standardised(self, frames: str, name: str) -> str:
        spread = self._op("Add", self._weight(f"{name}.running_var"), np.array(1e-5, np.float32))
        centred = self._op("Sub", frames, self._weight(f"{name}.running_mean"))
        return self._op("Div", centred, self._op("Sqrt", spread))

    def _normalised(self, frames: str, name: str) -> str:
        gain, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._op("LayerNormalization", frames, gain, bias)

    def _linear(self, frames: str, name: str) -> str:
        weight = self._weights[f"{name}.weight"]
        matrix = weight.swapaxes(1, -1).reshape(len(weight), -1).T
        scales = np.abs(matrix).max(axis=0) / 127 + np.float32(1e-12)
        inputs = [
            self._constant(f"{name}.weight", np.rint(matrix / scales).astype(np.int8)),
            self._constant(f"{name}.weight{_SCALE}", scales),
        ]
        bias = [self._weight(f"{name}.bias")] if f"{name}.bias" in self._weights else []
        middle = np.array(0, np.int8)
        return self._op(
            "DynamicQuantizeMatMul", frames, *inputs, middle, *bias, domain=_CONTRIBUTED
        )

    def _front(self) -> str:
        frames = "mel"
        for stride in (1, 2):
            windows = self._windows(frames, "constant", stride)
            frames = self._gelu(self._linear(windows, f"encoder.conv{stride}"))
        name = "encoder.embed_positions.weight"
        table = self._constant(name, self._weights[name].astype(np.float16))
        count = self._op("Shape", frames, start=1, end=2)
        positions = self._op("Slice", table, np.zeros(1, np.int64), count)
        return self._op("Add", frames, self._op("Cast", positions, to=TensorProto.FLOAT))

    def _block(self, frames: str, name: str) -> str:
        normal = self._normalised(frames, name + "self_attn_layer_norm")
        parts = [self._linear(normal, f"{name}self_attn.{part}_proj") for part in "qkv"]
        heads = self._width // HEAD_WIDTH
        mixed = self._op("MultiHeadAttention", *parts, domain=_CONTRIBUTED, num_heads=heads)
        frames = self._op("Add", frames, self._linear(mixed, name + "self_attn.out_proj"))
        normal = self._normalised(frames, name + "final_layer_norm")
        hidden = self._gelu(self._linear(normal, name + "fc1"))
        return self._op("Add", frames, self._linear(hidden, name + "fc2"))
