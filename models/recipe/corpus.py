"""The training speech, made shard by shard. A shard's name is its seed."""

import random
import zlib
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from companion.audio.recordings import read_whole
from companion.base.errors import BadInput
from companion.evaluation.manifest import NOISE, read_manifest
from companion.language.lexicon import entries
from companion.language.phones import phones_of
from companion.language.spelling import words_of
from models.recipe import human_speech, sources, synthesis
from models.recipe.clips import RATE, Clip, make_clips, write_shard
from models.recipe.phonemiser import to_ipa
from models.recipe.script import Line, training_line


def make_shard(work: Path, corpus: str, number: int, lines: int) -> Path:
    path = work / "shards" / f"{corpus}-{number}.npz"
    if not path.exists():
        rng = random.Random(path.stem)
        write_shard(path, _MAKERS[corpus](work, lines, rng))
    return path


def add_recordings(work: Path, manifest: Path) -> None:
    """A family's own clips, from `olsen record`. The shipped models were trained on none."""
    clips = []
    for row in read_manifest(manifest):
        if row.meaning != NOISE and not row.text.startswith("["):
            wave = read_whole(row.path)
            if row.start is not None and row.end is not None:
                wave = wave[int(row.start * RATE) : int(row.end * RATE)]
            words = words_of(row.text)
            ipa = " ".join(
                entries()[w].ipa[0] if w in entries() else to_ipa(w, "nb") for w in words
            )
            clips += make_clips(wave, phones_of(ipa), f"recorded/{row.speaker}")
    if not clips:
        raise BadInput(
            f"{manifest} has no clip with a transcript. Record some with `olsen record`."
        )
    name = zlib.crc32(str(manifest.resolve()).encode())
    write_shard(work / "shards" / f"recorded-{name}.npz", clips)


def _human(work: Path, _lines: int, _rng: random.Random) -> Iterator[Clip]:
    return human_speech.training_clips(sources.debian_share(work))


def _kokoro(work: Path, lines: int, rng: random.Random, *, apart: bool = False) -> Iterator[Clip]:
    """Quick running speech, or with `apart` slower announcements."""
    share, kokoro = sources.debian_share(work), synthesis.Kokoro(work)
    sizes, speeds = ([1, 4, 6, 6], (0.62, 0.9)) if apart else ([1, 2, 3, 4, 4, 5], (0.8, 1.15))
    source = "announced/kokoro" if apart else "kokoro/mix"
    while lines > 0:
        said = [training_line(share, 0.8 if apart else 0.7, rng) for _ in range(rng.choice(sizes))]
        lines -= len(said)
        waves = kokoro.say(said, kokoro.training_style(rng), rng.uniform(*speeds), rng, apart=apart)
        for line, wave in zip(said, waves, strict=True):
            yield from make_clips(wave, phones_of(line.ipa), source)


def _piper(work: Path, lines: int, rng: random.Random) -> Iterator[Clip]:
    share = sources.debian_share(work)
    for name in synthesis.PIPER_TRAINING_VOICES:
        voice = synthesis.Piper(name)
        for _ in range(lines // len(synthesis.PIPER_TRAINING_VOICES)):
            line = training_line(share, 0.55, rng)
            yield from make_clips(voice.say(line, rng), phones_of(line.ipa), f"piper/{name}")


def _espeak(work: Path, lines: int, rng: random.Random) -> Iterator[Clip]:
    share = sources.debian_share(work)
    for _ in range(lines):
        line = training_line(share, 0.5, rng)
        from_text = rng.random() < 0.3
        if from_text:
            line = Line(line.text, _nearest_to_espeak(line.text))
        variant = rng.choice(synthesis.espeak_training_voices())
        wave = synthesis.espeak_say(line, variant, rng, from_text=from_text)
        yield from make_clips(wave, phones_of(line.ipa), "espeak/nb")


def _nearest_to_espeak(text: str) -> str:
    """For each word, the lexicon's pronunciation closest to the way espeak-ng reads it."""
    sounds = []
    for word in text.split():
        read = to_ipa(word, "nb")
        forms = entries()[word].ipa if word in entries() else (read,)
        heard = phones_of(read)
        sounds.append(max(forms, key=lambda f: SequenceMatcher(None, phones_of(f), heard).ratio()))
    return " ".join(sounds)


_MAKERS: dict[str, Callable[[Path, int, random.Random], Iterator[Clip]]] = {
    "human": _human,
    "announced": partial(_kokoro, apart=True),
    "kokoro": _kokoro,
    "piper": _piper,
    "espeak": _espeak,
}
