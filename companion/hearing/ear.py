"""Sound in, speech events out. Decides where one thing said ends and the next begins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

import numpy as np

from companion.errors import MachineFault
from companion.events.inputs import Heard, Ignored, Speech, SpeechBegan, Unclear
from companion.events.meanings import Asked
from companion.hearing import shipped
from companion.hearing.first_opinion import Utterance
from companion.hearing.foreground import NEARER_DB, near_voice
from companion.hearing.interpreter import Interpreter
from companion.hearing.judge import TALK, Outcome, Verdict
from companion.hearing.own_voice import OwnVoice
from companion.hearing.sound import RATE, RecentSound, Samples, Span

SAME_BREATH_S = 0.7  # a pause of 0.6 s, and room for where Vosk puts the words' edges
SAME_SENTENCE_S = 0.36  # a phrase this soon after equally loud talk is the end of that sentence
_LONGEST_JOINED_S = 4.0
_STEADY_TALK_S = 0.8  # of talk in the last few seconds
_LATELY_S = 3.0
_STEP = 480  # samples given to Vosk at a time
_LAG_S = 0.3  # from a word's start until Vosk shows it


@dataclass(frozen=True)
class _Said:
    span: Span
    verdict: Verdict

    @property
    def is_complete(self) -> bool:
        """Anything else may be the first half of a phrase, as "spar" is."""
        return self.verdict.outcome is Outcome.TAKE and not self.verdict.readings[0].is_bare_answer


_NOTHING = _Said(Span(-inf, -inf), TALK)


class Ear:
    """One thread feeds it. Any thread may call expect, set_names and device_speaks."""

    def __init__(
        self,
        models_dir: Path,
        second_opinion: str = "auto",
        vosk_model: Path | None = None,
        names: Sequence[str] = (),
    ) -> None:
        self._sound = RecentSound()
        self._names = self._wanted_names = tuple(names)
        self._interpreter = Interpreter(self._sound, vosk_model or shipped.VOSK_MODEL, names)
        self._own_voice = OwnVoice()
        self._unfed = np.zeros(0, np.float32)
        self._clock_offset = 0.0
        self._speaking = False
        self._previous = _NOTHING
        self._held: _Said | None = None
        self._last_heard_end = -inf
        self._talk_lately: list[Span] = []
        # For measuring: is shown every verdict, also on what is ignored.
        self.onlooker: Callable[[Span, Verdict], None] | None = None
        self.second_opinion_absent: str | None = "the second opinion is turned off in the settings"
        if second_opinion != "off":
            try:
                self._interpreter.load_second_opinion(
                    models_dir, however_slow=second_opinion == "on"
                )
                self.second_opinion_absent = None
            except MachineFault as reason:
                self.second_opinion_absent = str(reason)

    @property
    def second_opinion(self) -> bool:
        return self._interpreter.second is not None

    def drop_second_opinion(self) -> None:
        self._interpreter.second = None
        self.second_opinion_absent = "this machine could not keep up with the second opinion"

    def expect(self, asked: Asked | None) -> None:
        self._interpreter.asked = asked

    def set_names(self, names: Sequence[str]) -> None:
        self._wanted_names = tuple(names)

    def device_speaks(self, began: float, ended: float, text: str) -> None:
        self._own_voice.speaks(began, ended, text)

    def device_stops(self, t: float) -> None:
        self._own_voice.stops(t)

    def feed(self, samples: Samples, t: float) -> list[Speech]:
        """`t` is the table's clock at the first of the samples."""
        self._clock_offset = t - self._sound.now - len(self._unfed) / RATE
        waiting = np.concatenate([self._unfed, samples])
        whole = len(waiting) - len(waiting) % _STEP
        self._unfed = waiting[whole:]
        return [event for step in waiting[:whole].reshape(-1, _STEP) for event in self._step(step)]

    def finish(self) -> list[Speech]:
        """The input has ended, or has a break in it."""
        self._sound.add(self._unfed)
        _, utterance = self._interpreter.first.feed(self._unfed)
        self._unfed = self._unfed[:0]
        last = self._interpreter.first.finish()
        events = self._on_pause(utterance or last) + self._release_held()
        self._sound.forget()
        self._previous, self._last_heard_end, self._talk_lately = _NOTHING, -inf, []
        return events

    @property
    def _t(self) -> float:
        return self._sound.now + self._clock_offset

    def _step(self, samples: Samples) -> list[Speech]:
        if self._names != self._wanted_names and not self._speaking:
            self._names = self._wanted_names
            self._interpreter.use_names(self._names)
        self._sound.add(samples)
        paused, utterance = self._interpreter.first.feed(samples)
        if paused:
            return self._on_pause(utterance)
        if self._speaking:
            return []
        if self._interpreter.first.hears_speech():
            self._speaking = True
            return [SpeechBegan(self._t, self._t - _LAG_S)]
        if self._held and self._sound.now > self._held.span.end + SAME_BREATH_S + _LAG_S:
            return self._release_held()
        return []

    def _on_pause(self, utterance: Utterance | None) -> list[Speech]:
        was_speaking, self._speaking = self._speaking, False
        if not utterance:
            return [Ignored(self._t)] if was_speaking and not self._held else []
        said = self._understand(utterance)
        if self._held and said.span.start <= self._held.span.start:
            self._held = None  # it was the first half of this
        events = self._release_held()
        self._previous = said
        if said.verdict.outcome is Outcome.IGNORE:
            lately = [s for s in self._talk_lately if s.end > said.span.end - _LATELY_S]
            self._talk_lately = [*lately, said.span]
        elif not said.is_complete:
            self._held = said
            return events
        return [*events, self._event(said)]

    def _release_held(self) -> list[Speech]:
        held, self._held = self._held, None
        return [self._event(held)] if held else []

    def _event(self, said: _Said) -> Speech:
        began, ended = said.span.start + self._clock_offset, said.span.end + self._clock_offset
        if self.onlooker:
            self.onlooker(Span(began, ended), said.verdict)
        if said.verdict.outcome is Outcome.IGNORE:
            return Ignored(self._t)
        if said.verdict.outcome is Outcome.UNCLEAR:
            return Unclear(self._t, began, ended, said.verdict.maybe_call)
        same_breath = said.span.start - self._last_heard_end <= SAME_BREATH_S
        self._last_heard_end = said.span.end if said.is_complete else -inf
        return Heard(self._t, began, ended, said.verdict.readings, same_breath)

    def _understand(self, utterance: Utterance) -> _Said:
        span, offset = utterance.span, self._clock_offset
        if self._own_voice.during(Span(span.start + offset, span.end + offset)):
            return self._despite_own_voice(utterance)
        joined = self._joined_to_previous(span)
        if joined.is_complete:
            return joined
        after_previous = Span(self._previous.span.end, inf)
        said = _Said(span, self._interpreter.verdict(span, utterance.opinion, after_previous))
        if not said.is_complete and (near := self._out_of_far_talk(span)).is_complete:
            return near
        return _Said(span, TALK) if self._ends_a_sentence(span) else said

    def _joined_to_previous(self, span: Span) -> _Said:
        """A child may stop to look at the card between "spar" and "fem"."""
        previous = self._previous
        both = Span(previous.span.start, span.end)
        if (
            previous.is_complete
            or span.start - previous.span.end > SAME_BREATH_S
            or both.seconds > _LONGEST_JOINED_S
            or self._own_voice.during(Span(both.start + self._clock_offset, inf))
            or self._sound.peak(previous.span) < self._sound.peak(span) - 2 * NEARER_DB
            or (self._amid_talk(previous.span) and previous.verdict.outcome is Outcome.IGNORE)
        ):
            return _NOTHING
        return _Said(both, self._interpreter.verdict(both))

    def _amid_talk(self, span: Span) -> bool:
        earlier = [s for s in self._talk_lately if span.start - _LATELY_S < s.end <= span.start]
        return sum(s.seconds for s in earlier) >= _STEADY_TALK_S

    def _out_of_far_talk(self, span: Span) -> _Said:
        near = near_voice(self._sound, span)
        if near and (self._amid_talk(span) or near.start - span.start >= _STEADY_TALK_S):
            return _Said(near, self._interpreter.verdict(near))
        return _NOTHING

    def _ends_a_sentence(self, span: Span) -> bool:
        """As "spar fem" does in "har du ... spar fem?"."""
        talk = self._previous.span
        return (
            self._previous.verdict.outcome is Outcome.IGNORE
            and span.start - talk.end < SAME_SENTENCE_S
            and talk.seconds > 0.2
            and not self._own_voice.during(Span(talk.start + self._clock_offset, inf))
            and self._sound.peak(talk) > self._sound.peak(span) - NEARER_DB
        )

    def _despite_own_voice(self, utterance: Utterance) -> _Said:
        """A player may answer on the heels of a sentence, or play on right through it."""
        span, offset = utterance.span, self._clock_offset
        sentences = self._own_voice.during(Span(span.start + offset, span.end + offset))
        after = Span(max(sentence.span.end for sentence in sentences) - offset, span.end)
        said = _Said(after, self._interpreter.verdict(after, within=Span(after.start, inf)))
        if said.verdict.outcome is Outcome.TAKE and (said.is_complete or after.seconds > 0.25):
            return said
        verdict = self._interpreter.verdict(span, utterance.opinion)
        if verdict.surplus < 0 or any(s.could_explain(verdict.readings[0]) for s in sentences):
            return _Said(span, TALK)
        if verdict.surplus < self._interpreter.limits.over_own_voice:
            # Nobody must be punished for a call that the device talked over.
            doubted = replace(verdict, outcome=Outcome.UNCLEAR) if verdict.maybe_call else TALK
            return _Said(span, doubted)
        return _Said(span, verdict)
