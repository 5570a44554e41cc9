"""From sources to a folder of models: speech, three networks, and the thresholds."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from companion.hearing import shipped
from companion.hearing.evidence import Clue
from companion.hearing.interpreter import Models
from companion.hearing.thresholds import Thresholds
from models.recipe import (
    calibration,
    corpus,
    drawl,
    features,
    microphones,
    noises,
    open_corpus,
    runs,
    scenes,
    sources,
    tdnn,
    training,
    voice_print,
    vosk_folder,
    whisper,
    whisper_onnx,
)
from models.recipe.cache import fingerprint
from models.recipe.clips import read_shard

_TRAINING_LINES = {"espeak": 2500, "piper": 1500, "kokoro": 3000}
_VALIDATION_LINES = {"espeak": 375, "piper": 250, "kokoro": 625}
_FRESH_RATE, _FURTHER_RATE = 2e-3, 6e-4  # of Vosk's network
_BASE_LAYERS = 5  # of six: the most that a Pi Zero 2 W has time for, and the wheel room for
_SECOND_OPINION = shipped.SECOND_OPINION.relative_to(shipped.VOSK_MODEL.parent)


@dataclass(frozen=True)
class Plan:
    work: Path
    out: Path
    corpora: Sequence[Path]
    recordings: Sequence[Path]
    speech: Path | None  # the test speech, of which half of the other words are calibrated on
    start: Path | None  # a folder of models to go on from
    encoder: Path | None
    vosk_steps: int
    head_steps: int
    voice_steps: int

    @property
    def vosk(self) -> Path:
        return self.out / shipped.VOSK_MODEL.name

    @property
    def second_opinion(self) -> Path:
        return self.out / _SECOND_OPINION


def build(plan: Plan) -> None:
    """With no steps for a network, it is taken as it is."""
    torch.set_flush_denormal(True)  # arithmetic on them is many times slower
    torch.manual_seed(0)
    for folder in plan.corpora:
        open_corpus.speech_table(folder)  # refuses a wrong folder before hours are spent
    first, second = _first_network(plan), _second_network(plan)
    shards = [corpus.recorded_shard(plan.work, manifest) for manifest in plan.recordings]
    spoken = [corpus.open_shard(plan.work, folder) for folder in plan.corpora]
    spoken.append(corpus.debian_shard(plan.work))
    aligner = _aligner(plan.work)
    shards += [*spoken, *(corpus.pieces_shard(plan.work, shard, aligner) for shard in spoken)]
    shards += _synthetic(plan, validation=False)
    to_train_on, held_out = corpus.scenes(plan.work, shards, plan.corpora)
    names = [shard.name for shard in shards]
    recipe = (scenes, drawl, noises, microphones, features, training, runs, names)

    def checkpoint(name: str, network: torch.nn.Module, steps: int) -> Path:
        weights = [tensor.double().sum().item() for tensor in network.state_dict().values()]
        return plan.work / f"{name}.{fingerprint(*recipe, tdnn, whisper, weights, steps)}.pt"

    rate, path = (
        _FURTHER_RATE if plan.start else _FRESH_RATE,
        checkpoint("vosk", first, plan.vosk_steps),
    )
    runs.train_tdnn(first, to_train_on, held_out, plan.vosk_steps, path, rate)
    vosk_folder.write(first, plan.vosk)
    path = checkpoint("second-opinion", second, plan.head_steps)
    runs.train_whisper(second, to_train_on, held_out, plan.head_steps, path)
    whisper_onnx.write(second, plan.second_opinion)
    _fit_thresholds(plan, held_out)
    if plan.corpora and plan.voice_steps:
        voice_print.train(plan.work, plan.corpora, plan.voice_steps, plan.out)


def _aligner(work: Path) -> Path:
    """The shipped second opinion as it was at first, since a run may write over it."""
    if not (kept := work / "aligner.onnx").exists():
        work.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(shipped.SECOND_OPINION, partial := kept.with_suffix(".partial"))
        partial.rename(kept)
    return kept


def _first_network(plan: Plan) -> tdnn.Tdnn:
    return vosk_folder.read(plan.start / plan.vosk.name) if plan.start else tdnn.Tdnn()


def _second_network(plan: Plan) -> whisper.PhoneWhisper:
    if plan.start and not plan.encoder and (plan.start / _SECOND_OPINION).exists():
        return whisper.PhoneWhisper(whisper_onnx.read(plan.start / _SECOND_OPINION))
    if plan.encoder:
        return whisper.PhoneWhisper(whisper.published_weights(plan.encoder))
    return whisper.PhoneWhisper(whisper.published_weights(sources.whisper_folder(), _BASE_LAYERS))


def _synthetic(plan: Plan, *, validation: bool) -> list[Path]:
    return [
        shard
        for voice, count in (_VALIDATION_LINES if validation else _TRAINING_LINES).items()
        for shard in corpus.synthetic_shards(plan.work, voice, count, validation=validation)
    ]


def _fit_thresholds(plan: Plan, held_out: scenes.Scenes) -> None:
    unweighted = dict.fromkeys(Clue, 0.0)
    models = Models(plan.vosk, plan.second_opinion, Thresholds(unweighted, unweighted))
    spoken = [clip for shard in _synthetic(plan, validation=True) for clip in read_shard(shard)]
    norwegian = calibration.norwegian_talk(plan.speech) if plan.speech else []
    heard = [*calibration.examples(models, spoken, norwegian, held_out)]
    heard += calibration.human_games(models, norwegian, held_out)
    calibration.fit(heard).write(plan.vosk)
