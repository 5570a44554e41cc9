"""Finds a near voice in the middle of steady far talk, such as a radio."""

import numpy as np

from companion.base.samples import Samples
from companion.base.span import Span
from companion.hearing.sound import LEVEL_STEP_S, RecentSound

NEARER_DB = 5.0  # how much louder than the far talk's peaks a near voice must get
_ABOVE_DB = 2.0
_BACKGROUND_S = 2.5
_LONGEST_LEAD_S = 1.0  # from a phrase's start to its loudest syllable
_LONGEST_DIP_S = 0.5
_WEAK_START_S = 0.15
_WEAK_END_S = 0.2
_WORTH_CUTTING_S = 0.12


def near_voice(sound: RecentSound, span: Span) -> Span | None:
    """The part of `span` that stands out from the talk before it, unless that is all of it."""
    levels = sound.levels(span.start, span.end)
    loudest = int(levels.argmax())
    background_end = span.start + loudest * LEVEL_STEP_S - _LONGEST_LEAD_S
    background = sound.levels(background_end - _BACKGROUND_S, background_end)
    far_peak = float(np.quantile(background, 0.9))
    if levels[loudest] < far_peak + NEARER_DB:
        return None
    near = loudest_run(levels, far_peak + _ABOVE_DB, span)
    return near if near.seconds < span.seconds - _WORTH_CUTTING_S else None


def loudest_run(levels: Samples, least_db: float, span: Span) -> Span:
    """The phrase that holds the loudest of the span's levels."""
    loud = np.flatnonzero(levels > least_db)
    runs = np.split(loud, np.flatnonzero(np.diff(loud) > _LONGEST_DIP_S / LEVEL_STEP_S) + 1)
    run = next(run for run in runs if levels.argmax() in run)
    start = max(span.start, span.start + run[0] * LEVEL_STEP_S - _WEAK_START_S)
    return Span(start, min(span.end, span.start + run[-1] * LEVEL_STEP_S + _WEAK_END_S))
