"""Builds the recordings that hearing is measured on, each set with a manifest for `olsen evaluate`.

They are made partly of the speech folder's audio, and stay outside the project.
"""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle, product
from pathlib import Path

import numpy as np

from benchmarks.sets import families, games
from benchmarks.sets.held_back_sayings import held_back
from benchmarks.sets.held_out_voices import (
    VOICES,
    HeldOutVoices,
    chatter_of,
    meaning_of,
    speaker_name,
)
from benchmarks.sets.kitchen import (
    NOISE_BELOW_DB,
    Kitchen,
    levelled,
    save,
    with_pauses,
)
from companion.audio.recordings import read_whole
from companion.clips.manifest import NOISE, TALK, Row, read_manifest, write_manifest
from companion.hearing.segmentation import CONTEXT_AFTER_S, CONTEXT_BEFORE_S
from companion.language.lexicon import first_names
from companion.language.parser import parse
from companion.practice.prompts import round_of
from companion.rules.cards import Suit
from companion.rules.house import HouseRules
from models.recipe.data import human_speech, sources
from models.recipe.data.clips import RATE, Wave, trim
from models.recipe.data.norwegian import HALVES, half_of
from models.recipe.data.synthesis import KOKORO_TEST_VOICES

_SPLICE_VOICES = VOICES[:6]
_TALK_FILES = {"calibration": 2, "report": 7}  # of five minutes, at most, for each speaker
_COMMANDS = "angre,ferdig,pause,gjenta,nytt spill,bank i bordet,hvem sin tur er det,to konger"
_SHARED_OUT = {"calibration": slice(100, 220), "report": slice(100)}
_ROLL_CALL = ["jeg heter"] * 5 + ["jeg er", "jeg er", "og jeg heter", "hei, jeg heter"]
_NAMED = re.compile("ola|ingrid|mormor")  # these need a table that has been told its names
_RADIO_BELOW_DB = (10, 13, 16)
_MOVES_AMID_TALK = 24
_Said = tuple[Row, Wave]


def build(work: Path, speech: Path, half: str) -> Path:
    builder = _Builder(work, speech, half)
    sets = {
        "cards-quiet": builder.spliced_cards(in_kitchen=False),
        "cards-kitchen": builder.spliced_cards(in_kitchen=True),
        "games": builder.games(),
        "calls": builder.in_every_voice("calls", ["olsen", "olsen", "ett kort igjen"] * 6),
        "commands": builder.in_every_voice("commands", _COMMANDS.split(",")),
        "talk": builder.talk(),
        "chatter": builder.chatter(),
        "words": builder.copies(TALK),
        "noise": builder.copies(NOISE),
        "wordings": builder.wordings(),
        "names": builder.names(),
        "radio": builder.radio(),
        "crosstalk": builder.crosstalk(),
        "requests": builder.requests(),
        "round": builder.practice_round(),
    }
    for name, rows in sets.items():
        if not (manifest := builder.folder / f"{name}.tsv").exists():
            write_manifest(manifest, list(rows))
    families.build(work, speech, half)
    return builder.folder


class _Builder:
    def __init__(self, work: Path, speech: Path, half: str) -> None:
        self.folder = work / "trials" / half
        self.folder.mkdir(parents=True, exist_ok=True)
        self._work, self._half = work, half
        self._rows = [r for r in read_manifest(speech / "manifest.tsv") if r.language != "sv"]
        self._kitchen = Kitchen(speech, half)
        self._voices = HeldOutVoices(work)

    def _begin(self, name: str) -> random.Random:
        """Each set has its own seed, so it comes out the same whichever others are built."""
        rng = random.Random(name + self._half)
        self._kitchen.rng = np.random.default_rng(rng.getrandbits(32))
        return rng

    def _save(self, name: str, wave: Wave) -> Path:
        return save(self.folder / f"{name}.flac", wave)

    def spliced_cards(self, *, in_kitchen: bool) -> Iterator[Row]:
        name = "cards-kitchen" if in_kitchen else "cards-quiet"
        rng = self._begin(name)
        for row in (row for row in self._rows if row.meaning.startswith("rank:")):
            rank = levelled(trim(read_whole(row.path)))
            for voice in _SPLICE_VOICES:
                for suit, said in zip(Suit, self._voices.say(voice, list(Suit)), strict=True):
                    parts = [levelled(said), rank]
                    wave = with_pauses(parts, 0.7, rng.uniform(0.02, 0.12))
                    wave = self._kitchen.heard(wave) if in_kitchen else wave
                    yield replace(
                        row,
                        path=self._save(
                            f"{name}/{voice}-{suit}-{row.speaker}-{row.path.stem}", wave
                        ),
                        text=f"{suit} {row.text}",
                        meaning=f"card:{suit} {row.meaning.removeprefix('rank:')}",
                        speaker=f"{speaker_name(voice)}+{row.speaker}",
                        kind="spliced",
                    )

    def games(self) -> Iterator[Row]:
        """A game in each voice. The words are the same in both halves; the kitchen is not."""
        rng = self._begin("games")
        for voice in VOICES:
            said = self._phrases(voice, games.announcements(random.Random(voice)))
            yield from self._recording(f"games/{voice}", said, rng, [(1.0, 2.5)])

    def in_every_voice(self, name: str, texts: Sequence[str]) -> Iterator[Row]:
        """For what a game has too few of to measure."""
        rng = self._begin(name)
        for voice in VOICES:
            yield from self._recording(
                f"{name}/{voice}", self._phrases(voice, texts), rng, [(1.0, 2.5)]
            )

    def requests(self) -> Iterator[Row]:
        """Calm. Each is said by half of the voices."""
        rng = self._begin("requests")
        lines = Path(__file__).with_name("requests.txt").read_text("utf-8").splitlines()[1:]
        for number, voice in enumerate(KOKORO_TEST_VOICES):
            said = self._phrases(voice, lines[number % 2 :: 2])
            yield from self._recording(f"requests/{voice}", said, rng, [(1.0, 2.5)], kitchen="calm")

    def practice_round(self) -> Iterator[Row]:
        """Four of the voices in the calm kitchen, for `olsen learn`."""
        rng, voices = self._begin("round"), KOKORO_TEST_VOICES[:4]
        turns = round_of(voices, HouseRules(), 1)
        for voice in voices:
            said = self._phrases(voice, [x.prompt.text.lower() for x in turns if x.player == voice])
            for row in self._recording(f"round/{voice}", said, rng, [(1.0, 2.5)], kitchen="calm"):
                assert row.start is not None and row.end is not None
                yield replace(
                    row, start=row.start - CONTEXT_BEFORE_S, end=row.end + CONTEXT_AFTER_S
                )

    def wordings(self) -> Iterator[Row]:
        """Held-back sayings, also those that the grammar does not know."""
        sayings = [s for s in held_back() if parse(s.plain) and not _NAMED.search(s.plain)]
        yield from self._shared_out("wordings", [(s.said, s.plain) for s in sayings])

    def names(self) -> Iterator[Row]:
        rng = random.Random("names")
        texts = [f"{rng.choice(_ROLL_CALL)} {name.word}" for name in first_names()]
        yield from self._shared_out("names", [(text, text) for text in texts])

    def _shared_out(self, name: str, sayings: Sequence[tuple[str, str]]) -> Iterator[Row]:
        """In the calm kitchen. Each is said by one voice in one half, and means its plain form."""
        rng, order = self._begin(name), random.Random(name).sample(sayings, len(sayings))
        ours = order[_SHARED_OUT[self._half]]
        for number, voice in enumerate(KOKORO_TEST_VOICES):
            texts, plain = zip(*ours[number :: len(KOKORO_TEST_VOICES)], strict=True)
            said = self._phrases(voice, texts, plain)
            yield from self._recording(f"{name}/{voice}", said, rng, [(1.0, 2.5)], kitchen="calm")

    def _phrases(self, voice: str, texts: Sequence[str], plain: Sequence[str] = ()) -> list[_Said]:
        said = []
        waves = self._voices.say(voice, texts)
        for text, meant, wave in zip(texts, plain or texts, waves, strict=True):
            row = Row(Path(), text, meaning_of(meant), speaker_name(voice), kind="synthetic")
            said.append((row, wave))
        return said

    def chatter(self) -> Iterator[Row]:
        rng = self._begin("chatter")
        for voice in VOICES:
            said = self._chatter(voice)
            yield from self._recording(f"chatter/{voice}-kitchen", said, rng, [(0.8, 1.5)])
            yield from self._recording(
                f"chatter/{voice}-quiet", said, rng, [(0.8, 1.5)], kitchen=None
            )

    def _chatter(self, voice: str) -> list[_Said]:
        texts = chatter_of(voice, self._half)
        rows = [Row(Path(), text, TALK, speaker_name(voice), kind="synthetic") for text in texts]
        return list(zip(rows, self._voices.say(voice, texts), strict=True))

    def talk(self) -> Iterator[Row]:
        """Five minutes to a file, every other file in the kitchen."""
        rng = self._begin("talk")
        for speaker in human_speech.HELD_OUT:
            parts = _five_minutes(self._spoken_by(speaker), rng)
            for number, part in zip(range(_TALK_FILES[self._half]), parts, strict=False):
                wave = self._kitchen.heard(part) if number % 2 else part
                path = self._save(f"talk/{speaker.replace('/', '-')}-{number}", wave)
                yield Row(path, "[talk]", TALK, speaker, speaker[-2:], "human", "debian")

    def radio(self) -> Iterator[Row]:
        """The start of each game in the calm kitchen, with unbroken human talk behind it."""
        rng = self._begin("radio")
        talks = [next(_five_minutes(self._spoken_by(each), rng)) for each in human_speech.HELD_OUT]
        backgrounds = cycle(product(_RADIO_BELOW_DB, talks))
        for voice, (below_db, talk) in zip(VOICES, backgrounds, strict=False):
            texts = games.announcements(random.Random(voice))[:_MOVES_AMID_TALK]
            behind = self._kitchen.in_room(np.roll(talk, rng.randrange(len(talk))))
            behind *= np.float32(10 ** (-below_db / 20))
            name, said = f"radio/{voice}-{below_db}", self._phrases(voice, texts)
            yield from self._recording(name, said, rng, [(1.0, 4.0)], kitchen="calm", behind=behind)

    def crosstalk(self) -> Iterator[Row]:
        """Calm. Another voice says a sentence within 0.5 s of each move, before or after it."""
        rng = self._begin("crosstalk")
        for voice in KOKORO_TEST_VOICES:
            texts = games.announcements(random.Random(voice))[-_MOVES_AMID_TALK:]
            said = []
            for number, move in enumerate(self._phrases(voice, texts)):
                other = rng.choice([each for each in KOKORO_TEST_VOICES if each != voice])
                talk = rng.choice(self._chatter(other))
                said += [move, talk] if number % 2 else [talk, move]
            pauses_s = [(0.0, 0.5), (2.0, 3.0)]
            yield from self._recording(f"crosstalk/{voice}", said, rng, pauses_s, kitchen="calm")

    @cached_property
    def _human_speech(self) -> list[human_speech.Recording]:
        return list(human_speech.recordings(sources.debian_share(self._work)))

    def _spoken_by(self, speaker: str) -> Iterator[Wave]:
        mine = [recording for recording in self._human_speech if recording.source == speaker]
        ours = [r for n, r in enumerate(mine) if (n % 3 == 0) == (self._half == HALVES[0])]
        return (levelled(wave) for r in ours if len(wave := trim(r.wave())) > RATE // 10)

    def copies(self, meaning: str) -> Iterator[Row]:
        for row in self._rows:
            if row.meaning == meaning and half_of(row) == self._half:
                name = f"{meaning}/{row.speaker}-{row.path.stem}"
                yield replace(row, path=self._save(name, read_whole(row.path)))

    def _recording(
        self,
        name: str,
        said: Sequence[_Said],
        rng: random.Random,
        pauses_s: Sequence[tuple[float, float]],
        *,
        kitchen: str | None = "loud",
        behind: Wave | None = None,
    ) -> Iterator[Row]:
        """The pause after each phrase is drawn from the next of `pauses_s`, round and round."""
        starts, at = [], RATE
        for (_, wave), pause_s in zip(said, cycle(pauses_s)):
            starts.append(at)
            at += len(wave) + int(rng.uniform(*pause_s) * RATE)
        mix = np.zeros(at, np.float32) if behind is None else np.resize(behind, at)
        if kitchen:
            mix += self._kitchen.noise(at, NOISE_BELOW_DB[kitchen])
        for start, (_, wave) in zip(starts, said, strict=True):
            heard = self._kitchen.in_room(wave) if kitchen else levelled(wave)
            mix[start : start + len(heard)] += heard
        path = self._save(name, mix)
        for start, (row, wave) in zip(starts, said, strict=True):
            yield replace(row, path=path, start=start / RATE, end=(start + len(wave)) / RATE)


def _five_minutes(waves: Iterable[Wave], rng: random.Random) -> Iterator[Wave]:
    part: list[Wave] = []
    for wave in waves:
        part += [wave, np.zeros(int(rng.uniform(0.1, 0.8) * RATE), np.float32)]
        if sum(map(len, part)) > 300 * RATE:
            yield np.concatenate(part)
            part = []
    if part:
        yield np.concatenate(part)
