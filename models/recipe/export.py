"""Trained weights to the files that ship."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from companion.hearing.first_opinion import LATTICE_BEAM
from companion.hearing.graph import SILENCE_PHONE, write_graph
from companion.hearing.speech_model import SpeechModel
from companion.language.phones import UNITS
from models.recipe import features, kaldi_format, tdnn
from models.recipe.head import Head

_FBANK_CONF = f"""\
--num-mel-bins={features.KALDI_BANDS}
--low-freq={features.KALDI_LOW_HZ}
--high-freq={features.KALDI_HIGH_HZ}
--use-energy=false
--dither=0
"""
# Rule 2 ends an utterance, rule 1 a silence, and rule 5 talk that never pauses.
_MODEL_CONF = f"""\
--beam=13
--lattice-beam={LATTICE_BEAM}
--min-active=20
--max-active=1500
--determinize-max-delay=1000
--acoustic-scale=1.0
--frame-subsampling-factor={tdnn.STRIDE}
--frames-per-chunk=12
--endpoint.silence-phones={SILENCE_PHONE}
--endpoint.rule1.min-trailing-silence=1.5
--endpoint.rule2.min-trailing-silence=0.14
--endpoint.rule2.max-relative-cost=1000
--endpoint.rule5.min-utterance-length=10
"""


def export_vosk(checkpoint: Path, folder: Path) -> None:
    network = tdnn.Tdnn()
    network.load_state_dict(torch.load(checkpoint)["network"])
    for part in ("am", "conf"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    with torch.no_grad():
        model = b"\0B" + kaldi_format.transition_model() + _nnet3(network.eval())
    (folder / "am/final.mdl").write_bytes(model)
    (folder / "conf/fbank.conf").write_text(_FBANK_CONF)
    (folder / "conf/model.conf").write_text(_MODEL_CONF)
    write_graph(SpeechModel(), folder / "graph")


def export_head(checkpoint: Path, path: Path) -> None:
    weights = torch.load(checkpoint)["network"]
    inputs = len(weights["scale.running_mean"])
    head = Head(inputs)
    head.load_state_dict(weights)
    path.parent.mkdir(parents=True, exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            head.eval(),
            (torch.zeros(1, 50, inputs),),
            path,
            input_names=["encoded"],
            dynamic_axes={"encoded": {1: "frames"}},
            opset_version=17,
            dynamo=False,
        )
    _store_in_half_precision(path)


def _store_in_half_precision(path: Path) -> None:
    model = onnx.load(path)
    for weight in model.graph.initializer:
        if len(weight.dims) == 2 and weight.data_type == onnx.TensorProto.FLOAT:
            name, half = weight.name, onnx.numpy_helper.to_array(weight).astype("float16")
            weight.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, path)


def _nnet3(network: tdnn.Tdnn) -> bytes:
    out = kaldi_format.Nnet3(features.KALDI_BANDS)

    def layer(
        source: str,
        offsets: Iterable[int],
        affine: tuple[Tensor, Tensor],
        norm: nn.BatchNorm1d | nn.BatchNorm2d,
    ) -> str:
        assert norm.running_mean is not None and norm.running_var is not None
        spliced = "Append(" + ", ".join(f"Offset({source}, {offset})" for offset in offsets) + ")"
        width = len(affine[1])
        relu = out.nonlinear("RectifiedLinearComponent", out.affine(spliced, *affine), width)
        return out.batch_norm(relu, width, norm.running_mean, norm.running_var)

    bands = features.KALDI_BANDS
    # The floor at zero makes digital silence harmless without dither.
    node = out.nonlinear("RectifiedLinearComponent", "input", bands)
    node = out.affine(node, tdnn.LEVEL_MATRIX.T, torch.full((bands,), tdnn.LEVEL_BIAS))
    node = layer(node, range(-2, 3), _as_dense(network.conv1, bands), network.norm1)
    node = layer(node, range(-1, 2), _as_dense(network.conv2, bands // 2), network.norm2)
    node = layer(node, [0], _pair(network.first.affine), network.first.norm)
    for upper, offsets in zip(network.layers, tdnn.OFFSETS, strict=True):
        assert isinstance(upper, tdnn.Layer)
        added = layer(node, [tdnn.STRIDE * n for n in offsets], _pair(upper.affine), upper.norm)
        node = out.copy(f"Sum(Scale({tdnn.BYPASS}, {node}), {added})", upper.affine.out_features)
    logits = out.affine(node, *_pair(network.output))
    return out.acoustic_model(out.nonlinear("LogSoftmaxComponent", logits, len(UNITS)))


def _pair(linear: nn.Linear) -> tuple[Tensor, Tensor]:
    return linear.weight, linear.bias


def _as_dense(conv: nn.Conv2d, height: int) -> tuple[Tensor, Tensor]:
    """The convolution at one point in time as a matrix, found by feeding it unit vectors."""
    frames = conv.kernel_size[0]
    size = frames * height * conv.in_channels
    probes = torch.cat([torch.zeros(1, size), torch.eye(size)])
    images = probes.view(-1, frames, height, conv.in_channels).permute(0, 3, 1, 2)
    responses = conv(images).permute(0, 2, 3, 1).flatten(1)
    return (responses[1:] - responses[0]).T, responses[0]
