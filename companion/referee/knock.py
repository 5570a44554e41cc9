"""The call and the knock: which came first, and what to rule."""

from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from math import inf

from companion.base.span import Span
from companion.belief import hands
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Remark, Say, SayKind, Signal
from companion.events.observations import Evidence
from companion.referee import thresholds
from companion.referee.announcements import Spoken
from companion.referee.floor import Floor
from companion.referee.game import Game, is_move, laid_in
from companion.referee.questions import Question, Questions, Topic
from companion.referee.suspects import Suspects, suspects

_PENALTY_TOPICS = (Topic.PENALTY, Topic.DID_CALL)


class Knocks:
    def __init__(self, game: Game, floor: Floor, questions: Questions) -> None:
        self._game, self._floor, self._questions = game, floor, questions
        self._run_ended = -inf  # the latest press or "bank i bordet"
        self.new_game()

    def new_game(self) -> None:
        self._at = -inf  # of the latest knock
        self._is_pending = False
        self._idle = 0  # in a row with no cause
        self._knocked: o.Knocked | None = None  # the latest that a timely call could still undo
        self._penalty: o.Penalised | None = None  # what that knock led to
        self._punished: tuple[int, ...] = ()

    @property
    def is_pending(self) -> bool:
        return self._is_pending

    @property
    def due(self) -> float:
        if not self._is_pending:
            return inf
        floor, last_chance = self._floor, self._last_chance()
        ready = max(
            last_chance + thresholds.SPEECH_ONSET, floor.speech_closed_at + thresholds.SPEECH_TAIL
        )
        if floor.speaking_since is not None and floor.speaking_since <= last_chance:
            ready = inf
        return min(ready, max(self._at + thresholds.SPEECH_WAIT, last_chance))

    def continues_a_run(self, at: Span) -> bool:
        """Notes a press or "bank i bordet", and tells whether it is more of the one before."""
        previous, self._run_ended = self._run_ended, max(self._run_ended, at.end)
        if at.start - previous >= thresholds.ONE_KNOCK - thresholds.ROUNDING or self._moves_since(
            previous
        ):
            return False
        if self._is_pending:  # the words may have begun before the press
            self._at = min(self._at, at.start)
        return True

    def knock(self, at: Span) -> None:
        if self._is_pending:
            self.on_time()
        if self._moves_since(self._at) >= thresholds.MOVES_WITHOUT_A_KNOCK:
            self._idle = 0
        self._floor.emit(Signal.KNOCK)
        self._at, self._is_pending = at.start, True

    def may_reopen_the_game(self, at: Span) -> bool:
        """The last card may have followed a silent draw, and left one that was not called."""
        history = self._game.history
        is_soon = at.start - history.at.end <= thresholds.KNOCK_AFTER_THE_END
        if not is_soon or history.belief.seems_careful or history.position.stopped:
            return False
        exposed = history.belief.after(Evidence(o.Knocked())).chances.in_states(*hands.EXPOSED)
        return sum(exposed.values()) > thresholds.WORTH_ASKING

    def rule_if_too_late(self, began: float, player: int | None = None) -> None:
        """Speech that came too late to save anyone is taken after the ruling."""
        if self._is_pending and began > self._last_chance(player):
            self.on_time()

    def call(self, spoken: Spoken) -> None:
        """A call on its own. It is judged by when it began, whenever it was made out."""
        game, evidence = self._game, Evidence(o.Called(), spoken.voice)
        if self._is_pending:
            self.rule_if_too_late(spoken.at.start, game.belief.after(evidence).speaker)
        beats_the_ruling = self._knocked is not None and spoken.at.start <= self._last_chance()
        if beats_the_ruling:
            self._unrule()
        elif self._questions.topic in _PENALTY_TOPICS and not self._is_from_another(spoken):
            return
        later = game.rewind(spoken.at.start)
        before = game.position
        game.add([evidence], spoken.at)
        if game.position == before:  # nothing for "angre" to take back
            game.take_off(game.history)
            game.add([evidence], spoken.at, minor=True)
        game.replay(later)
        question = self._questions.open
        if (
            question
            and question.about in game.position.called
            and question.topic is not Topic.DID_FORGET
        ):
            self._questions.close()
        if beats_the_ruling:
            self.on_time()

    def claims_to_have_called(self, spoken: Spoken) -> None:
        """ "Jeg sa Olsen" is for the table to settle."""
        if self._is_pending:
            self.on_time()
        penalty = self._penalty
        if self._questions.topic is Topic.PENALTY and penalty:
            speaker = self._game.belief.seat_of(spoken.voice)
            player = speaker if speaker in self._punished else next(iter(self._punished), None)
            question = Question(
                Topic.DID_CALL,
                yes=partial(self._lift, penalty, called=player),
                no=lambda _: self._floor.tell(r.Fixed.PENALTY_STANDS),
            )
            self._questions.ask(r.DidCall(player, self._game.rules.call), question)
        elif self._questions.topic not in (Topic.DID_FORGET, Topic.DID_CALL, Topic.NO_CAUSE):
            self._game.observe(o.Mumbled(maybe_move=False), spoken, minor=True)

    def is_paying(self, spoken: Spoken) -> bool:
        """A punished player who says "trekker" is drawing the penalty, and makes no move."""
        speaker = self._game.belief.seat_of(spoken.voice)
        is_standing = self._questions.topic is Topic.PENALTY
        return is_standing and speaker in self._punished and speaker != self._game.position.turn

    def undo_penalty(self, spoken: Spoken) -> bool:
        seen = self._game.history.last_major.observation
        if isinstance(seen, o.Penalised):
            self._lift(seen, spoken)
        return isinstance(seen, o.Penalised)

    def on_time(self) -> None:
        game, self._is_pending = self._game, False
        self._knocked = self._penalty = None
        if game.rules.call == "none":
            self._rule(r.Fixed.NO_CALL_NEEDED)
            return
        last_chance = self._last_chance()
        later = game.rewind(last_chance)
        since = takewhile(lambda link: link.at.start > self._at, game.history)
        spared = tuple(sorted({link.position.layer or 0 for link in since if laid_in(link)} - {0}))
        knocked, at = o.Knocked(spared), Span(last_chance, last_chance)
        game.add([Evidence(knocked)], at, minor=True)
        found = suspects(game, spared)
        is_mashing = self._idle >= thresholds.IDLE_KNOCKS
        self._idle = 0 if found.has_cause and not is_mashing else self._idle + 1
        if is_mashing:
            self._penalise(replace(found, named=(), certain=()), spared, at)
        elif found.open:
            self._penalise(found, spared, at)
        elif not found.muffled:
            self._clear(found)
        if not is_mashing:
            self._ask(found.muffled)
        if is_mashing or found.open or found.muffled:
            self._knocked = knocked
            later = [link for link in later if not isinstance(link.observation, o.Called)]
        game.replay(later)

    def _penalise(self, found: Suspects, spared: tuple[int, ...], at: Span) -> None:
        rules = self._game.rules
        penalty = self._penalty = o.Penalised(found.certain, spared)
        before = self._game.position.hands
        self._game.add([Evidence(penalty)], at)
        after = self._game.position.hands
        self._punished = (
            tuple(p for p in found.open if after[p - 1] > before[p - 1]) or found.open[:1]
        )
        outright = bool(found.certain)
        self._rule(r.Penalty(found.named, rules.knock_penalty, rules.call, outright))
        self._questions.expect(Question(Topic.PENALTY, no=partial(self._protest, penalty)))

    def _clear(self, found: Suspects) -> None:
        call = self._game.rules.call
        self._rule(r.Safe(self._game.named(found.safe), call) if found.safe else r.Fixed.NO_CAUSE)
        may_have_drifted = self._game.history.depth > thresholds.MOVES_BEFORE_DRIFT
        if may_have_drifted and self._questions.open is None:
            self._questions.expect(Question(Topic.NO_CAUSE, yes=self._contest))

    def _contest(self, _: Spoken) -> None:
        """The table says "jo" to a cleared knock, so the counts are wrong."""
        position = self._game.position
        may_be = [
            p
            for p in (position.layer, *position.active)
            if p in position.active and p not in position.called
        ]
        if may_be and may_be[0]:
            question = Question(
                Topic.DID_FORGET, partial(self._convict, may_be[0], (), ()), self._acquit(())
            )
            self._questions.ask(r.DidForget(None, self._game.rules.call), question)

    def _ask(self, players: tuple[int, ...]) -> None:
        if players:
            who, others = self._game.named(players[0]), players[1:]
            yes = partial(self._convict, players[0], (who,), others)
            question = Question(Topic.DID_FORGET, yes, self._acquit(others), ignored=o.Unanswered())
            self._questions.ask(r.DidForget(who, self._game.rules.call), question)

    def _convict(
        self, player: int, named: tuple[r.Named, ...], others: tuple[int, ...], spoken: Spoken
    ) -> None:
        self._idle = 0
        self._penalise(Suspects((player,), (player,), named), (), spoken.at)
        self._ask(others)

    def _acquit(self, others: tuple[int, ...]) -> partial[None]:
        return partial(self._move_on, others)

    def _move_on(self, others: tuple[int, ...], _: Spoken) -> None:
        self._floor.tick()
        self._ask(others)

    def _protest(self, penalty: o.Penalised, spoken: Spoken) -> None:
        is_a_groan = self._game.belief.seat_of(spoken.voice) in self._punished
        if is_a_groan:
            self._questions.expect(Question(Topic.PENALTY, no=partial(self._protest, penalty)))
        else:
            self._lift(penalty, spoken)

    def _lift(self, penalty: o.Penalised, spoken: Spoken, called: int | None = None) -> None:
        """The table knows something that we do not, so the same knock is not punished twice."""
        game = self._game
        if link := game.find(penalty):
            later = game.take_off(link)
            others = tuple(
                p for p in self._punished if called and p != called and p in game.position.exposed
            )
            pardoned = tuple(p for p in game.position.seats if p not in (*penalty.spared, *others))
            seen: list[o.Observation] = [o.Pardoned(pardoned)]
            seen += [o.Called(called)] if called else []
            game.add(map(Evidence, seen), link.at, minor=True)
            if others:
                game.add([Evidence(o.Penalised(others, penalty.spared))], link.at)
            game.replay(later)
        self._knocked = self._penalty = None
        self._questions.close()
        self._floor.tick()
        self._floor.tell(r.Fixed.PENALTY_TAKEN_BACK)

    def _unrule(self) -> None:
        for seen in (self._penalty, self._knocked):
            if link := seen and self._game.find(seen):
                self._game.replay(self._game.take_off(link))
        self._idle = max(self._idle - 1, 0)
        if self._questions.topic in (*_PENALTY_TOPICS, Topic.DID_FORGET):
            self._questions.close()

    def _is_from_another(self, spoken: Spoken) -> bool:
        """A call after the penalty is the punished player's, and too late, unless it is not."""
        speaker = self._game.belief.seat_of(spoken.voice)
        return speaker not in self._punished if speaker else bool(self._game.position.exposed)

    def _last_chance(self, player: int | None = None) -> float:
        """The latest that a call can begin and still save this player, or anyone."""
        recent = takewhile(
            lambda link: link.at.end + thresholds.CALL_GRACE > self._at, self._game.history
        )
        graces = [
            link.at.end + thresholds.CALL_GRACE
            for link in recent
            if laid_in(link) and link.at.start <= self._at and player in (None, link.position.layer)
        ]
        return max([self._at, *graces]) + thresholds.ROUNDING

    def _moves_since(self, time: float) -> int:
        since = takewhile(lambda link: link.at.start > time, self._game.latest or ())
        return sum(1 for _ in islice(filter(is_move, since), thresholds.MOVES_WITHOUT_A_KNOCK))

    def _rule(self, ruling: Remark) -> None:
        self._floor.emit(Say(SayKind.RULING, ruling))
