"""Logistic regression over each segment's hypotheses and talk, whose score is zero."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from companion.events.meanings import Call, Draw, Lay, Plain
from companion.hearing.features import Feature, Features, Hypotheses, Hypothesis
from companion.hearing.fusion import FusionWeights
from companion.language.grammar import Grammar
from models.recipe.data.households import PRACTISED_MOVES
from models.recipe.fit.trials import Trial

# What taking talk for a move costs, where missing a move costs 1. A table has far more ordinary
# talk than these trials. Vosk alone gets no such costs, since it misses too much as it is.
_COST_IN_SYNTHETIC_TALK = 2.0
_COST_IN_HUMAN_TALK = 5.0
# For the taught layer. Practice must add no false moves, and a household's talk is made to be hard.
_TAUGHT_COST_IN_SYNTHETIC_TALK = 4.0
_TAUGHT_COST_IN_HUMAN_TALK = 20.0
_COST_IN_HOUSEHOLD_TALK = 2.0
# A game has far more of what is practised than a household's trials.
_COST_OF_A_PRACTISED_CARD = 3.0
_COST_OF_A_PRACTISED_MOVE = 10.0
# A few corrections show that a card is said, but not which. To ignore it beats taking another.
_WORTH_OF_IGNORING_AN_UNPRACTISED_CARD = 0.3
_HOUSEHOLDS = ("household", "guest")
# The weights are drawn a little toward these, which settles those that have few examples.
_VOSK: Features = {
    Feature.UNUSUAL: -1,
    Feature.TALK_BEFORE: -4,
    Feature.TALK_AFTER: -4,
    Feature.LAID_BESIDE_TALK: 3,
    Feature.VOSK_MARGIN: 0.6,
    Feature.VOSK_BEHIND: -0.3,
}
_CTC: Features = _VOSK | {
    Feature.VOSK_MARGIN: 0.25,
    Feature.MARGIN: 0.4,
    Feature.BEHIND: -0.3,
    Feature.AS_TALK_ABOUT: -0.4,
    Feature.NEW_NAME: -1,
}
_PULL = 1.0

_ZERO = dict.fromkeys(Feature, 0.0)
# To hear the trials with.
ROUGH = FusionWeights(vosk=_ZERO, ctc=_ZERO | _CTC, taught=_ZERO | _CTC, practised=_ZERO | _CTC)


@dataclass(frozen=True)
class Choices:
    """A row for each hypothesis of some trials."""

    count: int  # of trials
    trial: Tensor
    features: Tensor
    is_right: Tensor

    @classmethod
    def of(cls, trials: Sequence[Trial], offers: Iterable[Iterable[Hypothesis]]) -> "Choices":
        rows = [(number, each) for number, offer in enumerate(offers) for each in offer]
        features = torch.tensor([_vector(h.features) for _, h in rows], dtype=torch.float64)
        return cls(
            len(trials),
            torch.tensor([number for number, _ in rows], dtype=torch.long),
            features.reshape(-1, len(Feature)),
            torch.tensor(
                [h.reading.meanings == trials[n].meanings for n, h in rows], dtype=torch.bool
            ),
        )

    def odds(self, weights: Tensor) -> Tensor:
        """For each trial, of the right hypotheses together, and in a second row of the wrong."""
        odds = (self.features @ weights).clamp(max=50).exp()
        both = torch.stack([odds * self.is_right, odds * ~self.is_right])
        return both.new_zeros(2, self.count).index_add(1, self.trial, both)


def fit(trials: Sequence[Trial]) -> FusionWeights:
    """The taught layer's hypotheses are fitted last, beside the shipped ones as they then stand."""
    grammar = Grammar(roll_call=True)
    hypotheses = cache(lambda lexicon: Hypotheses(grammar, lexicon))

    def by_ctc(some: Sequence[Trial]) -> Choices:
        return Choices.of(some, (hypotheses(t.lexicon).by_ctc(t.nbests) for t in some))

    plain = [trial for trial in trials if trial.source not in _HOUSEHOLDS]
    by_vosk = Choices.of(plain, (hypotheses(t.lexicon).by_vosk(t.nbests.vosk) for t in plain))
    (vosk,) = regression([by_vosk], [1.0] * len(plain), _VOSK)
    (ctc,) = regression([by_ctc(plain)], list(map(_cost, plain)), _CTC)
    if not (some := [trial for trial in trials if trial.nbests.taught]):
        return FusionWeights(vosk, ctc, ctc, ctc)
    offers = [hypotheses(t.lexicon).by_taught(t.nbests, t.examples) for t in some]
    practised, taught = regression(
        [Choices.of(some, each) for each in zip(*offers, strict=True)],
        list(map(_taught_cost, some)),
        ctc,
        by_ctc(some).odds(torch.tensor(_vector(ctc), dtype=torch.float64)),
        list(map(_worth_of_ignoring, some)),
    )
    return FusionWeights(vosk, ctc, taught, practised)


def _cost(trial: Trial) -> float:
    if trial.meanings:
        return 1
    return _COST_IN_SYNTHETIC_TALK if trial.is_synthetic else _COST_IN_HUMAN_TALK


def _taught_cost(trial: Trial) -> float:
    if not trial.meanings and trial.source in _HOUSEHOLDS:
        return _COST_IN_HOUSEHOLD_TALK
    if not trial.meanings:
        return _TAUGHT_COST_IN_SYNTHETIC_TALK if trial.is_synthetic else _TAUGHT_COST_IN_HUMAN_TALK
    if trial.source not in _HOUSEHOLDS or not _has_had_a_round(trial):
        return 1
    match trial.meanings:
        case (Lay(), *_):
            return _COST_OF_A_PRACTISED_CARD
        case (Call() | Draw() | Plain.PASS,):
            return _COST_OF_A_PRACTISED_MOVE
    return 1


def _worth_of_ignoring(trial: Trial) -> float:
    is_a_card = any(isinstance(meaning, Lay) for meaning in trial.meanings)
    return _WORTH_OF_IGNORING_AN_UNPRACTISED_CARD * (is_a_card and not _has_had_a_round(trial))


def _has_had_a_round(trial: Trial) -> bool:
    return all(word in trial.examples for move in PRACTISED_MOVES for word in move)


def regression(
    lists: Sequence[Choices],
    costs: Sequence[float],
    expected: Features,
    beside: Tensor | None = None,
    worth_of_ignoring: Sequence[float] = (0.0,),
) -> list[Features]:
    """Weights for each list. `beside` are the odds of more hypotheses, which stay as they are."""
    fixed = torch.zeros(2, len(costs)) if beside is None else beside
    prior = torch.tensor(_vector(expected), dtype=torch.float64)
    has_a_right_one = sum((each.odds(0 * prior) for each in lists), fixed)[0] > 0
    ignoring = torch.where(has_a_right_one, torch.tensor(worth_of_ignoring), 1)
    weights = prior.repeat(len(lists), 1).requires_grad_()
    weighed = torch.tensor(costs, dtype=torch.float64)
    optimiser = torch.optim.LBFGS([weights], max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        odds = (each.odds(own) for each, own in zip(lists, weights, strict=True))
        right, wrong = sum(odds, fixed)
        # Some clips are badly spoken, so no single one may cost more than a little.
        total: Tensor = -weighed @ ((right + ignoring) / (1 + right + wrong) + 0.003).log()
        total = total + _PULL * (weights - prior).square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return [dict(zip(Feature, own, strict=True)) for own in weights.round(decimals=3).tolist()]


def _vector(features: Features) -> list[float]:
    return [features.get(feature, 0.0) for feature in Feature]
