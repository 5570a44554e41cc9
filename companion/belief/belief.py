"""The belief: a pure fold over observations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from companion.belief import habits, hands
from companion.belief.accounts import Account, Accounts, Branch, Explanation
from companion.belief.chances import Chances
from companion.belief.explanations import Explainer
from companion.belief.habits import ALWAYS, Floats
from companion.belief.tops import Top
from companion.belief.voices import Voices
from companion.events import observations as o
from companion.events.inputs import Voice
from companion.events.observations import Evidence, Fate
from companion.events.position import Position
from companion.rules.cards import Card, Rank
from companion.rules.game import draws_before_a_pass
from companion.rules.house import HouseRules

_UNHEARD_TURNS = (14, 7, 3)  # the accounts kept after one, two and three in a row
_WORTH_ANOTHER = 0.006  # the chance of so many unheard turns, for one more to be considered
_ROOM = 3  # cards that a hand may have beyond its likeliest count and the next draws
_CLEARLY = 3.0  # times better than from any other seat, for a voice to be one seat's alone
_VOICES_TELL = 0.12  # the chance that they do not, below which they are gone by
_FIRST_SEAT_STARTS = 0.6
_SEATS_WERE_SWAPPED = 0.03  # between two games, without a word


@dataclass(frozen=True)
class Belief:
    rules: HouseRules
    accounts: Accounts
    position: Position
    foul: float = 0.0  # the chance that the last move was one
    speaker: int | None = None  # the likeliest, of the last thing said

    @staticmethod
    def begin(first: o.Dealt | o.Restored, rules: HouseRules, voices: Voices | None) -> "Belief":
        if isinstance(first, o.Restored):
            kinds = habits.at_the_deal(())
            return _restored(first, rules, kinds, Voices.unknown(len(first.position.hands)))
        seats = tuple(range(1, first.players + 1))
        card, starter = first.turned_up, first.starter or 1
        position = Position(
            (first.cards,) * first.players, (card,), card.suit, starter, waiting=seats
        )
        voices = voices or Voices.unknown(first.players)
        kinds = habits.at_the_deal(first.habits)
        belief = _restored(o.Restored(position, sure=True), rules, kinds, voices)
        if voices.counts.any():
            return replace(belief, accounts=_any_starter(belief.accounts, first).normalised())
        return belief

    @cached_property
    def chances(self) -> Chances:
        return Chances(self.accounts)

    @cached_property
    def leaning(self) -> Chances:
        """The chances that the position goes by."""
        return Chances(self.accounts, habits.BENEFIT_OF_THE_DOUBT)

    @property
    def of_turn(self) -> Chances:
        """With voices to go by, the turn needs no benefit of the doubt."""
        return self.chances if self.knows_voices else self.leaning

    @property
    def habits(self) -> o.Habits:
        return habits.named(self.chances.kinds)

    @property
    def seems_careful(self) -> bool:
        """Nothing has yet shown that this table leaves anything unsaid."""
        return bool(self.leaning.kinds[habits.CAREFUL] > 0.4)

    @property
    def knows_voices(self) -> bool:
        return bool(self.accounts.weights.sum(1) @ self.accounts.voices.blur[:, -1] < _VOICES_TELL)

    @property
    def voices(self) -> Voices:
        """As the likeliest seating has them."""
        anchor, _ = self.chances.likeliest(lambda a: a.anchor)
        shares = self.accounts.weights.sum(1) * [a.anchor == anchor for a in self.accounts.each]
        return self.accounts.voices.mixed(shares[None] / shares.sum())

    @property
    def played_out(self) -> float:
        """The chance that the game is over, given that the table asks for a new one."""
        ways = self._explainer(o.Stopped())
        # At a careful table, a last card that might have gone unheard would tell on its holder.
        as_said = self.accounts.weighed(habits.by_care(1, 0))
        now = as_said if self.seems_careful else self._before_a_word(ways)
        asked = now.branched(ways.abandoned)
        return Chances(asked[0]).over if asked else 0.0

    def seat_of(self, voice: Voice) -> int | None:
        """If the voice is one seat's alone."""
        return _clearly(self.accounts.seat_fits(voice)) if voice and self.knows_voices else None

    def noted(self, evidence: Evidence) -> Evidence:
        """With what may be saved of its voice."""
        if not evidence.voice:
            return evidence
        return replace(
            evidence, by_seat=tuple(self.accounts.seat_fits(evidence.voice).round(3).tolist())
        )

    def after(self, evidence: Evidence) -> "Belief":
        match seen := evidence.observation:
            case o.Dealt():
                return Belief.begin(seen, self.rules, None)
            case o.Restored():
                return _restored(seen, self.rules, self.chances.kinds, self.voices)
            case o.Stopped():
                return replace(self, position=replace(self.position, over=True, stopped=True))
            case o.WinnerIs():
                return self._won_by(seen)
        explained = self._with_room(seen)._explained(evidence)
        if explained is None:
            return self
        accounts, explanation = explained
        accounts = accounts.weighed(habits.one_slip_at_most(accounts.weights.sum(0)))
        speaker = (
            int(explanation.speakers[1:].argmax()) + 1 if explanation.speakers[1:].any() else None
        )
        belief = Belief(self.rules, accounts.normalised(), self.position, explanation.foul, speaker)
        heard = _as_heard(self.position, seen, belief)
        voiced = belief.chances if belief.knows_voices else None
        return replace(belief, position=belief.leaning.position(heard, self.rules, voiced))

    def showing(self, position: Position) -> "Belief":
        """A saved game shows what it did, even if it would be weighed otherwise today."""
        if position == self.position:
            return self
        agrees = self.leaning.of(
            lambda a: (
                (position.over or a.turn == position.turn)
                and a.top.card == position.top
                and a.left == position.left
            )
        )
        if agrees > 0.1 and self.leaning.of_counts(position.hands).min() > 0.02:
            return replace(self, position=position)
        return self.after(Evidence(o.Restored(position)))

    def _with_room(self, seen: o.Observation) -> "Belief":
        said = (seen.count or 0) if isinstance(seen, o.Drew | o.CountIs) else 0
        unsaid = max(self.rules.draw_limit, self.rules.knock_penalty) + _ROOM
        accounts = self.accounts.with_room_for(max(self.position.hands) + said + unsaid)
        return self if accounts is self.accounts else replace(self, accounts=accounts)

    def _explained(self, evidence: Evidence) -> tuple[Accounts, Explanation] | None:
        seen, now, ways = evidence.observation, self.accounts, self._explainer(evidence.observation)

        def by(
            accounts: Accounts, explain: Callable[[Account], Iterable[Branch]]
        ) -> tuple[Accounts, Explanation] | None:
            return accounts.branched(explain, evidence.voice, evidence.by_seat)

        match seen:
            case o.Laid():
                return by(self._before_a_move(ways), ways.laid(seen))
            case o.Drew():
                return by(self._before_a_move(ways), ways.drew(seen))
            case o.Mumbled():
                parts = [by(now, lambda a: ways.mumbled(a, seen))] if seen.maybe_move else []
                parts += [by(self._before_a_move(ways), ways.mumbled_move)] if parts else []
                now = Accounts.joined([part[0] for part in parts if part] or [now])
                return _merged(now.changed(hands.MUFFLE) if seen.maybe_call else now)
            case o.Called(int(player)):
                return _merged(now.changed(hands.state(hands.CALLED), [player]))
            case o.Called():
                voiced, exposed = self._voiced(evidence), self._maybe_exposed
                return by(self._before_a_word(ways), lambda a: ways.called(a, voiced, exposed))
            case o.ClaimedOut():
                voiced = self._voiced(evidence)
                return by(self._before_a_word(ways), lambda a: ways.claimed_out(a, voiced))
            case o.Knocked():
                exposed = self._maybe_exposed
                return by(self._before_a_word(ways), lambda a: ways.knocked(a, seen, exposed))
            case o.Penalised(certain, spared):
                cards = self.rules.knock_penalty
                now = now.changed(hands.certain_penalty(cards), certain) if certain else now
                liable = [p for p in self.position.seats if p not in spared]
                return now.changed(hands.penalty(cards), liable).branched(
                    lambda a: [Branch(a._replace(layer=0) if a.layer in certain else a, ALWAYS)]
                )
            case o.Pardoned(players):
                return _merged(now.changed(hands.PARDON, players))
            case o.Unanswered():
                return _merged(now.changed(hands.unruled_penalty(self.rules.knock_penalty)))
            case o.Lull():
                return by(now.settled(), ways.lull)
            case o.NotOver():
                return by(now, ways.revived)
            case o.NotConfirmed():
                return by(now, lambda a: ways.not_confirmed(a, seen))
            case o.TopIs():
                return by(self._before_a_word(ways), ways.top_is(seen))
            case o.SuitIs():
                return by(now, ways.suit_is(seen))
            case o.TurnIs(player):
                return by(self._before_a_word(ways), lambda a: ways.turn_is(a, player))
            case o.CountIs(player, count):
                now = self._before_a_word(ways) if count == 0 else now
                return by(now, lambda a: ways.count_is(a, player, count))
            case o.Left(player):
                return by(now, lambda a: ways.left(a, player))
        raise TypeError(f"no explanation for {seen!r}")

    def _explainer(self, seen: o.Observation) -> Explainer:
        stock = self.position.stock - (seen.count if isinstance(seen, o.Drew) else 0)
        discards = len(self.position.pile) - 1
        if stock < 0:
            stock, discards = max(stock + discards, 0), 0
        drawn = range(self.rules.draw_limit)
        owed = tuple(draws_before_a_pass(n, stock, discards, self.rules) for n in drawn)
        return Explainer(len(self.position.hands), self.rules, owed)

    def _before_a_move(self, ways: Explainer) -> Accounts:
        now = self.accounts
        if self.position.over and (revived := now.branched(ways.revived)):
            now = revived[0].normalised()
        return Accounts.joined(
            [settled for _, settled in _with_unheard_turns(now, ways, _UNHEARD_TURNS)]
        )

    def _before_a_word(self, ways: Explainer) -> Accounts:
        """A call, a knock or "ferdig" may be about a card that went unheard."""
        return Accounts.joined(
            [fresh for fresh, _ in _with_unheard_turns(self.accounts, ways, _UNHEARD_TURNS[:2])]
        )

    def _voiced(self, evidence: Evidence) -> int | None:
        if evidence.voice or not evidence.by_seat:
            return self.seat_of(evidence.voice)
        return _clearly(np.array(evidence.by_seat))

    @property
    def _maybe_exposed(self) -> list[int]:
        chances = self.leaning.in_states(*hands.EXPOSED, hands.MUFFLED)
        return [seat for seat, chance in chances.items() if chance > 1e-3]

    def _won_by(self, seen: o.WinnerIs) -> "Belief":
        """The other places stand only as far as they are likely, given this winner."""
        winner, shown = seen.player, self.position
        accounts = self._before_a_word(self._explainer(seen))
        agreeing = accounts.weighed(
            np.array(
                [
                    [a.out[:1] == (winner,) and (1 if a.over or not seen.ends else 0.05)]
                    for a in accounts.each
                ]
            )
        )
        if agreeing.weights.sum() > 1e-3 and (merged := _merged(agreeing)):
            belief = Belief(self.rules, merged[0].normalised(), shown)
            belief = belief.after(Evidence(o.CountIs(winner, 0)))
            ending, chance = belief.leaning.likeliest(lambda a: a.out if a.over else None)
            if not seen.ends:
                return belief
            out, voices = ending if ending and chance > 0.6 else (winner,), belief.voices
        else:  # whoever was thought to have won sits somewhere else, or did not go out
            others = tuple(p for p in shown.out if p != winner)
            out = (winner, *others) if winner in shown.out else (winner,)
            belief, voices = self, self.voices.forgotten()
        left = tuple(p for p in shown.left if p != winner)
        counts = tuple(
            0 if p in out + left else max(n, 1) for p, n in enumerate(belief.position.hands, 1)
        )
        position = replace(
            belief.position, hands=counts, out=out, left=left, over=seen.ends, stopped=False
        )
        belief = _restored(o.Restored(position), self.rules, self.chances.kinds, voices)
        return belief if seen.ends else belief.after(Evidence(o.CountIs(winner, 0)))


def _restored(saved: o.Restored, rules: HouseRules, kinds: Floats, voices: Voices) -> Belief:
    p = saved.position
    held = np.zeros(
        (1, len(p.hands), len(kinds), hands.state_of(max(p.hands) + _ROOM) + 1), np.float32
    )
    for seat, count in enumerate(p.hands, 1):
        state = hands.state_of(count)
        if count == 1:
            state = hands.CALLED if seat in p.called else hands.OPEN if seat in p.exposed else state
        held[0, seat - 1, :, state] = 1
    if not saved.sure:
        kinds = kinds * np.where(np.arange(len(kinds)) == habits.CAREFUL, 0.01, 1)
    top = Top(p.top, p.suit, p.twisted)
    account = Account(p.turn, top, p.waiting, p.drawn, p.layer or 0, p.out, p.left, p.over)
    accounts = Accounts((account,), kinds[None], held, voices)
    return Belief(rules, (accounts if saved.sure else accounts.changed(hands.BLUR)).normalised(), p)


def _any_starter(dealt: Accounts, seen: o.Dealt) -> Accounts:
    """Known voices can show that another player began, or that people have changed seats."""
    (account,) = dealt.each
    strangers = replace(dealt, voices=dealt.voices.forgotten()).weighed(_SEATS_WERE_SWAPPED)
    others = 0 if seen.starter else (1 - _FIRST_SEAT_STARTS) / (seen.players - 1)
    starts = [
        replace(dealt, each=(account._replace(turn=seat, anchor=seen.players + 1),)).weighed(
            _FIRST_SEAT_STARTS if seat == account.turn else others
        )
        for seat in account.waiting
        if others or seat == account.turn
    ]
    return Accounts.joined([*starts, strangers])


def _with_unheard_turns(
    accounts: Accounts, ways: Explainer, kept: Sequence[int]
) -> Iterable[tuple[Accounts, Accounts]]:
    """After none, one or more: each as it stands, and once nobody has reacted to its last card."""
    for most in (*kept, 0):
        settled = accounts.settled()
        yield accounts, settled
        if not most or accounts.weights.sum() < _WORTH_ANOTHER:
            return
        if not (further := settled.best(most).branched(ways.unheard_turn, most=most)):
            return
        accounts = further[0]


def _merged(accounts: Accounts) -> tuple[Accounts, Explanation] | None:
    return accounts.branched(lambda a: [Branch(a, ALWAYS)])


def _clearly(fits: Floats) -> int | None:
    second, best = np.sort(fits)[-2:]
    return int(fits.argmax()) + 1 if best > _CLEARLY * second else None


def _as_heard(position: Position, seen: o.Observation, after: Belief) -> Position:
    """The parts of the position that are a record of what was said, and not an estimate."""
    match seen:
        case o.Laid(fate=Fate.TAKEN_BACK) | o.Drew(fate=Fate.TAKEN_BACK):
            return position
        case o.Laid(cards, suit, twisted):
            layer, _ = after.leaning.likeliest(lambda a: a.layer or None)
            pile = (*position.pile, *cards)
            return replace(
                position,
                pile=pile,
                suit=suit,
                twisted=twisted,
                just_laid=True,
                layer=layer,
                mover=layer,
            )
        case o.Drew():
            return replace(position, just_laid=False, mover=after.speaker)
        case o.TopIs(card, suit, twisted):
            pile, just_laid = (*position.pile[:-1], card), position.just_laid or suit is None
            return replace(position, pile=pile, suit=suit, twisted=twisted, just_laid=just_laid)
        case o.SuitIs(suit):
            top = position.top
            top = Card(suit, top.rank) if top.suit is None and top.rank is not Rank.EIGHT else top
            twisted = position.twisted or suit is not top.suit
            return replace(position, pile=(*position.pile[:-1], top), suit=suit, twisted=twisted)
        case o.TurnIs():
            return replace(position, just_laid=position.just_laid and position.suit is None)
    return position
