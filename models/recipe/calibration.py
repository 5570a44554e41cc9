"""Fits the thresholds: the weights that best tell moves from talk on the validation set."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from companion.audio.recordings import read_whole
from companion.evaluation.manifest import NOISE, TALK, read_manifest
from companion.events.meanings import Meaning
from companion.hearing.ear import STEP
from companion.hearing.evidence import Candidate, Clue, Evidence
from companion.hearing.interpreter import Interpreter, Models
from companion.hearing.second_opinion import SecondOpinion
from companion.hearing.sound import CONTEXT_AFTER_S, CONTEXT_BEFORE_S
from companion.hearing.speech_model import Opinion
from companion.hearing.thresholds import Thresholds, Weights
from companion.language.grammar import Grammar
from companion.language.parser import parse
from models.recipe import stand_ins
from models.recipe.clips import RATE, Clip, to_pcm, trim
from models.recipe.kitchen import HALVES, half_of
from models.recipe.scenes import Rng, Scenes

# How often each clip is heard, in a new room and noise each time.
_SYNTHETIC_DRAWS = {"kokoro": 5, "piper": 1, "espeak": 1}
_NORWEGIAN_DRAWS = 2
_STAND_IN_DRAWS = 80  # each gives a card of every rank
_FOREIGN_CLIPS = 400
_LONGEST_FOREIGN = 3 * RATE
# What taking talk for a move costs, where missing a move costs 1. A table has far more ordinary
# talk than this set. Vosk alone gets no such costs, since it misses too much as it is.
_COST_IN_SYNTHETIC_TALK = 2.0
_COST_IN_HUMAN_TALK = 5.0
# The clues are drawn a little toward these, which settles those that the set has few examples of.
_ALONE: Weights = {
    Clue.UNUSUAL: -1,
    Clue.TALK_BEFORE: -4,
    Clue.TALK_AFTER: -4,
    Clue.LAID_BESIDE_TALK: 3,
    Clue.FIRST_MARGIN: 0.6,
    Clue.FIRST_BEHIND: -0.3,
}
_TOGETHER: Weights = _ALONE | {
    Clue.FIRST_MARGIN: 0.25,
    Clue.SECOND_MARGIN: 0.4,
    Clue.SECOND_BEHIND: -0.3,
    Clue.SECOND_AS_TALK_ABOUT: -0.4,
    Clue.NEW_NAME: -1,
}
_PULL = 1.0


@dataclass(frozen=True)
class Example:
    """One utterance, as Vosk found it."""

    source: str
    meanings: tuple[Meaning, ...]  # none for talk
    first: Opinion
    second: Opinion


def _is_synthetic(source: str) -> bool:
    return source.partition("/")[0] in _SYNTHETIC_DRAWS


def norwegian_talk(speech: Path, half: str = HALVES[0]) -> list[Clip]:
    """Half of the test speech's other words: by default, the half for calibrating."""
    rows = [row for row in read_manifest(speech / "manifest.tsv") if row.language != "sv"]
    return [
        Clip(to_pcm(wave), (), f"norwegian/{row.text}")
        for row in rows
        if row.meaning == TALK and half_of(row) == half
        if RATE // 5 < len(wave := trim(read_whole(row.path))) < _LONGEST_FOREIGN
    ]


def examples(
    models: Models, spoken: Sequence[Clip], norwegian: Sequence[Clip], held_out: Scenes
) -> Iterator[Example]:
    """`spoken` are the validation lines, each with its text after the first slash of its source."""
    interpreter = Interpreter(models, SecondOpinion(models.second_opinion), ())
    short = [clip for clip in held_out.clips if len(clip.samples) < _LONGEST_FOREIGN]
    foreign = random.Random(0).sample(short, min(len(short), _FOREIGN_CLIPS))
    clips = [clip for clip in spoken for _ in range(_SYNTHETIC_DRAWS[clip.source.split("/")[0]])]
    said = [(clip, _meanings(clip)) for clip in clips]
    said += [(clip, ()) for clip in [*norwegian] * _NORWEGIAN_DRAWS + foreign]
    for number, (clip, meanings) in enumerate(said):
        yield from _heard(interpreter, clip, meanings, held_out, np.random.default_rng(number))


def human_games(models: Models, norwegian: Sequence[Clip], held_out: Scenes) -> Iterator[Example]:
    for draw, (interpreter, chosen, rng) in enumerate(
        stand_ins.draws(models, norwegian, _STAND_IN_DRAWS)
    ):
        rooms = np.random.default_rng([_STAND_IN_DRAWS, draw])
        for clip in [
            *stand_ins.announcements(chosen, rng),
            *stand_ins.talk(norwegian, chosen, rng),
        ]:
            yield from _heard(interpreter, clip, _meanings(clip), held_out, rooms)


def _meanings(clip: Clip) -> tuple[Meaning, ...]:
    reading = parse(clip.source.partition("/")[2])
    return reading.meanings if reading else ()


def _heard(
    interpreter: Interpreter, clip: Clip, meanings: tuple[Meaning, ...], scenes: Scenes, rng: Rng
) -> Iterator[Example]:
    scene, source = scenes.alone(clip, rng), clip.source
    start, end = np.flatnonzero(scene.speaking)[[0, -1]] / 100
    wave = scene.wave / np.float32(32768)
    first = interpreter.first
    first.begin_at(0)
    found = [first.feed(wave[at : at + STEP])[1] for at in range(0, len(wave), STEP)]
    for utterance in filter(None, [*found, first.finish()]):
        began, ended = utterance.span.start, utterance.span.end
        share = (min(end, ended) - max(start, began)) / (end - start + 0.01)
        if 0 < share < 0.6 and (meanings or _is_synthetic(source)):
            continue  # the ear would join it to the rest
        cut = max(0, int((began - CONTEXT_BEFORE_S) * RATE)), int((ended + CONTEXT_AFTER_S) * RATE)
        yield Example(
            source if share > 0 else NOISE,
            meanings if share > 0 else (),
            utterance.opinion,
            interpreter.second_opinion(wave[slice(*cut)], utterance.opinion, roll_call=True),
        )


def fit(heard: Sequence[Example]) -> Thresholds:
    candidates = Evidence(Grammar(roll_call=True)).candidates
    alone = ((candidates(each.first, None), each.meanings, 1.0) for each in heard)
    together = ((candidates(e.first, e.second), e.meanings, _cost(e)) for e in heard)
    return Thresholds(_weights(alone, _ALONE), _weights(together, _TOGETHER))


def _cost(said: Example) -> float:
    if said.meanings:
        return 1
    return _COST_IN_SYNTHETIC_TALK if _is_synthetic(said.source) else _COST_IN_HUMAN_TALK


def _weights(
    heard: Iterable[tuple[list[Candidate], tuple[Meaning, ...], float]], expected: Weights
) -> Weights:
    """Logistic regression over each utterance's readings and talk, whose score is zero."""
    choices = [each for each in heard if each[0]]
    most = 1 + max(len(candidates) for candidates, *_ in choices)
    clues = torch.zeros(len(choices), most, len(Clue), dtype=torch.float64)
    offered, right = (torch.zeros(len(choices), most, dtype=torch.bool) for _ in range(2))
    for number, (candidates, meanings, _) in enumerate(choices):
        places = number, slice(1, 1 + len(candidates))
        clues[places] = torch.tensor([[c.clues.get(clue, 0) for clue in Clue] for c in candidates])
        right[places] = torch.tensor([c.reading.meanings == meanings for c in candidates])
        offered[number, : 1 + len(candidates)] = True
    right[:, 0] = ~right.any(1)
    costs = torch.tensor([cost for *_, cost in choices]).double()
    prior = torch.tensor([expected.get(clue, 0) for clue in Clue], dtype=torch.float64)
    weights = prior.clone().requires_grad_()
    optimiser = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        chances = (clues @ weights).masked_fill(~offered, -torch.inf).softmax(1)
        # Some clips are badly spoken, so no single one may cost more than a little.
        total = -costs @ ((chances * right).sum(1) + 0.003).log()
        total = total + _PULL * (weights - prior).square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return {clue: round(weight, 3) for clue, weight in zip(Clue, weights.tolist(), strict=True)}
