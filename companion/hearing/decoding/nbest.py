"""What the decoders share: what talk costs, and the form of a result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np

from companion.base.samples import Samples
from companion.base.span import Span
from companion.language.phones import BLANK, PHONES, SILENCE, UNITS

Words = tuple[str, ...]

# Costs and margins are natural logarithms of odds: a margin of 2.3 is ten to one.
BESIDE_COST = 1.0  # for reading a move as only a part of what was said
TALK_COST = 1.0  # for each frame with a phone in it, when the sound is read as other talk
UNLISTED_BEHIND = 8.0  # the best wording in a search
STOPS = {UNITS.index(stop) for stop in "ptk"}  # each begins with a silence that is no pause


def blank_and_talk(log_probs: Samples) -> tuple[Samples, Samples]:
    """For each frame, the log probability of no phone, and that of its best reading as talk."""
    blank = np.logaddexp(log_probs[:, SILENCE], log_probs[:, BLANK])
    return blank, np.maximum(blank, log_probs[:, PHONES.start :].max(axis=1) - TALK_COST)


@dataclass(frozen=True)
class NBest:
    """One decoder's wordings of a segment. Other talk beside a move is the word UNKNOWN."""

    margins: dict[Words, float]  # how much better each fits the sound than any other talk would
    floor: float  # no wording that is left out fits better than this
    # Vosk does not tell the rest.
    ceiling: float = 0.0  # the margin of a wording that were certain
    goes_on: bool = False  # speech is heard to the very end of the sound
    entropy: float = 0.0  # of the frames with a phone; noise raises it

    @property
    def best(self) -> float:
        return max(self.margins.values(), default=self.floor)

    def margin(self, words: Words) -> float:
        return self.margins.get(words, self.floor)

    def with_margins(self, others: Mapping[Words, float]) -> "NBest":
        """Of two margins for one wording, the better holds."""
        better = {w: x for w, x in others.items() if x > self.margins.get(w, -inf)}
        margins = self.margins | better
        return replace(self, margins=margins, floor=max(margins.values()) - UNLISTED_BEHIND)


@dataclass(frozen=True)
class NBests:
    """From each decoder that has read the segment."""

    vosk: NBest
    ctc: NBest | None = None
    taught: NBest | None = None
    lift: float = 0.0  # how much better the taught units fit the sound than the shipped ones
    likenesses: dict[str, float] = field(default_factory=dict)  # to each taught word's takes
    onsets: dict[str, float] = field(default_factory=dict)  # of taught words, as `voiced`
    voiced: Span | None = None  # where the second opinion hears a voice, in seconds of the sound
