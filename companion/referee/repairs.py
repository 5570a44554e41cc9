"""Putting the referee right in one sentence. What the table states is taken as true."""

from dataclasses import dataclass, replace

from companion.belief.history import History
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark
from companion.referee.announcements import Drawing, Laying, Spoken
from companion.referee.finish import Finish
from companion.referee.floor import Floor
from companion.referee.game import Game, is_move, laid_in
from companion.referee.play import Play
from companion.referee.questions import Questions, Topic
from companion.rules import legality
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import LARGEST_HAND

_SEQUELS = (o.Called, o.SuitIs, o.ClaimedOut)  # they go with the move before them
_CORRECTED_BY_NO = (None, Topic.OBJECTION, Topic.WENT_OUT, Topic.NO_CAUSE)


@dataclass(frozen=True)
class Repairs:
    game: Game
    floor: Floor
    questions: Questions
    play: Play
    finish: Finish

    def undo(self) -> Remark | None:
        """What was taken back, if there was anything."""
        link = self.game.history.last_major
        is_undecided = self.questions.topic in (Topic.OBJECTION, Topic.LEAVING, Topic.WHO_WON)
        if not is_undecided and not link.before:
            return None
        self.questions.close()
        self.play.drop_held()
        if is_undecided:
            return r.Fixed.UNDONE
        self.game.take_off(link)
        laid = laid_in(link)
        return r.TakenBack(laid.cards[-1]) if laid else r.Fixed.UNDONE

    def correct(self, move: Laying | Drawing, spoken: Spoken) -> None:
        """ "Nei, spar seks" stands instead of the last move, with that one's call and suit."""
        game, play, question = self.game, self.play, self.questions.open
        is_counted_out = (
            question and question.topic is Topic.IS_OUT and self._last_move() is game.history
        )
        if question and question.topic not in _CORRECTED_BY_NO and not is_counted_out:
            if question.no and question.topic is not Topic.WHICH_CARD:
                self.questions.answer(question.no, spoken)
        elif play.held:
            move = _inherit(move, play.held_laying or Laying())
            play.drop_held()
        elif isinstance(move, Laying) and not move.cards and move.twist and self._can_retwist:
            play.name_suit(move.twist, spoken)
            return
        elif link := self._last_move():
            move = _inherit(move, play.as_it_was_taken(link))
            # The correction may be anyone's, so it is the first voice that counts.
            spoken = replace(spoken, voice=link.step.evidence[-1].voice, continues=False)
            later = game.take_off(link)
            self.questions.close()
            play.move(move, spoken)
            if any(isinstance(link.observation, o.Mumbled) for link in later):
                game.observe(o.Mumbled(maybe_move=False), spoken, minor=True)
            return
        elif isinstance(move, Laying) and move.cards:
            self.set_top(move.cards[-1], spoken)
            return
        if not game.position.over:
            play.move(move, spoken)

    def set_top(self, card: Card, spoken: Spoken) -> None:
        position = self.game.position
        if card.rank is not Rank.EIGHT or position.layer is None:
            seen = o.TopIs(card, card.suit)
        elif position.top.rank is Rank.EIGHT and position.twisted:
            seen = o.TopIs(card, position.suit, twisted=True)
        elif legality.eights_are_plain(position.lead, self.game.rules):
            seen = o.TopIs(card, card.suit)
        else:
            seen = o.TopIs(card, None, twisted=True)
        self._state(seen, spoken)

    def set_suit(self, suit: Suit, spoken: Spoken) -> None:
        if self.play.wants_suit and not self.play.held:
            self.play.name_suit(suit, spoken)
        else:
            self._state(o.SuitIs(suit), spoken)

    def set_turn(self, player: int, spoken: Spoken) -> None:
        if player in self.game.position.left:
            self.floor.tell(r.HasLeft(player))
        elif self._is_seated(player):
            self._state(o.TurnIs(player), spoken, about=player)

    def set_count(self, player: int, count: int | None, spoken: Spoken) -> None:
        """A count of None only says that the player is not out."""
        if not 0 <= (count or 0) <= LARGEST_HAND:
            self.floor.tell(r.Fixed.NUMBER_OUT_OF_RANGE)
        elif self._is_seated(player):
            self._state(o.CountIs(player, count), spoken, about=player)

    def set_winner(self, player: int, spoken: Spoken, ends: bool = False) -> None:
        if self._is_seated(player):
            self._state(o.WinnerIs(player, ends or self.game.position.over), spoken)

    def leave(self, player: int, spoken: Spoken) -> None:
        position = self.game.position
        if player in position.active:
            self._state(o.Left(player), spoken)
        if self._is_seated(player):
            self.floor.tell(r.IsOut(player) if player in position.out else r.HasLeft(player))

    def _state(self, seen: o.Observation, spoken: Spoken, about: int | None = None) -> None:
        game, before = self.game, self.game.history
        self.finish.tell_now()
        self.questions.close()
        self.play.drop_held()
        game.observe(seen, spoken)
        if game.position == before.position:  # it makes us surer, and there is nothing to undo
            game.latest = before
            game.observe(seen, spoken, minor=True)
        self.floor.tick()
        if about and about in game.position.active and about not in before.position.active:
            self.finish.brought_back(about)

    def _is_seated(self, player: int) -> bool:
        seats = self.game.position.seats
        if player not in seats:
            self.floor.tell(r.NoSuchPlayer(len(seats)))
        return player in seats

    @property
    def _can_retwist(self) -> bool:
        position = self.game.position
        return position.just_laid and position.twisted and position.top.rank is Rank.EIGHT

    def _last_move(self) -> History | None:
        for link in self.game.history:
            if is_move(link):
                return link
            if not link.step.minor and not isinstance(link.observation, _SEQUELS):
                break
        return None


def _inherit(move: Laying | Drawing, old: Laying) -> Laying | Drawing:
    if isinstance(move, Drawing):
        return move
    twist = move.twist or (old.twist if move.is_eight else None)
    return replace(move, twist=twist, calls=move.calls + old.calls)
