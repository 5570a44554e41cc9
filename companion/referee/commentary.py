"""What is said unasked after a move: the card, the question of its suit, and whose turn it is."""

from math import inf

from companion.belief.history import History
from companion.events import remarks as r
from companion.events.actions import Say, SayKind
from companion.events.state import Talk
from companion.referee import thresholds
from companion.referee.choices import Choices
from companion.referee.floor import Floor
from companion.referee.game import Game, laid_in
from companion.referee.play import Play
from companion.rules.cards import Rank


class Commentary:
    def __init__(self, game: Game, floor: Floor, play: Play, choices: Choices) -> None:
        self._game, self._floor, self._play, self._choices = game, floor, play, choices
        self._reviewed: History | None = game.latest
        self._at = inf

    @property
    def due(self) -> float:
        return self._floor.when_quiet(self._at)

    def on_time(self) -> None:
        position, self._at = self._game.position, inf
        if self._play.held or position.over:
            return
        if self._play.wants_suit:
            is_eight = position.top.rank is Rank.EIGHT
            self._floor.emit(
                Say(SayKind.QUESTION, r.Fixed.WHICH_SUIT if is_eight else r.Fixed.WHICH_ON_TOP)
            )
        elif self._choices.preferences.say_turns:
            self._floor.tell(r.YourTurn(position.turn, self._game.turn_is_sure))

    def hush(self) -> None:
        self._reviewed, self._at = self._game.latest, inf

    def review(self) -> None:
        before, history = self._reviewed, self._game.latest
        self._reviewed = history
        if history is None or history is before or history.step.minor:
            return
        position, preferences = history.position, self._choices.preferences
        was = before.position if before and history.before else None
        laid = laid_in(history)
        if preferences.talk is Talk.EVERY_CARD and laid and was and position.pile != was.pile:
            twist = laid.suit if laid.twisted else None
            self._floor.tell(r.Echo(position.top.rank, position.top.suit, len(laid.cards), twist))
        said_at = (
            max(history.at.end, self._floor.now - thresholds.BREATH_WAIT)
            if history.before
            else self._floor.now
        )
        if self._play.wants_suit:
            if not was or position.pile != was.pile:
                is_eight = position.top.rank is Rank.EIGHT
                self._at = said_at + (thresholds.SUIT_WAIT if is_eight else thresholds.BREATH_WAIT)
        elif preferences.say_turns and (
            not was or (was.turn, was.suit) != (position.turn, position.suit)
        ):
            self._at = said_at + thresholds.BREATH_WAIT
        elif position.drawn or not preferences.say_turns:
            self._at = inf
