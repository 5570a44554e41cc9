"""Finds a near voice in the middle of steady far talk, such as a radio."""

from collections.abc import Sequence

import numpy as np

from companion.base.samples import Samples
from companion.base.span import Span
from companion.hearing.frontend.buffer import LEVEL_STEP_S, SoundBuffer

NEARER_DB = 5.0  # how much louder than the far talk's peaks a near voice must get
_ABOVE_DB = 2.0
BACKGROUND_S = 6.0  # of far talk that a near voice is compared with
_STRETCH = round(0.5 / LEVEL_STEP_S)  # of far talk, that gives one peak
_LONGEST_LEAD_S = 1.0  # from a phrase's start to its loudest syllable
_LONGEST_DIP_S = 0.5
_WEAK_START_S = 0.15
_WEAK_END_S = 0.2
_WORTH_CUTTING_S = 0.12


def near_voice(sound: SoundBuffer, span: Span, earlier_talk: Sequence[Span]) -> Span | None:
    """The part of `span` that stands out from the talk before it, unless that is all of it."""
    levels = sound.levels(span.start, span.end)
    loudest = int(levels.argmax())
    lead = levels[: max(0, loudest - round(_LONGEST_LEAD_S / LEVEL_STEP_S))]
    talk = np.concatenate([*(sound.levels(each.start, each.end) for each in earlier_talk), lead])
    if not len(talk) or levels[loudest] < (far_peak := _usual_peak(talk)) + NEARER_DB:
        return None
    near = loudest_run(levels, far_peak + _ABOVE_DB, span)
    return near if near.seconds < span.seconds - _WORTH_CUTTING_S else None


def _usual_peak(levels: Samples) -> float:
    """The middle one of the peaks, since a move that was missed counts as talk too."""
    peaks = np.sort(np.maximum.reduceat(levels, np.arange(0, len(levels), _STRETCH)))
    return float(peaks[len(peaks) // 2])


def loudest_run(levels: Samples, least_db: float, span: Span) -> Span:
    """The phrase that holds the loudest of the span's levels."""
    loud = np.flatnonzero(levels > least_db)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > _LONGEST_DIP_S / LEVEL_STEP_S) + 1)
    run = next(run for run in runs if levels.argmax() in run)
    start = max(span.start, span.start + run[0] * LEVEL_STEP_S - _WEAK_START_S)
    return Span(start, min(span.end, span.start + run[-1] * LEVEL_STEP_S + _WEAK_END_S))
