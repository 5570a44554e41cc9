"""The taught layer: how one family says the words that it has practised.

Each phone of a taught word gets a unit of its own, which starts out as the shipped phone and is
lifted or lowered by one linear layer on the frozen encoder's frames. The shipped units stay as they
are, so no other word and no other voice is forgotten.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import exp
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from companion.base.samples import Samples
from companion.hearing.decoding.ctc import EMBEDDING_STEPS, FRAME_S, Frames
from companion.hearing.decoding.nbest import Words
from companion.hearing.lexicon import WORD_COST, Lexicon, Sounds
from companion.language.phones import PHONES, UNITS

_LEAST_LOG_PROB = -6.0  # that a unit starts from, however unlike its phone the sound is
_FIRST_BIAS = -1.0
_BIAS_INPUT = 5.0  # so that the bias learns as fast as the weights together
_STEPS = 15
_STEP_SIZE = 0.015
_DECAY = 6.0
_BACKGROUND_WEIGHT = 0.3
_OTHER_WORDS = 0.1  # the odds, a frame, of more speech before or after the words
_CLEARLY_THERE = -0.7  # a unit's log probability
_SLOW_PHONE_S = 0.15
_BATCH = 64
_REHEARSED = 16  # examples of each word that stay in memory


@dataclass(frozen=True, eq=False)
class Example:
    words: Words  # none for talk or noise
    frames: Frames
    weight: float = 1.0


def read_background(path: Path) -> Example:
    """Frames of other speech and noise, in which no taught unit must be heard."""
    with np.load(path) as stored:
        frames = Frames(stored["log_probs"].astype(np.float32), stored["embeddings"])
    return Example((), frames, _BACKGROUND_WEIGHT)


@dataclass(frozen=True, eq=False)
class TaughtLayer:
    phones: dict[str, tuple[int, ...]]  # of each taught word, in the order of the units
    examples: dict[str, float]  # how many of each it has had
    weights: Samples
    bias: Samples
    centre: Samples  # of the background's embeddings
    rehearsal: Sequence[Example]  # to learn again from, together with a correction

    def sounds(self, lexicon: Lexicon) -> Callable[[str], Sounds]:
        taught = {word: {units: WORD_COST} for word, units in _units(self.phones).items()}
        return lambda word: taught.get(word) or lexicon.sounds(word)

    def apply(self, frames: Frames) -> tuple[Samples, float]:
        """The log probabilities of the shipped units and then the taught ones, and how much
        likelier the sound is with both."""
        taught = _start(frames.log_probs, self.phones) + self.bias
        taught += frames.embeddings.astype(np.float32) @ self.weights / EMBEDDING_STEPS
        both = np.concatenate([frames.log_probs, taught], axis=1)
        lift = np.log(np.exp(both).sum(axis=1, keepdims=True))
        return both - lift, float(lift.sum())

    def onsets(self, log_probs: Samples) -> dict[str, float]:
        """For each word that is there, seconds into the sound before which it hardly began."""
        frames, peaks, found = log_probs.argmax(axis=0), log_probs.max(axis=0), {}
        for word, units in _units(self.phones).items():
            place = int(peaks[list(units)].argmax())
            if peaks[units[place]] > _CLEARLY_THERE:
                found[word] = float(frames[units[place]] * FRAME_S - (place + 1) * _SLOW_PHONE_S)
        return found

    def takes(self) -> Iterator[tuple[str, NDArray[np.int8]]]:
        """Each word of the rehearsal, with the embeddings of where it is said."""
        units = _units(self.phones)
        for examples in _batched([example for example in self.rehearsal if example.words]):
            _, shares = _Batch(examples, self.phones).aligned(self.weights, self.bias)
            for example in examples:
                own, shares = np.split(shares, [len(example.frames.log_probs)])
                peaks = own.argmax(axis=0)
                for word in example.words:
                    first, last = (peaks[units[word][end] - len(UNITS)] for end in (0, -1))
                    yield word, example.frames.embeddings[max(0, first - 1) : max(first, last) + 2]


def fit(examples: Sequence[Example], background: Example, lexicon: Lexicon) -> TaughtLayer:
    """By the CTC loss, in a few steps of Adam. Some example must have words."""
    counts = Counter[str]()
    for example in examples:
        counts.update(dict.fromkeys(example.words, example.weight))
    phones = {word: lexicon.phones(word) for word in sorted(counts)}
    centre = background.frames.embeddings.mean(axis=0, dtype=np.float32) / EMBEDDING_STEPS
    spoken = sorted((e for e in examples if e.words), key=lambda e: len(e.frames.log_probs))
    others = [background, *(e for e in examples if not e.words)]
    batches = [_Batch(some, phones) for group in (spoken, others) for some in _batched(group)]
    weights = np.zeros((len(centre) + 1, sum(map(len, phones.values()))), np.float32)
    mean, power = np.zeros_like(weights), np.zeros_like(weights[0])
    for step in range(1, _STEPS + 1):
        gradient = 2 * _DECAY * weights
        for batch in batches:
            by_weight, by_bias = batch.gradient(*_uncentred(weights, centre))
            gradient[:-1] += by_weight - np.outer(centre, by_bias)
            gradient[-1] += _BIAS_INPUT * by_bias
        mean += 0.1 * (gradient - mean)
        power += 0.001 * (np.square(gradient).mean(axis=0) - power)
        spread = np.sqrt(power / (1 - 0.999**step)) + 1e-8
        weights -= _STEP_SIZE / (1 - 0.9**step) * mean / spread
    by_weight, by_bias = _uncentred(weights, centre)
    centre *= EMBEDDING_STEPS
    return TaughtLayer(phones, dict(counts), by_weight, by_bias, centre, rehearsal(examples))


class _Batch:
    """Examples that all have words, or that all have none."""

    def __init__(self, examples: Sequence[Example], phones: dict[str, tuple[int, ...]]) -> None:
        self._examples, self._phones = examples, phones
        lengths = np.array([len(e.frames.log_probs) for e in examples])
        self._weights = np.repeat([e.weight for e in examples], lengths).astype("f4")[:, None]
        self._is_frame = np.arange(lengths.max()) < lengths[:, None]
        units = _units(phones)
        self._spelt = [[u - len(UNITS) for w in e.words for u in units[w]] for e in examples]

    def gradient(self, weights: Samples, bias: Samples) -> tuple[Samples, Samples]:
        inputs = self._inputs()
        chances, shares = self.aligned(weights, bias, inputs)
        errors = (chances - shares) * self._weights
        return inputs.T @ errors / EMBEDDING_STEPS, errors.sum(axis=0)

    def aligned(
        self, weights: Samples, bias: Samples, inputs: Samples | None = None
    ) -> tuple[Samples, Samples]:
        """Each frame's chance of each taught unit: by its sound, and given the words too."""
        inputs = self._inputs() if inputs is None else inputs
        log_probs = np.concatenate([e.frames.log_probs for e in self._examples], dtype=np.float32)
        odds = np.exp(_start(log_probs, self._phones) + inputs @ (weights / EMBEDDING_STEPS) + bias)
        total = 1 + odds.sum(axis=1, keepdims=True)
        if not self._spelt[0]:
            return odds / total, np.zeros_like(odds)
        blank = np.exp(log_probs[:, : PHONES.start]).sum(axis=1, keepdims=True)
        outside = blank + _OTHER_WORDS * (1 - blank)
        columns = np.concatenate([odds, blank, outside], axis=1) / total
        return columns[:, :-2], _occupancy(columns, self._is_frame, self._spelt)[:, :-2]

    def _inputs(self) -> Samples:
        """Not kept, since they take four times the room."""
        return np.concatenate([e.frames.embeddings for e in self._examples], dtype=np.float32)


def _occupancy(chances: Samples, is_frame: NDArray[np.bool_], spelt: list[list[int]]) -> Samples:
    """CTC's forward and backward pass: each frame's share in each column, given its spelling.

    The last two columns are the blank between units, and whatever lies outside the words.
    """
    count, columns = len(spelt), chances.shape[1]
    ends = np.array([2 * len(units) for units in spelt])[:, None]
    places = np.arange(ends.max() + 1)
    states = np.where((places == 0) | (places >= ends), columns - 1, columns - 2)
    for row, units in zip(states, spelt, strict=True):
        row[1 : 2 * len(units) : 2] = units
    fits = np.zeros((*is_frame.shape, len(places)))
    fits[:] = (places == ends)[:, None]  # a short example waits in its last state
    rows = np.nonzero(is_frame)[0]
    fits[is_frame] = np.take_along_axis(chances, states[rows], 1) + 1e-12
    fits = (fits * (places <= ends)[:, None]).transpose(1, 0, 2).copy()
    may_skip = places[2:] % 2
    shares = np.empty_like(fits)
    reach = np.tile(places < 2, (count, 1)).astype(float)
    for share, fit_now in zip(shares, fits, strict=True):
        share[:] = reach = reach * fit_now
        reach[:, 1:] += share[:, :-1]
        reach[:, 2:] += share[:, :-2] * may_skip
    reach = ((places == ends) | (places == ends - 1)).astype(float)
    for share, fit_now in zip(shares[::-1], fits[::-1], strict=True):
        share *= reach
        after = reach * fit_now
        reach = after.copy()
        reach[:, :-1] += after[:, 1:]
        reach[:, :-2] += after[:, 2:] * may_skip
    shares /= shares.sum(axis=2, keepdims=True) + 1e-300
    by_column = shares.astype(np.float32).transpose(1, 0, 2) @ np.eye(columns, dtype="f4")[states]
    return np.asarray(by_column[is_frame])


def _units(phones: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
    numbers = iter(range(len(UNITS), len(UNITS) + sum(map(len, phones.values()))))
    return {word: tuple(next(numbers) for _ in each) for word, each in phones.items()}


def _start(log_probs: Samples, phones: dict[str, tuple[int, ...]]) -> Samples:
    floored: Samples = np.log(np.exp(log_probs) + np.float32(exp(_LEAST_LOG_PROB)))
    return floored.take([phone for each in phones.values() for phone in each], axis=1)


def _uncentred(weights: Samples, centre: Samples) -> tuple[Samples, Samples]:
    return weights[:-1], _FIRST_BIAS + _BIAS_INPUT * weights[-1] - centre @ weights[:-1]


def _batched(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    return (examples[at : at + _BATCH] for at in range(0, len(examples), _BATCH))


def rehearsal(examples: Sequence[Example]) -> list[Example]:
    """The latest, as far as some word of each still lacks examples."""
    kept, counts = [], Counter[str]()
    for example in reversed(examples):
        if any(counts[word] < _REHEARSED for word in example.words or [""]):
            kept.append(example)
            counts.update(example.words or [""])
    return kept[::-1]
