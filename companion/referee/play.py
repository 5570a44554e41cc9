"""Laying, drawing and passing; objections, and what follows them."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

from companion.belief.history import History
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark, Say, SayKind, Signal
from companion.events.inputs import Unclear
from companion.events.observations import Evidence, Fate
from companion.referee import thresholds
from companion.referee.announcements import Drawing, Laying, Spoken, moves_of
from companion.referee.finish import Finish
from companion.referee.floor import Floor
from companion.referee.game import Game, laid_in
from companion.referee.questions import Question, Questions, Topic
from companion.rules import legality
from companion.rules.cards import Card, Rank, Suit
from companion.rules.legality import Foul, Lead

_REASONS = {
    Foul.FIRST_ROUND_EIGHT: r.Fixed.NO_FIRST_ROUND_TWIST,
    Foul.SEVERAL_OF_A_RANK: r.Fixed.ONE_CARD_AT_A_TIME,
    Foul.OUT_ON_EIGHT: r.Fixed.NO_OUT_ON_EIGHT,
}
_EXCUSABLE = (Foul.MISFIT, Foul.FIRST_ROUND_EIGHT, Foul.TOO_MANY_DRAWS)
_MOST_HELD = 3


class Held(NamedTuple):
    """A move that was objected to. What follows decides whether it stands."""

    move: Laying | Drawing
    spoken: Spoken


class Play:
    def __init__(self, game: Game, floor: Floor, questions: Questions, finish: Finish) -> None:
        self._game, self._floor, self._questions, self._finish = game, floor, questions, finish
        self.held: tuple[Held, ...] = ()  # since the last accepted move, the latest last
        self._card_questions = 0

    @property
    def held_laying(self) -> Laying | None:
        move = self.held[-1].move if self.held else None
        return move if isinstance(move, Laying) else None

    @property
    def wants_suit(self) -> bool:
        position = self._game.position
        return position.suit is None and position.just_laid and not position.over

    @property
    def awaits_suit(self) -> bool:
        held = self.held_laying
        return self.wants_suit or bool(held and held.claims(None) and not held.twist)

    def new_game(self) -> None:
        self.held, self._card_questions = (), 0

    def drop_held(self) -> None:
        self.held = ()

    def amend_held(self, rest: Laying) -> None:
        if held := self.held_laying:
            self.held = (*self.held[:-1], self.held[-1]._replace(move=held.with_rest(rest)))

    def move(self, move: Laying | Drawing, spoken: Spoken) -> None:
        if isinstance(move, Drawing):
            self._draw(move, spoken)
        elif move.cards:
            self._lay(self.in_full(move), spoken)
        else:
            self._twist(move, spoken)

    def take(self, move: Laying | Drawing, spoken: Spoken) -> None:
        """A move from a while ago, which it is too late to object to."""
        if isinstance(move, Drawing) or (move.cards and not self.fits(move)):
            self._accept(move, spoken, Fate.PLAYED_ON)
        else:
            self.move(move, spoken)

    def name_suit(self, suit: Suit, spoken: Spoken) -> None:
        if self.held_laying and not self.wants_suit:
            self.amend_held(Laying(twist=suit))
        else:
            self._game.observe(o.SuitIs(suit), spoken)
            self._floor.tick()

    def mumble(self, unclear: Unclear, spoken: Spoken) -> None:
        seen = o.Mumbled(unclear.maybe_call)
        self._game.add([Evidence(seen, spoken.voice)], spoken.at, minor=True)
        match moves_of(unclear.likely.meanings if unclear.likely else ()):
            case [Laying(cards=(card,)) as laying] if self._is_worth_asking_about(laying):
                self._card_questions += 1
                question = Question(
                    Topic.WHICH_CARD,
                    yes=lambda _: self._made_out(seen, laying, spoken),
                    no=lambda _: self._floor.tell(r.Fixed.SAY_IT_AGAIN),
                )
                self._questions.ask(r.DidYouSay(card), question)

    def in_full(self, laying: Laying) -> Laying:
        """ "En femmer" is the five of the suit in force."""
        position = self._game.position
        match laying.cards:
            case (Card(None, rank),) if rank not in (Rank.EIGHT, position.top.rank):
                return replace(laying, cards=(Card(position.suit, rank),))
        return laying

    def fits(self, laying: Laying, on: Laying | None = None) -> bool:
        """On the top card, or on a laying that has not been accepted."""
        lead = self._lead_after(on) if on else self._game.position.lead
        cards, rules = laying.cards, self._game.rules
        return not cards or not legality.lay_foul(lead, rules, cards, laying.twist)

    def names_the_top(self, laying: Laying) -> bool:
        position, cards = self._game.position, laying.cards
        if position.pile[-len(cards) :] == cards:
            # "To femmere" on "to femmere" may be the other two, and "åtter" on "åtter" a new one.
            return cards[-1].suit is not None or 2 * len(cards) > len(Suit)
        answers_which = self.wants_suit and not laying.is_eight and len(cards) == 1
        return answers_which and position.top == Card(None, cards[0].rank)

    def as_it_was_taken(self, link: History) -> Laying:
        """The cards of a step, with the suit and the call that have gone with them."""
        laid, position = laid_in(link), self._game.position
        if laid is None:
            return Laying()
        words = "olsen" if self._game.rules.call == "either" else self._game.rules.call
        calls = (words,) if link.position.layer in position.called else ()
        return Laying(laid.cards, position.suit if laid.twisted else None, calls)

    def _lay(self, laying: Laying, spoken: Spoken) -> None:
        held, top = self.held_laying, self._game.position.top
        if held and _says_again(laying, held):
            self.amend_held(laying)
            self._insist(spoken)
        elif spoken.tapped:
            self._judge(laying, spoken)
        elif self.names_the_top(laying):
            self._add_to_the_top(laying, spoken)
        elif link := self._lay_to_add_to(laying, spoken):
            whole = self.as_it_was_taken(link).with_more(laying)
            self._game.take_off(link)
            self._questions.close()
            self._judge(
                whole,
                replace(spoken, at=spoken.at._replace(start=link.at.start)),
                was_accepted=True,
            )
        elif laying.cards[0] == top and top.suit:
            self._judge(replace(laying, cards=laying.cards[1:]), spoken)
        else:
            self._judge(laying, spoken)

    def _lay_to_add_to(self, laying: Laying, spoken: Spoken) -> History | None:
        """The same player has more of that rank: "og ruter fire", or "spar fire og ruter fire"."""
        link = self._game.last_lay
        laid = link and laid_in(link)
        if not link or not laid or self.held or not self._game.position.just_laid:
            return None
        if (
            laid.cards[-1].rank is not laying.cards[0].rank
            or link is not self._game.history.last_major
        ):
            return None
        if laying.cards[: len(laid.cards)] == laid.cards and laid.cards[-1].suit:
            return link
        is_soon = spoken.at.start - link.at.end <= thresholds.ONE_MORE + thresholds.ROUNDING
        is_same_voice = is_soon and self._game.belief.seat_of(spoken.voice) == link.position.layer
        return link if is_soon and (spoken.continues or is_same_voice) else None

    def _judge(self, laying: Laying, spoken: Spoken, was_accepted: bool = False) -> None:
        foul, held = self._foul(laying), self.held_laying
        if foul is None or (was_accepted and foul in _EXCUSABLE):
            self._accept(laying, spoken, Fate.INSISTED if foul else Fate.UNOPPOSED)
        elif self._is_second_try(spoken):
            self._object(laying, spoken, foul)
        elif held and self.fits(laying, on=held) and foul is not Foul.OUT_ON_EIGHT:
            self._accept_held(Fate.PLAYED_ON, ticks=False)
            self._accept(laying, spoken, Fate.UNOPPOSED)
        elif self._is_excused(laying, spoken, foul):
            self._accept(laying, spoken, Fate.EXCUSED)
        else:
            self._object(laying, spoken, foul)

    def _draw(self, drawing: Drawing, spoken: Spoken) -> None:
        foul = legality.draw_foul(self._game.position.drawn, self._game.rules, drawing.count)
        if foul is None:
            self._accept(drawing, spoken, Fate.UNOPPOSED)
        elif self._is_excused(drawing, spoken, foul):
            self._accept(drawing, spoken, Fate.EXCUSED)
        elif self.held and self.held[-1].move == drawing:
            self._insist(spoken)
        else:
            self._object(drawing, spoken, foul)

    def _twist(self, laying: Laying, spoken: Spoken) -> None:
        """A lone "vrir til ruter"."""
        held, position = self.held_laying, self._game.position
        if held and held.claims(laying.twist):
            self.amend_held(laying)
        elif held == Laying(twist=laying.twist):
            self._insist(spoken)
        elif self._belongs_to_the_top(laying.twist, spoken):
            self._add_to_the_top(laying, spoken)
        elif legality.eights_are_plain(position.lead, self._game.rules):
            card = Card(laying.twist, position.top.rank)
            self._lay(replace(laying, cards=(card,), twist=None), spoken)
        else:
            self._judge(replace(laying, cards=(Card(None, Rank.EIGHT),)), spoken)

    def _belongs_to_the_top(self, suit: Suit | None, spoken: Spoken) -> bool:
        position, link = self._game.position, self._game.last_lay
        if not position.just_laid or position.suit in (None, suit):
            return position.just_laid
        is_soon = link is not None and spoken.at.start - link.at.end <= thresholds.RETWIST
        is_the_next_player = self._game.belief.seat_of(spoken.voice) == position.turn
        return position.top.rank is Rank.EIGHT and is_soon and not is_the_next_player

    def _add_to_the_top(self, laying: Laying, spoken: Spoken) -> None:
        """No move, but its suit, its call or its "ferdig" may be news."""
        position = self._game.position
        suit = laying.twist if position.top.rank is Rank.EIGHT or not laying.cards else None
        if self.wants_suit and laying.cards and not laying.is_eight:
            suit = laying.cards[-1].suit
        if suit and suit is not position.suit:
            if position.suit and not position.twisted:
                self._object(Laying(twist=suit), spoken, Foul.FIRST_ROUND_EIGHT)
            else:
                self._game.observe(o.SuitIs(suit), spoken)
                self._floor.tick()
        if self._calls(laying) and position.layer and position.layer not in position.called:
            self._game.observe(o.Called(position.layer), spoken)
        if self._calls(laying) and Signal.TICK not in self._floor.actions:
            self._floor.tick()
        if laying.out:
            self._finish.claim(spoken)

    def _foul(self, laying: Laying) -> Foul | None:
        position, rules = self._game.position, self._game.rules
        foul = legality.lay_foul(position.lead, rules, laying.cards, laying.twist)
        if foul or rules.out_on_eight or not laying.is_eight:
            return foul
        # A last card that was never called for passes: objecting would tell on its holder.
        is_counted_out = 1 < position.hands[position.turn - 1] <= len(laying.cards)
        empties = position.turn in position.called or (
            is_counted_out and self._game.belief.seems_careful
        )
        return Foul.OUT_ON_EIGHT if laying.out or (empties and not self._calls(laying)) else None

    def _is_second_try(self, spoken: Spoken) -> bool:
        seat = self._game.belief.seat_of(spoken.voice) if self.held else None
        return seat is not None and seat == self._game.belief.seat_of(self.held[-1].spoken.voice)

    def _is_excused(self, move: Laying | Drawing, spoken: Spoken, foul: Foul) -> bool:
        """It takes a sign that something was missed: a voice out of turn, or doubtful speech."""
        belief, position = self._game.belief, self._game.position
        if foul not in _EXCUSABLE or spoken.tapped:
            return False
        seat = belief.seat_of(spoken.voice)
        is_its_own_mover = seat == position.mover and len(position.active) > 2
        if seat not in (None, position.turn) and not is_its_own_mover and not self.held:
            return True
        if not self._may_have_missed_something(spoken, seat):
            return False
        for evidence in (*self._taken_back, self._evidence(move, spoken, Fate.UNOPPOSED)):
            belief = belief.after(evidence)
        return belief.foul < thresholds.WORTH_OBJECTING

    def _may_have_missed_something(self, spoken: Spoken, seat: int | None) -> bool:
        """At or since the last card. Draws and passes leave the doubt about the top card."""
        belief, position = self._game.belief, self._game.position
        for link in self._game.history:
            seen, laid = link.observation, laid_in(link)
            if (isinstance(seen, o.Mumbled) and seen.maybe_move) or (laid and laid.rivals):
                return True
            if laid or isinstance(seen, o.TopIs):
                break
        if not (spoken.voice and belief.knows_voices):
            return False
        as_shown = belief.chances.of(lambda a: a.top.card == position.top and not a.unheard)
        return seat != position.turn or as_shown < thresholds.SURE

    def _object(self, move: Laying | Drawing, spoken: Spoken, foul: Foul) -> None:
        self.held = (*self.held, Held(move, spoken))[-_MOST_HELD:]
        if ignored := self._questions.play_on():
            self._game.add(ignored, spoken.at, minor=True)
        words = (Signal.FOUL, Say(SayKind.OBJECTION, self._reason(move, foul)))
        objection = Question(
            Topic.OBJECTION, yes=self._insist, no=lambda _: self.drop_held(), words=words
        )
        # A call in the same breath would show that the eight is not the last card.
        waits = foul is Foul.OUT_ON_EIGHT and not spoken.tapped
        self._questions.expect(objection, spoken.at.end + thresholds.BREATH_WAIT if waits else inf)

    def _reason(self, move: Laying | Drawing, foul: Foul) -> Remark:
        position = self._game.position
        if isinstance(move, Drawing):
            return r.DrawLimit(self._game.rules.draw_limit)
        if foul is not Foul.MISFIT:
            return _REASONS[foul]
        if position.twisted and position.suit:
            return r.MustFollow(position.suit)
        return r.Misfit(move.cards[0], position.top)

    def _insist(self, spoken: Spoken) -> None:
        if self.held:
            first = self.held[-1].spoken
            self.held = (self.held[-1]._replace(spoken=replace(first, at=spoken.at)),)
            self._accept_held(Fate.INSISTED)

    def _accept_held(self, fate: Fate, ticks: bool = True) -> None:
        *earlier, (move, spoken) = self.held
        self.held = tuple(earlier)
        if isinstance(move, Laying) and not move.cards and move.twist:
            self._questions.close()
            self.held = ()
            self._game.observe(o.SuitIs(move.twist), spoken)
            self._floor.actions += [Signal.TICK] * ticks
        else:
            self._accept(move, spoken, fate, ticks)

    def _accept(
        self, move: Laying | Drawing, spoken: Spoken, fate: Fate, ticks: bool = True
    ) -> None:
        if spoken.tapped and fate is Fate.UNOPPOSED:
            fate = Fate.TAPPED
        evidence = [
            *self._questions.play_on(),
            *self._taken_back,
            self._evidence(move, spoken, fate),
        ]
        self.held = ()
        self._game.add(evidence, spoken.at)
        if ticks:
            self._floor.tick()
        if isinstance(move, Laying) and move.out:
            self._finish.claim(replace(spoken, voice=()), with_its_card=True)
        elif isinstance(move, Laying) and fate in (Fate.UNOPPOSED, Fate.TAPPED):
            self._finish.ask_if_counted_out(spoken)

    @property
    def _taken_back(self) -> list[Evidence]:
        """The objection may have been wrong, and the table may have ignored it."""
        return [
            self._evidence(move, spoken, Fate.TAKEN_BACK)
            for move, spoken in self.held
            if not spoken.tapped and (isinstance(move, Drawing) or move.cards)
        ]

    def _evidence(self, move: Laying | Drawing, spoken: Spoken, fate: Fate) -> Evidence:
        if isinstance(move, Drawing):
            return Evidence(o.Drew(move.count, move.passes, fate), spoken.voice)
        lead, rules = self._game.position.lead, self._game.rules
        laid = o.Laid(
            move.cards,
            legality.suit_after(lead, rules, move.cards, move.twist),
            legality.twists(lead, rules, move.cards, move.twist),
            self._calls(move) and not move.out,
            fate,
            spoken.rivals if len(move.cards) == 1 else (),
        )
        return Evidence(laid, spoken.voice)

    def _calls(self, laying: Laying) -> bool:
        return any(legality.is_call(self._game.rules, words) for words in laying.calls)

    def _lead_after(self, laying: Laying) -> Lead:
        position = self._game.position
        if not laying.cards:
            return position.lead._replace(suit=laying.twist)
        suit = legality.suit_after(position.lead, self._game.rules, laying.cards, laying.twist)
        return Lead(suit, laying.cards[-1].rank, len(position.waiting) > 1)

    def _is_worth_asking_about(self, laying: Laying) -> bool:
        is_free = self._questions.topic in (None, Topic.NO_CAUSE, Topic.WENT_OUT, Topic.PENALTY)
        is_news = not self.names_the_top(laying) and self.fits(laying)
        return is_free and is_news and self._card_questions < thresholds.CARD_QUESTIONS

    def _made_out(self, mumble: o.Mumbled, laying: Laying, spoken: Spoken) -> None:
        if link := self._game.find(mumble):
            later = self._game.take_off(link)
            self.move(laying, spoken)
            self._game.replay(later)


def _says_again(laying: Laying, held: Laying) -> bool:
    return laying.cards == held.cards or (
        laying.cards == held.cards[-1:] and held.cards[0].rank is not Rank.EIGHT
    )
