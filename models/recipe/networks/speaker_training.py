"""Trains the speaker network, and writes it as the device loads it."""

import copy
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from companion.base.errors import BadInput
from companion.hearing.speakers import embeddings
from companion.hearing.speakers.embeddings import BANDS, PITCHES, SIZE, features
from models.recipe.augment import speaker_scenes
from models.recipe.augment.speaker_scenes import LENGTHS, SPEEDS, Scenes
from models.recipe.cache import fingerprint
from models.recipe.data import speakers as corpus_speakers
from models.recipe.data.clips import RATE
from models.recipe.data.open_corpus import is_held_out
from models.recipe.data.speakers import Speaker
from models.recipe.networks import speaker_network
from models.recipe.networks.muon import Muon
from models.recipe.networks.processor import DEVICE, fastest_precision
from models.recipe.networks.speaker_network import Network
from models.recipe.networks.speaker_tables import Said, told_apart

_PAIRS = 48  # of utterances by one person, in a batch
_RATE = 6e-3
_COOLING = 0.6  # the last share of the steps, in which the rate falls to nothing
_MARGIN, _SCALE, _PAIR_SCALE = 0.15, 24, 12
_CHECK_EVERY = 250
_LEAST_TRAINING_S, _LEAST_VALIDATION_S = 4, 20
_SPEED_SHARES = {"child": (0.3, 0.45, 0.25, 0), "adult": (0.15, 0.35, 0.25, 0.25)}
_CHILD_WEIGHT = 1.5


def train(work: Path, corpora: Sequence[Path], steps: int, out: Path) -> None:
    """Writes the checkpoint that does best on held-out speakers, to the file `out`."""
    speakers = corpus_speakers.speakers(work, corpora)
    scenes = Scenes(work, corpora)
    batches, validation = _Batches(speakers, scenes), Validation(speakers, scenes)
    torch.manual_seed(0)
    learner = _Learner(batches.classes)
    modules = embeddings, speaker_network, speaker_scenes, corpus_speakers
    inputs = fingerprint(*corpora, *modules, sys.modules[__name__])
    # Until the rate falls, every run is the same, so a longer or shorter one can go on from there.
    warm_steps, checkpoint = int(steps * (1 - _COOLING)), work / f"voice-print/warm.{inputs}.pt"
    done, best, began = learner.resume(checkpoint, warm_steps), -1.0, time.process_time()
    for step in range(done + 1, steps + 1):
        rate = _RATE * min(step / 30, 1, (steps - step + 1) / (steps - warm_steps))
        loss = learner.learn(*batches.batch(step), rate, _MARGIN * min(1, step / 1000))
        if step % _CHECK_EVERY and step != steps:
            continue
        if step <= warm_steps:
            learner.save(checkpoint, step)
        score, minutes = validation.score(learner.network), (time.process_time() - began) / 60
        print(f"{step}: loss {loss:.2f}, told apart {score:.3f}, {minutes:.1f} min", flush=True)
        if score > best:
            best = score
            torch.save(learner.network.state_dict(), work / "voice-print/best.pt")
            export(learner.network, out)


class _Batches:
    """Each speaker at each speed is a class."""

    def __init__(self, speakers: Sequence[Speaker], scenes: Scenes) -> None:
        self._scenes = scenes
        self._classes = [
            (speaker, speed, share * min(speaker.seconds, 60) * _CHILD_WEIGHT**speaker.is_child)
            for speaker in speakers
            if not is_held_out(speaker.name) and speaker.seconds > _LEAST_TRAINING_S
            for speed, share in zip(
                SPEEDS, _SPEED_SHARES["child" if speaker.is_child else "adult"], strict=True
            )
            if share
        ]
        self.classes = len(self._classes)
        if self.classes < _PAIRS:
            raise BadInput("The corpus has too few speakers for voice prints. Give a larger one.")
        odds = np.array([odds for _, _, odds in self._classes])
        self._odds = odds / odds.sum()

    def batch(self, step: int) -> tuple[Tensor, Tensor]:
        """The second half is by the same classes as the first."""
        rng = np.random.default_rng(step)
        length = rng.choice(LENGTHS, p=(0.3, 0.5, 0.2))
        labels = np.tile(rng.choice(self.classes, _PAIRS, replace=False, p=self._odds), 2)
        pieces, speeds = [], []
        for speaker, speed, _ in (self._classes[label] for label in labels):
            size = int(length * speed)
            pieces.append(speaker.speech[rng.integers(len(speaker.speech) - size) :][:size])
            speeds.append(speed)
        noise_below_db = rng.triangular(4, 10, 30, len(labels))
        heard = self._scenes.heard(pieces, length, noise_below_db, rng, speeds)
        return torch.from_numpy(features(heard)), torch.from_numpy(labels)


class _Learner:
    def __init__(self, classes: int) -> None:
        self.network = Network().to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._centres = nn.Parameter(torch.randn(classes, SIZE, device=DEVICE) * 0.02)
        weights = list(self.network.parameters())
        is_matrix = [w.ndim > 1 and min(w.flatten(1).shape) >= 16 for w in weights]
        rest = [w for w, matrix in zip(weights, is_matrix, strict=True) if not matrix]
        self._optimisers = (
            Muon([w for w, matrix in zip(weights, is_matrix, strict=True) if matrix]),
            torch.optim.AdamW([*rest, self._centres], weight_decay=0.01, fused=True),
        )

    def learn(self, heard: Tensor, labels: Tensor, rate: float, margin: float) -> float:
        """Each print is to pick its own class, and its own partner in the batch."""
        with fastest_precision():
            prints, labels = self.network.train()(heard.to(DEVICE)).float(), labels.to(DEVICE)
        cosines = prints @ functional.normalize(self._centres).T
        cosines = cosines.scatter_add(1, labels[:, None], torch.full_like(cosines[:, :1], -margin))
        loss = functional.cross_entropy(_SCALE * cosines, labels)
        pairs = _PAIR_SCALE * prints[:_PAIRS] @ prints[_PAIRS:].T
        loss = loss - (pairs.log_softmax(0) + pairs.log_softmax(1)).diagonal().mean()
        loss.backward()
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            optimiser.zero_grad()
        return float(loss.item())

    def save(self, path: Path, step: int) -> None:
        states = [part.state_dict() for part in (self.network, *self._optimisers)]
        torch.save((step, self._centres.data, states), partial := path.with_suffix(".partial"))
        partial.rename(path)

    def resume(self, path: Path, latest: int) -> int:
        """Returns how many steps are done."""
        if not path.exists():
            return 0
        step, centres, states = torch.load(path, DEVICE)
        if step > latest:
            return 0
        self._centres.data = centres
        for part, state in zip((self.network, *self._optimisers), states, strict=True):
            part.load_state_dict(state)
        return int(step)


class Validation:
    """Tables of held-out speakers, with noise 10 dB below them."""

    def __init__(self, speakers: Sequence[Speaker], scenes: Scenes) -> None:
        rng, length = np.random.default_rng(5), LENGTHS[1]
        held_out = [s for s in speakers if is_held_out(s.name) and s.seconds > _LEAST_VALIDATION_S]
        self._heard: dict[bool, list[Tensor]] = {False: [], True: []}
        for speaker in held_out[:200]:
            pieces = speaker.speech[: len(speaker.speech) // length * length].reshape(-1, length)
            heard = scenes.heard(list(pieces[:30]), length, np.full(len(pieces[:30]), 10.0), rng)
            self._heard[speaker.is_child].append(torch.from_numpy(features(heard)))
        if max(map(len, self._heard.values())) < 4:
            raise BadInput(
                "The corpus has too few held-out speakers for a table. Give a larger one."
            )

    @torch.no_grad()
    def score(self, network: Network) -> float:
        """The mean of tables of four children and of four adults, after eight samples of each."""
        device, seconds = next(network.eval().parameters()).device, np.full(30, LENGTHS[1] / RATE)
        groups = (
            [Said(network(heard.to(device)).cpu().numpy()[:, None], seconds) for heard in group]
            for group in self._heard.values()
            if len(group) >= 4
        )
        return float(np.mean([told_apart([(group, 4)], 8) for group in groups]))


def export(network: Network, path: Path) -> None:
    """The weights are stored in half precision, and widened when the file is loaded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        copy.deepcopy(network).cpu().eval(),
        (torch.zeros(1, 40, BANDS + PITCHES),),
        path,
        input_names=["features"],
        output_names=["print"],
        dynamic_axes={"features": {1: "frames"}},
        dynamo=False,
    )
    model = onnx.load(path)
    for weights in model.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and len(weights.dims) > 1:
            name, half = weights.name, numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    onnx.save(model, path)
