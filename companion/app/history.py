"""Past games and the family's tally, for `olsen history`."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from companion.base.errors import BadInput
from companion.events.results import Result, person, tally
from companion.events.state import TallyRow
from companion.journal.archive import Archive, PastGame
from companion.journal.folder import read_history
from companion.journal.journal import default_state_dir
from companion.terminal.lines import print_json, print_line
from companion.terminal.notes import note, printable

GAMES_SHOWN = 20
PERIODS_SHOWN = 5  # with a long name, as many as fit in 80 columns


def show_history(state_dir: Path | None, as_json: bool) -> None:
    folder = state_dir or default_state_dir()
    history = _read(folder)
    rows = tally(game.result for game in history.games)
    if history.unreadable:
        note(f"{folder}: left out {history.unreadable} damaged line(s), so games may be missing.")
    elif history.missing:
        note(
            f"{folder}: {history.missing} game(s) are missing from the file 'games'. "
            "Restore it from a copy, if you have one."
        )
    if history.too_new:
        note(f"{folder}: left out what a newer version of Olsen saved. Upgrade to see it.")
    if as_json:
        _print_json(history.games, rows)
    elif history.games:
        _print_tables(history.games, rows)
    elif not (history.unreadable or history.too_new or history.missing):
        print_line(f"No finished games in {printable(str(folder))} yet.")


def _read(folder: Path) -> Archive:
    try:
        return read_history(folder)
    except OSError as error:
        raise BadInput(
            f"{error.filename or folder}: {error.strerror}. "
            "Give --state-dir the folder that `olsen listen` uses, as a user who may read it."
        ) from None


def _print_json(games: Sequence[PastGame], rows: Sequence[TallyRow]) -> None:
    for game in games:
        result = game.result
        line = {"type": "game", "ended": game.ended, "players": result.players, "out": result.out}
        print_json({**line, "left": result.left, "olsen": result.olsen})
    for row in rows:
        print_json({"type": "tally", **asdict(row)})


def _print_tables(games: Sequence[PastGame], rows: Sequence[TallyRow]) -> None:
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
        [(row.player, str(row.games), str(row.wins), str(row.olsens)) for row in rows],
    )
    periods = {title: tally(results) for title, results in _by_period(games).items()}
    _print_table(
        "Wins over time, of games played",
        ("Player", *periods),
        [(row.player, *(_wins(row, part) for part in periods.values())) for row in rows],
    )


def _by_period(games: Sequence[PastGame]) -> dict[str, list[Result]]:
    """By day while the days are few, and then by month. The oldest months share a column."""
    days = [_local_time(game.ended)[: len("yyyy-mm-dd")] for game in games]
    titles = days if len(set(days)) < PERIODS_SHOWN else [day[: len("yyyy-mm")] for day in days]
    shown = sorted(set(titles))[-PERIODS_SHOWN:]
    periods: dict[str, list[Result]] = {title: [] for title in ("Earlier", *shown)}
    for title, game in zip(titles, games, strict=True):
        periods[title if title in shown else "Earlier"].append(game.result)
    return {title: results for title, results in periods.items() if results}


def _wins(who: TallyRow, period: Sequence[TallyRow]) -> str:
    rows = (row for row in period if person(row.player) == person(who.player))
    return next((f"{row.wins} of {row.games}" for row in rows), "")


def _print_table(title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(
        *headings, title=title, min_width=len(title), title_justify="left", box=SIMPLE_HEAD
    )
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
