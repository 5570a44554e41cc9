"""CTC's forward pass over a short list of phrases. Unlike a beam, it loses none of them early."""

from collections.abc import Callable, Iterable

import numpy as np

from companion.base.samples import Samples
from companion.hearing.decoding.nbest import Words, blank_and_talk
from companion.hearing.lexicon import Sounds

# The most that one frame can cost, in nats behind talk. Noise hides phones, and adds some.
_MISSING_PHONE = 6.0
_STRAY_PHONE = 3.0


class PhraseList:
    def __init__(self, phrases: Iterable[Words], sounds: Callable[[str], Sounds]) -> None:
        """Each word is taken in its usual pronunciation."""
        self._phrases = list(phrases)
        usual = [[next(iter(sounds(word).items())) for word in each] for each in self._phrases]
        spelt = [[unit for units, _ in words for unit in units] for words in usual]
        self._costs = np.array([sum(cost for _, cost in words) for words in usual])
        self._lengths = np.array([len(units) for units in spelt])
        self._units = np.array([np.resize(units, self._lengths.max()) for units in spelt])

    def margins(self, log_probs: Samples) -> dict[Words, float]:
        blank, talk = blank_and_talk(log_probs)
        odds = np.exp((log_probs - talk[:, None]).clip(-_MISSING_PHONE), dtype=np.float64)
        in_phone = np.zeros(self._units.shape)
        after = np.pad(in_phone, [(0, 0), (1, 0)])  # so many phones, and a blank
        after[:, 0] = 1
        for frame, pause in zip(odds, np.exp((blank - talk).clip(-_STRAY_PHONE)), strict=True):
            after[:, 1:] += in_phone
            in_phone = (in_phone + after[:, :-1]) * frame[self._units]
            after *= pause
        after[:, 1:] += in_phone
        margins = np.log(after[np.arange(len(after)), self._lengths] + 1e-300) - self._costs
        return dict(zip(self._phrases, margins.tolist(), strict=True))
