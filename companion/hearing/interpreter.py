"""A stretch of recent sound to a verdict, from Vosk and, if it is there, the second opinion."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from companion.base.errors import MachineFault
from companion.events.meanings import Asked
from companion.hearing import encoder, shipped, thresholds
from companion.hearing.first_opinion import FirstOpinion, Opinion
from companion.hearing.judge import TALK, Judge, Verdict
from companion.hearing.sound import RecentSound, Span
from companion.hearing.speech_model import SpeechModel

if TYPE_CHECKING:
    from companion.hearing.second_opinion import SecondOpinion

SHORTEST_S = 0.12
LONGEST_S = 8.0
SLOWEST_SECOND_OPINION_S = 0.45  # for one card; beyond it the tick would feel late
_CONTEXT_BEFORE_S = 0.24
_CONTEXT_AFTER_S = 0.36  # about all that there is when Vosk reports the pause
# Longer speech that Vosk finds nothing in is talk, and not worth the second opinion's time.
_ALWAYS_ASK_UNDER_S = 1.6


class Interpreter:
    def __init__(self, sound: RecentSound, vosk_model: Path, names: Sequence[str]) -> None:
        self._sound = sound
        self._vosk_model = vosk_model
        self.asked: Asked | None = None
        self.second: SecondOpinion | None = None
        self.use_names(names)

    def use_names(self, names: Sequence[str]) -> None:
        self._speech = SpeechModel(names)
        self.first = FirstOpinion(self._vosk_model, self._speech, self._sound.now)
        self._judge = Judge(self._speech)
        if self.second:
            self.second.use(self._speech)

    def load_second_opinion(self, models_dir: Path, *, however_slow: bool) -> None:
        if not encoder.is_installed(models_dir):
            raise MachineFault("the second opinion is not installed; `olsen setup` fetches it")
        path = encoder.location(models_dir)
        try:
            from companion.hearing.second_opinion import SecondOpinion

            second = SecondOpinion(path, shipped.HEAD, self._speech)
            seconds = min(second.seconds_for_a_card() for _ in range(2))
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise MachineFault(
                f"the second opinion in {path} cannot be loaded; delete it and run `olsen setup`"
            ) from error
        if seconds > SLOWEST_SECOND_OPINION_S and not however_slow:
            raise MachineFault(f"this machine is too slow for the second opinion ({seconds:.1f} s)")
        self.second = second

    @property
    def limits(self) -> thresholds.Thresholds:
        return thresholds.WITH_SECOND_OPINION if self.second else thresholds.VOSK_ALONE

    def verdict(
        self, span: Span, first: Opinion | None = None, within: Span | None = None
    ) -> Verdict:
        """`first` is Vosk's opinion, if it has read this span. Only sound `within` is used."""
        if not SHORTEST_S <= span.seconds <= LONGEST_S:
            return TALK
        start, end = span.start - _CONTEXT_BEFORE_S, span.end + _CONTEXT_AFTER_S
        if within:
            start, end = max(start, within.start), min(end, within.end)
        samples = self._sound.during(start, end)
        is_afterthought = first is None
        first = first or self.first.reread(samples)
        if not first.margins and (is_afterthought or span.seconds > _ALWAYS_ASK_UNDER_S):
            return TALK
        alone = self._judge.verdict(first, None, self.asked, thresholds.VOSK_ALONE)
        if not self.second or _is_sure(alone):
            return alone
        return self._judge.verdict(first, self.second.read(samples), self.asked, self.limits)


def _is_sure(verdict: Verdict) -> bool:
    """A bare answer is believed so readily when asked for that its surplus says little."""
    is_clear = len(verdict.readings) == 1 and verdict.surplus > thresholds.VOSK_IS_SURE
    return is_clear and not verdict.readings[0].is_bare_answer
