"""A practice round from its first question to its last clip."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from companion.clips.folder import Prompt, as_speaker
from companion.clips.manifest import Row
from companion.events.actions import SayKind, Signal
from companion.events.inputs import Practised, Reading
from companion.events.meanings import Asked, Plain
from companion.events.outputs import PracticeStage, PracticeState, Sentence
from companion.hearing.fusion import cards_in
from companion.hearing.recogniser import Recogniser
from companion.language import practice as words
from companion.language.parser import parse
from companion.practice.learning import is_plainly_another, is_right
from companion.practice.prompter import Prompter, Take
from companion.practice.prompts import LAPS, Turn, round_of
from companion.practice.screening import Unfit, check_sound, may_be
from companion.practice.store import PracticeStore
from companion.rules.house import HouseRules

_TRIES = 2
_MOST_SILENCES = 4  # in a row; then the family has left
_STOPS = {Plain.STOP_PRACTICE, Plain.END_GAME, Plain.PAUSE}

Told = Sentence | Signal | PracticeState


class Table(Protocol):
    """The family, as a round meets it."""

    @property
    def pressed(self) -> bool | None:
        """True after a tap on "ja", and False once a tap or the button has stopped the round."""

    def tell(self, message: Told | Practised) -> None: ...


def agrees(table: Table, prompter: Prompter, question: str) -> bool:
    """Anything but a yes is a no."""
    table.tell(Practised(0.0))
    table.tell(PracticeState(PracticeStage.ASKING, question))
    for text in (question, words.YES_OR_NO):
        table.tell(Sentence(SayKind.QUESTION, text))
        take = prompter.take(asked=Asked.YES_NO, is_called_off=lambda: table.pressed is not None)
        if table.pressed is not None:
            return table.pressed
        if said := _meant(take) & {Plain.YES, Plain.NO, *_STOPS}:
            return said == {Plain.YES}
    return False


@dataclass
class Round:
    table: Table
    prompter: Prompter
    recogniser: Recogniser
    store: PracticeStore
    added: list[Row] = field(default_factory=list)
    _silences: int = 0
    _is_stopped: bool = False

    def play(self, players: Sequence[str], rules: HouseRules) -> bool:
        """Returns whether it came to its end. Each clip is saved as it is taken."""
        number, turns, first = _where_it_stopped(self.store.rows(), players, rules)
        self.store.check_room_for(len(turns) - first)
        if not agrees(self.table, self.prompter, words.CONSENT):
            self._say(words.DECLINED)
            return False
        self._say(words.GO_ON if first else words.BEGIN)
        self._say(words.HOW_TO_STOP if any(players) else words.TAKE_TURNS)
        for done, turn in list(enumerate(turns))[first:]:
            self._ask(turn, f"round {number}", done, len(turns))
            if self._has_to_stop():
                self._say(words.STOPPED)
                return False
            if (stars := _stars(done + 1, len(turns))) > _stars(done, len(turns)):
                self._say(words.stars(stars))
        return True

    def _has_to_stop(self) -> bool:
        return self._is_stopped or self.table.pressed is False

    def _say(self, text: str) -> None:
        self.table.tell(Sentence(SayKind.INFO, text))
        self.prompter.wait(lambda: self.table.pressed is False)

    def _ask(self, turn: Turn, sitting: str, done: int, total: int) -> None:
        prompt, reading = turn.prompt, parse(turn.prompt.text)
        assert reading
        card = next((lay.card for lay in cards_in(reading)), None)
        stage, stars = PracticeStage.PROMPTING, _stars(done, total)
        self.table.tell(PracticeState(stage, prompt.text, turn.player, card, done, total, stars))
        self.table.tell(Practised(0.0))
        for tried in range(_TRIES):
            if self._has_to_stop():
                return
            text = words.prompt(turn.player, prompt.text, again=tried > 0)
            self.table.tell(Sentence(SayKind.INFO, text, meaning=(prompt.meaning,)))
            take = self.prompter.take(reading, is_called_off=self._has_to_stop)
            self._silences = 0 if take else self._silences + 1
            self._is_stopped = self._silences >= _MOST_SILENCES or bool(_meant(take) & _STOPS)
            if take and not self._has_to_stop() and self._is_fit(take, reading):
                self._keep(take, turn, sitting)
                return
        if not self._has_to_stop():
            self._say(words.SKIPPED)

    def _is_fit(self, take: Take, reading: Reading) -> bool:
        """It need not be heard right, since that is what there is to learn."""
        try:
            check_sound(take.samples)
        except Unfit:
            return False
        if any(is_right(posterior, reading) for posterior in take.posteriors):
            return True
        if any(is_plainly_another(posterior, reading) for posterior in take.posteriors):
            return False
        builder = self.recogniser.builder
        assert builder.network
        return may_be(reading, builder.network.frames(take.samples), builder.lexicon)

    def _keep(self, take: Take, turn: Turn, sitting: str) -> None:
        text, meaning, speaker = turn.prompt.text, turn.prompt.meaning, as_speaker(turn.player)
        row = Row(Path(), text, meaning, speaker, "nb", "human", sitting)
        self.added += self.store.add([(row, take.samples)])
        self.table.tell(Signal.TICK)
        self.table.tell(Practised(0.0, turn.seat, self.recogniser.voice_in(take.span)))


def _meant(take: Take | None) -> set[object]:
    taken = (each for each in take.posteriors if each.log_odds >= 0) if take else ()
    return {meaning for each in taken for meaning in each.readings[0].meanings}


def _stars(done: int, total: int) -> int:
    return LAPS * done // total


def _where_it_stopped(
    rows: Sequence[Row], players: Sequence[str], rules: HouseRules
) -> tuple[int, list[Turn], int]:
    """The round's number, its turns, and how many are done. It goes on after its last card."""
    numbers = (re.fullmatch(r"round (\d{1,6})", row.source) for row in rows)
    number = max((int(found[1]) for found in numbers if found), default=1)
    turns = round_of(players, rules, number)
    said = {Prompt(row.text, row.meaning) for row in rows if row.source == f"round {number}"}
    cards = [at for at, turn in enumerate(turns) if turn.prompt.meaning.startswith("card:")]
    last = max((at for at in cards if turns[at].prompt in said), default=-1)
    if last >= cards[-_TRIES]:
        return number + 1, round_of(players, rules, number + 1), 0
    return number, turns, last + 1
