"""Finds where one voice takes over from another, as when a card follows someone else's remark.

The prints that it compares are dropped at once, and nothing is learned from them.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from companion.base.samples import Samples
from companion.base.span import Span
from companion.hearing.frontend.buffer import LEVEL_STEP_S, SoundBuffer
from companion.hearing.speakers.diarisation import Likeness
from companion.hearing.speakers.embeddings import SHORTEST, SpeakerEncoder

_LULL_DB = 8.0  # below the syllables on both sides
_AROUND = round(0.5 / LEVEL_STEP_S)
_SHORTEST_PIECE = round(0.34 / LEVEL_STEP_S)
_LONGEST_COMPARED_S = 1.5
_SAME_VOICE = 0.5  # about one time in twenty, two stretches by one person are less alike


@dataclass(frozen=True)
class _Piece:
    span: Span
    voice: Samples  # the sum of its prints, each times its seconds

    def likeness(self, other: "_Piece") -> float:
        """The cosine, as it would be if both were long enough to hold no noise."""
        cosine = self.voice @ other.voice / np.linalg.norm(self.voice) / np.linalg.norm(other.voice)
        reliability = Likeness().reliability
        return float(cosine / reliability(self.span.seconds) / reliability(other.span.seconds))

    def joined_to(self, later: "_Piece") -> "_Piece":
        return _Piece(Span(self.span.start, later.span.end), self.voice + later.voice)


class Turns:
    def __init__(self, sound: SoundBuffer, encoder: SpeakerEncoder) -> None:
        self._sound = sound
        self._encoder = encoder

    def within(self, span: Span) -> list[Span]:
        """It is cut at its lulls, and the neighbours that sound most alike are joined again."""
        lulls = _lulls(self._sound.levels(span.start, span.end))
        if not lulls:
            return [span]
        edges = [span.start, *(span.start + lull * LEVEL_STEP_S for lull in lulls), span.end]
        pieces = [self._piece(Span(*ends)) for ends in pairwise(edges)]
        while likenesses := [one.likeness(other) for one, other in pairwise(pieces)]:
            if likenesses[at := int(np.argmax(likenesses))] < _SAME_VOICE:
                break
            pieces[at : at + 2] = [pieces[at].joined_to(pieces[at + 1])]
        return [piece.span for piece in pieces]

    def voice_changes(self, earlier: Span, later: Span) -> bool:
        before = Span(max(earlier.start, earlier.end - _LONGEST_COMPARED_S), earlier.end)
        after = Span(later.start, min(later.end, later.start + _LONGEST_COMPARED_S))
        return self._piece(before).likeness(self._piece(after)) < _SAME_VOICE

    def _piece(self, span: Span) -> _Piece:
        samples = self._sound.during(span.start, span.end)
        samples = np.pad(samples, (0, max(0, SHORTEST - len(samples))))
        return _Piece(span, self._encoder.embed(samples) * np.float32(span.seconds))


def _lulls(levels: Samples) -> list[int]:
    """The deepest ones that leave no piece too short to tell a voice by."""
    padded = np.pad(levels, _AROUND, mode="edge")
    peaks = np.lib.stride_tricks.sliding_window_view(padded, _AROUND + 1).max(axis=1)
    depths = np.minimum(peaks[:-_AROUND], peaks[_AROUND:]) - levels
    cuts = [0, len(levels)]
    for at in np.argsort(-depths)[: np.count_nonzero(depths > _LULL_DB)].tolist():
        if all(abs(at - cut) >= _SHORTEST_PIECE for cut in cuts):
            cuts.append(at)
    return sorted(cuts[2:])
