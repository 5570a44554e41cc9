"""Which clips are fit to learn from, and what each is to teach."""

import numpy as np

from companion.base.samples import RATE, Samples
from companion.clips.folder import Prompt
from companion.clips.manifest import Row, labels_in_play
from companion.events.inputs import Reading
from companion.events.meanings import Introduces, UnusableName, answers
from companion.hearing.decoding.ctc import Frames
from companion.hearing.decoding.nbest import blank_and_talk
from companion.hearing.frontend.buffer import levels_of
from companion.hearing.lexicon import Lexicon
from companion.language.parser import parse
from companion.practice.prompts import plain_prompts

LONGEST_S = 6
_FAINTEST_DBFS = -70.0
_LEAST_SWELL_DB = 6.0  # of speech, above the room
_MOST_CLIPPED = 0.02
_LEAST_MARGIN_A_PHONE = -2.1  # the least of 384 true clips by eight people was -1.9


class Unfit(Exception):
    """Why a clip is left out."""


def check_sound(samples: Samples) -> None:
    if len(samples) > LONGEST_S * RATE:
        raise Unfit(f"it is too long; a clip is one phrase of at most {LONGEST_S} s")
    levels = levels_of(samples)
    if (
        levels.max() < max(_FAINTEST_DBFS, levels.min() + _LEAST_SWELL_DB)
        or len(samples) < RATE / 8
    ):
        raise Unfit("it is silent")
    if np.mean(np.abs(samples) >= 0.99 * np.abs(samples).max()) > _MOST_CLIPPED:
        raise Unfit("it is clipped; turn the microphone down")


def reading_in(row: Row) -> Reading | None:
    """None for talk and noise. With no text to go by, it is the meaning in its plainest words."""
    if not row.expected:
        return None
    reading = parse(row.text) or parse(plain_prompts().get(row.meaning, Prompt("", "")).text)
    if not reading or any(isinstance(each, Introduces | UnusableName) for each in reading.meanings):
        raise Unfit("its text is no phrase that can be practised")
    if labels_in_play(reading, row.asked or answers(reading.meanings[0])) != row.expected:
        raise Unfit(f"its text, {row.text!r}, does not mean {row.meaning!r}")
    return reading


def may_be(reading: Reading, frames: Frames, lexicon: Lexicon) -> bool:
    """Whether the words could be in the sound, however they are said. A giggle lacks them."""
    phones = [phone for word in reading.text.split() for phone in lexicon.phones(word)]
    return margin(phones, frames.log_probs) > _LEAST_MARGIN_A_PHONE * len(phones)


def margin(phones: list[int], log_probs: Samples) -> float:
    """Of the best alignment against any talk. Other sounds may come between the phones."""
    _, talk = blank_and_talk(log_probs)
    reached = np.r_[0.0, np.full(len(phones), -np.inf)]
    for gains in log_probs[:, phones] - talk[:, None]:
        reached[1:] = np.maximum(reached[1:], reached[:-1] + gains)
    return float(reached[-1])
