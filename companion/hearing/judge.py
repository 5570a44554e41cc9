"""Weighed evidence to one verdict: take it, "not made out", or ignore it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf

import numpy as np

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.hearing.evidence import Candidate, Clue, is_move
from companion.hearing.thresholds import Weights

_ALTERNATIVES_WITHIN = 4.0
_MOST_ALTERNATIVES = 4
_CARD_LEAD = 0.9  # over every other card, since a wrong card costs more than a missed one
_LIKELY_LEAD = 1.8  # of a card that is worth asking about
_SLIGHT = 1.5
_UNCLEAR_BAND = 2.0  # a move that falls short by less is "not made out" instead of ignored
# A question makes its answer likely. "Ja" and a suit are often awaited while the table chats.
_CREDIT_WHEN_ASKED = {m.Asked.RANK: 7.0, m.Asked.NUMBER: 7.0}
_CREDIT_FOR_OTHER_ANSWERS = 3.25
_CREDIT_AT_A_ROLL_CALL = 3.0  # the weights are fitted on lines of which few are introductions


class Outcome(Enum):
    TAKE = auto()
    TIE = auto()  # between cards, which only the game can settle
    UNCLEAR = auto()
    IGNORE = auto()


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    readings: tuple[Reading, ...] = ()  # the best first
    surplus: float = -inf  # the best reading's score above what it needs
    maybe_call: bool = False
    is_cut_short: bool = False  # Vosk took a closure or a short pause for the end

    @property
    def is_slight(self) -> bool:
        """Only just believed, and no card: other talk seldom fits both a suit and a rank."""
        return 0 <= self.surplus < _SLIGHT and not cards_in(self.readings[0])

    @property
    def likely_card(self) -> Reading | None:
        best, *others = self.readings
        is_alone = not any(_rivals(best, other, _LIKELY_LEAD) for other in others)
        return best if is_alone and len(cards_in(best)) == 1 else None

    def doubted(self) -> "Verdict":
        """It is talk, unless it may be a call: nobody must be punished for one that was made."""
        return replace(self, outcome=Outcome.UNCLEAR, surplus=-inf) if self.maybe_call else TALK


TALK = Verdict(Outcome.IGNORE)


def verdict(
    candidates: Sequence[Candidate], weights: Weights, asked: m.Asked | None, roll_call: bool
) -> Verdict:
    possible = [each for each in candidates if roll_call or Clue.INTRODUCTION not in each.clues]
    if not (ranked := _ranked(possible, weights, asked)):
        return TALK
    surplus, best = ranked[0]
    readings = tuple(
        replace(reading, doubt=surplus - score)
        for score, reading in ranked[:_MOST_ALTERNATIVES]
        if surplus - score < _ALTERNATIVES_WITHIN
    )
    near = [e for s, r in ranked if s > max(0, surplus) - _UNCLEAR_BAND for e in r.meanings]
    if surplus >= 0:
        is_tie = any(_rivals(best, other, _CARD_LEAD) for other in readings[1:])
        outcome = Outcome.TIE if is_tie else Outcome.TAKE
    else:
        outcome = Outcome.UNCLEAR if any(map(is_move, near)) else Outcome.IGNORE
    return Verdict(outcome, readings, surplus, any(isinstance(each, m.Call) for each in near))


def _ranked(
    candidates: Sequence[Candidate], weights: Weights, asked: m.Asked | None
) -> list[tuple[float, Reading]]:
    """The best wording of each meaning, with the score of all its wordings together."""
    scored = [(_score(each, weights, asked), each.reading) for each in candidates]
    totals: dict[tuple[m.Meaning, ...], tuple[float, Reading]] = {}
    for score, reading in sorted(scored, key=lambda pair: -pair[0]):
        same = reading.meanings[:1] if reading.is_bare_answer else reading.meanings
        total, best = totals.get(same, (-inf, reading))
        totals[same] = (float(np.logaddexp(total, score)), best)
    return sorted(totals.values(), key=lambda pair: -pair[0])


def _score(candidate: Candidate, weights: Weights, asked: m.Asked | None) -> float:
    score = sum(weights[clue] * value for clue, value in candidate.clues.items())
    reading = candidate.reading
    if asked and _answers(reading, asked):
        score += _CREDIT_WHEN_ASKED.get(asked, _CREDIT_FOR_OTHER_ANSWERS)
    return score + _CREDIT_AT_A_ROLL_CALL * (Clue.INTRODUCTION in candidate.clues)


def _answers(reading: Reading, asked: m.Asked) -> bool:
    """A number with its words answers too, or "fem kort hver" would lose to "femten"."""
    if reading.is_bare_answer:
        return asked in map(m.answers, reading.meanings)
    is_a_count = all(isinstance(each, m.Players | m.CardsEach) for each in reading.meanings)
    return asked is m.Asked.NUMBER and is_a_count


def cards_in(reading: Reading) -> list[m.Lay]:
    return [meaning for meaning in reading.meanings if isinstance(meaning, m.Lay)]


def _rivals(best: Reading, other: Reading, within: float) -> bool:
    pairs = zip(cards_in(best), cards_in(other), strict=False)
    return other.doubt < within and any(card != rival for card, rival in pairs)
