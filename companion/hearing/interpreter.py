"""A stretch of sound to a verdict, from Vosk and, if it is there, the second opinion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from companion.base.samples import RATE, Samples
from companion.events.meanings import Asked
from companion.hearing import judge, shipped, thresholds
from companion.hearing.evidence import Evidence
from companion.hearing.first_opinion import FirstOpinion
from companion.hearing.judge import TALK, Verdict
from companion.hearing.search import Search
from companion.hearing.second_opinion import SecondOpinion
from companion.hearing.speech_model import Opinion
from companion.language.grammar import Grammar
from companion.language.parser import UNKNOWN, with_names_alike

# Longer speech that Vosk finds nothing in is talk, and not worth the second opinion's time.
_ALWAYS_ASK_UNDER = int(3.0 * RATE)
_WORTH_ASKING = -2.0  # Vosk's best margin
_JUDGED_BY_ITS_END = int(4.5 * RATE)  # of longer speech, unless Vosk finds it to be all moves
_VOSK_IS_SURE = 4.5  # above this, with no other reading near, a second opinion would only agree
_TOO_CLEAR_TO_WAIT = 3.5  # what follows such a reading is noise, or is heard by itself


@dataclass(frozen=True)
class Models:
    vosk: Path
    second_opinion: Path
    thresholds: thresholds.Thresholds

    @classmethod
    def around(cls, vosk_model: Path | None) -> "Models":
        """What a folder from the recipe lacks is taken from the shipped models."""
        vosk = vosk_model or shipped.VOSK_MODEL
        is_fitted = (vosk / thresholds.FILE).exists()
        own = vosk.parent / shipped.SECOND_OPINION.relative_to(shipped.VOSK_MODEL.parent)
        return cls(
            vosk,
            own if is_fitted and own.exists() else shipped.SECOND_OPINION,
            thresholds.Thresholds.read(vosk if is_fitted else shipped.VOSK_MODEL),
        )


@dataclass(frozen=True)
class Expectation:
    asked: Asked | None = None
    roll_call: bool = False


class Interpreter:
    """For one set of players' names. Building it takes seconds on a Pi."""

    def __init__(
        self,
        models: Models,
        second: SecondOpinion | None,
        names: Sequence[str],
        earlier: "Interpreter | None" = None,
    ) -> None:
        """It takes over the Vosk of an `earlier` one if that has the same graph."""
        self._thresholds = models.thresholds
        self._second = second
        self._grammar = Grammar(names, roll_call=True)
        self._evidence = Evidence(self._grammar)
        self._search = Search(self._grammar) if second else None
        # The second opinion hears the names, and a folder of the user's may have older phrases.
        needs_graph = (self._grammar.seats and not second) or models.vosk != shipped.VOSK_MODEL
        self._graph = self._grammar.word_graph if needs_graph else None
        is_same = earlier and earlier._graph == self._graph
        self.first: FirstOpinion = (
            earlier.first if earlier and is_same else FirstOpinion(models.vosk, self._graph)
        )

    def verdict(self, samples: Samples, first: Opinion | None, expected: Expectation) -> Verdict:
        """`first` is Vosk's opinion, if it has read these samples."""
        is_afterthought = first is None
        first = first or self.first.reread(samples)
        is_long = len(samples) > _ALWAYS_ASK_UNDER and not expected.roll_call
        if (is_afterthought and not first.margins) or (is_long and _finds_nothing(first)):
            return TALK
        alone = self._weighed(first, None, expected)
        if not self._second or _is_sure(alone):
            return alone
        second = self.second_opinion(samples, first, expected.roll_call)
        verdict = self._weighed(first, second, expected)
        may_wait = not is_afterthought and verdict.surplus < _TOO_CLEAR_TO_WAIT
        return replace(verdict, is_cut_short=second.goes_on and may_wait)

    def second_opinion(self, samples: Samples, first: Opinion, roll_call: bool) -> Opinion:
        assert self._second and self._search
        is_talk = all(UNKNOWN in words for words in first.margins)
        is_cut = is_talk and len(samples) > _JUDGED_BY_ITS_END
        log_probs = self._second.log_probs(samples[-_ALWAYS_ASK_UNDER:] if is_cut else samples)
        return self._search.opinion(log_probs, roll_call=roll_call, only_after_talk=is_cut)

    def _weighed(self, first: Opinion, second: Opinion | None, expected: Expectation) -> Verdict:
        weights = self._thresholds.with_second_opinion if second else self._thresholds.vosk_alone
        candidates = self._evidence.candidates(first, second)
        verdict = judge.verdict(candidates, weights, expected.asked, expected.roll_call)
        if not verdict.readings or len(self._grammar.seats) < 2:
            return verdict
        best, *others = verdict.readings
        return replace(verdict, readings=(*with_names_alike(best, self._grammar), *others))


def _finds_nothing(opinion: Opinion) -> bool:
    return not opinion.margins or opinion.best < _WORTH_ASKING


def _is_sure(verdict: Verdict) -> bool:
    """A bare answer is believed so readily when asked for that its surplus says little."""
    is_clear = len(verdict.readings) == 1 and verdict.surplus > _VOSK_IS_SURE
    return is_clear and not verdict.readings[0].is_bare_answer
