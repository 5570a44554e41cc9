"""Logistic regression over each segment's hypotheses and talk, whose score is zero."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from companion.hearing.features import Feature, Features, Hypotheses, Hypothesis
from companion.hearing.fusion import FusionWeights
from companion.language.grammar import Grammar
from models.recipe.fit.trials import Trial

# What taking talk for a move costs, where missing a move costs 1. A table has far more ordinary
# talk than these trials. Vosk alone gets no such costs, since it misses too much as it is.
_COST_IN_SYNTHETIC_TALK = 2.0
_COST_IN_HUMAN_TALK = 5.0
_COST_IN_HOUSEHOLD_TALK = 2.0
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
# To hear the trials with. Vosk is never sure, so that the second opinion reads every segment.
ROUGH = FusionWeights(vosk=_ZERO, ctc=_ZERO | _CTC, taught=_ZERO | _CTC)


@dataclass(frozen=True)
class Choices:
    """A row for each trial, and a column for each of its hypotheses."""

    features: Tensor
    is_offered: Tensor
    is_right: Tensor

    @classmethod
    def of(cls, trials: Sequence[Trial], offers: Iterable[Iterable[Hypothesis]]) -> "Choices":
        rows = [list(hypotheses) for hypotheses in offers]
        shape = len(rows), max(1, *map(len, rows))
        features = torch.zeros(*shape, len(Feature), dtype=torch.float64)
        is_offered, is_right = (torch.zeros(shape, dtype=torch.bool) for _ in range(2))
        for number, (trial, row) in enumerate(zip(trials, rows, strict=True)):
            if row:
                places = number, slice(len(row))
                features[places] = torch.tensor([_vector(each.features) for each in row])
                is_right[places] = torch.tensor([h.reading.meanings == trial.meanings for h in row])
                is_offered[places] = True
        return cls(features, is_offered, is_right)

    def odds(self, weights: Tensor) -> tuple[Tensor, Tensor]:
        """Of the right hypotheses together, and of the wrong ones."""
        odds = (self.features @ weights).clamp(max=50).exp() * self.is_offered
        return (odds * self.is_right).sum(1), (odds * ~self.is_right).sum(1)


def fit(trials: Sequence[Trial]) -> FusionWeights:
    """The taught layer's hypotheses are fitted last, beside the shipped ones as they then stand."""
    grammar = Grammar(roll_call=True)
    hypotheses = cache(lambda lexicon: Hypotheses(grammar, lexicon))

    def by_ctc(some: Sequence[Trial]) -> Choices:
        offers = (hypotheses(t.lexicon).by_ctc(t.nbests) for t in some)
        return Choices.of(some, offers)

    plain = [trial for trial in trials if trial.source not in _HOUSEHOLDS]
    by_vosk = Choices.of(plain, (hypotheses(t.lexicon).by_vosk(t.nbests.vosk) for t in plain))
    vosk = regression(by_vosk, [1.0] * len(plain), _VOSK)
    ctc = regression(by_ctc(plain), list(map(cost, plain)), _CTC)
    if not (taught := [trial for trial in trials if trial.nbests.taught]):
        return FusionWeights(vosk, ctc, _ZERO | ctc)
    offers = (hypotheses(t.lexicon).by_taught(t.nbests, t.examples) for t in taught)
    beside = by_ctc(taught), torch.tensor(_vector(ctc), dtype=torch.float64)
    return FusionWeights(
        vosk, ctc, regression(Choices.of(taught, offers), list(map(cost, taught)), ctc, beside)
    )


def cost(trial: Trial) -> float:
    if trial.meanings:
        return 1
    if trial.source in _HOUSEHOLDS:
        return _COST_IN_HOUSEHOLD_TALK
    return _COST_IN_SYNTHETIC_TALK if trial.is_synthetic else _COST_IN_HUMAN_TALK


def regression(
    choices: Choices,
    costs: Sequence[float],
    expected: Features,
    beside: tuple[Choices, Tensor] | None = None,
) -> Features:
    """`beside` are more hypotheses for the same trials, with weights that stay as they are."""
    fixed_right, fixed_wrong = beside[0].odds(beside[1]) if beside else (0, 0)
    is_talk = ~choices.is_right.any(1) & (fixed_right == 0)
    prior = torch.tensor(_vector(expected), dtype=torch.float64)
    weights, weighed = prior.clone().requires_grad_(), torch.tensor(costs, dtype=torch.float64)
    optimiser = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        right, wrong = choices.odds(weights)
        right, wrong = right + fixed_right, wrong + fixed_wrong
        # Some clips are badly spoken, so no single one may cost more than a little.
        total = -weighed @ ((right + is_talk) / (1 + right + wrong) + 0.003).log()
        total = total + _PULL * (weights - prior).square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return {feature: round(w, 3) for feature, w in zip(Feature, weights.tolist(), strict=True)}


def _vector(features: Features) -> list[float]:
    return [features.get(feature, 0.0) for feature in Feature]
