"""The referee's parts, and the changes of phase that take several of them."""

from functools import partial
from math import inf
from typing import Protocol

from companion.belief.history import History
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.meanings import Asked
from companion.events.records import Saved
from companion.events.state import Phase, Preferences, TableState, Talk
from companion.referee import enquiries, thresholds
from companion.referee.announcements import Drawing, Laying, Spoken
from companion.referee.choices import Choices
from companion.referee.commentary import Commentary
from companion.referee.evening import Evening
from companion.referee.finish import Finish
from companion.referee.floor import Floor
from companion.referee.game import Game
from companion.referee.knock import Knocks
from companion.referee.lulls import Lulls
from companion.referee.play import Play
from companion.referee.questions import Answer, Question, Questions, Topic
from companion.referee.repairs import Repairs
from companion.referee.rest import Overheard, Rest
from companion.referee.setup import Setup
from companion.rules.cards import Card

_CHANGE_NO_HAND = (o.SuitIs, o.TopIs, o.Stopped)
_LET_PLAY_GO_ON = (None, Topic.WENT_OUT, Topic.IS_OUT, Topic.NO_CAUSE)


class Timed(Protocol):
    @property
    def due(self) -> float: ...

    def on_time(self) -> None: ...


class Phases:
    def __init__(self, settings: Preferences, saved: Saved) -> None:
        floor = self.floor = Floor()
        self.choices = Choices(floor, settings, saved.memory.choices)
        rules = self.choices.preferences.rules
        game = self.game = Game(History.resumed(saved.steps, rules) if saved.steps else None)
        self.evening = Evening(game, floor, saved.memory)
        self.questions = Questions(floor)
        self.finish = Finish(game, floor, self.questions, self.evening)
        self.play = Play(game, floor, self.questions, self.finish)
        self.knocks = Knocks(game, floor, self.questions)
        self.repairs = Repairs(game, floor, self.questions, self.play, self.finish)
        self.commentary = Commentary(game, floor, self.play, self.choices)
        self.setup = Setup(game, floor, self.evening, self.choices)
        self.lulls = Lulls(game, floor, self._ask_who_won)
        self.rest = Rest(floor)
        self.overheard = Overheard(self.play)
        self.started_at = 0.0

    @property
    def timed(self) -> tuple[Timed, ...]:
        return (
            self.finish,
            self.questions,
            self.commentary,
            self.knocks,
            self.lulls,
            self.setup,
            self,
            self.evening,
        )

    @property
    def due(self) -> float:
        return inf if self.phase is Phase.OVER or self.knocks.is_pending else self.rest.due

    def on_time(self) -> None:
        self.pause()

    @property
    def phase(self) -> Phase:
        if self.rest.is_resting:
            return Phase.RESTING
        if self.setup.is_open:
            return Phase.SETUP
        return Phase.OVER if self.game.position.over else Phase.PLAYING

    @property
    def in_mid_game(self) -> bool:
        return not self.setup.is_open and not self.game.position.over

    @property
    def where_we_are(self) -> tuple[Remark, ...]:
        return enquiries.where_we_are(self.game) if self.in_mid_game else (self.setup.waiting_for,)

    @property
    def state(self) -> TableState:
        phase, memory, preferences = self.phase, self.evening.memory, self.choices.preferences
        if self.setup.is_open:
            return TableState(
                phase,
                preferences,
                hands=(memory.cards,) * memory.players if memory.players and memory.cards else (),
                asked=self._asked,
                can_undo=phase is Phase.SETUP and self.setup.can_undo,
                cards_each=memory.cards,
            )
        history, p = self.game.history, self.game.position
        has_moves = history.last_major.before is not None or self.questions.topic is Topic.OBJECTION
        steps = history.since(None) if p.over else []
        return TableState(
            phase,
            preferences,
            p.top,
            p.suit,
            None if p.over else p.turn,
            p.hands,
            p.out,
            self._asked,
            turn_is_sure=p.over or self.game.turn_is_sure,
            can_undo=has_moves and phase is not Phase.RESTING,
            cards_each=memory.cards,
            last_mover=p.mover,
            olsen=p.olsen,
            hands_by_move=tuple(
                link.position.hands
                for link in steps
                if link is history
                or not (link.step.minor or isinstance(link.observation, _CHANGE_NO_HAND))
            ),
            tally=self.evening.ever if p.over else (),
            evening=self.evening.tonight if p.over else (),
        )

    @property
    def _asked(self) -> Asked | None:
        question = self.questions.open
        if question and question.named:
            return Asked.PLAYER
        if (
            self.phase is Phase.PLAYING
            and self.play.wants_suit
            and self.questions.topic in (None, Topic.WENT_OUT)
        ):
            return Asked.SUIT
        if question:
            return Asked.YES_NO
        return Asked.NUMBER if self.phase is Phase.SETUP and self.setup.wants_a_number else None

    def review(self) -> None:
        """After anything that may have changed the game."""
        self.evening.review()
        self.commentary.review()
        self.finish.review()
        is_held_up = self.knocks.is_pending or self.questions.topic not in _LET_PLAY_GO_ON
        self.lulls.review(self.phase is Phase.PLAYING and not is_held_up)

    def turn_up(self, card: Card) -> None:
        if self.setup.turn_up(card):
            self.questions.close()
            self.play.new_game()
            self.knocks.new_game()
            self.finish.start()
            if self.choices.preferences.talk is Talk.EVERY_CARD:
                self.floor.tell(*self.where_we_are)

    def pause(self) -> None:
        self._drop_loose_ends()
        self.rest.begin()

    def wake(self) -> None:
        if self.rest.is_resting:
            self.questions.close()
        self.rest.end()
        self.overheard.clear()
        if self.setup.is_open:
            self.setup.invite()
        else:
            self.floor.tell(*self.where_we_are)

    def move_in_a_rest(self, move: Laying | Drawing, spoken: Spoken) -> bool:
        """Whether play is on again."""
        if spoken.tapped:
            self.rest.end()
            self.play.move(move, spoken)
        elif self.overheard.in_a_rest(move, spoken):
            self.rest.end()
            self._take_overheard()
            self.floor.chat(r.Fixed.PLAYING_ON, *self.where_we_are)
        return not self.rest.is_resting

    def may_resume(self, spoken: Spoken) -> bool:
        """Moves that do not fit keep the door open, in silence."""
        position, seen = self.game.position, self.game.history.last_major.observation
        was_played_out = position.out and not isinstance(seen, o.Left | o.Stopped | o.WinnerIs)
        since = spoken.at.start - max(self.finish.ended_at, self.overheard.last_at)
        is_guessed = isinstance(self.game.history.observation, o.Lull)
        wait = thresholds.REST_AFTER if is_guessed else thresholds.GENTLE_END
        return bool(was_played_out) and since <= wait

    def move_after_the_end(self, move: Laying | Drawing, spoken: Spoken) -> None:
        if self.overheard.after_the_end(move, spoken):
            self.resume(spoken)

    def resume(self, spoken: Spoken) -> None:
        """The table is playing on, so the game was not over."""
        self.questions.close()
        self.game.observe(o.NotOver(), spoken, minor=True)
        self._take_overheard()

    def new_game(self, spoken: Spoken) -> None:
        if self.in_mid_game:
            self._confirm(r.Fixed.CONFIRM_NEW_GAME, self.open_setup, spoken)
        else:
            self.open_setup(spoken)

    def again(self, spoken: Spoken) -> None:
        """In the middle of a game, "en gang til" asks to hear something again."""
        if self.in_mid_game and not self.may_be_played_out:
            self.repeat()
        else:
            self.new_game(spoken)

    def end_game(self, spoken: Spoken) -> None:
        if self.in_mid_game:
            self._confirm(r.Fixed.CONFIRM_END_GAME, self._say_goodbye, spoken)
        else:
            self._say_goodbye(spoken)

    def between_games(self) -> Setup:
        """Anything said of the next game ends the last one."""
        self._drop_loose_ends()
        self.rest.end()
        return self.setup

    def open_setup(self, _: Spoken) -> None:
        self.between_games().invite()

    def correct_the_winner(self, player: int, spoken: Spoken) -> None:
        """Of the last game, when the next is being set up."""
        self.repairs.set_winner(player, spoken, ends=True)
        self._show_the_result()
        self.questions.close()

    def undo(self, spoken: Spoken) -> None:
        if self.setup.is_open:
            undone = self._undo_setup()
        elif self.questions.topic is not Topic.OBJECTION and self.knocks.undo_penalty(spoken):
            return
        else:
            undone = self.repairs.undo()
        if undone is None:
            self.floor.tell(r.Fixed.NOTHING_TO_UNDO)
            return
        self.commentary.hush()
        self.overheard.clear()
        self.floor.tick()
        self.floor.chat(undone, *(self.where_we_are if self.phase is not Phase.OVER else ()))

    def repeat(self) -> None:
        self.floor.tell(*(self.floor.last_said or self.where_we_are))

    def give_help(self) -> None:
        if self.rest.is_resting:
            self.floor.tell(r.Fixed.RESTING)
        elif self.in_mid_game:
            self.floor.tell(r.Fixed.HELP_IN_PLAY)
        else:
            self.floor.tell(self.setup.waiting_for)

    def _undo_setup(self) -> Remark | None:
        if not self.setup.can_undo:
            return None
        if not self.setup.undo_introduction():
            self.setup.close()
            if self.game.position.stopped:
                self.game.take_off(self.game.history.last_major)
        return r.Fixed.UNDONE

    @property
    def may_be_played_out(self) -> bool:
        """A wrong "Hvem vant?" costs no more than the question that it replaces."""
        belief, position = self.game.belief, self.game.position
        is_long = self.game.history.depth >= len(position.seats) * (self.evening.memory.cards or 0)
        has_lost_track = not belief.seems_careful and (is_long or bool(position.out))
        return has_lost_track or belief.played_out > thresholds.PLAYED_OUT

    def _confirm(self, question: Remark, then: Answer, spoken: Spoken) -> None:
        asked = self.questions.open
        if asked and asked.topic is Topic.WHO_WON and asked.yes:  # said twice, it needs no answer
            self.questions.answer(partial(self._stop, then), spoken)
            return
        yes, no = partial(self._stop, then), lambda _: self.floor.tick()
        if self.may_be_played_out:
            self.questions.ask(
                r.Fixed.WHO_WON, Question(Topic.WHO_WON, yes, no, partial(self._credit, then))
            )
        else:
            self.questions.ask(question, Question(Topic.LEAVING, yes, no))

    def _ask_who_won(self) -> None:
        credit = partial(self._credit, lambda _: None)
        self.questions.ask(r.Fixed.WHO_WON, Question(Topic.WHO_WON, named=credit))

    def _stop(self, then: Answer, spoken: Spoken) -> None:
        position = self.game.position
        if position.out and self.game.belief.played_out > 0.5:
            self._credit(then, position.out[0], spoken)
            return
        self._drop_loose_ends()
        self.rest.end()
        self.game.observe(o.Stopped(), spoken)
        self.finish.review()
        then(spoken)

    def _credit(self, then: Answer, winner: int, spoken: Spoken) -> None:
        self.repairs.set_winner(winner, spoken, ends=True)
        if self.game.position.over:
            self.rest.end()
            self._show_the_result()
            then(spoken)

    def _show_the_result(self) -> None:
        """It is shown even if the next set-up begins in the same breath."""
        self.review()
        with self.setup.set_aside():
            self.floor.emit(self.state)

    def _say_goodbye(self, _: Spoken) -> None:
        self._drop_loose_ends()
        self.setup.close()
        if self.game.latest:
            self.rest.end()
        else:
            self.setup.wait()
        tonight = self.evening.tonight if self.game.latest and self.evening.goes_on else ()
        self.floor.tell(r.Goodbye(tonight))

    def _take_overheard(self) -> None:
        moves = self.overheard.moves
        self.overheard.clear()
        for move, spoken in moves:
            self.play.take(move, spoken)

    def _drop_loose_ends(self) -> None:
        self.finish.tell_now()
        self.questions.close()
        self.play.drop_held()
        self.commentary.hush()
        self.overheard.clear()
