"""The TDNN as a folder that Vosk loads, and back to torch from that."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

from companion.hearing.first_opinion import LATTICE_BEAM
from companion.hearing.graph import SILENCE_PHONE, write_graph
from companion.language.grammar import Grammar
from companion.language.phones import UNITS
from models.recipe import features, kaldi_format, tdnn

_FBANK_CONF = f"""\
--num-mel-bins={features.KALDI_BANDS}
--low-freq={features.KALDI_LOW_HZ}
--high-freq={features.KALDI_HIGH_HZ}
--use-energy=false
--dither=0
"""
# Rule 2 ends an utterance, rule 1 a silence, and rule 5 talk that never pauses.
_MODEL_CONF = f"""\
--beam=12
--lattice-beam={LATTICE_BEAM}
--min-active=20
--max-active=300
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


def write(network: tdnn.Tdnn, folder: Path) -> None:
    for part in ("am", "conf"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    with torch.no_grad():
        model = b"\0B" + kaldi_format.transition_model() + _nnet3(network.eval())
    (folder / "am/final.mdl").write_bytes(model)
    (folder / "conf/fbank.conf").write_text(_FBANK_CONF)
    (folder / "conf/model.conf").write_text(_MODEL_CONF)
    write_graph(Grammar().word_graph, folder / "graph")


@torch.no_grad()
def read(folder: Path) -> tdnn.Tdnn:
    model = (folder / "am/final.mdl").read_bytes()
    weights, biases, means, variances = (
        kaldi_format.tensors_after(model, f"<{token}>")
        for token in ("LinearParams", "BiasParams", "StatsMean", "StatsVar")
    )
    network = tdnn.Tdnn(weights[-1].shape[1])
    kinds = nn.Conv2d | nn.Linear
    affines = [module for module in network.modules() if isinstance(module, kinds)]
    for module, weight, bias in zip(affines, weights[1:], biases[1:], strict=True):
        assert module.bias is not None
        module.weight[:] = _as_kernel(module, weight) if isinstance(module, nn.Conv2d) else weight
        module.bias[:] = bias[: len(module.bias)]
    norms = [m for m in network.modules() if isinstance(m, nn.BatchNorm1d | nn.BatchNorm2d)]
    for norm, mean, variance in zip(norms, means, variances, strict=True):
        norm.running_mean, norm.running_var = mean, variance
    return network


def _as_kernel(conv: nn.Conv2d, dense: Tensor) -> Tensor:
    """The second place of the kernel is the first that lies wholly inside the bands."""
    frames, bands = conv.kernel_size
    rows = dense[conv.out_channels : 2 * conv.out_channels]
    return rows.view(len(rows), frames, -1, conv.in_channels)[:, :, :bands].permute(0, 3, 1, 2)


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
