"""Long sentences cut into pieces as short as an announcement, by forced alignment.

Most of the open corpora's speakers say nothing that would otherwise fit a short scene.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from companion.hearing.decoding.ctc import CtcNetwork
from companion.language.phones import BLANK, SILENCE
from models.recipe.data.clips import RATE, Clip, Wave, frame_power, make_clips

_SHORTEST_TO_CUT = 2 * RATE
_LEAD = RATE // 5
_HOP = 160
_HOPS_A_FRAME = 4  # of the second opinion
_PIECE_S = (0.35, 1.5)  # it ends at the first lull after so long
_LULL = 0.04  # of the sentence's loud power: a pause, or the closure of a stop
# For each phone, behind the best path. Beyond it the reader or espeak-ng strayed from the text.
_WORST_MISFIT = 2.2


def pieces(clip: Clip, aligner: CtcNetwork, rng: np.random.Generator) -> Iterator[Clip]:
    if len(clip.samples) < _SHORTEST_TO_CUT:
        return
    wave = np.pad(clip.samples.astype(np.float32) / np.float32(32768), _LEAD)
    log_probs = aligner.run(wave)[0]
    log_probs[:, BLANK] = np.logaddexp(log_probs[:, SILENCE], log_probs[:, BLANK])
    states = align(log_probs, clip.phones)
    units = np.where(states % 2, np.array([*clip.phones, BLANK])[states // 2], BLANK)
    misfit = log_probs.max(1) - log_probs[np.arange(len(units)), units]
    start = first = 0
    wanted = rng.uniform(*_PIECE_S) * RATE
    for end, after in [*_lulls(wave, states), (len(wave), len(clip.phones))]:
        if after > first and (end - max(start, _LEAD) > wanted or end == len(wave)):
            frames = slice(*(at // (_HOP * _HOPS_A_FRAME) for at in (start, end)))
            if misfit[frames].sum() < _WORST_MISFIT * (after - first):
                yield from make_clips(wave[start:end], clip.phones[first:after], clip.source)
            start, first, wanted = end, after, rng.uniform(*_PIECE_S) * RATE


def align(log_probs: Wave, phones: Sequence[int]) -> NDArray[np.intp]:
    """The best CTC path. In state 2n + 1 phone n is heard, and in 2n the blank before it."""
    units = np.full(2 * len(phones) + 1, BLANK)
    units[1::2] = phones
    skip = np.where(units == np.roll(units, 2), -np.inf, 0)
    scores = np.full(len(units) + 2, -np.inf)
    scores[2] = 0
    steps = np.zeros((len(log_probs), len(units)), np.intp)
    for frame, heard in enumerate(log_probs[:, units]):
        ways = np.stack([scores[2:], scores[1:-1], scores[:-2] + skip])
        steps[frame] = ways.argmax(0)
        scores[2:] = ways.max(0) + heard
    states = np.zeros(len(log_probs), np.intp)
    state = len(units) - 2 + int(scores[-2:].argmax())
    for frame in reversed(range(len(log_probs))):
        states[frame] = state
        state -= steps[frame, state]
    return states


def _lulls(wave: Wave, states: NDArray[np.intp]) -> Iterator[tuple[int, int]]:
    """Each quiet place between two phones: its sample, and how many phones come before it."""
    power = frame_power(wave)
    quiet = np.quantile(power, 0.9) * _LULL
    for state in np.unique(states[states % 2 == 0])[1:-1]:
        first, last = np.flatnonzero(states == state)[[0, -1]]
        gap = power[first * _HOPS_A_FRAME : (last + 1) * _HOPS_A_FRAME]
        if gap.min() < quiet:
            yield int(first * _HOPS_A_FRAME + gap.argmin()) * _HOP + _HOP // 2, int(state // 2)
