"""The belief: a pure fold over observations."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from companion.belief import habits, hands, shown, tops
from companion.belief.accounts import Account, Accounts, Branch, Explanation
from companion.belief.chances import Chances
from companion.belief.explanations import Explainer, Taps
from companion.belief.habits import ALWAYS, Floats
from companion.belief.tops import Top
from companion.belief.voices import Voices, clearest_seat
from companion.events import observations as o
from companion.events.inputs import Source, Voice
from companion.events.observations import Evidence
from companion.events.position import Position
from companion.rules.cards import DECK, Card
from companion.rules.game import LARGEST_HAND, draws_before_a_pass
from companion.rules.house import HouseRules

_UNHEARD_TURNS = (14, 7, 3)  # the accounts kept after one, two and three in a row
_WORTH_ANOTHER = 0.006  # the chance of so many unheard turns, for one more to be considered
_ROOM = 3  # cards that a hand may have beyond its likeliest count and the next draws
_VOICES_TELL = 0.12  # the chance that they do not, below which they are gone by
_LIKELY_ENDING = 0.6  # for the places behind a stated winner to be shown
_FIRST_SEAT_STARTS = 0.6
_SEATS_WERE_SWAPPED = 0.03  # between two games, without a word


@dataclass(frozen=True)
class Belief:
    rules: HouseRules
    accounts: Accounts
    position: Position
    foul: float = 0.0  # the chance that the last move was one
    speaker: int | None = None  # the likeliest, of the last thing said
    taps: Taps = Taps.NOT_THE_LATEST

    @staticmethod
    def begin(evidence: Evidence, rules: HouseRules, voices: Voices | None = None) -> "Belief":
        first = evidence.observation
        if isinstance(first, o.Restored):
            kinds = habits.at_the_deal(())
            return _restored(first, rules, kinds, Voices.unknown(len(first.position.hands)))
        assert isinstance(first, o.Dealt)
        seats = tuple(range(1, first.players + 1))
        card, starter = first.turned_up, first.starter or 1
        dealt = (first.cards,) * first.players
        position = Position(dealt, (card,), card.suit, starter, waiting=seats, robot=first.robot)
        voices = voices or Voices.unknown(first.players)
        kinds = habits.at_the_deal(first.habits)
        belief = _restored(o.Restored(position, sure=True), rules, kinds, voices)
        belief = replace(
            belief, taps=Taps.ALL if evidence.source is Source.TAP else Taps.NO_MOVE_YET
        )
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

    @cached_property
    def as_counted(self) -> Chances:
        """The plain count: the chances if everything was said."""
        return Chances(self.accounts, habits.by_care(1, 1e-9))

    @property
    def of_turn(self) -> Chances:
        """With voices to go by, the turn needs no benefit of the doubt."""
        return self.chances if self.knows_voices else self.leaning

    @property
    def habits(self) -> o.Habits:
        return habits.named(self.chances.kinds)

    @property
    def is_counted(self) -> bool:
        """Every move has been tapped, so the position is beyond doubt."""
        return self.taps is Taps.ALL

    @property
    def seems_careful(self) -> bool:
        """Nothing has yet shown that this table leaves anything unsaid."""
        return self.is_counted or bool(self.leaning.kinds[habits.CAREFUL] > 0.4)

    @property
    def knows_voices(self) -> bool:
        return bool(self.accounts.weights.sum(1) @ self.accounts.voices.blur[:, -1] < _VOICES_TELL)

    @property
    def follows_the_turn(self) -> bool:
        """Once moves go unsaid, only the voices can keep the hands apart."""
        return self._needs_no_voices or self.knows_voices

    @property
    def knows_seats(self) -> bool:
        """Voices that were learned in this game are all one seat off if its first move went
        unsaid, and nothing later shows it."""
        were_known = self.chances.of(lambda a: a.anchor > len(self.position.hands)) > 0.9
        return self._needs_no_voices or (self.knows_voices and were_known)

    @property
    def _needs_no_voices(self) -> bool:
        """One person plays alone with the robot, or the table seems to say everything."""
        is_alone = len(self.position.people) == 1
        return is_alone or self._is_tapping or habits.says_all(self.leaning.kinds) > 0.5

    @property
    def voices(self) -> Voices:
        """As the likeliest seating has them."""
        anchor, _ = self.chances.likeliest(lambda a: a.anchor)
        shares = self.accounts.weights.sum(1) * [a.anchor == anchor for a in self.accounts.each]
        return self.accounts.voices.mixed(shares[None] / shares.sum())

    @property
    def played_out(self) -> float:
        """The chance that the game is over, given that the table asks for a new one."""
        ways = self._explainer(Evidence(o.Stopped()))
        # At a careful table, a last card that might have gone unheard would tell on its holder.
        as_said = self.accounts.weighed(habits.by_care(1, 0))
        now = as_said if self.seems_careful else self._before_a_word(ways)
        asked = now.branched(ways.abandoned)
        return Chances(asked[0]).over if asked else 0.0

    def seat_of(self, voice: Voice) -> int | None:
        """If the voice is one seat's alone."""
        return self.sounds_like(voice) if self.knows_voices else None

    def sounds_like(self, voice: Voice) -> int | None:
        """The same from the first samples, before they have proved that voices tell anything."""
        return clearest_seat(self._seat_fits(voice).tolist()) if voice else None

    def _seat_fits(self, voice: Voice) -> Floats:
        """The robot's seat has no voice, and so would otherwise get every new one."""
        fits = self.accounts.seat_fits(voice)
        if robot := self.position.robot:
            fits[robot - 1] = np.delete(fits, robot - 1).min()
        return fits

    def chance_of_laying(self, card: Card) -> float:
        """That the next legal lay to be heard begins with this card."""
        alike = [
            p
            for one, p in self._next_cards
            if card.suit in (None, one.suit) and one.rank is card.rank
        ]
        return sum(alike) / max(len(alike), 1)

    @cached_property
    def _next_cards(self) -> list[tuple[Card, float]]:
        unsaid = 0.0 if self._is_tapping else float(self.chances.kinds @ habits.UNSAID_CARD)
        chances = np.zeros(len(DECK))
        for account, weight in zip(self.accounts.each, self.accounts.weights.sum(1), strict=True):
            for more, share in enumerate((1 - unsaid, unsaid)):
                chances += weight * share * tops.next_cards(account.top, account.unheard + more)
        return list(zip(DECK, (chances / chances.sum()).tolist(), strict=True))

    def noted(self, evidence: Evidence) -> Evidence:
        """With what may be saved of its voice."""
        if not evidence.voice:
            return evidence
        return replace(evidence, by_seat=tuple(self._seat_fits(evidence.voice).round(3).tolist()))

    def after(self, evidence: Evidence) -> "Belief":
        match seen := evidence.observation:
            case o.Dealt():
                return Belief.begin(evidence, self.rules)
            case o.Restored():
                return _restored(seen, self.rules, self.chances.kinds, self.voices)
            case o.Stopped():
                return replace(self, position=shown.as_stopped(self.position))
            case o.WinnerIs():
                return self._won_by(seen)
            case o.Reversed():
                return self._showing_only(shown.as_reversed(self.position), self.voices)
            case o.TopIs() | o.TurnIs() | o.CountIs() | o.Left():
                return self._as_stated(evidence, shown.as_stated(self.position, seen, self.rules))
        return self._weighed(evidence)

    def _as_stated(self, evidence: Evidence, stated: Position) -> "Belief":
        """A statement is evidence like any other, as long as that changes nothing else."""
        for weighs in (False,) if self._is_tapping else (True, False):
            if shown.look_alike((belief := self._weighed(evidence, weighs)).position, stated):
                return replace(belief, position=replace(belief.position, stopped=stated.stopped))
        return self._showing_only(stated, self.voices)

    def _showing_only(self, position: Position, voices: Voices) -> "Belief":
        restored = o.Restored(position, sure=self.is_counted)
        return replace(_restored(restored, self.rules, self.chances.kinds, voices), taps=self.taps)

    def _weighed(self, evidence: Evidence, weighs: bool = True) -> "Belief":
        seen = evidence.observation
        explained = self._with_room(seen)._explained(evidence, weighs)
        if explained is None:
            return self
        accounts, (speakers, foul) = explained
        accounts = accounts.weighed(habits.one_slip_at_most(accounts.weights.sum(0)))
        speaker = int(speakers[1:].argmax()) + 1 if speakers[1:].any() else None
        taps = self.taps.after(evidence.source) if isinstance(seen, o.Laid | o.Drew) else self.taps
        belief = Belief(self.rules, accounts.normalised(), self.position, foul, speaker, taps)
        layer, _ = belief.leaning.likeliest(lambda a: a.layer or None)
        heard = shown.as_heard(self.position, seen, layer, speaker)
        voiced = belief.chances if belief.knows_voices else None
        position = belief.leaning.position(heard, self.rules, voiced)
        if isinstance(seen, o.Drew) and not seen.passes and position.drawn:
            position = replace(position, mover=position.turn)
        is_sure = belief._is_tapping or shown.is_sure_of_the_turn(self.position, evidence, position)
        return belief._at(replace(position, turn_is_sure=is_sure))

    def as_one_step(self, before: Position, last: Evidence) -> "Belief":
        """A turn that wavered only within a step is still sure. The wavering goes by the counts."""
        is_a_move = isinstance(last.observation, o.Laid | o.Drew)
        if is_a_move and shown.is_sure_of_the_turn(before, last, self.position):
            return self._at(replace(self.position, turn_is_sure=True))
        return self

    def _at(self, position: Position) -> "Belief":
        belief = replace(self, position=position)
        for name in vars(self).keys() & {"chances", "leaning"}:  # costly, and not of the position
            vars(belief)[name] = vars(self)[name]
        return belief

    @property
    def _is_tapping(self) -> bool:
        return self.taps in (Taps.ALL, Taps.THE_LATEST)

    def showing(self, position: Position) -> "Belief":
        """A saved game shows what it did, even if it would be weighed otherwise today."""
        if position == self.position:
            return self
        agrees = self.leaning.of(
            lambda a: (
                (position.over or (a.turn, a.effects) == (position.turn, position.effects))
                and a.top.card == position.top
                and a.left == position.left
            )
        )
        if agrees > 0.1 and self.leaning.of_counts(position.hands).min() > 0.02:
            return replace(self, position=position)
        return self.after(Evidence(o.Restored(position)))

    def _with_room(self, seen: o.Observation) -> "Belief":
        said = (seen.count or 0) if isinstance(seen, o.Drew | o.CountIs) else 0
        passes = isinstance(seen, o.Drew) and seen.passes
        draws = min(self.rules.draw_limit, LARGEST_HAND if passes else hands.MOST_SILENT_DRAWS)
        unsaid = max(draws, self.rules.knock_penalty) + self.position.effects.owed + _ROOM
        accounts = self.accounts.with_room_for(max(self.position.hands) + said + unsaid)
        return self if accounts is self.accounts else replace(self, accounts=accounts)

    def _explained(self, evidence: Evidence, weighs: bool) -> tuple[Accounts, Explanation] | None:
        seen, now, ways = evidence.observation, self.accounts, self._explainer(evidence)

        def by(
            accounts: Accounts, explain: Callable[[Account], Iterable[Branch]]
        ) -> tuple[Accounts, Explanation] | None:
            return accounts.branched(explain, evidence.voice, evidence.by_seat)

        is_exact, drawable = evidence.source.is_exact, self.position.drawable
        people = self.position.people if self.position.robot else None
        match seen:
            case o.Laid() | o.Drew() if evidence.source is Source.ROBOT:
                plays = ways.played(seen)
                return by(now, plays) or by(self._as_shown(seen).accounts, plays)
            case o.Laid():
                lays = ways.laid_exactly(seen, self.taps) if is_exact else ways.laid(seen)
                return by(self._before_a_move(ways, evidence.seat), lays)
            case o.Drew():
                draws = ways.drew(seen, is_exact)
                return by(self._before_a_move(ways, evidence.seat), draws)
            case o.Mumbled():
                may_be_a_move = seen.maybe_move and not self._is_tapping
                parts = [by(now, lambda a: ways.mumbled(a, seen))] if may_be_a_move else []
                parts += [by(self._before_a_move(ways), ways.mumbled_move)] if parts else []
                now = Accounts.joined([part[0] for part in parts if part] or [now])
                return _merged(now.changed(hands.MUFFLE, people) if seen.maybe_call else now)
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
                if (robot := self.position.robot) and robot not in spared:
                    now = now.changed(hands.penalty(self.rules.knock_penalty), [robot])
                certain = tuple(p for p in certain if p != robot)
                cards = min(self.rules.knock_penalty, drawable // max(len(certain), 1))
                now = now.changed(hands.certain_penalty(cards), certain) if certain else now
                liable = [p for p in self.position.people if p not in spared]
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
                return by(self._before_a_word(ways) if weighs else now, ways.top_is(seen, weighs))
            case o.Away(player):
                return by(now, lambda a: ways.stepped_out(a, player))
            case o.Back():
                return by(now, lambda a: ways.came_back(a, seen))
            case o.SuitIs():
                return by(now, ways.suit_is(seen))
            case o.TurnIs(player):
                now = self._before_a_word(ways) if weighs else now
                return by(now, lambda a: ways.turn_is(a, player, weighs))
            case o.CountIs(_, count):
                now = self._before_a_word(ways) if count == 0 and weighs else now
                return by(now, lambda a: ways.count_is(a, seen, weighs))
            case o.Left(player):
                return by(now, lambda a: ways.left(a, player))
        raise TypeError(f"no explanation for {seen!r}")

    def _as_shown(self, seen: o.Observation) -> "Belief":
        return self._showing_only(self.position, self.voices)._with_room(seen)

    def _explainer(self, evidence: Evidence) -> Explainer:
        seen = evidence.observation
        stock = self.position.stock - (seen.count if isinstance(seen, o.Drew) else 0)
        discards = len(self.position.real_pile) - 1
        if stock < 0:
            stock, discards = max(stock + discards, 0), 0
        drawn = range(self.rules.draw_limit)
        implied = tuple(draws_before_a_pass(n, stock, discards, self.rules) for n in drawn)
        return Explainer(self.position, self.rules, implied, evidence)

    def _before_a_move(self, ways: Explainer, seat: int | None = None) -> Accounts:
        now = self.accounts
        if self.position.over and (revived := now.branched(ways.revived)):
            now = revived[0].normalised()
        if seat and (seated := now.branched(lambda a: ways.moved_by(a, seat))):
            return seated[0].normalised().settled()
        return Accounts.joined(
            [settled for _, settled in _with_unheard_turns(now, ways, _UNHEARD_TURNS)]
        )

    def _before_a_word(self, ways: Explainer) -> Accounts:
        """A call, a knock or "ferdig" may be about a card that went unheard."""
        if self._is_tapping:
            return self.accounts
        return Accounts.joined(
            [fresh for fresh, _ in _with_unheard_turns(self.accounts, ways, _UNHEARD_TURNS[:2])]
        )

    def _voiced(self, evidence: Evidence) -> int | None:
        if evidence.voice or not evidence.by_seat:
            return self.seat_of(evidence.voice)
        return clearest_seat(evidence.by_seat)

    @property
    def _maybe_exposed(self) -> list[int]:
        chances = self.leaning.in_states(*hands.EXPOSED, hands.MUFFLED)
        return [seat for seat, chance in chances.items() if chance > 1e-3]

    def _won_by(self, seen: o.WinnerIs) -> "Belief":
        """The other places stand only as far as they are likely, given this winner."""
        winner, position = seen.player, self.position
        if not seen.ends and position.out[:1] in ((), (winner,)) and winner not in position.left:
            belief = self.after(Evidence(o.CountIs(winner, 0)))
            if belief.position.winner_is_sure:
                return belief
        stated = (winner, *(p for p in position.out if p != winner and winner in position.out))
        accounts = self._before_a_word(self._explainer(Evidence(seen)))
        fits = [[a.out[:1] == (winner,) and (1 if a.over else 0.05)] for a in accounts.each]
        agreeing = accounts.weighed(np.array(fits))
        voices = self.voices
        if agreeing.weights.sum() > 1e-3 and (merged := _merged(agreeing)):
            belief = Belief(self.rules, merged[0].normalised(), position)
            ending, chance = belief.leaning.likeliest(lambda a: a.out if a.over else None)
            if seen.ends and winner not in position.out and ending and chance > _LIKELY_ENDING:
                stated = ending
            elif seen.ends and position.out[:1] == (winner,) and not position.over:
                stated = ending if ending and chance > _LIKELY_ENDING else stated
            voices = belief.voices
        elif position.out and not self.is_counted:
            voices = voices.forgotten()  # whoever was thought to have won may sit somewhere else
        return self._showing_only(shown.as_won(position, stated, seen.ends, self.rules), voices)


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
    account = account._replace(effects=p.effects)
    accounts = Accounts((account,), kinds[None], held, voices)
    accounts = accounts if saved.sure else accounts.changed(hands.BLUR, p.people)
    return Belief(rules, accounts.normalised(), p)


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
        if (others and seat != seen.robot) or seat == account.turn
    ]
    return Accounts.joined([*starts, strangers])


def _with_unheard_turns(
    accounts: Accounts, ways: Explainer, kept: Sequence[int]
) -> Iterable[tuple[Accounts, Accounts]]:
    """After none, one or more: each as it stands, and once nobody has reacted to its last card."""
    for most in (*kept, 0):
        settled = accounts.settled()
        if any(account.effects.owed for account in settled.each):
            settled = (settled.branched(ways.paid_in_silence) or (settled,))[0]
        yield accounts, settled
        if not most or accounts.weights.sum() < _WORTH_ANOTHER:
            return
        if not (further := settled.best(most).branched(ways.unheard_turn, most=most)):
            return
        accounts = further[0]


def _merged(accounts: Accounts) -> tuple[Accounts, Explanation] | None:
    return accounts.branched(lambda a: [Branch(a, ALWAYS)])
