"""Known speech, as the real recogniser hears it: untaught, and after all kinds of practice."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from companion.base.span import Span
from companion.events.meanings import Meaning
from companion.hearing import adaptation
from companion.hearing.adaptation import Example
from companion.hearing.decoding.nbest import NBests, Words
from companion.hearing.fusion import Context
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import BACKGROUND, ModelFolder
from companion.hearing.recogniser import Recogniser
from companion.hearing.segmentation import Recognition
from companion.language.parser import parse
from companion.practice.prompts import PRACTISED_WORDS
from models.recipe.augment.scenes import Rng, Scene, Scenes
from models.recipe.data import stand_ins
from models.recipe.data.clips import Clip, Wave
from models.recipe.data.households import (
    CARDS,
    PRACTISED_MOVES,
    SEATS,
    UNPRACTISED,
    Household,
    Households,
    Speaker,
)
from models.recipe.data.norwegian import LONGEST_TALK

# How often each clip is heard, in a new room and noise each time.
_SYNTHETIC_DRAWS = {"kokoro": 4, "piper": 1, "espeak": 1}
_NORWEGIAN_DRAWS = 2
_FOREIGN_CLIPS = 400
_STAND_IN_DRAWS = 60  # each gives a card of every rank
_CARDS_PRACTISED = (52, 52, 26, 52, 8, 52, 52, 16, 52, 4, 52, 26, 52, 52, 12, 52)  # by household
_NOISE_BELOW_DB = ((8, 22), (2, 16))  # in play; the network knows this noise, so it must be loud
_LEAST_SHARE = 0.6  # of the speech; the recogniser would join less to the rest


@dataclass(frozen=True)
class Trial:
    """One segment."""

    source: str  # the kind of speech
    meanings: tuple[Meaning, ...]  # none for talk and noise
    nbests: NBests
    lexicon: Lexicon = field(default_factory=Lexicon)
    examples: dict[str, float] = field(default_factory=dict)  # of each taught word

    @property
    def is_synthetic(self) -> bool:
        return self.source in _SYNTHETIC_DRAWS


def of_lines(
    models: ModelFolder, lines: Sequence[Clip], norwegian: Sequence[Clip], held_out: Scenes
) -> Iterator[Trial]:
    """Synthetic lines and human talk. Each half is heard after practice on the other's lines."""
    short = [clip for clip in held_out.clips if len(clip.samples) < LONGEST_TALK]
    foreign = random.Random(0).sample(short, min(len(short), _FOREIGN_CLIPS))
    for half in (0, 1):
        recogniser, rng = Recogniser(models), np.random.default_rng(half)
        practised = [
            (tuple(clip.text.split()), held_out.alone(clip, rng).wave)
            for clip in lines[1 - half :: 2]
            if PRACTISED_WORDS.issuperset(clip.text.split()) and parse(clip.text)
        ]
        _teach(recogniser, practised)
        for clip in lines[half::2]:
            for _ in range(_SYNTHETIC_DRAWS[clip.corpus]):
                yield from _heard(recogniser, held_out.alone(clip, rng), clip.corpus, clip.text)
        for clip in [*norwegian[half::2]] * _NORWEGIAN_DRAWS + foreign[half::2]:
            yield from _heard(recogniser, held_out.alone(clip, rng), "talk", "")


def of_stand_ins(
    models: ModelFolder, norwegian: Sequence[Clip], held_out: Scenes
) -> Iterator[Trial]:
    for draw, (chosen, rng) in enumerate(stand_ins.draws(norwegian, _STAND_IN_DRAWS)):
        recogniser = Recogniser(models, lexicon=stand_ins.lexicon(chosen))
        rooms = np.random.default_rng([_STAND_IN_DRAWS, draw])
        for clip in [
            *stand_ins.announcements(chosen, rng),
            *stand_ins.talk(norwegian, chosen, rng),
        ]:
            yield from _heard(recogniser, held_out.alone(clip, rooms), clip.corpus, clip.text)


def of_households(
    models: ModelFolder, households: Households, norwegian: Sequence[Clip], held_out: Scenes
) -> Iterator[Trial]:
    for draw, (below_db, cards) in enumerate(product(_NOISE_BELOW_DB, _CARDS_PRACTISED)):
        rng, noises = random.Random(draw), np.random.default_rng(draw)
        household = households.draw(rng)
        recogniser = Recogniser(models, lexicon=household.lexicon)
        _teach(recogniser, _practice(household, cards, held_out, rng, noises))
        for source, speaker, words, text in _play(household, rng):
            wave = household.says(speaker, words, rng, practising=False)
            scene = held_out.at_a_table(wave, noises.uniform(*below_db), noises)
            yield from _heard(recogniser, scene, source, text)
        for clip in rng.sample(norwegian, min(len(norwegian), 15)):
            yield from _heard(recogniser, held_out.alone(clip, noises), "talk", "")


def _practice(
    household: Household, cards: int, scenes: Scenes, rng: random.Random, noises: Rng
) -> Iterator[tuple[Words, Wave]]:
    """Fewer than a round's half stand for corrections, which are all of cards."""
    moves = [move for move in PRACTISED_MOVES for _ in range(SEATS * (cards >= len(CARDS) // 2))]
    for number, words in enumerate([*rng.sample(CARDS, cards), *moves]):
        wave = household.says(household.seats[number % SEATS], words, rng, practising=True)
        yield words, scenes.at_a_table(wave, noises.uniform(16, 26), noises).wave


def _play(household: Household, rng: random.Random) -> Iterator[tuple[str, Speaker, Words, str]]:
    """Who says which words, and the text that they mean."""
    phrases = [
        *rng.choices(CARDS, k=44),
        *((*card, "olsen") for card in rng.choices(CARDS, k=4)),
        *(card[:1] for card in rng.choices(CARDS, k=3)),
        *PRACTISED_MOVES * 5,
        *UNPRACTISED * 2,
    ]
    for words in phrases:
        yield "household", rng.choice(household.seats), words, " ".join(words)
    for words in rng.choices(CARDS, k=10):
        yield "guest", rng.choice(household.guests), words, " ".join(words)
    for number in range(50):
        talk = rng.choices(household.other_words, k=rng.choice([1, 1, 2, 2, 3]))
        if number % 4 == 0:  # real talk is full of the game's small words
            talk.insert(rng.randint(0, len(talk)), rng.choice(sorted(household.stand_ins)))
        yield "household", rng.choice(household.seats), tuple(talk), ""


def _teach(recogniser: Recogniser, said: Iterable[tuple[Words, Wave]]) -> None:
    builder = recogniser.builder
    assert builder.network
    examples = [Example(words, builder.network.frames(x / np.float32(32768))) for words, x in said]
    background = adaptation.read_background(builder.models.path / BACKGROUND)
    builder.teach(adaptation.fit(examples, background, builder.lexicon) if examples else None)


def _heard(recogniser: Recogniser, scene: Scene, source: str, text: str) -> Iterator[Trial]:
    found: list[tuple[Span, Recognition]] = []
    recogniser.observer = lambda span, recognition: found.append((span, recognition))
    recogniser.set_context(Context(roll_call=source in _SYNTHETIC_DRAWS or source == "talk"))
    recogniser.feed(scene.wave / np.float32(32768), 0)
    recogniser.finish()
    start, end = np.flatnonzero(scene.speaking)[[0, -1]] / 100
    reading, (_, decoder) = parse(text), recogniser.builder.newest
    for span, recognition in found:
        share = (min(end, span.end) - max(start, span.start)) / (end - start + 0.01)
        if recognition.nbests and not (text and 0 < share < _LEAST_SHARE):
            yield Trial(
                source if share > 0 else "noise",
                reading.meanings if reading and share > 0 else (),
                recognition.nbests,
                recogniser.builder.lexicon,
                decoder.layer.examples if decoder.layer else {},
            )
