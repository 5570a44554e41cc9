"""Keeps the device from taking its own sentences for a player's, and hears players through them.

A speakerphone may hear its own loudspeaker most of a second late, so the delay is measured.
"""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.events.inputs import Reading
from companion.events.meanings import Call
from companion.hearing.frontend.buffer import LEVEL_STEP_S, SoundBuffer, levels_of
from companion.language.spelling import words_of

_LATEST_S = 1.2
_EARLIEST_S = 0.15  # the two clocks are only so exact
_RING_S = 0.15
_COMPARED_S = 3.0  # of sound before the span, to find the delay by
_SHORTEST_S = 0.25
_STANDS_OUT = 9.0  # standard deviations; chance gives under 7
_WORD_TIME_ERROR_S = 0.35
_WINDOW, _HOP = 2048, 512
# The filter leaves the room's ring and the loudspeaker's distortion, which are then masked.
_MASK_WINDOW, _MASK_HOP = 512, 128
_RING_A_FRAME = 0.8  # of the power: a reverberation time of 0.5 s
_MASK_MARGIN = 4.0  # times what the filter usually leaves at that pitch
_LEAST_GAIN = 0.03
# What is left is a player if it comes this near the echo, and lasts for this long as loud.
_BELOW_THE_ECHO_DB = 14.0
_BELOW_ITS_PEAK_DB = 16.0
_SHORTEST_VOICE_S = 0.16


@dataclass(frozen=True)
class _Sentence:
    began: float
    words: tuple[str, ...]
    samples: Samples
    said_until: float  # before its end, if it was cut short


@dataclass(frozen=True)
class Echo:
    """One of the device's sentences, as it came back through the microphone."""

    span: Span  # where it may be heard
    words: tuple[tuple[str, Span], ...]
    played: Samples
    is_found: bool  # in the sound, from the span's start
    until: float  # when it is over, as far as is known

    def could_explain(self, reading: Reading, span: Span, has_a_player: bool = False) -> bool:
        """A player shares words with the sentence too: "spar seks" on "jeg legger spar fem"."""
        said = reading.text.split()
        near = [word for word, at in self.words if at.start < span.end and span.start < at.end]
        is_its_very_words = f" {reading.text} " in f" {' '.join(near)} "
        if not self.is_found:  # it left no trace, so nothing else is suspect
            return is_its_very_words
        if has_a_player:
            return is_its_very_words and span.end <= self.span.end
        # A misheard echo keeps some of its words, unless it is one short word.
        is_a_call = any(isinstance(meaning, Call) for meaning in reading.meanings)
        return (len(said) == 1 and not is_a_call) or not set(near).isdisjoint(said)


class EchoCanceller:
    """It is told times on the table's clock, which runs on through breaks in the stream."""

    def __init__(self, sound: SoundBuffer) -> None:
        self._sound = sound
        self._sentences: deque[_Sentence] = deque(maxlen=6)
        self.clock_offset = 0.0

    def speaks(self, began: float, ended: float, text: str, samples: Samples) -> None:
        self._sentences.append(_Sentence(began, tuple(words_of(text)), samples, ended))

    def stops(self, t: float) -> None:
        """The last sentence was cut short."""
        last = self._sentences[-1]
        self._sentences[-1] = replace(last, said_until=min(last.said_until, t))

    def during(self, span: Span) -> list[Echo]:
        """Takes and gives the stream's times."""
        echoes = [
            self._echo(sentence, span)
            for sentence in self._sentences.copy()  # another thread may be adding to it
            if sentence.began - _EARLIEST_S
            < span.end + self.clock_offset
            < sentence.said_until + _LATEST_S + _RING_S + span.seconds
        ]
        return [e for e in echoes if e.span.start < span.end and span.start < e.span.end]

    def without(self, echoes: Iterable[Echo], span: Span) -> Samples:
        """The span's sound, less the echoes."""
        return self._apart(echoes, span)[0]

    def player_in(self, echoes: Iterable[Echo], span: Span) -> Span | None:
        """Where somebody else speaks."""
        left, loudest_echo = self._apart(echoes, span)
        levels = levels_of(left)
        least = max(levels.max() - _BELOW_ITS_PEAK_DB, loudest_echo - _BELOW_THE_ECHO_DB)
        if np.count_nonzero(levels > least) * LEVEL_STEP_S < _SHORTEST_VOICE_S:
            return None
        first = np.argmax(levels > levels.max() - _BELOW_ITS_PEAK_DB)
        return Span(span.start + float(first) * LEVEL_STEP_S, span.end)

    def _apart(self, echoes: Iterable[Echo], span: Span) -> tuple[Samples, float]:
        """What is left of the span, and the level of what was taken out."""
        start = self._sound.kept_since(span.start - _COMPARED_S)
        left = heard = self._sound.during(start, span.end)
        for echo in echoes:
            if echo.is_found:
                played = _placed(echo.played, echo.span.start - start, len(heard))
                left = left - _filtered_to_match(played, left) if played.any() else left
        own = heard - left
        left = _masked(left, own) if own.any() else left
        return left[max(0, round((span.start - start) * RATE)) :], float(levels_of(own).max())

    def _echo(self, sentence: _Sentence, span: Span) -> Echo:
        began = sentence.began - self.clock_offset
        played = sentence.samples[: max(0, round((sentence.said_until - sentence.began) * RATE))]
        start = self._sound.kept_since(span.start - _COMPARED_S)
        delay = _delay(played, began - start, self._sound.during(start, span.end + _RING_S))
        earliest, latest = (0.0, _LATEST_S) if delay is None else (delay, delay)
        letters = np.cumsum([0, *(len(word) + 1 for word in sentence.words)])
        times = began + letters / max(1, letters[-1]) * len(sentence.samples) / RATE
        starts, ends = times + earliest - _WORD_TIME_ERROR_S, times + latest + _WORD_TIME_ERROR_S
        return Echo(
            Span(began + earliest, began + len(played) / RATE + latest + _RING_S),
            tuple(zip(sentence.words, map(Span, starts, ends[1:]), strict=True)),
            played,
            delay is not None,
            began + len(played) / RATE + (0 if delay is None else delay + _RING_S),
        )


def _placed(samples: Samples, at_s: float, length: int) -> Samples:
    at = round(at_s * RATE)
    moved = np.pad(samples[max(0, -at) :], (max(0, at), 0))[:length]
    return np.pad(moved, (0, length - len(moved)))


def _delay(played: Samples, at_s: float, heard: Samples) -> float | None:
    """By whitened cross-correlation, whose peak stays sharp in a room."""
    lead, lags = round(_LATEST_S * RATE), round((_LATEST_S + _EARLIEST_S) * RATE)
    reference = _placed(played, at_s + _LATEST_S, len(heard) + lags)
    if np.count_nonzero(reference) < _SHORTEST_S * RATE:
        return None
    size = 1 << len(reference).bit_length()
    cross = np.fft.rfft(reference, size) * np.fft.rfft(heard, size).conj()
    likeness = np.abs(np.fft.irfft(cross / (np.abs(cross) + 1e-9))[:lags])
    best = int(likeness.argmax())
    stands_out = likeness[best] > _STANDS_OUT * np.sqrt(np.mean(likeness**2))
    return (lead - best) / RATE if stands_out else None


def _spectra(samples: Samples, size: int, hop: int) -> np.ndarray:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, size), size)[::hop]
    return np.fft.rfft(frames * np.hanning(size + 1)[:-1])


def _masked(left: Samples, own: Samples) -> Samples:
    """Residual echo suppression: each bin is turned down by the share that `own` can explain."""
    spectra = _spectra(left, _MASK_WINDOW, _MASK_HOP)
    power, ringing = np.abs(spectra) ** 2, np.abs(_spectra(own, _MASK_WINDOW, _MASK_HOP)) ** 2
    for frame in range(1, len(ringing)):
        np.maximum(ringing[frame], _RING_A_FRAME * ringing[frame - 1], out=ringing[frame])
    loudness = ringing.sum(axis=1)
    sounding = loudness > loudness.max() / 100
    leak = np.median(power[sounding] / (ringing[sounding] + 1e-12), axis=0)
    gain = (1 - _MASK_MARGIN * leak * ringing / (power + 1e-12)).clip(_LEAST_GAIN)
    frames = np.fft.irfft(spectra * gain).reshape(len(spectra), -1, _MASK_HOP)
    joined = np.zeros((len(frames) + frames.shape[1], _MASK_HOP))
    for part in range(frames.shape[1]):
        joined[part : part + len(frames)] += frames[:, part]
    overlap = _MASK_WINDOW / _MASK_HOP / 2  # the sum of the windows
    return (joined.ravel()[_MASK_WINDOW:][: len(left)] / overlap).astype(np.float32)


def _filtered_to_match(played: Samples, heard: Samples) -> Samples:
    source, target = _spectra(played, _WINDOW, _HOP), _spectra(heard, _WINDOW, _HOP)
    floor, trust = np.mean(np.abs(target) ** 2) * 1e-4 + 1e-12, np.ones(source.shape)
    for _ in range(3):  # what is left over is a player's voice, which must not bend the filter
        power = (trust * np.abs(source) ** 2).sum(axis=0)
        response = (trust * target * source.conj()).sum(axis=0) / (power + power.mean() * 1e-6)
        trust = 1 / (np.abs(target - response * source) ** 2 + floor)
    taps = np.roll(np.fft.irfft(response), _WINDOW // 2)
    size = 1 << (len(played) + _WINDOW).bit_length()
    echo = np.fft.irfft(np.fft.rfft(played, size) * np.fft.rfft(taps, size))
    return echo[_WINDOW // 2 :][: len(heard)].astype(np.float32)
