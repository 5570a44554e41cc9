"""What outlasts a game: who plays, the tallies, and what has been learned about the table."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from companion.belief.history import History
from companion.belief.voices import Voices
from companion.events import observations as o
from companion.events.inputs import Voice
from companion.events.records import Memory, Result, person, result_of, tally_with
from companion.events.state import TallyRow
from companion.referee import thresholds
from companion.referee.floor import Floor
from companion.referee.game import Game
from companion.rules.house import HouseRules


class Evening:
    def __init__(self, game: Game, floor: Floor, memory: Memory) -> None:
        self._game, self._floor = game, floor
        self.memory = memory
        self.deals = 0
        self._reviewed = game.latest
        self._last_played = -inf

    @property
    def result(self) -> Result | None:
        return result_of(self._game.position, self.memory.names) if self._game.latest else None

    @property
    def tonight(self) -> tuple[TallyRow, ...]:
        return tally_with(self.memory.evening, [self.result])

    @property
    def ever(self) -> tuple[TallyRow, ...]:
        return tally_with(self.memory.family, [self.result])

    @property
    def variant(self) -> int:
        """Which wording to use. It changes from game to game, and never by chance."""
        return sum(row.wins for row in self.memory.family)

    @property
    def goes_on(self) -> bool:
        return self._floor.now - self._last_played < thresholds.EVENING_BREAK

    @property
    def due(self) -> float:
        has_voices = self._game.latest and self._game.belief.accounts.voices.labels
        return self._last_played + thresholds.EVENING_BREAK if has_voices else inf

    def on_time(self) -> None:
        """The voices are forgotten, as they would be in a power cut."""
        steps = [
            replace(link.step, evidence=tuple(replace(one, voice=()) for one in link.step.evidence))
            for link in self._game.history.since(None)
        ]
        self._game.latest = self._reviewed = History.resumed(steps, self._game.rules)

    def review(self) -> None:
        if self._game.latest is not self._reviewed:
            self._reviewed, self._last_played = self._game.latest, self._floor.now

    def deal(
        self, dealt: o.Dealt, rules: HouseRules, names: tuple[str, ...], samples: Sequence[Voice]
    ) -> None:
        """`samples` are the voices of the roll call, by seat."""
        voices = Voices.unknown(dealt.players)
        if self._game.latest and self.goes_on:
            dealt = replace(dealt, habits=self._game.belief.habits)
            voices = self._game.belief.voices.reseated(self._old_seats(names, dealt.players))
        for seat, voice in enumerate(samples[: dealt.players], 1):
            voices = voices.introduced(seat, voice)
        evening = self.tonight if self.goes_on else ()
        self.memory = replace(self.memory, names=names, evening=evening, family=self.ever)
        self._game.latest = History.dealt(dealt, rules, voices)
        self.deals += 1

    def _old_seats(self, names: Sequence[str], players: int) -> list[int | None]:
        """Where each player sat in the last game, as far as that is known."""
        seats = self._game.position.seats
        old = dict(zip(seats, self.memory.names, strict=False))
        by_name = {person(name): seat for seat, name in old.items() if name}
        new = dict(enumerate(names, 1))
        return [
            by_name.get(person(new.get(seat, "")))
            or (seat if players == len(seats) and not old.get(seat) else None)
            for seat in range(1, players + 1)
        ]
