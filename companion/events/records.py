"""The referee's decisions, as the journal keeps them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from companion.events.observations import Evidence
from companion.events.position import Position
from companion.events.state import TallyRow

PreferenceValue = bool | int | str | tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Step:
    """What one announcement or decision showed, and what that led to."""

    evidence: tuple[Evidence, ...]
    position: Position
    minor: bool = False  # "angre" takes it back along with the step before


@dataclass(frozen=True)
class Choice:
    """A preference changed at the table. It holds while the settings still say `instead_of`."""

    name: str
    value: PreferenceValue
    instead_of: PreferenceValue


@dataclass(frozen=True)
class Memory:
    """What outlasts a game."""

    choices: tuple[Choice, ...] = ()
    players: int | None = None  # on offer for the next game
    cards: int | None = None
    names: tuple[str, ...] = ()  # of those in the current game
    evening: tuple[TallyRow, ...] = ()  # both tallies are without the current game
    family: tuple[TallyRow, ...] = ()


@dataclass(frozen=True)
class Result:
    """A game that was played out. The numbers are seats."""

    players: tuple[str, ...]
    out: tuple[int, ...]
    left: tuple[int, ...]
    olsen: int | None


@dataclass(frozen=True)
class Decided:
    """The step at this depth, from 0 at the deal. It voids any at the same depth or deeper."""

    depth: int
    step: Step


@dataclass(frozen=True)
class Shelved:
    """The current game is put away for good, because a new one is dealt."""


Record = Decided | Memory | Shelved


@dataclass(frozen=True)
class Saved:
    steps: tuple[Step, ...] = ()
    memory: Memory = field(default_factory=Memory)

    @property
    def result(self) -> Result | None:
        return result_of(self.steps[-1].position, self.memory.names) if self.steps else None


def result_of(position: Position, names: Iterable[str]) -> Result | None:
    if not position.over or position.stopped or not position.out:
        return None
    by_seat = dict(enumerate(names, 1))
    players = tuple(by_seat.get(seat) or f"Spiller {seat}" for seat in position.seats)
    return Result(players, position.out, position.left, position.olsen)


def person(name: str) -> str:
    """The same for every way to type one name."""
    return unicodedata.normalize("NFC", name).casefold()


def tally_with(tally: Iterable[TallyRow], results: Iterable[Result | None]) -> tuple[TallyRow, ...]:
    """Most wins first."""
    played = (
        TallyRow(player, 1, int(result.out[:1] == (seat,)), int(result.olsen == seat))
        for result in filter(None, results)
        for seat, player in enumerate(result.players, 1)
    )
    rows: dict[str, TallyRow] = {}
    for row in (*tally, *played):
        old = rows.get(person(row.player), TallyRow(row.player, 0, 0, 0))
        rows[person(row.player)] = TallyRow(
            old.player if old.player.istitle() else row.player,
            old.games + row.games,
            old.wins + row.wins,
            old.olsens + row.olsens,
        )
    return tuple(sorted(rows.values(), key=lambda row: (-row.wins, row.olsens, row.player)))
