"""The training speech, made shard by shard, and the rooms and noises to put it in."""

import random
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

import numpy as np

from companion.audio.recordings import read_whole
from companion.base.errors import BadInput
from companion.clips.manifest import NOISE, read_manifest
from companion.hearing.decoding.ctc import CtcNetwork
from companion.language import phones
from companion.language.lexicon import entries
from companion.language.phones import phones_of
from companion.language.spelling import words_of
from models.recipe.augment import noises, rooms
from models.recipe.augment.scenes import Backdrops, Scenes
from models.recipe.cache import cached
from models.recipe.data import (
    clips,
    human_speech,
    open_corpus,
    phonemiser,
    pieces,
    sources,
    synthesis,
)
from models.recipe.data.clips import RATE, Clip, make_clips, read_shard, write_shard
from models.recipe.data.phonemiser import to_ipa
from models.recipe.data.script import (
    Line,
    compound_line,
    seldom_said_line,
    training_line,
    validation_line,
)

_ESPEAK_VOICES = {"en": "en-us", "pt": "pt-br", "nn": "nb", "no": "nb"}
# Languages that espeak-ng turns into poor phones. Those that it lacks drop out by themselves.
_ILL_READ = {"ar", "fa", "ja", "th", "vi", "zh"}
_NEIGHBOURS = {"sv": "swedish", "nb": "norwegian"}  # weighted by language, whatever their corpus
_LINES_IN_A_SHARD = 125
_SELDOM_SAID_SHARE = 0.55


def debian_shard(work: Path) -> Path:
    def make() -> Iterator[Clip]:
        return human_speech.training_clips(sources.debian_share(work))

    return _shard(work, "debian", make, human_speech, sources.DEBIAN_PACKAGES)


def open_shard(work: Path, folder: Path) -> Path:
    def make() -> Iterator[Clip]:
        for speech in open_corpus.read_speech(folder):
            language = speech.language.split("-")[0]
            voice = _ESPEAK_VOICES.get(language, language)
            corpus, _, name = speech.speaker.partition("/")
            if language not in _ILL_READ:
                ipa = (
                    _norwegian(speech.text) if voice == "nb" else to_ipa(speech.text.lower(), voice)
                )
                source = f"{_NEIGHBOURS.get(voice, corpus)}/{corpus}/{name}"
                yield from make_clips(speech.wave, phones_of(ipa), source)

    tables = (_ESPEAK_VOICES, sorted(_ILL_READ), _NEIGHBOURS)
    return _shard(work, "open", make, folder, open_corpus, tables, entries())


def pieces_shard(work: Path, shard: Path, aligner: Path) -> Path:
    """`aligner` is the file of a second opinion."""

    def make() -> Iterator[Clip]:
        network, rng = CtcNetwork(aligner), np.random.default_rng(0)
        for clip in read_shard(shard):
            yield from pieces.pieces(clip, network, rng)

    return _shard(work, "pieces", make, shard.name, aligner, pieces)


def recorded_shard(work: Path, manifest: Path) -> Path:
    """A family's own clips, from `olsen record`. The shipped models were trained on none."""
    rows = [r for r in read_manifest(manifest) if r.meaning != NOISE and not r.text.startswith("[")]
    if not rows:
        raise BadInput(
            f"{manifest} has no clip with a transcript. Record some with `olsen record`."
        )

    def make() -> Iterator[Clip]:
        for row in rows:
            wave = read_whole(row.path)
            if row.start is not None and row.end is not None:
                wave = wave[int(row.start * RATE) : int(row.end * RATE)]
            yield from make_clips(wave, phones_of(_norwegian(row.text)), f"recorded/{row.speaker}")

    return _shard(work, "recorded", make, rows, *sorted({row.path for row in rows}), entries())


def synthetic_shards(work: Path, voice: str, count: int, *, validation: bool) -> Iterator[Path]:
    """`count` lines in the voices of "kokoro", "piper" or "espeak"."""
    speak, game_share = _SYNTHESISERS[voice]
    share = sources.debian_share(work)

    def line(rng: random.Random) -> Line:
        if validation:
            return validation_line(share, rng)
        is_seldom_said = rng.random() < _SELDOM_SAID_SHARE
        return seldom_said_line(rng) if is_seldom_said else training_line(share, game_share, rng)

    for number in range(count // _LINES_IN_A_SHARD):
        rng = random.Random(name := f"{'validation-' * validation}{voice}-{number}")
        lines = [line(rng) for _ in range(_LINES_IN_A_SHARD)]
        yield _shard(work, name, partial(speak, work, lines, rng), lines, synthesis)


def compound_shard(work: Path) -> Path:
    rng = random.Random(name := "validation-compound")
    lines = [compound_line(rng) for _ in range(_LINES_IN_A_SHARD)]
    return _shard(work, name, partial(_kokoro, work, lines, rng), lines, synthesis)


def scenes(work: Path, shards: Sequence[Path], corpora: Sequence[Path]) -> tuple[Scenes, Scenes]:
    """Scenes to train on, and scenes of the held-out speakers."""
    training: list[Clip] = []
    held_out: list[Clip] = []
    for clip in (clip for shard in shards for clip in read_shard(shard)):
        (held_out if _is_held_out(clip) else training).append(clip)

    def make(path: Path) -> None:
        recordings = [wave for folder in corpora for wave in open_corpus.read_noises(folder)]
        measured = [wave for folder in corpora for wave in open_corpus.read_rooms(folder)]
        Backdrops.make(training, recordings, measured, sources.debian_share(work)).save(path)

    names = [shard.name for shard in shards]  # they hold the fingerprints of the corpora
    backdrops = Backdrops.load(cached(work / "backdrops.npz", make, names, noises, rooms))
    return Scenes(training, backdrops), Scenes(held_out, backdrops)


def _is_held_out(clip: Clip) -> bool:
    """Some speakers of each open corpus, and one Debian language for runs that have none."""
    _, *speaker = clip.source.split("/")
    if len(speaker) > 1:
        return open_corpus.is_held_out("/".join(speaker))
    return clip.source == human_speech.VALIDATION


def _shard(work: Path, name: str, make: Callable[[], Iterator[Clip]], *inputs: object) -> Path:
    path = work / "shards" / f"{name}.npz"
    return cached(path, lambda to: write_shard(to, make()), clips, phonemiser, phones, *inputs)


def _norwegian(text: str) -> str:
    """espeak-ng gets several game words wrong."""
    words = words_of(text)
    return " ".join(entries()[w].ipa[0] if w in entries() else to_ipa(w, "nb") for w in words)


def _kokoro(work: Path, lines: list[Line], rng: random.Random) -> Iterator[Clip]:
    """Some as quick running speech, and some as slower announcements."""
    kokoro = synthesis.Kokoro(work)
    while lines:
        size, apart = rng.choice([4, 6, 8]), rng.random() < 0.6
        said, lines = lines[:size], lines[size:]
        speed = rng.uniform(0.72, 1.05) if apart else rng.uniform(0.8, 1.1)
        waves = kokoro.say(said, kokoro.training_style(rng), speed, rng, apart=apart)
        for line, wave in zip(said, waves, strict=True):
            yield from make_clips(wave, phones_of(line.ipa), f"kokoro/{line.text}")


def _piper(_work: Path, lines: list[Line], rng: random.Random) -> Iterator[Clip]:
    voice = synthesis.Piper(synthesis.PIPER_TRAINING_VOICE)
    for line in lines:
        yield from make_clips(voice.say(line, rng), phones_of(line.ipa), f"piper/{line.text}")


def _espeak(_work: Path, lines: list[Line], rng: random.Random) -> Iterator[Clip]:
    for line in lines:
        from_text = rng.random() < 0.3
        if from_text:
            line = Line(line.text, _nearest_to_espeak(line.text))
        variant = rng.choice(synthesis.espeak_training_voices())
        wave = synthesis.espeak_say(line, variant, rng, from_text=from_text)
        yield from make_clips(wave, phones_of(line.ipa), f"espeak/{line.text}")


def _nearest_to_espeak(text: str) -> str:
    """For each word, the lexicon's pronunciation closest to the way espeak-ng reads it."""
    sounds = []
    for word in text.split():
        read = to_ipa(word, "nb")
        forms = entries()[word].ipa if word in entries() else (read,)
        heard = phones_of(read)
        sounds.append(max(forms, key=lambda f: SequenceMatcher(None, phones_of(f), heard).ratio()))
    return " ".join(sounds)


# How each speaks, and the share of game phrases in its lines. Kokoro's time is the dearest.
_SYNTHESISERS = {"kokoro": (_kokoro, 0.72), "piper": (_piper, 0.55), "espeak": (_espeak, 0.5)}
