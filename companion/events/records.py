"""The referee's decisions, as the journal keeps them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from companion.events.state import TallyRow
from companion.rules.game import Game

PreferenceValue = bool | int | str | tuple[str, ...]


class Decision(StrEnum):
    DEAL = "deal"
    LAY = "lay"
    DRAW = "draw"
    PASS = "pass"
    SUIT = "suit"
    CALL = "call"
    OUT = "out"
    PENALTY = "penalty"
    TOP = "top"
    REPAIR = "repair"
    LEAVE = "leave"
    STOP = "stop"


@dataclass(frozen=True, slots=True)
class Step:
    """One decision and the belief after it. "Angre" takes back one step."""

    decision: Decision
    game: Game
    blurred: bool = False  # unclear speech followed, and that doubt outlives an undo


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
        game = self.steps[-1].game if self.steps else None
        if game is None or not game.over or game.stopped or not game.out:
            return None
        names = dict(enumerate(self.memory.names, 1))
        players = tuple(names.get(seat) or f"Spiller {seat}" for seat in game.seats)
        return Result(players, game.out, game.left, game.olsen)


def tally_with(tally: Iterable[TallyRow], results: Iterable[Result | None]) -> tuple[TallyRow, ...]:
    """Most wins first."""
    rows = {row.player: row for row in tally}
    for result in filter(None, results):
        for seat, player in enumerate(result.players, 1):
            row = rows.get(player, TallyRow(player, 0, 0, 0))
            won, lost = result.out[:1] == (seat,), result.olsen == seat
            rows[player] = TallyRow(player, row.games + 1, row.wins + won, row.olsens + lost)
    return tuple(sorted(rows.values(), key=lambda row: (-row.wins, row.olsens, row.player)))
