"""The ways in which one account can explain each observation."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache, lru_cache, partial

from companion.belief import habits, hands, special_cards, tops
from companion.belief.accounts import Account, Branch
from companion.belief.habits import ALWAYS, SLIP, Floats, by_care
from companion.belief.special_cards import Cards
from companion.belief.tops import Top
from companion.events import observations as o
from companion.events.inputs import Source
from companion.events.observations import Fate
from companion.events.position import Effects, Position
from companion.rules.cards import DECK, Card, Rank
from companion.rules.game import Turn, is_over, next_player, turn_after
from companion.rules.house import UNTIL_PLAYABLE, HouseRules

_ANY_CARD = 1 / len(DECK)
_ANY_MISFIT = 1 / 33
_FOULS = by_care(0.04, 0.012)  # in a turn
_MISHEARD = by_care(0, 0.002 + 0.3 * habits.INVENTED)  # as another card, with no rival offered
# By what the table made of a move: the odds that it was a foul and was taken back, that it was
# legal, and that it was a foul and stood.
_ODDS: dict[Fate, tuple[Floats, Floats, Floats]] = {
    Fate.UNOPPOSED: (ALWAYS, ALWAYS, ALWAYS),
    Fate.EXCUSED: (by_care(0.02, 1), ALWAYS, by_care(0.02, 1)),
    Fate.TAKEN_BACK: (ALWAYS, by_care(0, 0.6), by_care(0, 0.6)),
    Fate.INSISTED: (0 * ALWAYS, ALWAYS, by_care(3, 1)),
    Fate.PLAYED_ON: (by_care(0, 0.5), ALWAYS, by_care(3, 1)),
}
_EXACT = (0 * ALWAYS, ALWAYS, ALWAYS)
_STANDS = SLIP + _MISHEARD  # a card that does not fit, and is let lie
_MAY_BE_TALK = (Fate.UNOPPOSED, Fate.EXCUSED, Fate.TAKEN_BACK)
_WRONG_TOP = by_care(0.05, 0.02)
_SAID_CARD, _SAID_PASS = 1 - habits.UNSAID_CARD, 1 - habits.UNSAID_PASS
_STRAY_CALL = by_care(2e-6, 1e-5 + 0.02 * habits.INVENTED)
_STRAY_OUT = by_care(1e-3, 3e-4 + 0.1 * habits.INVENTED)
_IDLE_KNOCK = by_care(0.03, 0.012)
_KNOCK_ON_THE_ROBOT = 0.1 * ALWAYS  # whose hand nobody can see
_AMISS = 1e-4 * ALWAYS  # an account that had the turn elsewhere than the page showed
_GIVES_UP = by_care(0, 0.3)  # and passes, at a table that draws until it can lay
_ABANDONED = 0.005  # against a game that is over
_LULL_IN_PLAY = 0.025  # the same


Explain = Callable[[Account], Iterator[Branch]]
_Next = tuple[int, tuple[int, ...], Effects]  # the turn, who waits for their first, and its effects


class Taps(Enum):
    """Which of a game's moves have been tapped. Nothing goes unsaid between two taps."""

    NO_MOVE_YET = auto()
    ALL = auto()
    THE_LATEST = auto()
    NOT_THE_LATEST = auto()

    def after(self, source: Source) -> "Taps":
        if source is Source.ROBOT:
            return self
        if source is not Source.TAP:
            return Taps.NOT_THE_LATEST
        return Taps.ALL if self in (Taps.NO_MOVE_YET, Taps.ALL) else Taps.THE_LATEST


class Explainer:
    def __init__(
        self, position: Position, rules: HouseRules, implied: tuple[int, ...], of: o.Evidence
    ) -> None:
        """`implied` are the draws that a pass stands for, by how many were drawn before."""
        self.players, self.drawable = len(position.hands), position.drawable
        self.rules, self.implied = rules, implied
        self._by_the_next = special_cards.by_the_next_player(of)
        self.shown, self.robot, self.away = position, position.robot, position.away
        self._lays = cache(partial(hands.lay, rules=rules))

    def paid_in_silence(self, a: Account) -> Iterator[Branch]:
        """Or not yet. A draw-two's cards are drawn whether or not anybody says so."""
        yield Branch(a, ALWAYS)
        if a.effects.owed and not a.over and self.robot not in (a.turn, self._passed(a).turn):
            yield self._paid(a, special_cards.PAYS_IN_SILENCE * self._by_the_next)

    def unheard_turn(self, a: Account) -> Iterator[Branch]:
        if not a.over:
            yield from self._unknown_turn(a, habits.UNSAID_CARD, habits.UNSAID_PASS, speaker=0)

    def revived(self, a: Account) -> Iterator[Branch]:
        """Play goes on, so the last to go out had a card after all."""
        if not a.over:
            yield Branch(a, ALWAYS)
        elif a.out and a.out[-1] != self.robot:
            yield Branch(self._brought_back(a, a.out[-1]), 0.01 * SLIP, a.out[-1], hands.BRING_BACK)

    def moved_by(self, a: Account, seat: int) -> Iterator[Branch]:
        """The coming move is known to be this seat's."""
        if not a.over and seat not in a.out + a.left:
            yield Branch(a, ALWAYS) if a.turn == seat else Branch(self._given_turn(a, seat), _AMISS)

    def played(self, seen: o.Laid | o.Drew) -> Explain:
        """The robot plays on the game as it is shown, and its count is beyond doubt. The last
        person's card stays as fresh as it was, since the robot does not wait for a call."""
        seat, (direction, owed, *_) = self.shown.turn, self.shown.effects
        held = self.shown.hands[seat - 1]
        held += seen.count if isinstance(seen, o.Drew) else -len(seen.cards)
        state = hands.state_of(held)
        if isinstance(seen, o.Laid) and held == 1 and self.rules.call != "none":
            state = hands.CALLED if seen.call else hands.OPEN
        top = Top(seen.cards[-1], seen.suit, seen.twisted) if isinstance(seen, o.Laid) else None

        def explain(a: Account) -> Iterator[Branch]:
            if a.over:
                return
            odds = ALWAYS if (a.turn, *a.effects[:2]) == (seat, direction, owed) else _AMISS
            a = self._given_turn(a, seat)
            a = a._replace(drawn=self.shown.drawn, effects=Effects(direction, owed))
            if isinstance(seen, o.Laid):
                after = self._laid(a, top or a.top, 0, not held, seen.cards)._replace(layer=a.layer)
            else:
                after = self._passed(a) if seen.passes or owed else self._drawing(a, seen.count)
            yield Branch(after, odds, seat, hands.state(state, weighs=False), seat)

        return explain

    def laid_exactly(self, seen: o.Laid, before: Taps) -> Explain:
        top, count = Top(seen.cards[-1], seen.suit, seen.twisted), len(seen.cards)

        def explain(a: Account) -> Iterator[Branch]:
            drawn = self._drawn(a) if before is Taps.NOT_THE_LATEST else None
            for out in (False, True):
                if before in (Taps.NO_MOVE_YET, Taps.ALL):
                    change = hands.counted_lay(count, seen.call, out, self.rules)
                elif out and seen.call:
                    continue
                else:
                    change = self._lays(count, drawn, None if out else seen.call, out)
                after = self._laid(a, top, 0, out, seen.cards)
                yield Branch(after, ALWAYS, a.turn, change, a.turn)

        return explain

    def laid(self, seen: o.Laid) -> Explain:
        taken_back, legal, stood = _ODDS[seen.fate]
        top, count = Top(seen.cards[-1], seen.suit, seen.twisted, seen.rivals), len(seen.cards)
        wordy = 0.05 ** (count - 1 + seen.call)  # more is seldom invented, or tried in vain
        invented = wordy * habits.INVENTED * _ANY_CARD * 0.1 ** (count - 1)
        foul = wordy * taken_back * _FOULS * _ANY_MISFIT
        twists_early = seen.twisted and not self.rules.first_round_eights
        breaks_a_rule = count > 1 and not self.rules.several_of_a_rank
        jobs = special_cards.as_heard(seen, self.rules, self.players)

        @cache
        def weighed(under: Top, unheard: int, first_round: bool, owes: bool) -> tuple[bool, Floats]:
            chance = tops.chance(under, unheard, seen.cards[0], seen.rivals)
            chance = special_cards.chance_of_answering(seen, self.rules) if owes else chance
            chance *= 0.02 if breaks_a_rule or (first_round and twists_early) else 1
            may_be_a_foul = chance < 0.1 * _ANY_CARD or seen.fate is Fate.TAKEN_BACK
            return may_be_a_foul, _SAID_CARD * (legal * chance + stood * _STANDS * _ANY_CARD)

        def explain(a: Account) -> Iterator[Branch]:
            if seen.fate in _MAY_BE_TALK and not a.unheard:
                yield Branch(a, invented)
            if not a.over and a.turn != self.robot:
                may_be_a_foul, odds = weighed(
                    a.top, a.unheard, a.turn in a.waiting, a.effects.owed > 0
                )
                if may_be_a_foul:
                    yield Branch(a, foul, speaker=a.turn, foul=True)
                for cards, share in jobs:
                    yield from self._lay(a, top, cards, count, seen.call, odds * share, a.turn)

        return explain

    def drew(self, seen: o.Drew, is_exact: bool) -> Explain:
        taken_back, legal, stood = _EXACT if is_exact else _ODDS[seen.fate]
        cards = min(seen.count, self.drawable)
        invented, foul = 0.1 * habits.INVENTED + by_care(0, 2e-4), 0.2 * taken_back * _FOULS
        said = _SAID_PASS if seen.passes else ALWAYS
        within, beyond = legal * said, stood * SLIP * said

        def explain(a: Account) -> Iterator[Branch]:
            if seen.fate in _MAY_BE_TALK and not a.unheard and not is_exact:
                yield Branch(a, invented)
            if a.over:
                return
            lost = a.effects
            if (
                lost.passed_by not in (0, self.robot)
                and not is_exact
                and (tail := special_cards.chance_of_tail(seen, lost))
            ):
                paying = 0 if seen.passes else lost.paying - seen.count
                rest = Effects(
                    lost.direction, lost.owed, 0 if seen.passes else lost.passed_by, paying
                )
                yield Branch(a._replace(effects=rest), legal * tail, speaker=lost.passed_by)
            if a.turn == self.robot:
                return
            if lost.owed:
                odds = ALWAYS if is_exact else special_cards.chance_of_paying(seen, lost.owed)
                yield self._paid(a, legal * odds, seen, a.turn)
                return
            drawn = a.drawn + seen.count
            is_a_foul = a.drawn <= self.rules.draw_limit < drawn
            odds = beyond if is_a_foul else within
            if lost.paying and not is_exact:
                odds = odds * self._by_the_next
            if is_a_foul or seen.fate is Fate.TAKEN_BACK:
                yield Branch(a, foul, speaker=a.turn, foul=True)
            if seen.passes:
                change = hands.pass_turn(cards, self._implied(drawn), min(a.drawn, 1))
                yield Branch(self._passed(a), odds, a.turn, change, a.turn)
                if self.rules.draw_limit == UNTIL_PLAYABLE and not is_exact:  # or else gave up
                    change = hands.pass_turn(cards, 0, min(a.drawn, 1))
                    yield Branch(self._passed(a), odds * _GIVES_UP, a.turn, change, a.turn)
            else:
                change = hands.draw(cards, min(a.drawn, 1))
                yield Branch(self._drawing(a, seen.count), odds, a.turn, change, a.turn)

        return explain

    def mumbled(self, a: Account, seen: o.Mumbled) -> Iterator[Branch]:
        garbled = habits.GARBLED
        yield Branch(a, habits.CHATTER)
        if a.layer in a.out:
            yield Branch(a, garbled, a.layer, hands.MUMBLED_OUT, a.layer)
        elif a.layer and seen.maybe_call:
            yield Branch(a, garbled, a.layer, hands.MUMBLED_CALL, a.layer)

    def mumbled_move(self, a: Account) -> Iterator[Branch]:
        if a.over or a.turn == self.robot:
            return
        garbled = habits.GARBLED
        yield from self._unknown_turn(a, garbled, garbled, speaker=a.turn)
        if a.drawn < self.rules.draw_limit and not a.effects.owed:
            change = hands.draw(1, min(a.drawn, 1))
            yield Branch(self._drawing(a, 1), garbled, a.turn, change, a.turn)

    def called(self, a: Account, voiced: int | None, exposed: list[int]) -> Iterator[Branch]:
        """`voiced` is the seat that the voice points at, and `exposed` those who may be open."""
        yield Branch(a, _STRAY_CALL)
        for seat in dict.fromkeys((a.layer, voiced, *exposed)):
            if seat and seat not in (*a.out, *a.left, self.robot):
                change = hands.call(seat == a.layer, seat == voiced)
                yield Branch(a, ALWAYS, seat, change, seat)

    def claimed_out(self, a: Account, voiced: int | None) -> Iterator[Branch]:
        yield Branch(a, _STRAY_OUT)
        for seat in a.out:
            if seat != self.robot:
                yield Branch(a, ALWAYS, seat, hands.SAY_OUT, seat)
        seat = voiced or a.layer
        if seat and not a.over and seat not in a.out and seat not in a.left:
            yield Branch(self._gone(a, seat), ALWAYS, seat, hands.SAY_OUT_WITH_CARDS, seat)

    def not_confirmed(self, a: Account, seen: o.NotConfirmed) -> Iterator[Branch]:
        """With voices to go by, the player's silence will tell in time."""
        ignored = by_care(0.002, 0.25 if seen.voices_are_known else 0.02)
        yield Branch(a, ignored if seen.player in a.out else ALWAYS)

    def knocked(self, a: Account, seen: o.Knocked, exposed: list[int]) -> Iterator[Branch]:
        yield Branch(a, _IDLE_KNOCK * (3 if a.over else 1))
        if a.over:
            return
        if self.robot in self.shown.exposed:
            yield Branch(a, ALWAYS)
        elif self.shown.robot_on_top:
            yield Branch(a, _KNOCK_ON_THE_ROBOT)
        for seat in dict.fromkeys((a.layer, *exposed)):
            if seat and seat not in (*seen.spared, self.robot):
                yield Branch(a, ALWAYS, seat, hands.KNOCK_WITH_CAUSE)
        if a.layer:
            yield Branch(a, ALWAYS, a.layer, hands.KNOCK_ON_A_SMALL_HAND)

    def abandoned(self, a: Account) -> Iterator[Branch]:
        yield Branch(a, ALWAYS * (1 if a.over else 20 * _ABANDONED if a.out else _ABANDONED))

    def lull(self, a: Account) -> Iterator[Branch]:
        yield Branch(a, ALWAYS * (1 if a.over else _LULL_IN_PLAY))

    def top_is(self, seen: o.TopIs, weighs: bool) -> Explain:
        """Either the last card was misheard, or a later one went unheard."""
        top = Top(seen.card, seen.suit, seen.twisted)

        def explain(a: Account) -> Iterator[Branch]:
            chance = float(a.top.card == seen.card)
            if a.unheard:
                chance = tops.chance(a.top, a.unheard - 1, seen.card, ())
            odds = chance + _WRONG_TOP * _ANY_CARD if weighs else ALWAYS
            effects = a.effects.on(seen.card, self.rules)
            yield Branch(a._replace(top=top, unheard=0, effects=effects), odds)

        return explain

    def suit_is(self, seen: o.SuitIs) -> Explain:
        @cache
        def named(top: Top) -> Top:
            card = top.card
            if card.suit is None and card.rank is not Rank.EIGHT:
                card = Card(seen.suit, card.rank)
            return Top(card, seen.suit, top.twisted or seen.suit is not card.suit)

        return lambda a: iter([Branch(a._replace(top=named(a.top)), ALWAYS)])

    def turn_is(self, a: Account, player: int, weighs: bool) -> Iterator[Branch]:
        if player in a.out:
            back = self._brought_back(a, player)._replace(turn=player, drawn=0)
            yield Branch(back, 0.1 * SLIP if weighs else ALWAYS, player, hands.BRING_BACK)
        elif a.turn == player and not a.over:
            yield Branch(a, ALWAYS)
        elif not a.over and a.effects.owed and self._passed(a).turn == player:
            yield self._paid(a, special_cards.PAYS_IN_SILENCE if weighs else ALWAYS)
        elif not a.over:
            yield Branch(self._given_turn(a, player), SLIP.clip(0.002) if weighs else ALWAYS)

    def count_is(self, a: Account, seen: o.CountIs, weighs: bool) -> Iterator[Branch]:
        player, count = seen.player, seen.count
        is_in = player not in a.out and player not in a.left
        if count == 0:
            gone = self._gone(a, player) if is_in else a
            yield Branch(gone, ALWAYS, player, hands.state(hands.GONE, weighs))
        elif count is None and is_in:
            yield Branch(a, ALWAYS)
        elif count is None:
            back = self._brought_back(a, player)
            yield Branch(back, SLIP if weighs else ALWAYS, player, hands.BRING_BACK)
        else:
            back = a if is_in else self._brought_back(a, player)
            has_just_laid = count == 1 and a.layer == player and self.rules.call != "none"
            after = hands.OPEN if has_just_laid else hands.state_of(count)
            yield Branch(back, ALWAYS, player, hands.state(after, weighs))

    def left(self, a: Account, player: int) -> Iterator[Branch]:
        others = tuple(p for p in a.out if p != player)
        after = self._without(a._replace(out=others, left=(*a.left, player)), player)
        yield Branch(after, SLIP if player in a.out else ALWAYS, player, hands.GIVE_UP)

    def stepped_out(self, a: Account, player: int) -> Iterator[Branch]:
        a = a._replace(waiting=tuple(p for p in a.waiting if p != player))
        if a.turn != player or a.over:
            yield Branch(a, ALWAYS)
        else:
            yield self._paid(a, ALWAYS) if a.effects.owed else Branch(self._passed(a), ALWAYS)

    def came_back(self, a: Account, seen: o.Back) -> Iterator[Branch]:
        yield Branch(a._replace(turn=seen.player, drawn=0) if seen.has_turn else a, ALWAYS)

    def _unknown_turn(
        self, a: Account, lays: Floats, passes: Floats, speaker: int
    ) -> Iterator[Branch]:
        """The robot has none, and waits until the turn before its own has been heard."""
        for branch in () if a.turn == self.robot else self._any_turn(a, lays, passes, speaker):
            if branch.account.turn != self.robot or branch.account.over:
                yield branch

    def _any_turn(self, a: Account, lays: Floats, passes: Floats, speaker: int) -> Iterator[Branch]:
        if not a.effects.owed:
            change = hands.pass_turn(0, self._implied(a.drawn), min(a.drawn, 1))
            yield Branch(self._passed(a), passes, a.turn, change, speaker)
        elif speaker:
            yield self._paid(a, passes, speaker=speaker)
        for cards, share in special_cards.unheard(self.rules, self.players, a.effects.owed > 0):
            yield from self._lay(a, a.top, cards, 0, None, lays * share, speaker)

    def _lay(
        self,
        a: Account,
        top: Top,
        cards: Cards,
        count: int,
        call: bool | None,
        odds: Floats,
        speaker: int,
    ) -> Iterator[Branch]:
        """`cards` are those that have an effect. A `count` of 0 is any number of cards, unheard."""
        seat, drawn = a.turn, self._drawn(a)
        unheard = 0 if count else min(a.unheard + 1, tops.MOST_UNHEARD)
        stays = self._laid(a, top, unheard, False, cards)
        yield Branch(stays, odds, seat, self._lays(count, drawn, call, False), speaker)
        if not call:
            goes_out = self._laid(a, top, unheard, True, cards)
            yield Branch(goes_out, odds, seat, self._lays(count, drawn, None, True), speaker)

    def _laid(self, a: Account, top: Top, unheard: int, goes_out: bool, cards: Cards) -> Account:
        out = (*a.out, a.turn) if goes_out else a.out
        turn, waiting, effects = self._next(a, out, cards)
        over = goes_out and is_over(self.players, out, a.left, self.rules)
        return Account(turn, top, waiting, 0, a.turn, out, a.left, over, a.anchor, unheard, effects)

    def _paid(
        self, a: Account, odds: Floats, said: o.Drew | None = None, speaker: int = 0
    ) -> Branch:
        """All that is owed is counted at the first word of it, and the rest may yet be said."""
        after, owed = self._passed(a), max(a.effects.owed, said.count if said else 0)
        if said and not said.passes:
            effects = Effects(a.effects.direction, 0, a.turn, owed - said.count)
            after = after._replace(effects=effects)
        return Branch(after, odds, a.turn, hands.grow(min(owed, self.drawable)), speaker)

    def _drawn(self, a: Account) -> int | None:
        """None if no draw can have come before the card."""
        if a.effects.owed:
            return None
        return min(a.drawn, 1 if self.rules.draw_limit == UNTIL_PLAYABLE else self.rules.draw_limit)

    def _implied(self, drawn: int) -> int:
        return self.implied[drawn] if drawn < len(self.implied) else 0

    def _drawing(self, a: Account, count: int) -> Account:
        layer, drawn = 0 if a.layer == a.turn else a.layer, a.drawn + count
        drawn = min(drawn, self.rules.draw_limit + 1)
        return a._replace(drawn=drawn, layer=layer, effects=Effects(a.effects.direction))

    def _passed(self, a: Account) -> Account:
        turn, waiting, effects = self._next(a, a.out, ())
        layer = 0 if a.layer == a.turn else a.layer
        return Account(turn, a.top, waiting, 0, layer, *a[5:-1], effects)

    def _next(self, a: Account, out: tuple[int, ...], cards: Cards) -> _Next:
        gone = out + a.left + self.away
        if not cards:
            return _next_turn(a.turn, self.players, gone, a.waiting, a.effects.direction)
        now = Turn(a.turn, a.effects.direction, a.effects.owed)
        turn = turn_after(now, cards, self.players, gone, self.rules)
        waiting = tuple(p for p in a.waiting if p != a.turn and p not in turn.skipped)
        return turn.player, waiting, Effects(turn.direction, turn.owed, (0, *turn.skipped)[-1])

    def _given_turn(self, a: Account, player: int) -> Account:
        """What is owed goes with the turn."""
        effects = Effects(a.effects.direction, a.effects.owed)
        is_ahead = (player - a.turn) * effects.direction % self.players <= self.players / 2
        is_ahead = is_ahead and player not in self.away  # or the turn would never reach them
        while is_ahead and len(a.waiting) < self.players and a.turn != player:
            a = self._passed(a)  # those in between have played unheard
        return a._replace(turn=player, drawn=0, effects=effects)

    def _gone(self, a: Account, player: int) -> Account:
        return self._without(a._replace(out=(*a.out, player)), player)

    def _without(self, a: Account, player: int) -> Account:
        if a.turn == player:
            a = self._passed(a)
        return a._replace(over=True) if is_over(self.players, a.out, a.left, self.rules) else a

    def _brought_back(self, a: Account, player: int) -> Account:
        out = tuple(p for p in a.out if p != player)
        left = tuple(p for p in a.left if p != player)
        return a._replace(out=out, left=left, over=is_over(self.players, out, left, self.rules))


@lru_cache(maxsize=1024)
def _next_turn(
    seat: int, players: int, gone: tuple[int, ...], waiting: tuple[int, ...], direction: int
) -> _Next:
    waiting = tuple(p for p in waiting if p != seat)
    return next_player(seat, players, gone, direction), waiting, Effects(direction)
