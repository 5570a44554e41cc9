"""Who is out: taking "ferdig", asking when in doubt, and telling the table."""

from functools import partial
from math import inf

from companion.belief import hands
from companion.belief.history import History
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark, Say, SayKind, Signal
from companion.events.observations import Evidence
from companion.referee import thresholds
from companion.referee.announcements import Spoken
from companion.referee.evening import Evening
from companion.referee.floor import Floor
from companion.referee.game import Game, laid_in
from companion.referee.questions import Question, Questions, Topic
from companion.rules.cards import Rank

_NEED_NO_WAIT = (o.ClaimedOut, o.CountIs, o.WinnerIs, o.Left, o.Lull)


class Finish:
    def __init__(self, game: Game, floor: Floor, questions: Questions, evening: Evening) -> None:
        self._game, self._floor, self._questions, self._evening = game, floor, questions, evening
        self._reviewed: History | None = None
        self._told: tuple[int, ...] = ()  # the table has heard that these are out
        self._told_over = False
        self._news_at = inf
        self.ended_at = -inf
        self.start()

    def start(self) -> None:
        """From a deal or a saved game, of which there is nothing to tell."""
        history = self._reviewed = self._game.latest
        self._told = history.position.out if history else ()
        self._told_over = bool(history and history.position.over)
        self._news_at = inf

    @property
    def due(self) -> float:
        return self._floor.when_quiet(self._news_at)

    def on_time(self) -> None:
        position, self._news_at = self._game.position, inf
        if position.over:
            news = self._result()
        else:
            untold = (p for p in position.out if p not in self._told)
            news = [r.IsOut(p, position.out.index(p) + 1, self._evening.variant) for p in untold]
        self._told, self._told_over = position.out, position.over
        self._floor.tell(*news)

    def tell_now(self) -> None:
        if self._news_at < inf:
            self.on_time()

    def rewound(self) -> None:
        """The last announcement is about to be taken anew."""
        self._reviewed = self._game.latest

    def review(self) -> None:
        """After each announcement: the belief may have put someone out, or brought them back."""
        before, history = self._reviewed, self._game.latest
        if history is None or before is None or history is before:
            return
        self._reviewed, position, was = history, history.position, before.position
        if position.over and not was.over:
            self.ended_at = self._floor.now
        if self._told_over and not position.over and history.depth > before.depth:
            self._floor.chat(r.Fixed.PLAYING_ON)
        self._told = tuple(p for p in self._told if p in position.out)
        self._told_over &= position.over and position.out == was.out
        has_news = position.over != self._told_over or len(self._told) < len(position.out)
        self._news_at = (
            self._when_to_tell(history, was.out) if has_news and not position.stopped else inf
        )
        just_out = [p for p in position.out if p not in was.out]
        if just_out and self._questions.open is None:
            no = partial(self._dispute, just_out[-1])
            self._questions.expect(Question(Topic.WENT_OUT, no=no, about=just_out[-1]))
        if self._news_at <= self._floor.now:
            self.on_time()

    def claim(self, spoken: Spoken, with_its_card: bool = False) -> None:
        """ "Ferdig"."""
        game, question = self._game, self._questions.open
        speaker = game.belief.seat_of(spoken.voice)
        if (
            question
            and question.topic is Topic.IS_OUT
            and question.yes
            and speaker in (None, question.about)
        ):
            self._questions.answer(question.yes, spoken)
            return
        before = game.history
        game.add([Evidence(o.ClaimedOut(), spoken.voice)], spoken.at, minor=with_its_card)
        just_out = [p for p in game.position.out if p not in before.position.out]
        player = just_out[-1] if just_out else game.belief.speaker
        if just_out and not with_its_card and self._is_out_on_an_eight(just_out[-1]):
            game.latest = before
            self._object_to_the_eight(just_out[-1])
        elif just_out:
            self._questions.close()
            self._floor.actions += [Signal.TICK] * (not with_its_card)
        elif player in game.position.out:
            game.latest = before
            game.add([Evidence(o.ClaimedOut(), spoken.voice)], spoken.at, minor=True)
        else:
            game.latest = before
            player = speaker or before.position.layer
            if player in game.position.active and player and not game.position.over:
                self._ask(player)

    def ask_if_counted_out(self, spoken: Spoken) -> None:
        """At a table that draws in silence, a count of none says too little to ask."""
        belief, player = self._game.belief, self._game.position.layer
        if player and player not in belief.position.out and belief.seems_careful:
            is_empty = belief.leaning.in_states(hands.EMPTIED)[player] > 0.5
            if is_empty and not self._is_out_on_an_eight(player):
                self._ask(player, spoken.at.end + thresholds.BREATH_WAIT)

    def _ask(self, player: int, at: float = inf) -> None:
        is_out = player in self._game.position.out
        question = Question(
            Topic.IS_OUT,
            yes=partial(self._confirm, player),
            no=partial(self._deny, player),
            ignored=None if is_out else o.NotConfirmed(player, self._game.belief.knows_voices),
            about=player,
        )
        self._questions.ask(r.AskIfOut(player), question, at)

    def _dispute(self, player: int, _: Spoken) -> None:
        """The loser shouts "nei" too, so it takes a second one."""
        self.tell_now()
        self._ask(player)

    def _confirm(self, player: int, spoken: Spoken) -> None:
        self._game.observe(o.CountIs(player, 0), spoken, minor=player in self._game.position.out)
        self._floor.tick()

    def _deny(self, player: int, spoken: Spoken) -> None:
        was_out = player in self._game.position.out
        self._game.observe(o.CountIs(player, None), spoken, minor=not was_out)
        self._floor.tick()
        if was_out:
            self.brought_back(player)

    def brought_back(self, player: int) -> None:
        self._told_over = False
        self._floor.tell(r.StillIn(player))

    def _is_out_on_an_eight(self, player: int) -> bool:
        position = self._game.position
        is_eight = position.layer == player and position.top.rank is Rank.EIGHT
        return is_eight and not self._game.rules.out_on_eight

    def _object_to_the_eight(self, player: int) -> None:
        words = (Signal.FOUL, Say(SayKind.OBJECTION, r.Fixed.NO_OUT_ON_EIGHT))
        yes, no = partial(self._confirm, player), partial(self._deny, player)
        self._questions.expect(Question(Topic.IS_OUT, yes, no, about=player, words=words))

    def _when_to_tell(self, history: History, was_out: tuple[int, ...]) -> float:
        """News that is only probable waits, since the players can see their own hands."""
        position, now = history.position, self._floor.now
        if isinstance(history.observation, _NEED_NO_WAIT):
            return now
        untold = [p for p in position.out if p not in self._told]
        chance = history.belief.leaning.of(lambda a: all(p in a.out for p in untold))
        if chance < thresholds.SURE:
            return now + thresholds.UNSURE_END_WAIT if position.over else inf
        is_by_this_card = laid_in(history) and position.layer not in was_out
        return history.at.end + thresholds.BREATH_WAIT if is_by_this_card else now

    def _result(self) -> list[Remark]:
        position = self._game.position
        news: list[Remark] = [r.GameOver(position.out, position.olsen, self._evening.variant)]
        if self._evening.memory.evening and position.out and not self._floor.is_terse:
            news.append(r.Lead(self._evening.tonight))
        return news
