"""The kinds of table. Every account is weighed under each, and play shows which this one is."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.events.observations import Habits

Floats = NDArray[np.float64]


class Kind(NamedTuple):
    """Every number is a chance."""

    prior: float
    unsaid_card: float
    unsaid_pass: float
    silent_draws: float  # all the draws of a turn
    missed_draw: float  # a later draw, when the first was said
    garbled: float  # an announcement comes as unclear speech
    chatter: float  # unclear speech that is no move, in a turn
    invented: float  # a move is heard in talk, in a turn
    slip: float  # the table contradicts the account, for no reason that is modelled


# The first two say everything. The second only counts what it hears, and shrugs off a
# contradiction, so that the plain count outlives one mistake.
KINDS = {
    "careful": Kind(0.42, 0, 0, 0, 0, 0.01, 0.04, 0, 0.0002),
    "plain-count": Kind(0.1, 0, 0, 0, 0, 0.01, 0.04, 0, 0.2),
    "nearly-careful": Kind(0.07, 0.015, 0.02, 0.03, 0.03, 0.015, 0.02, 0.001, 0.004),
    "silent-drawer": Kind(0.06, 0.02, 0.04, 0.9, 0.3, 0.02, 0.01, 0.001, 0.004),
    "careless": Kind(0.2, 0.06, 0.06, 0.4, 0.04, 0.02, 0.003, 0.0005, 0.004),
    "forgetful": Kind(0.05, 0.08, 0.1, 0.08, 0.1, 0.03, 0.02, 0.002, 0.004),
    "noisy": Kind(0.06, 0.17, 0.2, 0.4, 0.25, 0.05, 0.08, 0.02, 0.01),
    "loose": Kind(0.04, 0.1, 0.5, 0.8, 0.5, 0.03, 0.04, 0.005, 0.01),
}

(
    PRIOR,
    UNSAID_CARD,
    UNSAID_PASS,
    SILENT_DRAWS,
    MISSED_DRAW,
    GARBLED,
    CHATTER,
    INVENTED,
    SLIP,
) = np.array(list(KINDS.values()), dtype=float).T
CAREFUL, PLAIN_COUNT = 0, 1
SAYS_ALL = UNSAID_CARD == 0
ALWAYS: Floats = np.ones(len(KINDS))

# What is shown leans to the account in which everything was said, until the table has shown
# itself careless.
BENEFIT_OF_THE_DOUBT: Floats = np.where(SAYS_ALL, 8.0, 1.0)
_ONE_SLIP = SLIP[PLAIN_COUNT] / SLIP[CAREFUL]  # what the plain count gains by a contradiction
_MAY_HAVE_CHANGED = 0.02  # between two games


def by_care(says_all: float, otherwise: float | Floats) -> Floats:
    return np.where(SAYS_ALL, says_all, otherwise)


def says_all(chances: Floats) -> float:
    """The chance of a table that leaves nothing unsaid, from that of each kind."""
    return float(chances @ SAYS_ALL)


def one_slip_at_most(chances: Floats) -> Floats:
    """Odds that keep the plain count from shrugging off a whole game of contradictions."""
    odds = ALWAYS.copy()
    odds[PLAIN_COUNT] = min(1, _ONE_SLIP * chances[CAREFUL] / (chances[PLAIN_COUNT] + 1e-300))
    return odds


def named(chances: Floats) -> Habits:
    return tuple(zip(KINDS, chances.round(5).tolist(), strict=True))


def at_the_deal(learned: Habits) -> Floats:
    chances = np.array([dict(learned).get(name, 0.0) for name in KINDS]).clip(0, 1)
    chances += _MAY_HAVE_CHANGED * PRIOR
    return np.asarray(chances / chances.sum())
