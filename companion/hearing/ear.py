"""Sound in, speech events out."""

from collections.abc import Callable, Sequence
from math import inf
from pathlib import Path

import numpy as np

from companion.base.errors import MachineFault
from companion.events.inputs import Heard, Ignored, Speech, SpeechBegan, Unclear
from companion.events.meanings import Asked
from companion.hearing import shipped
from companion.hearing.conversation import SAME_BREATH_S, Conversation, Said
from companion.hearing.first_opinion import Utterance
from companion.hearing.interpreter import Interpreter
from companion.hearing.judge import Outcome, Verdict
from companion.hearing.own_voice import OwnVoice
from companion.hearing.sound import RATE, RecentSound, Samples, Span

STEP = 480  # samples given to Vosk at a time
_LAG_S = 0.3  # from a word's start until Vosk shows it


class Ear:
    """One thread feeds it. Any thread may call expect, set_names and the device_ methods."""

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
        self._conversation = Conversation(self._sound, self._interpreter, self._own_voice)
        self._held: Said | None = None
        self._last_heard_end = -inf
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
        self._own_voice.clock_offset = self._clock_offset
        waiting = np.concatenate([self._unfed, samples])
        whole = len(waiting) - len(waiting) % STEP
        self._unfed = waiting[whole:]
        return [event for step in waiting[:whole].reshape(-1, STEP) for event in self._step(step)]

    def finish(self) -> list[Speech]:
        """The input has ended, or has a break in it."""
        self._sound.add(self._unfed)
        _, utterance = self._interpreter.first.feed(self._unfed)
        self._unfed = self._unfed[:0]
        last = self._interpreter.first.finish()
        events = self._on_pause(utterance or last) + self._release_held()
        self._sound.forget()
        self._conversation = Conversation(self._sound, self._interpreter, self._own_voice)
        self._last_heard_end = -inf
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
            said = self._conversation.in_mid_talk()
            return self._settle(said) if said else []
        if self._interpreter.first.hears_speech():
            self._speaking = True
            self._conversation.speech_begins(self._sound.now - _LAG_S)
            return [SpeechBegan(self._t, self._t - _LAG_S)]
        if self._held and self._sound.now > self._held.span.end + SAME_BREATH_S + _LAG_S:
            return self._release_held()
        return []

    def _on_pause(self, utterance: Utterance | None) -> list[Speech]:
        was_speaking, self._speaking = self._speaking, False
        if not utterance:
            return [Ignored(self._t)] if was_speaking and not self._held else []
        return self._settle(self._conversation.at_pause(utterance))

    def _settle(self, said: Said) -> list[Speech]:
        """What may be the first half of a phrase is held back until it is known not to be."""
        if self._held and said.span.start <= self._held.span.start:
            self._held = None
        events = self._release_held()
        if said.is_complete or said.is_talk:
            return [*events, self._event(said)]
        self._held = said
        return events

    def _release_held(self) -> list[Speech]:
        held, self._held = self._held, None
        return [self._event(held)] if held else []

    def _event(self, said: Said) -> Speech:
        began, ended = said.span.start + self._clock_offset, said.span.end + self._clock_offset
        if self.onlooker:
            self.onlooker(Span(began, ended), said.verdict)
        if said.is_talk:
            return Ignored(self._t)
        if said.verdict.outcome is Outcome.UNCLEAR:
            return Unclear(self._t, began, ended, said.verdict.maybe_call)
        same_breath = said.span.start - self._last_heard_end <= SAME_BREATH_S
        self._last_heard_end = said.span.end if said.is_complete else -inf
        return Heard(self._t, began, ended, said.verdict.readings, same_breath)
