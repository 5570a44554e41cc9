"""The accounts summed up: chances, and the one position to show."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from companion.belief import habits, hands
from companion.belief.accounts import Account, Accounts
from companion.belief.habits import Floats
from companion.events.position import Position
from companion.rules.cards import DECK
from companion.rules.game import is_over, next_player
from companion.rules.house import HouseRules

T = TypeVar("T", bound=Hashable)

# How likely it must be that a player is out, for the position to show it.
_OUT_ON_A_SIGN = 0.35  # "ferdig", or the card that was called for
_OUT_BY_SILENCE = 0.8
_STILL_OUT = 0.3
# Its share of the accounts that are over, for a result to be shown, and not asked for.
# The seats slip more easily without voices, or where special cards move the turn.
_ONE_RESULT, _ONE_SLIPPERY_RESULT = 0.7, 0.85
_SURE_WINNER = 0.8
_NEW_TOP = 0.8

_EVERY_STATE = np.eye(hands.STATES)
_BY_SIZE = np.eye(hands.SIZE.max() + 1)[hands.SIZE]


class Chances:
    def __init__(self, accounts: Accounts, leaning: Floats = habits.ALWAYS) -> None:
        weights = accounts.weights * leaning
        self._accounts = accounts
        self._weights = weights / weights.sum()
        self._each = list(zip(accounts.each, self._weights.sum(1).tolist(), strict=True))

    @property
    def kinds(self) -> Floats:
        return np.asarray(self._weights.sum(0))

    @property
    def over(self) -> float:
        return self.of(lambda a: a.over)

    @cached_property
    def _hands_by_account(self) -> Floats:
        by_kind = self._weights.astype(np.float32)[:, None, None, :]
        held = (by_kind @ self._accounts.hands)[:, :, 0]
        return np.asarray(held @ _EVERY_STATE[: held.shape[2]])

    @cached_property
    def hands(self) -> Floats:
        """By seat and state."""
        return np.asarray(self._hands_by_account.sum(0))

    @cached_property
    def sizes(self) -> Floats:
        """By seat and number of cards."""
        return np.asarray(self.hands @ _BY_SIZE)

    def of(self, holds: Callable[[Account], object]) -> float:
        return sum(chance for account, chance in self._each if holds(account))

    def likeliest(self, value: Callable[[Account], T | None]) -> tuple[T | None, float]:
        totals: dict[T, float] = defaultdict(float)
        for account, chance in self._each:
            if (found := value(account)) is not None:
                totals[found] += chance
        return max(totals.items(), key=lambda total: total[1], default=(None, 0.0))

    def in_states(self, *states: int) -> dict[int, float]:
        """By seat."""
        return dict(enumerate(self.hands[:, states].sum(1).tolist(), 1))

    def of_the_last_card(self, *states: int) -> dict[int, float]:
        """By seat: that the player laid the last card heard, and is in one of these states."""
        chances = self._hands_by_account[:, :, states].sum(2)
        layers = np.array([0 if a.unheard else a.layer for a in self._accounts.each])
        is_layer = layers[:, None] == np.arange(1, chances.shape[1] + 1)
        return dict(enumerate((chances * is_layer).sum(0).tolist(), 1))

    def of_counts(self, counts: tuple[int, ...]) -> Floats:
        return np.asarray(self.sizes[range(len(counts)), counts])

    def position(self, before: Position, rules: HouseRules, voiced: "Chances | None") -> Position:
        """`before` gives the pile as heard, and who has been shown as out. `voiced` are the
        chances to go by for the turn and the places, once the voices are known."""
        left = self._accounts.each[0].left
        is_firm = voiced and not (rules.draw_two or rules.skip or rules.reverse)
        of_turn, agreement = voiced or self, _ONE_RESULT if is_firm else _ONE_SLIPPERY_RESULT
        out, over = of_turn._out(before, left, rules, agreement)
        gone = out + left
        sizes = self.sizes[:, 1:].copy()
        sizes[:, 0] += self.sizes[:, 0]  # a hand keeps one card until its holder is out
        counts = tuple(0 if p in gone else int(sizes[p - 1].argmax()) + 1 for p in before.seats)
        counts = _within_the_deck(counts, before.people)
        turn, _ = of_turn.likeliest(lambda a: None if a.over or a.turn in gone else a.turn)
        if turn and turn == before.robot:  # it must not pass by a player who is shown as in
            as_shown, _ = of_turn.likeliest(
                lambda a: a.turn if set(a.out) == set(out) and not a.over else None
            )
            turn = as_shown or turn
        turn = turn or self.likeliest(lambda a: a.turn)[0] or before.turn
        effects, _ = of_turn.likeliest(lambda a: a.effects if a.turn == turn else None)
        effects = effects or before.effects
        turn = next_player(turn, len(counts), gone, effects.direction) if turn in gone else turn
        drawn, _ = self.likeliest(lambda a: a.drawn if a.turn == turn else None)
        waiting, _ = self.likeliest(lambda a: a.waiting if a.turn == turn else None)
        top, chance = self.likeliest(lambda a: a.top)
        if top and chance > _NEW_TOP and top.card != before.top:
            before = replace(before, pile=(*before.real_pile, top.card), robot_on_top=False)
            before = replace(before, suit=top.suit, twisted=top.twisted)
        in_hands = sum(counts[p - 1] for p in before.people)
        is_reshuffled = in_hands + len(before.real_pile) > len(DECK)
        return replace(
            before,
            hands=counts,
            pile=before.pile[-1 - before.robot_on_top :] if is_reshuffled else before.pile,
            turn=turn,
            effects=effects,
            drawn=drawn or 0,
            waiting=waiting or (),
            called=self._probably(counts, *hands.HAS_CALLED),
            exposed=self._probably(counts, *hands.EXPOSED, hands.MUFFLED),
            out=out,
            left=left,
            over=over,
            winner_is_sure=not out or of_turn.of(lambda a: a.out[:1] == out[:1]) > _SURE_WINNER,
        )

    def _probably(self, counts: tuple[int, ...], *states: int) -> tuple[int, ...]:
        ones = self.hands[:, hands.SIZE == 1].sum(1)
        chances = self.in_states(*states).items()
        return tuple(p for p, chance in chances if counts[p - 1] == 1 and chance > ones[p - 1] / 2)

    def _out(
        self, before: Position, left: tuple[int, ...], rules: HouseRules, agreement: float
    ) -> tuple[tuple[int, ...], bool]:
        """An empty hand alone puts nobody out: it takes a sign, or turns that go by."""
        plainly = self.in_states(*hands.PLAINLY_OUT)
        settled = self.in_states(*hands.PLAINLY_OUT, hands.EMPTY)
        chances = self.in_states(*np.flatnonzero(hands.SIZE == 0))
        out = [
            p
            for p in before.seats
            if p not in left
            and (
                plainly[p] > _OUT_ON_A_SIGN
                or settled[p] > _OUT_BY_SILENCE
                or (p in before.out and chances[p] > _STILL_OUT)
            )
        ]
        ending, _ = self.likeliest(lambda a: a.out if a.over else None)
        ended = self.over
        seems_over = is_over(len(before.hands), out, left, rules)
        _, agreed = self.likeliest(lambda a: (a.out[:1], frozenset(a.out)) if a.over else None)
        if ending is not None and agreed > agreement * ended:
            was_signalled = not ending or ending[-1] in out
            if ended > (_STILL_OUT if seems_over else 0.5) and (seems_over or was_signalled):
                return ending, True
        while out and is_over(len(before.hands), out, left, rules):
            out.remove(min(out, key=chances.__getitem__))
        return tuple(sorted(out, key=lambda p: self._place(p) / chances[p])), False

    def _place(self, player: int) -> float:
        return sum(chance * a.out.index(player) for a, chance in self._each if player in a.out)


def _within_the_deck(counts: tuple[int, ...], people: tuple[int, ...]) -> tuple[int, ...]:
    """Each count is the likeliest on its own, so together they can be too many."""
    fewer = list(counts)
    while sum(fewer[p - 1] for p in people) >= len(DECK):
        fewer[max(people, key=lambda p: fewer[p - 1]) - 1] -= 1
    return tuple(fewer)
