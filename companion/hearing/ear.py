"""Sound in, speech events out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Self

import numpy as np

from companion.base.errors import MachineFault
from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.base.worker import Worker
from companion.events.inputs import Heard, Ignored, Speech, SpeechBegan, Unclear, Voice
from companion.events.meanings import Asked
from companion.events.state import Phase, TableState
from companion.hearing.conversation import SAME_BREATH_S, Conversation, Said
from companion.hearing.first_opinion import Utterance
from companion.hearing.interpreter import Expectation, Interpreter, Models
from companion.hearing.judge import Outcome, Verdict
from companion.hearing.own_voice import OwnVoice
from companion.hearing.second_opinion import SecondOpinion
from companion.hearing.sound import RecentSound
from companion.hearing.speech_model import Opinion
from companion.hearing.turns import Turns
from companion.hearing.voices import Voices

STEP = 480  # samples given to Vosk at a time
SLOWEST_SECOND_OPINION_S = 1.2  # for one card; beyond it the table would play on before the tick
_LAG_S = 0.3  # from a word's start until Vosk shows it
_EVENING_ENDS_S = 3 * 3600  # after the last announcement


@dataclass
class _InUse:
    """Apart from the ear, so that the conversation does not hold on to its own owner."""

    interpreter: Interpreter
    expected: Expectation

    def verdict(self, samples: Samples, first: Opinion | None) -> Verdict:
        return self.interpreter.verdict(samples, first, self.expected)


class Ear:
    """One thread feeds it. Any thread may call follow and the device_ methods.

    Inside a `with`, new names are learned on a thread of their own, while the old ones serve.
    """

    def __init__(
        self,
        second_opinion: str = "auto",
        vosk_model: Path | None = None,
        names: Sequence[str] = (),
    ) -> None:
        self._models = Models.around(vosk_model)
        self._second: SecondOpinion | None = None
        self.second_opinion_absent: str | None = "the second opinion is turned off in the settings"
        if second_opinion != "off":
            self._load_second_opinion(however_slow=second_opinion == "on")
        self._names = tuple(names)
        self._built_for = self._wanted
        self._newest = Interpreter(self._models, *self._built_for)
        self._in_use = _InUse(self._newest, Expectation())
        self._builder: Worker | None = None
        self._voices = Voices()
        self._sound = RecentSound()
        self._own_voice = OwnVoice(self._sound)
        self._conversation = self._new_conversation()
        self._unfed = np.zeros(0, np.float32)
        self._clock_offset = 0.0
        self._speaking = False
        self._held: Said | None = None
        self._last_heard_end = self._last_voice_t = -inf
        # For measuring: is shown every verdict, also on what is ignored.
        self.onlooker: Callable[[Span, Verdict], None] | None = None

    def _load_second_opinion(self, *, however_slow: bool) -> None:
        try:
            second = SecondOpinion(self._models.second_opinion)
        except MachineFault as reason:
            self.second_opinion_absent = str(reason)
            return
        seconds = 0 if however_slow else min(second.seconds_for_a_card() for _ in range(2))
        if seconds > SLOWEST_SECOND_OPINION_S:
            self.second_opinion_absent = (
                f"this machine is too slow for the second opinion ({seconds:.1f} s)"
            )
        else:
            self._second, self.second_opinion_absent = second, None

    def __enter__(self) -> Self:
        self._builder = Worker("names", self._build).__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        if self._builder:
            self._builder.stop()
        self._builder = None

    @property
    def second_opinion(self) -> bool:
        return self._second is not None

    def drop_second_opinion(self) -> None:
        self._second = None
        self.second_opinion_absent = "this machine could not keep up with the second opinion"
        self._rebuild()

    def expect(self, asked: Asked | None, roll_call: bool = False) -> None:
        self._in_use.expected = Expectation(asked, roll_call)

    def follow(self, state: TableState) -> None:
        """It takes no more from the game than what may be said now."""
        self.expect(state.asked, roll_call=state.phase in (Phase.SETUP, Phase.OVER))
        if self._names != state.preferences.names:
            self._names = state.preferences.names
            self._rebuild()

    def device_speaks(self, began: float, ended: float, text: str, samples: Samples) -> None:
        self._own_voice.speaks(began, ended, text, samples)

    def device_stops(self, t: float) -> None:
        self._own_voice.stops(t)

    def feed(self, samples: Samples, t: float) -> list[Speech]:
        """`t` is the table's clock at the first of the samples."""
        self._clock_offset = t - self._sound.now - len(self._unfed) / RATE
        self._own_voice.clock_offset = self._clock_offset
        if t > self._last_voice_t + _EVENING_ENDS_S:
            self._voices.forget()
            self._last_voice_t = inf
        waiting = np.concatenate([self._unfed, samples])
        whole = len(waiting) - len(waiting) % STEP
        self._unfed = waiting[whole:]
        return [event for step in waiting[:whole].reshape(-1, STEP) for event in self._step(step)]

    def finish(self) -> list[Speech]:
        """The input has ended, or has a break in it."""
        self._sound.add(self._unfed)
        _, utterance = self._in_use.interpreter.first.feed(self._unfed)
        self._unfed = self._unfed[:0]
        last = self._in_use.interpreter.first.finish()
        events = self._on_pause(utterance or last) + self._release_held()
        self._sound.forget()
        self._conversation = self._new_conversation()
        self._last_heard_end = -inf
        return events

    def _new_conversation(self) -> Conversation:
        turns = Turns(self._sound, self._voices.printer)
        return Conversation(self._sound, self._own_voice, turns, self._in_use.verdict)

    def _rebuild(self) -> None:
        if self._builder:
            self._builder.wake()
        else:
            self._build()

    @property
    def _wanted(self) -> tuple[SecondOpinion | None, tuple[str, ...]]:
        return self._second, self._names

    def _build(self) -> None:
        while (wanted := self._wanted) != self._built_for:
            self._built_for = wanted
            self._newest = Interpreter(self._models, *wanted, self._newest)

    @property
    def _t(self) -> float:
        return self._sound.now + self._clock_offset

    def _step(self, samples: Samples) -> list[Speech]:
        if self._in_use.interpreter is not self._newest and not self._speaking:
            self._change_interpreter()
        self._sound.add(samples)
        paused, utterance = self._in_use.interpreter.first.feed(samples)
        if paused:
            return self._on_pause(utterance)
        if self._speaking:
            said = self._conversation.in_mid_talk()
            return self._settle(said) if said else []
        if self._in_use.interpreter.first.hears_speech():
            self._speaking = True
            self._conversation.speech_begins(self._sound.now - _LAG_S)
            return [SpeechBegan(self._t, self._t - _LAG_S)]
        if self._held and (said := self._conversation.heard_out(self._held)):
            return self._settle(said)
        if self._held and self._sound.now > self._held.span.end + SAME_BREATH_S + _LAG_S:
            return self._release_held()
        return []

    def _change_interpreter(self) -> None:
        listening, self._in_use.interpreter = self._in_use.interpreter.first, self._newest
        if (first := self._in_use.interpreter.first) is not listening:
            lately = self._sound.during(self._sound.now - _LAG_S, self._sound.now)
            first.begin_at(self._sound.now - len(lately) / RATE)
            first.feed(lately)  # a word may have begun in it

    def _on_pause(self, utterance: Utterance | None) -> list[Speech]:
        was_speaking, self._speaking = self._speaking, False
        if not utterance:
            return [Ignored(self._t)] if was_speaking and not self._held else []
        return [e for said in self._conversation.at_pause(utterance) for e in self._settle(said)]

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
        verdict = said.verdict
        if self.onlooker:
            self.onlooker(Span(began, ended), verdict)
        if said.is_talk:
            return Ignored(self._t)
        voice = self._voice_in(said.span)
        if verdict.outcome is Outcome.UNCLEAR:
            return Unclear(self._t, began, ended, verdict.maybe_call, voice, verdict.likely_card)
        same_breath = said.span.start - self._last_heard_end <= SAME_BREATH_S
        self._last_heard_end = said.span.end if said.is_a_phrase else -inf
        return Heard(self._t, began, ended, verdict.readings, same_breath, voice)

    def _voice_in(self, span: Span) -> Voice:
        self._last_voice_t = self._t
        return self._voices.identify(self._own_voice.without(self._own_voice.during(span), span))
