"""Weighted accounts of one game, and the step that branches, weighs and merges them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from companion.belief import habits
from companion.belief.habits import Floats
from companion.belief.hands import PLAY_GOES_ON, Change, state_of
from companion.belief.tops import Top
from companion.belief.voices import Voices
from companion.events.inputs import Voice
from companion.events.position import NO_EFFECTS, Effects

MOST_ACCOUNTS = 28
_NEGLIGIBLE = 1e-7  # beside the likeliest account

Hands = NDArray[np.float32]


class Account(NamedTuple):
    """One story of the game. Those that agree on all of this are merged."""

    turn: int
    top: Top
    waiting: tuple[int, ...]  # for their first turn
    drawn: int = 0
    layer: int = 0  # who laid last, while that hand is unchanged
    out: tuple[int, ...] = ()
    left: tuple[int, ...] = ()
    over: bool = False
    # The seat of the first voice. Accounts that differ in it have every voice in another seat,
    # and merging them would blur both.
    anchor: int = 0
    unheard: int = 0  # lays since the top card
    effects: Effects = NO_EFFECTS


class Branch(NamedTuple):
    """One way in which an account can explain an observation."""

    account: Account
    odds: Floats  # for each kind of table
    seat: int = 0  # whose hand changes
    change: Change | None = None
    speaker: int = 0
    foul: bool = False


class Explanation(NamedTuple):
    speakers: Floats  # by seat, with nobody at 0
    foul: float


@dataclass(frozen=True)
class Accounts:
    each: tuple[Account, ...]
    weights: Floats  # by account and kind of table
    hands: Hands  # by account, seat, kind of table and state
    voices: Voices

    @staticmethod
    def joined(parts: Sequence["Accounts"]) -> "Accounts":
        return Accounts(
            tuple(account for part in parts for account in part.each),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.hands for part in parts]),
            Voices.joined([part.voices for part in parts]),
        )

    def best(self, count: int) -> "Accounts":
        """They are in order after a step."""
        voices = self.voices.of(slice(count))
        return Accounts(self.each[:count], self.weights[:count], self.hands[:count], voices)

    def with_room_for(self, cards: int) -> "Accounts":
        """Hands are kept no wider than they may grow, since most of the work is in them."""
        missing = state_of(cards) + 1 - self.hands.shape[3]
        if missing <= 0:
            return self
        return replace(self, hands=np.pad(self.hands, [(0, 0)] * 3 + [(0, missing)]))

    def weighed(self, odds: Floats | float) -> "Accounts":
        return replace(self, weights=self.weights * odds)

    def normalised(self) -> "Accounts":
        return self.weighed(1 / self.weights.sum())

    def changed(self, change: Change, seats: Iterable[int] | None = None) -> "Accounts":
        """The same change to these hands, or to all, in every account."""
        at = slice(None) if seats is None else [seat - 1 for seat in seats]
        hands = self.hands.copy()
        after = _applied(hands[:, at], change)
        chances = after.sum(3)
        hands[:, at] = after / (chances + 1e-20)[..., None]
        return replace(self, weights=self.weights * chances.prod(1), hands=hands)

    def settled(self) -> "Accounts":
        """Once the next move comes. Only the hand of whoever laid last can be affected."""
        at = np.arange(len(self.each)), np.array([account.layer - 1 for account in self.each])
        hands = self.hands.copy()
        after = _applied(hands[at], PLAY_GOES_ON)
        chances = after.sum(2)
        hands[at] = after / (chances + 1e-20)[..., None]
        return Accounts(self.each, self.weights * chances, hands, self.voices)

    def seat_fits(self, voice: Voice) -> Floats:
        """How well a voice fits each seat, over all accounts."""
        voices = self.voices.with_labels(voice)
        by_account = np.einsum("asb,ab->as", voices.fit(voice), voices.blur)
        return np.asarray(self.weights.sum(1) @ by_account / self.weights.sum())

    def branched(
        self,
        explain: Callable[[Account], Iterable[Branch]],
        voice: Voice = (),
        by_seat: Sequence[float] = (),
        most: int = MOST_ACCOUNTS,
    ) -> "tuple[Accounts, Explanation] | None":
        """None if no account can explain the observation."""
        pairs = [(at, branch) for at, one in enumerate(self.each) for branch in explain(one)]
        if not pairs:
            return None
        parents = np.array([at for at, _ in pairs])
        branches = [branch for _, branch in pairs]
        speakers = np.array([branch.speaker for branch in branches])
        seats = np.array([branch.seat for branch in branches])
        rows, chances = self._changed_hands(parents, seats, branches)
        weights = self.weights[parents] * np.array([branch.odds for branch in branches]) * chances

        voices = self.voices.with_labels(voice) if voice else self.voices
        if voice:
            fit = voices.fit(voice)
            fits = np.einsum("asb,ab->as", fit, voices.blur)[parents, speakers - 1]
            weights *= np.where(speakers, fits, 1)[:, None]
        elif by_seat:
            weights *= np.array([1, *by_seat])[speakers][:, None]
        mass = weights.sum(1)
        if not mass.sum() > 0:
            return None

        is_voiced = bool(voice or by_seat)
        children = [
            b.account._replace(anchor=b.speaker)
            if is_voiced and not b.account.anchor
            else b.account
            for b in branches
        ]
        # An unlikely kind of table keeps some accounts of its own, or it could never recover.
        regard = habits.BENEFIT_OF_THE_DOUBT / (weights.sum(0) / mass.sum() + _NEGLIGIBLE) ** 0.5
        each, places = _survivors(children, weights @ regard, most)
        kept = np.flatnonzero((places >= 0) & (mass > 0))
        members = places[kept] == np.arange(len(each))[:, None]
        merged = members @ weights[kept]

        hands = self.hands[parents[kept]]
        moved = np.flatnonzero(seats[kept])
        hands[moved, seats[kept][moved] - 1] = rows[kept][moved]
        shares = weights[kept] / (merged[places[kept]] + 1e-300)
        hands *= np.where(shares < 1e-8, 0, shares).astype(np.float32)[:, None, :, None]
        flat = members.astype(np.float32) @ hands.reshape(len(kept), -1)
        flat *= flat > 1e-10  # or they would become denormal, and slow

        voices = voices.of(parents[kept])
        if voice:
            voices = voices.heard(voice, fit[parents[kept]], speakers[kept])
        voices = voices.mixed(members * mass[kept] / merged.sum(1, keepdims=True))
        fouls = np.array([branch.foul for branch in branches])
        explanation = Explanation(
            np.bincount(speakers, mass, self.hands.shape[1] + 1) / mass.sum(),
            float(mass[fouls].sum() / mass.sum()),
        )
        return Accounts(each, merged, flat.reshape(-1, *hands.shape[1:]), voices), explanation

    def _changed_hands(
        self, parents: NDArray[np.int_], seats: NDArray[np.int_], branches: Sequence[Branch]
    ) -> tuple[Hands, Hands]:
        """For each branch, the hand that it changes, and the chance of that change."""
        rows = self.hands[parents, seats - 1]
        alike: dict[int, list[int]] = {}
        for at, branch in enumerate(branches):
            alike.setdefault(id(branch.change), []).append(at)
        for group in alike.values():
            if (change := branches[group[0]].change) is not None:
                rows[group] = _applied(rows[group], change)
        chances = rows.sum(2)
        return rows / (chances + 1e-20)[..., None], chances


def _applied(hands: Hands, change: Change) -> Hands:
    """The last two axes of `hands` are the kind of table and the state."""
    kinds, states = hands.shape[-2:]
    after = hands.reshape(-1, kinds, states).swapaxes(0, 1) @ change[:, :states, :states]
    return np.asarray(after.swapaxes(0, 1).reshape(hands.shape))


def _survivors(
    children: Sequence[Account], mass: Floats, most: int
) -> tuple[tuple[Account, ...], NDArray[np.int_]]:
    """The likeliest distinct accounts, and each child's place among them, or -1."""
    distinct: dict[Account, int] = {}
    groups = np.array([distinct.setdefault(child, len(distinct)) for child in children])
    totals = np.bincount(groups, mass)
    # A rare seating is judged partly on its own, since it takes a whole game to prove itself.
    anchors = np.array([account.anchor for account in distinct])
    merit = totals / np.sqrt(np.bincount(anchors, totals)[anchors] + 1e-300)
    best = np.argsort(-merit, kind="stable")[:most]
    best = best[totals[best] > _NEGLIGIBLE * totals.max()]
    places = np.full(len(distinct), -1)
    places[best] = np.arange(len(best))
    accounts = list(distinct)
    return tuple(accounts[at] for at in best), places[groups]
