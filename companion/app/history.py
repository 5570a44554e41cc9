"""Past games and the family's tally, for `olsen history`."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from companion.base.errors import BadInput
from companion.events.records import Result, tally_with
from companion.events.state import TallyRow
from companion.journal.archive import History, PastGame, read_history
from companion.journal.codec import write_row
from companion.journal.journal import default_state_dir
from companion.terminal.lines import print_json, print_line
from companion.terminal.notes import note, printable

GAMES_SHOWN = 20


def show_history(state_dir: Path | None, as_json: bool) -> None:
    folder = state_dir or default_state_dir()
    history = _read(folder)
    tally = tally_with((), (game.result for game in history.games))
    if history.unreadable:
        note(f"{folder}: left out {history.unreadable} damaged line(s), so games may be missing.")
    if history.too_new:
        note(f"{folder}: left out what a newer version of Olsen saved. Upgrade to see it.")
    if as_json:
        _print_json(history.games, tally)
    elif history.games:
        _print_tables(history.games, tally)
    elif not history.unreadable and not history.too_new:
        print_line(f"No finished games in {printable(str(folder))} yet.")


def _read(folder: Path) -> History:
    try:
        return read_history(folder)
    except OSError as error:
        raise BadInput(
            f"{error.filename or folder}: {error.strerror}. "
            "Give --state-dir the folder that `olsen listen` uses, as a user who may read it."
        ) from None


def _print_json(games: Sequence[PastGame], tally: Sequence[TallyRow]) -> None:
    for game in games:
        result = game.result
        line = {"type": "game", "ended": game.ended, "players": result.players, "out": result.out}
        print_json({**line, "left": result.left, "olsen": result.olsen})
    for row in tally:
        print_json({"type": "tally", **write_row(row)})


def _print_tables(games: Sequence[PastGame], tally: Sequence[TallyRow]) -> None:
    shown = games[-GAMES_SHOWN:]
    which = f"The last {len(shown)} of {len(games)} games" if shown != games else "Games"
    _print_table(
        which,
        ("Ended", "Finishing order", "Olsen"),
        [(_local_time(game.ended), *_places(game.result)) for game in shown],
    )
    _print_table(
        "Tally",
        ("Player", "Games", "Wins", "Olsen"),
        [(row.player, str(row.games), str(row.wins), str(row.olsens)) for row in tally],
    )


def _print_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*headings, title=title, title_justify="left", box=SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)


def _places(result: Result) -> tuple[str, str]:
    order = ", ".join(result.players[seat - 1] for seat in result.out)
    return order, result.players[result.olsen - 1] if result.olsen else ""


def _local_time(stamp: str) -> str:
    try:
        return datetime.fromisoformat(stamp).astimezone().strftime("%Y-%m-%d %H:%M")
    except ValueError:
        return stamp
