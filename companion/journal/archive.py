"""Past games, one a line. Playing only appends to this file."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from companion.events.results import Result
from companion.journal import codec, lines

FILE_NAME = "games"


@dataclass(frozen=True)
class PastGame:
    ended: str
    result: Result

    @staticmethod
    def read(entry: lines.Entry) -> "PastGame":
        result = codec.read(Result, entry)
        if not {*result.out, *result.left, result.olsen} <= {
            None,
            *range(1, len(result.players) + 1),
        }:
            raise ValueError("no such seat")
        return PastGame(str(entry["at"]), result)

    def entry(self) -> lines.Entry:
        return {"game": self.result.game, "at": self.ended, **codec.written(self.result)}


@dataclass(frozen=True)
class Archive:
    games: tuple[PastGame, ...] = ()  # the oldest first
    unreadable: int = 0  # lines, and a damaged journal
    too_new: int = 0  # lines, and a journal, of a later release
    missing: int = 0  # games that were once there


def by_id(games: Iterable[PastGame]) -> dict[str, PastGame]:
    """A game is written again when it is put right, or after a power cut. The later line counts."""
    return {game.result.game: game for game in games}


def read_archive(state_dir: Path) -> Archive:
    path, games = state_dir / FILE_NAME, []
    if path.exists() and not path.is_file():
        return Archive(unreadable=1)
    unreadable = too_new = 0
    for line in contents(path).splitlines():
        try:
            games.append(PastGame.read(lines.from_line(line)))
        except lines.TooNew:
            too_new += 1
        except codec.MALFORMED:
            unreadable += 1
    return Archive(tuple(by_id(games).values()), unreadable, too_new)


def contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
