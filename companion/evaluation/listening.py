"""Plays recordings to the ear, and keeps what it made of them."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.events.inputs import Reading
from companion.events.labels import labels
from companion.events.meanings import Asked, answers
from companion.hearing.ear import STEP, Ear
from companion.hearing.judge import Outcome, Verdict

_SILENCE_AFTER = np.zeros(RATE // 2, np.float32)

Questions = Iterable[tuple[float, Asked | None]]  # in order: from each second on, what is asked


@dataclass(frozen=True)
class Guess:
    """The best reading of one utterance, whether or not it was taken."""

    span: Span
    labels: list[str]
    surplus: float
    outcome: Outcome
    delay_from: float = 0.0  # when it would be known live: the audio so far plus the work on it


@dataclass
class Listened:
    guesses: list[Guess] = field(default_factory=list)
    seconds: float = 0.0
    cpu_seconds: float = 0.0

    @property
    def labels(self) -> list[str]:
        return [label for g in self.guesses if g.outcome is Outcome.TAKE for label in g.labels]


def labels_in_play(reading: Reading, asked: Asked | None) -> list[str]:
    """A bare answer means something only to the question that waits for it."""
    if not reading.is_bare_answer:
        return labels(reading.meanings)
    return labels(meaning for meaning in reading.meanings if answers(meaning) is asked)


def listen(
    ear: Ear, blocks: Iterable[Samples], questions: Questions = (), roll_call: bool = False
) -> Listened:
    result = Listened()
    verdicts: list[tuple[Span, Verdict]] = []
    ear.onlooker = lambda span, verdict: verdicts.append((span, verdict))
    ear.expect(None, roll_call)
    fed, to_ask = 0, deque(questions)
    asked: Asked | None = None
    awaited = asked

    def collect(work_s: float) -> None:
        nonlocal awaited
        result.cpu_seconds += work_s
        for span, verdict in verdicts:
            if verdict.readings:
                said = labels_in_play(verdict.readings[0], awaited)
                known = fed / RATE + work_s
                result.guesses.append(Guess(span, said, verdict.surplus, verdict.outcome, known))
                if said and verdict.outcome is Outcome.TAKE:  # as in play, an eight awaits its suit
                    awaited = Asked.SUIT if said[-1].endswith(" 8") else asked
                    ear.expect(awaited, roll_call)
        verdicts.clear()

    try:
        for block in _as_live(chain(blocks, [_SILENCE_AFTER])):
            while to_ask and to_ask[0][0] <= fed / RATE:
                _, asked = to_ask.popleft()
                ear.expect(awaited := asked, roll_call)
            started = time.process_time()
            ear.feed(block, fed / RATE)
            fed += len(block)
            collect(time.process_time() - started)
    finally:
        started = time.process_time()
        ear.finish()
        collect(time.process_time() - started)
    result.seconds = (fed - len(_SILENCE_AFTER)) / RATE
    return result


def _as_live(blocks: Iterable[Samples]) -> Iterator[Samples]:
    waiting = np.zeros(0, np.float32)
    for block in blocks:
        waiting = np.concatenate([waiting, block])
        whole = len(waiting) - len(waiting) % STEP
        yield from waiting[:whole].reshape(-1, STEP)
        waiting = waiting[whole:]
    yield waiting
