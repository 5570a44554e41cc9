"""From what was heard to what is done: one reading is chosen, and its moves are taken in order."""

from dataclasses import dataclass, replace
from functools import partial

from companion.base.span import Span
from companion.belief.history import History
from companion.events import meanings as m
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.actions import Action, Understood
from companion.events.inputs import Heard, Reading, Unclear
from companion.events.meanings import Plain
from companion.events.state import Phase
from companion.referee import readings
from companion.referee.announcements import Laying, Move, Spoken, continues, moves_of
from companion.referee.dispatch import handler_for
from companion.referee.phases import Phases
from companion.referee.play import Held
from companion.referee.questions import Question, Topic

_REPAIRS = (m.SetTop, m.SetSuit, m.SetTurn, m.SetCount, m.Won, m.IsOut, m.NotOut)
_NEXT_WORD = 0.001  # keeps the moves of an utterance in order when it takes no time


@dataclass(frozen=True)
class _Taken:
    """An announcement, and what is needed to take it anew when more of it comes."""

    meanings: tuple[m.Meaning, ...]
    spoken: Spoken
    before: History | None
    held: tuple[Held, ...]
    question: Question | None
    after: History | None = None
    given: tuple[Action, ...] = ()


class Utterances:
    def __init__(self, table: Phases) -> None:
        self._table = table
        self._last: _Taken | None = None

    def hear(self, heard: Heard) -> None:
        table = self._table
        spoken = Spoken(Span(heard.began, heard.ended), heard.voice, heard.tapped)
        reading = readings.choose(heard.readings, partial(self._strain, spoken=spoken))
        rivals = readings.rival_cards(heard.readings, reading)
        spoken = replace(spoken, continues=reading.continues, rivals=rivals)
        first = len(table.floor.actions)
        if (by_seat := readings.seats_in_doubt(heard.readings)) and self._counts(reading, spoken):
            understood = self._ask_which(by_seat)
        elif heard.same_breath and self._last and self._goes_on(self._last, reading):
            understood = self._retake(self._last, reading, spoken)
        else:
            understood = self._take(reading.meanings, spoken)
        if understood:
            table.floor.actions.insert(min(first, len(table.floor.actions)), Understood(reading))
        if table.phase is Phase.PLAYING and readings.may_hide_a_call(heard.readings, reading):
            table.game.observe(o.Mumbled(maybe_move=False), spoken, minor=True)
        if self._last:
            self._last = replace(self._last, after=table.game.latest)

    def mumble(self, unclear: Unclear) -> None:
        table = self._table
        if table.phase is Phase.PLAYING:
            table.knocks.rule_if_too_late(unclear.began)
            table.play.mumble(unclear, Spoken(Span(unclear.began, unclear.ended), unclear.voice))

    def _take(self, meanings: tuple[m.Meaning, ...], spoken: Spoken) -> bool:
        table, understood = self._table, False
        moves = moves_of(meanings)
        if moves[:1] != [Plain.KNOCK]:
            table.knocks.rule_if_too_late(spoken.at.start)
        taken = _Taken(meanings, spoken, table.game.latest, table.play.held, table.questions.open)
        is_in_a_game, first = table.phase in (Phase.PLAYING, Phase.OVER), len(table.floor.actions)
        each = max((spoken.at.end - spoken.at.start) / max(len(moves), 1), _NEXT_WORD)
        for place, move in enumerate(moves):
            began = spoken.at.start + place * each
            part = replace(spoken, at=Span(began, max(began, spoken.at.end)))
            if move is not Plain.KNOCK:
                table.knocks.rule_if_too_late(began)
            if self._is_an_opener(move, moves[place + 1 :]):
                continue
            if (handler := handler_for(table, move, part)) and handler() is not False:
                understood = True
                table.rest.note_activity()
                table.review()
        # The turned-up card is nobody's announcement, so what follows it is a move of its own.
        self._last = (
            replace(taken, given=tuple(table.floor.actions[first:])) if is_in_a_game else None
        )
        return understood

    def _is_an_opener(self, move: Move, rest: list[Move]) -> bool:
        """Neither "nei, Ola vant" nor "ja, spar seks" after an objection is an answer."""
        match move, rest:
            case Plain.NO, [following, *_]:
                is_asked = self._table.questions.topic in (Topic.LEAVING, Topic.PENALTY)
                return isinstance(following, _REPAIRS) and not is_asked
            case Plain.YES, [Laying(cards=cards), *_] if cards:
                return self._table.questions.topic is Topic.OBJECTION
        return False

    def _goes_on(self, last: _Taken, rest: Reading) -> bool:
        table = self._table
        is_latest = last.after is table.game.latest and table.phase in (Phase.PLAYING, Phase.OVER)
        return is_latest and continues(last.meanings, rest.meanings)

    def _retake(self, last: _Taken, rest: Reading, spoken: Spoken) -> bool:
        """Goes back to before the first part and takes the whole, with no sound made twice."""
        table = self._table
        table.game.latest, table.play.held, table.questions.open = (
            last.before,
            last.held,
            last.question,
        )
        table.finish.rewound()
        earlier = table.floor.take_actions()
        whole = replace(last.spoken, at=Span(last.spoken.at.start, spoken.at.end))
        understood = self._take(last.meanings + rest.meanings, whole)
        given, news = list(last.given), []
        for action in table.floor.take_actions():
            if action in given:
                given.remove(action)
            else:
                news.append(action)
        table.floor.actions = earlier + news
        if self._last:
            self._last = replace(self._last, given=(*last.given, *news))
        return understood

    def _ask_which(self, by_seat: dict[int, Reading]) -> bool:
        """Names that sound alike never move a seat. Their numbers can be told apart."""
        questions, interrupted = self._table.questions, self._table.questions.open

        def named(player: int, spoken: Spoken) -> None:
            is_itself = interrupted and interrupted.topic is Topic.WHICH_PLAYER
            if is_itself and interrupted and interrupted.named:
                interrupted.named(player, spoken)
                return
            questions.open = interrupted
            if player in by_seat:
                self._take(by_seat[player].meanings, spoken)

        question = Question(Topic.WHICH_PLAYER, no=lambda _: None, named=named)
        questions.ask(r.WhichPlayer(tuple(sorted(by_seat))), question)
        return True

    def _counts(self, reading: Reading, spoken: Spoken) -> bool:
        return any(handler_for(self._table, move, spoken) for move in moves_of(reading.meanings))

    def _strain(self, reading: Reading, spoken: Spoken) -> int:
        """How badly a reading sits with the game."""
        table = self._table
        if not self._counts(reading, spoken):
            return 3
        layings = [
            move
            for move in moves_of(reading.meanings)[:1]
            if isinstance(move, Laying) and move.cards
        ]
        if table.setup.is_open or not layings:
            return 0
        play, laying = table.play, layings[0]
        held = play.held_laying
        if not play.fits(laying) and not (held and play.fits(laying, on=held)):
            return 2
        return int(
            laying.cards[-1].suit is not None and laying.cards[-1] in table.game.position.pile[:-1]
        )
