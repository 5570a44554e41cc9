"""From sources to a model folder: prepare, train, export and fit."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from companion.base.errors import BadInput
from companion.hearing.decoding.ctc import CtcNetwork
from companion.hearing.models import (
    BACKGROUND,
    CTC_NETWORK,
    SHIPPED,
    SPEAKER_NETWORK,
    VAD_NETWORK,
    VOSK,
    ModelFolder,
)
from models.recipe.augment import drawl, features, microphones, noises, scenes
from models.recipe.cache import fingerprint
from models.recipe.data import corpus, norwegian, open_corpus, sources
from models.recipe.data.clips import Clip, read_shard
from models.recipe.data.households import Households
from models.recipe.export import vosk_folder, whisper_onnx
from models.recipe.fit import background, trials, weights
from models.recipe.networks import runs, speaker_training, tdnn, training, vad_training, whisper

_TRAINING_LINES = {"espeak": 2500, "piper": 1500, "kokoro": 3000}
_VALIDATION_LINES = {"espeak": 375, "piper": 250, "kokoro": 625}
_FRESH_RATE, _FURTHER_RATE = 2e-3, 6e-4  # of Vosk's network
_BASE_LAYERS = 5  # of six: the most that a Pi Zero 2 W has time for, and the wheel room for


@dataclass(frozen=True)
class Plan:
    work: Path
    out: Path
    corpora: Sequence[Path]
    recordings: Sequence[Path]
    speech: Path | None  # the test speech, of which half of the other words are fitted on
    families: Path | None
    start: Path | None  # a folder of models to go on from
    encoder: Path | None
    vosk_steps: int
    head_steps: int
    voice_steps: int
    vad_steps: int

    @property
    def trained(self) -> Path:
        return self.work / "trained.pt"

    @property
    def trained_speakers(self) -> Path:
        return self.work / "trained-speakers.onnx"

    @property
    def trained_vad(self) -> Path:
        return self.work / "trained-vad.onnx"


def prepare(plan: Plan) -> list[Path]:
    """The shards of speech to train on."""
    return [*_human(plan), *_synthetic(plan, validation=False)]


def train(plan: Plan) -> None:
    """With no steps for a network, it is taken as it is."""
    torch.set_flush_denormal(True)  # arithmetic on them is many times slower
    torch.manual_seed(0)
    first, second = _first_network(plan), _second_network(plan)
    if plan.vosk_steps or plan.head_steps:
        shards = prepare(plan)
        to_train_on, held_out = corpus.scenes(plan.work, shards, plan.corpora)
        recipe = scenes, drawl, noises, microphones, features, training, runs, tdnn, whisper

        def checkpoint(name: str, network: torch.nn.Module, steps: int) -> Path:
            start = [tensor.double().sum().item() for tensor in network.state_dict().values()]
            inputs = fingerprint(*recipe, [shard.name for shard in shards], start, steps)
            return plan.work / f"{name}.{inputs}.pt"

        rate = _FURTHER_RATE if plan.start else _FRESH_RATE
        path = checkpoint("vosk", first, plan.vosk_steps)
        runs.train_tdnn(first, to_train_on, held_out, plan.vosk_steps, path, rate)
        path = checkpoint("second-opinion", second, plan.head_steps)
        runs.train_whisper(second, to_train_on, held_out, plan.head_steps, path)
    plan.work.mkdir(parents=True, exist_ok=True)
    torch.save((first.state_dict(), second.state_dict()), plan.trained)
    if plan.corpora and plan.voice_steps:
        speaker_training.train(plan.work, plan.corpora, plan.voice_steps, plan.trained_speakers)
    else:
        _take_as_it_is(plan, SPEAKER_NETWORK, plan.trained_speakers)
    if plan.vad_steps:
        lines = _TRAINING_LINES["espeak"]  # the other voices sound like people, and take hours
        espeak = corpus.synthetic_shards(plan.work, "espeak", lines, validation=False)
        to_train_on, held_out = corpus.scenes(plan.work, [*_human(plan), *espeak], plan.corpora)
        vad_training.train(to_train_on, held_out, plan.vad_steps, plan.trained_vad)
    else:
        _take_as_it_is(plan, VAD_NETWORK, plan.trained_vad)


def export(plan: Plan) -> None:
    if not plan.trained.exists():
        raise BadInput(f"{plan.work} has no trained networks. Run the stage `train` first.")
    first, second = torch.load(plan.trained, "cpu")
    network = tdnn.Tdnn(first["output.weight"].shape[1])
    network.load_state_dict(first)
    vosk_folder.write(network, plan.out / VOSK)
    whisper_onnx.write(whisper.PhoneWhisper(second), plan.out / CTC_NETWORK)
    for trained, name in (plan.trained_speakers, SPEAKER_NETWORK), (plan.trained_vad, VAD_NETWORK):
        (plan.out / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(trained, plan.out / name)


def fit(plan: Plan) -> None:
    """The manifest is written last, and makes the folder whole."""
    if not (plan.out / CTC_NETWORK).exists():
        raise BadInput(f"{plan.out} has no networks. Run the stage `export` first.")
    households = Households(plan.families) if plan.families else None
    shards = _open_shards(plan) or [corpus.debian_shard(plan.work)]
    trained_on, held_out = corpus.scenes(plan.work, shards, plan.corpora)
    lines = _validation_lines(plan)
    background.write(CtcNetwork(plan.out / CTC_NETWORK), trained_on, lines, plan.out / BACKGROUND)
    words = norwegian.other_words(plan.speech) if plan.speech else []
    rough = ModelFolder.of(plan.out, weights.ROUGH)
    heard = [*trials.of_lines(rough, lines, words, held_out)]
    heard += trials.of_stand_ins(rough, words, held_out)
    heard += trials.of_households(rough, households, words, held_out) if households else ()
    ModelFolder.of(plan.out, weights.fit(heard)).write_manifest()


STAGES = (prepare, train, export, fit)


def _take_as_it_is(plan: Plan, name: str, to: Path) -> None:
    folder = plan.start if plan.start and (plan.start / name).exists() else SHIPPED
    shutil.copyfile(folder / name, to)


def _human(plan: Plan) -> list[Path]:
    spoken = [*_open_shards(plan), corpus.debian_shard(plan.work)]
    aligner = _aligner(plan.work)
    return [
        *(corpus.recorded_shard(plan.work, manifest) for manifest in plan.recordings),
        *spoken,
        *(corpus.pieces_shard(plan.work, shard, aligner) for shard in spoken),
    ]


def _open_shards(plan: Plan) -> list[Path]:
    for folder in plan.corpora:
        open_corpus.speech_table(folder)  # refuses a wrong folder before hours are spent
    return [corpus.open_shard(plan.work, folder) for folder in plan.corpora]


def _aligner(work: Path) -> Path:
    """The shipped second opinion as it was at first, since a run may write over it."""
    if not (kept := work / "aligner.onnx").exists():
        work.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(SHIPPED / CTC_NETWORK, partial := kept.with_suffix(".partial"))
        partial.rename(kept)
    return kept


def _first_network(plan: Plan) -> tdnn.Tdnn:
    return vosk_folder.read(plan.start / VOSK) if plan.start else tdnn.Tdnn()


def _second_network(plan: Plan) -> whisper.PhoneWhisper:
    if plan.encoder:
        return whisper.PhoneWhisper(whisper.published_weights(plan.encoder))
    if plan.start:
        return whisper.PhoneWhisper(whisper_onnx.read(plan.start / CTC_NETWORK))
    return whisper.PhoneWhisper(whisper.published_weights(sources.whisper_folder(), _BASE_LAYERS))


def _validation_lines(plan: Plan) -> list[Clip]:
    shards = [*_synthetic(plan, validation=True), corpus.compound_shard(plan.work)]
    return [clip for shard in shards for clip in read_shard(shard)]


def _synthetic(plan: Plan, *, validation: bool) -> list[Path]:
    return [
        shard
        for voice, count in (_VALIDATION_LINES if validation else _TRAINING_LINES).items()
        for shard in corpus.synthetic_shards(plan.work, voice, count, validation=validation)
    ]
