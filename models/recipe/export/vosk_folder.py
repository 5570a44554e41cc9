"""The TDNN as a folder that Vosk loads, and back to torch from that."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn

from companion.hearing.decoding.graph import SILENCE_PHONE, write_graph
from companion.hearing.decoding.vosk import FRAMES_PER_CHUNK, LATTICE_BEAM
from companion.hearing.lexicon import Lexicon
from companion.language.grammar import Grammar
from companion.language.phones import UNITS
from models.recipe.augment import features
from models.recipe.export import kaldi_format
from models.recipe.networks import tdnn

_FBANK_CONF = f"""\
--num-mel-bins={features.KALDI_BANDS}
--low-freq={features.KALDI_LOW_HZ}
--high-freq={features.KALDI_HIGH_HZ}
--use-energy=false
--dither=0
"""
# Utterances are short, so the lattice is pruned and determinised once, at the end.
# Rule 2 ends an utterance, rule 1 a silence, and rule 5 talk that never pauses.
_MODEL_CONF = f"""\
--beam=12
--lattice-beam={LATTICE_BEAM}
--min-active=20
--max-active=120
--determinize-max-delay=1000
--prune-interval=1000
--acoustic-scale=1.0
--frame-subsampling-factor={tdnn.STRIDE}
--frames-per-chunk={FRAMES_PER_CHUNK}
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
    write_graph(Grammar().word_graph, Lexicon(), folder / "graph")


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


def _as_kernel(conv: nn.Conv2d, matrix: Tensor) -> Tensor:
    return matrix.view(len(matrix), *conv.kernel_size, conv.in_channels).permute(0, 3, 1, 2)


def _nnet3(network: tdnn.Tdnn) -> bytes:
    out = kaldi_format.Nnet3(features.KALDI_BANDS)

    def rectified(source: str, width: int, norm: nn.BatchNorm1d | nn.BatchNorm2d) -> str:
        assert norm.running_mean is not None and norm.running_var is not None
        relu = out.nonlinear("RectifiedLinearComponent", source, width)
        return out.batch_norm(relu, width, norm.running_mean, norm.running_var)

    def layer(source: str, offsets: Iterable[int], module: tdnn.Layer) -> str:
        spliced = ", ".join(f"Offset({source}, {tdnn.STRIDE * offset})" for offset in offsets)
        affine = out.affine(f"Append({spliced})", module.affine.weight, module.affine.bias)
        return rectified(affine, module.affine.out_features, module.norm)

    bands = features.KALDI_BANDS
    # The floor at zero makes digital silence harmless without dither.
    node = out.nonlinear("RectifiedLinearComponent", "input", bands)
    node = out.affine(node, tdnn.LEVEL_MATRIX.T, torch.full((bands,), tdnn.LEVEL_BIAS))
    for conv, norm in ((network.conv1, network.norm1), (network.conv2, network.norm2)):
        node, bands = out.convolution(node, conv, bands), bands // conv.stride[1]
        node = rectified(node, bands * conv.out_channels, norm)
    node = layer(node, [0], network.first)
    for upper, offsets in zip(network.layers, tdnn.OFFSETS, strict=True):
        assert isinstance(upper, tdnn.Layer)
        added = layer(node, offsets, upper)
        node = out.copy(f"Sum(Scale({tdnn.BYPASS}, {node}), {added})", upper.affine.out_features)
    logits = out.affine(node, network.output.weight, network.output.bias)
    return out.acoustic_model(out.nonlinear("LogSoftmaxComponent", logits, len(UNITS)))
