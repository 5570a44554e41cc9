"""Past games. Playing only appends to this file, so its length costs no start-up time."""

from dataclasses import dataclass
from pathlib import Path

from companion.events.records import Result
from companion.journal import codec, current, lines

FILE_NAME = "games"


@dataclass(frozen=True)
class PastGame:
    game_id: str
    ended: str
    result: Result

    def line(self) -> bytes:
        entry = {"game": self.game_id, "at": self.ended, **codec.write_result(self.result)}
        return lines.to_line(entry)


@dataclass(frozen=True)
class History:
    games: tuple[PastGame, ...]  # the oldest first
    unreadable: int  # lines


def finished(journal: current.Current) -> PastGame | None:
    result = journal.saved.result
    return PastGame(journal.game_id, journal.at, result) if result else None


def read_archive(state_dir: Path) -> History:
    """A power cut can make a game be written twice. The later line counts."""
    games: dict[str, PastGame] = {}
    unreadable = 0
    for line in _contents(state_dir / FILE_NAME).splitlines():
        try:
            entry = lines.from_line(line)
            game = PastGame(str(entry["game"]), str(entry["at"]), codec.read_result(entry))
            games[game.game_id] = game
        except codec.MALFORMED:
            unreadable += 1
    return History(tuple(games.values()), unreadable)


def read_history(state_dir: Path) -> History:
    """With the last game, which stays in the journal until the next deal. It needs no lock."""
    last = finished(current.read(_contents(state_dir / current.FILE_NAME)))
    archive = read_archive(state_dir)
    if last is None:
        return archive
    earlier = (game for game in archive.games if game.game_id != last.game_id)
    return History((*earlier, last), archive.unreadable)


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
