"""Listens for the answer to a prompt, and cuts it out as a clip."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import inf

import numpy as np

from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.events.inputs import Reading
from companion.events.meanings import Asked
from companion.hearing.fusion import Context, Posterior
from companion.hearing.recogniser import Recogniser
from companion.hearing.segmentation import CONTEXT_AFTER_S, CONTEXT_BEFORE_S, Recognition
from companion.practice.learning import is_right

PATIENCE_S = 7.0
_LONGEST_S = 6.0  # of speech that does not pause
_PAUSE_S = 1.0  # of quiet after the phrase, in case there is more
_SHORTEST_S = 0.15
_PAST_OWN_VOICE_S = 0.3  # less than this may be its ring


@dataclass(frozen=True)
class Take:
    """What was said, whatever it sounds like."""

    span: Span
    samples: Samples
    posteriors: tuple[Posterior, ...]  # of each part between pauses


class Prompter:
    def __init__(
        self,
        recogniser: Recogniser,
        blocks: Iterable[tuple[float, Samples]],
        is_speaking: Callable[[], bool] = lambda: False,
    ) -> None:
        """`blocks` come with their times, and `is_speaking` tells whether the device is."""
        self._recogniser = recogniser
        self._blocks = iter(blocks)
        self._is_speaking = is_speaking
        self._now = -inf

    def take(
        self,
        wanted: Reading | None = None,
        asked: Asked | None = None,
        is_called_off: Callable[[], bool] = lambda: False,
    ) -> Take | None:
        """None if nobody spoke. It does not wait for more once it has heard what is `wanted`."""
        recogniser, parts, asked_at = self._recogniser, list[tuple[Span, Posterior]](), self._now

        def observe(span: Span, recognition: Recognition) -> None:
            # An answer is not kept, so a quick one need not be cleared of the device's voice.
            is_answer = asked and recognition.posterior.log_odds >= 0
            spoken = span if is_answer else self._by_a_person(span)
            if span.start >= asked_at and (is_answer or spoken.seconds > _SHORTEST_S):
                parts.append((spoken, recognition.posterior))

        recogniser.observer, waits_from = observe, None
        recogniser.set_context(Context(asked, names=recogniser.context.names))
        for _ in self._hearing():
            if is_called_off():
                break
            if waits_from is None or self._is_speaking():
                waits_from = self._now
            deadline = parts[-1][0].end + _PAUSE_S if parts else waits_from + PATIENCE_S
            if parts and wanted and is_right(parts[-1][1], wanted):
                deadline, parts[:] = parts[-1][0].end + CONTEXT_AFTER_S, parts[-1:]
            if self._now > deadline and not recogniser.is_in_speech:
                break
            if self._now > waits_from + PATIENCE_S + _LONGEST_S:
                break
        recogniser.observer = None
        if not parts:
            return None
        span = Span(parts[0][0].start, parts[-1][0].end)
        excerpt = Span(span.start - CONTEXT_BEFORE_S, span.end + CONTEXT_AFTER_S)
        start = min(span.start, max(excerpt.start, recogniser.own_voice_until(span)))
        return Take(span, recogniser.excerpt(Span(start, excerpt.end)), tuple(p for _, p in parts))

    def wait(self, is_called_off: Callable[[], bool]) -> None:
        """Until the device has spoken."""
        for _ in self._hearing():
            if is_called_off() or not self._is_speaking():
                return

    def _hearing(self) -> Iterator[None]:
        for t, block in self._blocks:
            self._recogniser.feed(block, t)
            self._now = t + len(block) / RATE
            yield

    def room(self, seconds: float) -> Samples:
        blocks = []
        for _, block in self._blocks:
            blocks.append(block)
            if sum(map(len, blocks)) >= seconds * RATE:
                break
        return np.concatenate(blocks)

    def _by_a_person(self, span: Span) -> Span:
        """The device's own voice is never kept, nor what it may be in."""
        until = self._recogniser.own_voice_until(span)
        if until <= span.start + 0.1:
            return span
        return Span(until if span.end > until + _PAST_OWN_VOICE_S else span.end, span.end)
