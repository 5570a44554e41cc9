"""Samples in, speech events out: the only front of hearing.

Each step of sound goes one way: past the VAD to Vosk, which finds the pauses; to the segmenter,
which proposes segments; through the decoders and the fusion, within one budget; and out with its
voice.
"""

from collections import deque
from collections.abc import Callable, Iterable
from math import inf
from typing import Self

import numpy as np

from companion.base import heap
from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.events.inputs import Heard, Ignored, Speech, SpeechBegan, Unclear, Voice
from companion.hearing import segmentation
from companion.hearing.builder import Builder
from companion.hearing.decoding.nbest import NBests, Words
from companion.hearing.decoding.vosk import Utterance
from companion.hearing.frontend.buffer import SoundBuffer
from companion.hearing.frontend.echo import EchoCanceller
from companion.hearing.frontend.vad import CHUNK, Vad
from companion.hearing.fusion import Context, Decision
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import SPEAKER_NETWORK, VAD_NETWORK, ModelFolder
from companion.hearing.segmentation import (
    CONTEXT_BEFORE_S,
    ONSET_LAG_S,
    SAME_BREATH_S,
    Cut,
    Endpoint,
    Recognition,
    Segment,
    Segmenter,
)
from companion.hearing.speakers.diarisation import Diariser
from companion.hearing.speakers.embeddings import SHORTEST, SpeakerEncoder
from companion.hearing.speakers.turns import Turns
from companion.language.parser import UNKNOWN

STEP = 480  # samples
# Seconds of sound that may be decoded anew for one utterance. Counting these, and not the
# processor's, lets a replay give the same on any machine.
FULL_BUDGET_S = 10.0
SHORT_BUDGET_S = 2.7  # a card with its call, or an introduction
# Longer speech that Vosk finds nothing in is talk, and not worth the second opinion's time.
_ALWAYS_WORTH_IT = int(3.0 * RATE)
_VOSK_FINDS_NOTHING = -2.0  # its best margin
_JUDGED_BY_ITS_END = int(4.5 * RATE)  # of longer speech, unless Vosk finds it to be all moves
_ANOTHER_VOICE = 0.4  # the cosine between two prints
_A_WORD_S = 0.3  # of voice, for speech to be somebody's reply and not a noise
_SHORTEST_OPENING_S = 0.2  # of a prompt, before the words that it asks for
_INAUDIBLE_DB = 20.0  # below a person's voice
_REPLAYED_S = 3 * CHUNK / RATE  # to a new Vosk, since a word may have begun in it
_CORRECTABLE = 6  # of the latest utterances
_EVENING_ENDS_S = 3 * 3600  # after the last announcement


class Recogniser:
    """One thread feeds it, and any thread may tell it things.

    Inside a `with`, new names and corrections are learned on a thread of their own.
    """

    def __init__(
        self,
        models: ModelFolder,
        *,
        second_opinion: bool = True,
        lexicon: Lexicon | None = None,
        names: tuple[str, ...] = (),
    ) -> None:
        self.builder = Builder(models, lexicon or Lexicon(), second_opinion, names)
        self.context = Context(names=names)
        self.budget_s = FULL_BUDGET_S
        # Is shown all that is recognised, talk too, with its span on the table's clock.
        self.observer: Callable[[Span, Recognition], None] | None = None
        self._vosk, self._decoder = self.builder.newest
        self._vad = Vad(models.path / VAD_NETWORK)
        self._speakers = speakers = SpeakerEncoder(models.path / SPEAKER_NETWORK)
        self._diariser = Diariser(speakers)
        self._sound = SoundBuffer()
        self.echo = EchoCanceller(self._sound)
        self._segmenter = Segmenter(self._sound, self.echo, Turns(self._sound, speakers))
        self._latest: deque[Segment] = deque(maxlen=_CORRECTABLE)
        self._unfed = np.zeros(0, np.float32)
        self._chunk_began = 0.0
        self._clock_offset = 0.0
        self._last_heard_end = self._last_voice_t = -inf
        heap.give_back()

    def __enter__(self) -> Self:
        self.builder.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.builder.__exit__()

    @property
    def second_opinion(self) -> bool:
        return self.builder.network is not None

    @property
    def is_in_speech(self) -> bool:
        return self._vosk.is_in_speech or self._segmenter.held is not None

    def set_context(self, context: Context) -> None:
        self.context = context
        self.builder.listen_for(context.names)

    def learn(self, utterance: int, words: Words) -> None:
        """The table has said what an utterance was. It is remembered for the evening."""
        for segment in self._latest.copy():
            if segment.id == utterance:
                self.builder.correct(utterance, words, segment.samples)

    def feed(self, samples: Samples, t: float) -> list[Speech]:
        """`t` is the table's clock at the first of the samples."""
        self._clock_offset = t - self._sound.now - len(self._unfed) / RATE
        self.echo.clock_offset = self._clock_offset
        if t > self._last_voice_t + _EVENING_ENDS_S:
            self._forget_the_evening()
        waiting = np.concatenate([self._unfed, samples])
        whole = len(waiting) - len(waiting) % STEP
        self._unfed = waiting[whole:]
        return [event for step in waiting[:whole].reshape(-1, STEP) for event in self._step(step)]

    def finish(self) -> list[Speech]:
        """The input has ended, or has a break in it."""
        events = self._step(self._unfed)
        was_in_speech = self._vosk.is_in_speech
        rest = self._sound.during(self._chunk_began, self._sound.now)
        events += self._after(self._vosk.flush(rest), was_in_speech)
        events += self._events(self._segmenter.release())
        self._unfed, self._last_heard_end = self._unfed[:0], -inf
        self._sound.forget()
        self._segmenter.reset()
        self._vad.restart()
        self._chunk_began = self._sound.now
        self._vosk.restart(self._sound.now)
        return events

    def _step(self, samples: Samples) -> list[Speech]:
        if not (was_in_speech := self._vosk.is_in_speech):
            self._take_newest()
        self._sound.add(samples)
        chunk, utterance = self._sound.during(self._chunk_began, self._sound.now), None
        if len(chunk) == CHUNK:
            self._chunk_began = self._sound.now
            utterance = self._vosk.feed(chunk, self._vad.is_active(chunk))
        return self._after(utterance, was_in_speech)

    def _after(self, utterance: Utterance | None, was_in_speech: bool) -> list[Speech]:
        is_in_speech = self._vosk.is_in_speech
        endpoint = self._segmenter.endpoint(utterance, is_in_speech)
        cut = self._best_cut(endpoint) if endpoint else ()
        events = self._events(self._segmenter.settle(cut))
        if is_in_speech and not was_in_speech:
            return [SpeechBegan(self._t, self._t - ONSET_LAG_S), *events]
        if was_in_speech and not (self.is_in_speech or events):
            return [Ignored(self._t)]
        return events

    def _best_cut(self, endpoint: Endpoint) -> Cut:
        best = endpoint.default
        budget_s = max(self.budget_s, SHORT_BUDGET_S * self.context.roll_call)
        for proposal in endpoint.proposals:
            cut = []
            for segment in proposal:
                cost_s = min(len(segment.samples), _JUDGED_BY_ITS_END) / RATE
                cut.append(self._recognise(segment, is_in_budget=cost_s <= budget_s))
                budget_s -= cost_s
            best = segmentation.better(best, tuple(cut))
            if budget_s <= 0 or segmentation.is_clear(best):
                break
        return best

    def _recognise(self, segment: Segment, is_in_budget: bool) -> Recognition:
        samples, context, network = segment.samples, self.context, self.builder.network
        if not len(samples) or not (segment.streamed or is_in_budget):
            return Recognition(segment)
        vosk = segment.streamed or self._vosk.decode(samples)
        is_long = len(samples) > _ALWAYS_WORTH_IT and not context.roll_call
        finds_nothing = not vosk.margins or (is_long and vosk.best < _VOSK_FINDS_NOTHING)
        # Vosk has not been taught, and may find nothing in a family's way with a card.
        may_be_taught = self._decoder.layer and len(samples) <= _JUDGED_BY_ITS_END
        if finds_nothing and (is_long or not segment.streamed) and not may_be_taught:
            return Recognition(segment)
        nbests, decoder = NBests(vosk), self._decoder
        if network and is_in_budget:
            after_talk = len(samples) > _JUDGED_BY_ITS_END and all(
                UNKNOWN in w for w in vosk.margins
            )
            frames = network.frames(samples[-_ALWAYS_WORTH_IT:] if after_talk else samples)
            nbests = decoder.search(
                vosk, frames, roll_call=context.roll_call, after_talk=after_talk
            )
        posterior = decoder.posterior(nbests, context)
        return segmentation.recognition(segment, posterior, nbests)

    def _events(self, recognitions: Iterable[Recognition]) -> list[Speech]:
        return [self._event(each) for each in recognitions]

    def _event(self, recognition: Recognition) -> Speech:
        span, posterior = recognition.span, recognition.posterior
        began, ended = span.start + self._clock_offset, span.end + self._clock_offset
        if self.observer:
            self.observer(Span(began, ended), recognition)
        if recognition.is_talk:
            voiced = recognition.nbests.voiced if recognition.nbests else None
            is_a_voice = voiced is not None and voiced.seconds >= _A_WORD_S
            return Ignored(self._t, was_talk=is_a_voice and not self.echo.during(span))
        self._latest.append(recognition.segment)
        number, voice = recognition.segment.id, self.voice_in(Span(began, ended))
        if posterior.decision is Decision.UNCLEAR:
            maybe_call, likely = posterior.maybe_call, posterior.likely_card
            return Unclear(self._t, began, ended, maybe_call, voice, likely, utterance=number)
        same_breath = span.start - self._last_heard_end <= SAME_BREATH_S
        self._last_heard_end = span.end if recognition.is_a_phrase else -inf
        return Heard(
            self._t, began, ended, posterior.readings, same_breath, voice, utterance=number
        )

    def voice_in(self, span: Span) -> Voice:
        """Who spoke then. The voice is learned from, so ask once."""
        self._last_voice_t, span = self._t, self._in_stream(span)
        return self._diariser.identify(self.echo.without(self.echo.during(span), span))

    def own_voice_until(self, span: Span) -> float:
        """Until when the device's voice may be in this speech, or just before it."""
        span, until = self._in_stream(span), -inf
        for echo in self.echo.during(Span(span.start - CONTEXT_BEFORE_S, span.end)):
            if echo.is_found:
                if not self._is_a_repetition(echo.span, span):
                    until = max(until, echo.until)
            elif span.start < echo.until and self._may_be_one_voice(echo.played, span):
                until = inf  # it came back too garbled to tell where it ends
        return until + self._clock_offset

    def _is_a_repetition(self, echo: Span, speech: Span) -> bool:
        """Words that are said after the device can match its own, but lack what it said first."""
        before = Span(echo.start, speech.start - CONTEXT_BEFORE_S)
        return (
            before.seconds > _SHORTEST_OPENING_S
            and self._sound.peak(before) < self._sound.peak(speech) - _INAUDIBLE_DB
        )

    def _may_be_one_voice(self, played: Samples, span: Span) -> bool:
        sounds = played, self._sound.during(*span)
        if min(map(len, sounds)) < SHORTEST:
            return True
        own, heard = map(self._speakers.embed, sounds)
        return float(own @ heard) > _ANOTHER_VOICE

    def excerpt(self, span: Span) -> Samples:
        """Of the last few seconds. Like the two above, it takes the table's times."""
        return self._sound.during(*self._in_stream(span)).copy()

    def _in_stream(self, span: Span) -> Span:
        return Span(span.start - self._clock_offset, span.end - self._clock_offset)

    @property
    def _t(self) -> float:
        return self._sound.now + self._clock_offset

    def _take_newest(self) -> None:
        vosk, self._decoder = self.builder.newest
        if vosk is not self._vosk:
            lately = self._sound.during(self._chunk_began - _REPLAYED_S, self._chunk_began)
            self._vosk = vosk
            vosk.restart(self._chunk_began - len(lately) / RATE)
            for chunk in lately.reshape(-1, CHUNK):
                vosk.feed(chunk, is_active=True)

    def _forget_the_evening(self) -> None:
        self._last_voice_t = inf
        self._diariser.forget()
        self._latest.clear()
        self.builder.forget_corrections()
