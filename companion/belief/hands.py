"""What is known of one hand, and how each move changes it.

A hand is a distribution over states: its size, with none and one card split by what has been said
since. A change is a matrix for each kind of table, from the state before to the state after. Its
rows add up to the chance of what was observed, so applying it weighs the account too.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from companion.belief import habits
from companion.belief.habits import Floats, by_care
from companion.rules.game import LARGEST_HAND
from companion.rules.house import HouseRules

Change = NDArray[np.float32]

(
    GONE,  # said "ferdig", or left
    EMPTIED,  # just now, and "ferdig" may follow
    EMPTIED_AS_CALLED,  # the same, with the card that was called for
    EMPTY,  # and play has gone on
    EMPTY_AS_CALLED,
    JUST_OPEN,  # laid down to one just now, and a call or a knock may follow
    OPEN,  # and play has gone on
    MUFFLED,  # open, unless some unclear speech was the call
    CALLED,
    CALLED_AGAINST_THE_COUNT,  # on its own, from a count of several more: no win may rest on it
    SAFE,  # one card, with nothing to knock for
) = range(11)
SIZE = np.array([0] * 5 + [1] * 6 + list(range(2, LARGEST_HAND + 1)))
STATES = len(SIZE)
EXPOSED = [JUST_OPEN, OPEN]
HAS_CALLED = [CALLED, CALLED_AGAINST_THE_COUNT]
PLAINLY_OUT = [GONE, EMPTIED_AS_CALLED, EMPTY_AS_CALLED]

MOST_SILENT_DRAWS = 10  # before a card, where there is no limit
_DRAWN_CARD_FITS = 0.33
# No card fits, or the player would rather draw. Where all is said, a large hand that draws is
# a choice sooner than a miscount.
_STUCK = np.maximum(0.03 + 0.97 * 0.66**SIZE, by_care(0.1, 0)[:, None])[..., None]
_HAS_A_PAIR = (0.8 * (1 - 0.94 ** (SIZE - 1.0))).clip(0.01)
_CALLS_IN_ONE_BREATH = 0.6
_SAYS_OUT = 0.7
_BARE_PASS = 0.5  # even a table that says everything lets "pass" stand for the draws
_STAYS_IN = 2.5  # with a count of none: the commonest slip
_PLAIN_COUNT_HOLDS = 0.95  # for one more move

_SAME = np.eye(STATES)
_HOLDS_CARDS = SIZE > 0


def state_of(size: int) -> int:
    return SAFE + min(size, LARGEST_HAND) - 1 if size else GONE


def _each(chances: Floats) -> Floats:
    return chances[:, None, None]


def _only(*states: int) -> Floats:
    return np.asarray(_SAME[list(states)].sum(0))


def _to(state: int, chances: Floats) -> Floats:
    """From each state, with its chance."""
    return np.asarray(chances[..., None] * _SAME[state])


def _change(matrix: Floats) -> Change:
    every_kind = np.broadcast_to(matrix, (len(habits.KINDS), STATES, STATES))
    return np.where(every_kind < 1e-12, 0, every_kind).astype(np.float32)


def _grown(cards: int) -> Floats:
    if cards == 0:
        return _SAME * _HOLDS_CARDS[:, None]
    return np.asarray(_SAME[[state_of(size + cards) for size in SIZE]] * _HOLDS_CARDS[:, None])


def _slip(distance: NDArray[np.int_]) -> Floats:
    """That a count is off by so many cards. The plain count minds little how many."""
    fading = by_care(0.9, 0.4)[:, None] ** np.maximum(abs(distance) - 1, 0)
    return np.asarray(habits.SLIP[:, None] * (fading + 1e-3) * (distance != 0))


@cache
def _before_laying(drawn: int, limit: int) -> Floats:
    """With the draws that went unsaid."""
    fits, misses = _DRAWN_CARD_FITS, 1 - _DRAWN_CARD_FITS
    if drawn:
        more = range(max(limit - drawn, 0) + 1)
        unsaid = sum(_each((habits.MISSED_DRAW * misses) ** n) * _grown(n) for n in more)
        return np.asarray(fits * unsaid)
    silently = sum(fits * misses**n * _grown(n + 1) for n in range(limit)) * _STUCK
    return np.asarray(_grown(0) * (1 - _STUCK) + _each(habits.SILENT_DRAWS) * silently)


def _chance_of_laying(count: int) -> Floats:
    if count == 1:
        return np.asarray(1 - _HAS_A_PAIR)
    return np.asarray(_HAS_A_PAIR * 0.05 ** (count - 2))


def _staying_in(count: int, call: bool | None, calls: bool) -> Floats:
    """`call` is None where the announcement went unheard."""
    rest = SIZE - count
    one = 1.0 * (rest == 1)
    several = _SAME[[state_of(max(n, 0)) for n in rest]] * (rest > 1)[:, None]
    if call:
        return _to(CALLED, _CALLS_IN_ONE_BREATH * (one + _slip(rest - 1)))
    one = one + _STAYS_IN * _slip(rest - 1) * (rest < 1)
    if not calls:
        return np.asarray(several + _to(SAFE, one))
    if call is None:
        return np.asarray(several + _to(JUST_OPEN, 0.6 * one) + _to(SAFE, 0.4 * one))
    return np.asarray(several + _to(JUST_OPEN, (1 - _CALLS_IN_ONE_BREATH) * one))


def _going_out(count: int) -> Floats:
    rest = SIZE - count
    none = (rest == 0) + _slip(rest) * np.where(rest < 0, 1, by_care(0, 0.1)[:, None])
    called = _only(CALLED) * (count == 1)
    return _to(EMPTIED, none * (1 - called)) + _to(EMPTIED_AS_CALLED, none * called)


@lru_cache(maxsize=96)
def lay(count: int, drawn: int | None, call: bool | None, out: bool, rules: HouseRules) -> Change:
    """A `count` of 0 is any number of cards, unheard. With `drawn` None, no draw went unsaid."""
    counts = [count] if count else [1, 2, 3][: 3 if rules.several_of_a_rank else 1]
    after = sum(
        _chance_of_laying(n)[:, None]
        * (_going_out(n) if out else _staying_in(n, call, rules.call != "none"))
        for n in counts
    )
    holds = np.where(np.arange(len(habits.KINDS)) == habits.PLAIN_COUNT, _PLAIN_COUNT_HOLDS, 1)
    limit = min(rules.draw_limit, (drawn or 0) + MOST_SILENT_DRAWS)
    before = _grown(0) if drawn is None else _before_laying(drawn, limit)
    return _change(_each(holds) * (before @ after))


@lru_cache(maxsize=32)
def counted_lay(count: int, call: bool, out: bool, rules: HouseRules) -> Change:
    """From a count that is beyond doubt, which not even a call can change."""
    rest = SIZE - count
    if out:
        return _change(_to(GONE, 1.0 * (rest <= 0)))
    one = CALLED if call else SAFE if rules.call == "none" else JUST_OPEN
    after = [one if left == 1 else state_of(max(left, 0)) for left in rest]
    return _change(_SAME[after] * (rest > 0)[:, None])


@lru_cache(maxsize=16)
def grow(count: int) -> Change:
    """By cards that are no choice of the player's, and so say nothing of the hand."""
    return _change(_grown(count) if count else _SAME)


def _draw(count: int, drawn: int) -> Floats:
    misses = 1 - _DRAWN_CARD_FITS
    if drawn:
        return _each(misses * (1 - habits.MISSED_DRAW)) * _grown(count)
    return np.asarray(_each(1 - habits.SILENT_DRAWS) * _STUCK * _grown(count))


@lru_cache(maxsize=32)
def draw(count: int, drawn: int) -> Change:
    return _change(_draw(count, drawn))


@lru_cache(maxsize=32)
def pass_turn(said: int, unsaid: int, drawn: int) -> Change:
    """`said` draws are announced with the pass, and `unsaid` ones are implied by it."""
    before = _draw(said, drawn) if said else _SAME
    misses = (1 - _DRAWN_CARD_FITS) ** min(unsaid + bool(drawn or said), 3)
    if drawn or said:
        silence = by_care(_BARE_PASS, habits.MISSED_DRAW.clip(0.05)) if unsaid else habits.ALWAYS
        return _change(before @ (_each(misses * silence) * _grown(unsaid)))
    silence = by_care(_BARE_PASS, habits.SILENT_DRAWS.clip(0.1))
    return _change(_each(misses * silence) * _STUCK * _grown(unsaid))


def _moved(moves: dict[int, tuple[int, float | Floats]]) -> Change:
    """Each of these states becomes another, with a chance. The rest stay."""
    matrix = np.tile(_SAME, (len(habits.KINDS), 1, 1))
    for before, (after, chance) in moves.items():
        matrix[:, before, before] = 0
        matrix[:, before, after] = chance
    return _change(matrix)


# The next move has come, with no call, knock or "ferdig" before it.
PLAY_GOES_ON = _moved(
    {
        JUST_OPEN: (OPEN, by_care(0.7, 0.22)),
        EMPTIED: (EMPTY, 1 - _SAYS_OUT),
        EMPTIED_AS_CALLED: (EMPTY_AS_CALLED, by_care(0.8, 1 - _SAYS_OUT)),
    }
)
MUFFLE = _moved({JUST_OPEN: (MUFFLED, 1), OPEN: (MUFFLED, 1)})
PARDON = _moved({JUST_OPEN: (SAFE, 1), OPEN: (SAFE, 1), MUFFLED: (SAFE, 1)})
_TO_A_CALL = 0.4 * _only(JUST_OPEN) + 0.05 * _only(OPEN, MUFFLED)
MUMBLED_CALL = _change(_to(MUFFLED, _TO_A_CALL))
_TO_OUT = _SAYS_OUT * _only(EMPTIED, EMPTIED_AS_CALLED) + 0.08 * _only(EMPTY, EMPTY_AS_CALLED)
MUMBLED_OUT = _change(_to(EMPTY_AS_CALLED, _TO_OUT))
SAY_OUT = _change(_to(GONE, _TO_OUT + 0.01 * _only(GONE)))
# "Ferdig" is believed from a count of one or two, which is easily off by that much.
SAY_OUT_WITH_CARDS = _change(
    _to(GONE, _slip(SIZE) * np.where(SIZE > 2, by_care(0.002, 0.1)[:, None], 0.4))
)
# A count that was saved as unsure may be a card or two off.
_NEAR = 0.3 ** abs(SIZE[:, None] - SIZE) * np.outer(_HOLDS_CARDS, SIZE > 1) * (1 - _SAME)
_BLURRED = _SAME + _each(by_care(0, 1)) * _NEAR
BLUR = _change(_BLURRED / _BLURRED.sum(2, keepdims=True))
BRING_BACK = _change(_to(JUST_OPEN, np.where(_HOLDS_CARDS, 0.0, 1.0)))
GIVE_UP = _change(_to(GONE, np.ones(STATES)))

_CAUSE = 0.55 * _only(JUST_OPEN) + 0.2 * _only(MUFFLED) + 0.06 * _only(OPEN)
KNOCK_WITH_CAUSE = _change(
    _to(OPEN, _CAUSE * (1 - _only(MUFFLED))) + _to(MUFFLED, _CAUSE * _only(MUFFLED))
)
KNOCK_ON_A_SMALL_HAND = _change(np.diag(0.12 * ((SIZE == 2) + _only(*HAS_CALLED, SAFE))))


@cache
def call(laid_last: bool, by_its_voice: bool) -> Change:
    """Either may have one card now, whatever the count said."""
    again = 0.01 * _only(CALLED) + 0.05 * _only(SAFE)
    belongs = by_care(5, 0.3) if by_its_voice else 0.2 * laid_last * habits.ALWAYS
    miscounted = belongs[:, None] * _slip(SIZE - 1) * _HOLDS_CARDS
    against = miscounted * (SIZE > 2) + 0.01 * _only(CALLED_AGAINST_THE_COUNT)
    return _change(
        _to(CALLED, _TO_A_CALL + again + miscounted * (SIZE <= 2))
        + _to(CALLED_AGAINST_THE_COUNT, against)
    )


@lru_cache(maxsize=12)
def state(after: int, weighs: bool = True) -> Change:
    """The table's word, which is likelier the nearer the count is."""
    distance = SIZE - SIZE[after]
    matrix = _to(after, _slip(distance) + (distance == 0) if weighs else np.ones(STATES))
    if after in (SAFE, OPEN):  # one card, and what was said of it still holds
        matrix = np.where((distance == 0)[:, None], _SAME, matrix)
    return _change(matrix)


@lru_cache(maxsize=4)
def penalty(cards: int) -> Change:
    after = state_of(1 + cards)
    return _moved({JUST_OPEN: (after, 1), OPEN: (after, 1)})


@lru_cache(maxsize=4)
def certain_penalty(cards: int) -> Change:
    return _change(_to(state_of(1 + cards), _slip(SIZE - 1) * _HOLDS_CARDS + (SIZE == 1)))


@lru_cache(maxsize=4)
def unruled_penalty(cards: int) -> Change:
    """A table that ignores the referee deals out its own penalties."""
    drew = _each(by_care(0, 0.6)) * _only(MUFFLED)[:, None]
    return _change(_SAME * (1 - drew) + drew * _SAME[state_of(1 + cards)])
