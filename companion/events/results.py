"""Finished games. Every tally is counted from them, and none is kept."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from companion.events.state import TallyRow


@dataclass(frozen=True)
class Result:
    """The numbers are seats. With nobody `out`, the game counts for nothing."""

    game: str  # its id
    players: tuple[str, ...]
    out: tuple[int, ...] = ()
    left: tuple[int, ...] = ()
    olsen: int | None = None

    @property
    def winner(self) -> str:
        return self.players[self.out[0] - 1]

    def seat_of(self, name: str) -> int | None:
        seats = (seat for seat, one in enumerate(self.players, 1) if person(one) == person(name))
        return next(seats, None)

    def won_by(self, winner: int) -> "Result":
        """The other places stand only if the winner was among those who went out."""
        left = tuple(seat for seat in self.left if seat != winner)
        if winner in self.out:
            return replace(self, out=(winner, *(seat for seat in self.out if seat != winner)))
        others = [seat for seat in range(1, len(self.players) + 1) if seat not in (winner, *left)]
        return replace(
            self, out=(winner,), left=left, olsen=others[0] if len(others) == 1 else None
        )


def person(name: str) -> str:
    """The same for every way to type one name."""
    return unicodedata.normalize("NFC", name).casefold()


def name_in_the_tally(names: tuple[str, ...], seat: int) -> str:
    return "".join(names[seat - 1 : seat]) or f"Spiller {seat}"


def with_result(results: tuple[Result, ...], result: Result | None) -> tuple[Result, ...]:
    """In place of any other result of the same game."""
    if result is None or not result.out:
        return results
    return (*(other for other in results if other.game != result.game), result)


def tally(results: Iterable[Result]) -> tuple[TallyRow, ...]:
    """Most wins first."""
    outcomes = Counter((result.players, result.out[:1], result.olsen) for result in results)
    rows: dict[str, TallyRow] = {}
    for (players, winner, olsen), times in outcomes.items():
        for seat, player in enumerate(players, 1):
            old = rows.get(person(player), TallyRow(player, 0, 0, 0))
            rows[person(player)] = TallyRow(
                old.player if old.player.istitle() else player,
                old.games + times,
                old.wins + times * (winner == (seat,)),
                old.olsens + times * (olsen == seat),
            )
    return tuple(sorted(rows.values(), key=lambda row: (-row.wins, row.olsens, row.player)))


def wins_by_game(
    results: Sequence[Result], rows: Iterable[TallyRow], most: int
) -> tuple[tuple[int, ...], ...]:
    """Each row's wins so far, from before the first game to after the last, at `most` points."""
    winners, stride = [person(result.winner) for result in results], len(results) // most + 1
    parts = [Counter(winners[at : at + stride]) for at in range(0, len(winners), stride)]
    return tuple(
        tuple(accumulate((part[person(row.player)] for part in parts), initial=0)) for row in rows
    )
