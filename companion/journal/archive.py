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
    unreadable: int  # lines, and a damaged journal
    too_new: int = 0  # lines, and a journal, of a later release


def finished(journal: current.Current) -> PastGame | None:
    result = journal.saved.result
    return PastGame(journal.game_id, journal.at, result) if result else None


def read_archive(state_dir: Path) -> History:
    """A power cut can make a game be written twice. The later line counts."""
    games: dict[str, PastGame] = {}
    unreadable = too_new = 0
    for line in _contents(state_dir / FILE_NAME).splitlines():
        try:
            entry = lines.from_line(line)
            game = PastGame(str(entry["game"]), str(entry["at"]), codec.read_result(entry))
            games[game.game_id] = game
        except lines.TooNew:
            too_new += 1
        except codec.MALFORMED:
            unreadable += 1
    return History(tuple(games.values()), unreadable, too_new)


def read_history(state_dir: Path) -> History:
    """With the last game, which stays in the journal until the next deal. It needs no lock."""
    journal = current.read(_contents(state_dir / current.FILE_NAME))
    archive, last = read_archive(state_dir), finished(journal)
    games = archive.games
    if last:
        games = (*(game for game in games if game.game_id != last.game_id), last)
    return History(games, archive.unreadable + journal.damaged, archive.too_new + journal.too_new)


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
