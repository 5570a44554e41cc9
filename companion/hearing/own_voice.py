"""Keeps the device from taking its own sentences for a player's."""

from collections import deque
from dataclasses import dataclass, replace

from companion.events.inputs import Reading
from companion.hearing.sound import Span
from companion.language.spelling import words_of

ECHO_S = 0.15  # the loudspeaker's delay and the room's ring


@dataclass(frozen=True)
class OwnSentence:
    span: Span
    words: frozenset[str]

    def could_explain(self, reading: Reading) -> bool:
        """A misheard echo keeps some of its words, unless it is one short word."""
        words = reading.text.split()
        is_short = len(words) == 1 and words != ["olsen"]
        return is_short or not self.words.isdisjoint(words)


class OwnVoice:
    """It is told times on the table's clock, which runs on through breaks in the stream."""

    def __init__(self) -> None:
        self._sentences: deque[OwnSentence] = deque(maxlen=16)
        self.clock_offset = 0.0

    def speaks(self, began: float, ended: float, text: str) -> None:
        self._sentences.append(OwnSentence(Span(began, ended + ECHO_S), frozenset(words_of(text))))

    def stops(self, t: float) -> None:
        """The last sentence was cut short."""
        last = self._sentences[-1]
        self._sentences[-1] = replace(
            last, span=Span(last.span.start, min(last.span.end, t + ECHO_S))
        )

    def during(self, span: Span) -> list[OwnSentence]:
        """Takes and gives the stream's times."""
        offset = self.clock_offset
        return [
            replace(sentence, span=Span(sentence.span.start - offset, sentence.span.end - offset))
            for sentence in self._sentences.copy()  # another thread may be adding to it
            if sentence.span.start < span.end + offset and span.start + offset < sentence.span.end
        ]
