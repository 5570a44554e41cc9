"""Plays recordings to the recogniser, and keeps what it made of them."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.clips.manifest import labels_in_play
from companion.events.meanings import Asked
from companion.hearing.fusion import Context, Decision, Posterior
from companion.hearing.recogniser import STEP, Recogniser

_SILENCE_AFTER = np.zeros(RATE // 2, np.float32)

Questions = Iterable[tuple[float, Asked | None]]  # in order: from each second on, what is asked


@dataclass(frozen=True)
class Guess:
    """The best reading of one utterance, whether or not it was taken."""

    span: Span
    labels: list[str]
    log_odds: float
    decision: Decision
    delay_from: float = 0.0  # when it would be known live: the audio so far plus the work on it


@dataclass
class Listened:
    guesses: list[Guess] = field(default_factory=list)
    seconds: float = 0.0
    cpu_seconds: float = 0.0

    @property
    def labels(self) -> list[str]:
        return [label for g in self.guesses if g.decision is Decision.TAKE for label in g.labels]


def listen(
    recogniser: Recogniser,
    blocks: Iterable[Samples],
    questions: Questions = (),
    roll_call: bool = False,
) -> Listened:
    result = Listened()
    posteriors: list[tuple[Span, Posterior]] = []
    recogniser.observer = lambda span, found: posteriors.append((span, found.posterior))

    def expect(asked: Asked | None) -> None:
        recogniser.set_context(Context(asked, roll_call, recogniser.context.names))

    expect(None)
    fed, to_ask = 0, deque(questions)
    asked: Asked | None = None
    awaited = asked

    def collect(work_s: float) -> None:
        nonlocal awaited
        result.cpu_seconds += work_s
        for span, posterior in posteriors:
            if posterior.readings:
                said = labels_in_play(posterior.readings[0], awaited)
                known = fed / RATE + work_s
                result.guesses.append(
                    Guess(span, said, posterior.log_odds, posterior.decision, known)
                )
                if (
                    said and posterior.decision is Decision.TAKE
                ):  # as in play, an eight awaits its suit
                    awaited = Asked.SUIT if said[-1].endswith(" 8") else asked
                    expect(awaited)
        posteriors.clear()

    try:
        for block in _as_live(chain(blocks, [_SILENCE_AFTER])):
            while to_ask and to_ask[0][0] <= fed / RATE:
                _, asked = to_ask.popleft()
                expect(awaited := asked)
            started = time.process_time()
            recogniser.feed(block, fed / RATE)
            fed += len(block)
            collect(time.process_time() - started)
    finally:
        started = time.process_time()
        recogniser.finish()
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
