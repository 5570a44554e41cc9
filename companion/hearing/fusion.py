"""Features and fitted weights to a posterior over readings and talk."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf

import numpy as np

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.hearing.features import Feature, Features, Hypothesis, is_move

_MOST_READINGS = 16
_CARDS_WITHIN = 7.0  # nats of the best; the game's odds may yet choose any of these
_OTHERS_WITHIN = 4.0
_CARD_LEAD = 0.9  # over every other card, since a wrong card costs more than a missed one
_LIKELY_LEAD = 1.8  # of a card that is worth asking about
_UNCLEAR_BAND = 2.0  # a move that falls short by less is "not made out" instead of ignored
# The weights are fitted with no question asked. A yes or a suit is often awaited amid chat.
_PRIOR_WHEN_ASKED = {m.Asked.RANK: 7.0, m.Asked.NUMBER: 7.0}
_PRIOR_FOR_OTHER_ANSWERS = 3.25
# Between games, for a name or "nytt spill". Counts get none, since much talk nearly fits one.
_PRIOR_AT_A_ROLL_CALL = 3.0

Scored = tuple[float, Reading]  # by its log odds against talk


@dataclass(frozen=True)
class FusionWeights:
    """For a hypothesis, by the list that it comes from. The weighted sum is its log odds."""

    vosk: Features
    ctc: Features
    taught: Features  # by the taught layer, but with some word that it knows little or not at all
    practised: Features


@dataclass(frozen=True)
class Context:
    """All that hearing is told of the game."""

    asked: m.Asked | None = None
    roll_call: bool = False
    names: tuple[str, ...] = ()


class Decision(Enum):
    TAKE = auto()
    TIE = auto()  # between cards, which only the game can settle
    UNCLEAR = auto()
    IGNORE = auto()


@dataclass(frozen=True)
class Posterior:
    decision: Decision
    readings: tuple[Reading, ...] = ()  # the best first, each with its odds behind that
    log_odds: float = -inf  # of the best against talk
    maybe_call: bool = False

    @property
    def likely_card(self) -> Reading | None:
        best, *others = self.readings
        is_alone = not any(_rivals(best, other, _LIKELY_LEAD) for other in others)
        return best if is_alone and len(cards_in(best)) == 1 else None

    def doubted(self) -> "Posterior":
        """It is talk, unless it may be a call: nobody must be punished for one that was made."""
        return replace(self, decision=Decision.UNCLEAR, log_odds=-inf) if self.maybe_call else TALK


TALK = Posterior(Decision.IGNORE)


def scored(
    hypotheses: Iterable[Hypothesis], weights: Features, context: Context
) -> Iterator[Scored]:
    for hypothesis in hypotheses:
        score = sum(weights[feature] * value for feature, value in hypothesis.features.items())
        if Feature.INTRODUCTION in hypothesis.features:
            score += _PRIOR_AT_A_ROLL_CALL if context.roll_call else -inf
        elif context.roll_call and hypothesis.reading.meanings == (m.Plain.NEW_GAME,):
            score += _PRIOR_AT_A_ROLL_CALL
        elif context.asked and _answers(hypothesis.reading, context.asked):
            score += _PRIOR_WHEN_ASKED.get(context.asked, _PRIOR_FOR_OTHER_ANSWERS)
        if score > -inf:
            yield score, hypothesis.reading


def posterior(wordings: Iterable[Scored]) -> Posterior:
    if not (ranked := _by_meaning(wordings)):
        return TALK
    log_odds, best = ranked[0]
    readings = tuple(
        replace(reading, doubt=log_odds - score)
        for score, reading in ranked
        if log_odds - score < (_CARDS_WITHIN if cards_in(reading) else _OTHERS_WITHIN)
    )[:_MOST_READINGS]
    near = [e for s, r in ranked if s > max(0, log_odds) - _UNCLEAR_BAND for e in r.meanings]
    if log_odds >= 0:
        is_tie = any(_rivals(best, other, _CARD_LEAD) for other in readings[1:])
        decision = Decision.TIE if is_tie else Decision.TAKE
    else:
        decision = Decision.UNCLEAR if any(map(is_move, near)) else Decision.IGNORE
    return Posterior(decision, readings, log_odds, any(isinstance(each, m.Call) for each in near))


def _by_meaning(wordings: Iterable[Scored]) -> list[Scored]:
    """The best wording of each meaning, with the odds of all its wordings together."""
    totals: dict[tuple[m.Meaning, ...], Scored] = {}
    for score, reading in sorted(wordings, key=lambda pair: -pair[0]):
        same = reading.meanings[:1] if reading.is_bare_answer else reading.meanings
        total, best = totals.get(same, (-inf, reading))
        totals[same] = (float(np.logaddexp(total, score)), best)
    return sorted(totals.values(), key=lambda pair: -pair[0])


def _answers(reading: Reading, asked: m.Asked) -> bool:
    """A number with its words answers too, or a count of cards would lose to a longer number."""
    if reading.is_bare_answer:
        return asked in map(m.answers, reading.meanings)
    is_a_count = all(isinstance(each, m.Players | m.CardsEach) for each in reading.meanings)
    return asked is m.Asked.NUMBER and is_a_count


def cards_in(reading: Reading) -> list[m.Lay]:
    return [meaning for meaning in reading.meanings if isinstance(meaning, m.Lay)]


def _rivals(best: Reading, other: Reading, within: float) -> bool:
    pairs = zip(cards_in(best), cards_in(other), strict=False)
    return other.doubt < within and any(card != rival for card, rival in pairs)
