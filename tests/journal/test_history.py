import json
import re

import pytest

from companion.cli.main import main
from companion.events.results import Result
from companion.events.state import Preferences
from companion.journal.archive import PastGame
from companion.journal.journal import Journal
from companion.journal.lines import to_line
from tests.referee.table import FOUR_TWOS, Table

WON_BY_ONE = ("spar ni", f"{FOUR_TWOS}, Olsen", "hjerter fem", "hjerter ti")


def history(folder, capsys, *options):
    assert main(["history", "--state-dir", str(folder), *options]) == 0
    return capsys.readouterr()


def test_finished_games_are_listed_while_the_device_runs(tmp_path, capsys):
    with Journal(tmp_path) as journal:
        table = Table(journal=journal, preferences=Preferences(names=("Åse",)))
        table.say(*WON_BY_ONE, "nytt spill", "spar ni", "nytt spill", "ja", *WON_BY_ONE)
        lines = [json.loads(line) for line in history(tmp_path, capsys, "--json").out.splitlines()]
    assert [line["type"] for line in lines] == ["game", "game", "tally", "tally"]
    assert (lines[1]["players"], lines[1]["out"], lines[1]["olsen"]) == (
        ["Åse", "Spiller 2"],
        [1],
        2,
    )
    assert lines[2] == {"type": "tally", "player": "Åse", "games": 2, "wins": 2, "olsens": 0}


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (
            ["2026-03-01", "2026-03-01", "2026-04-09"],
            [["Player", "2026-03-01", "2026-04-09"], ["Åse", "1 of 2", "1 of 1"]],
        ),
        (
            [f"2026-{month:02}-15" for month in (1, 2, 3, 4, 5, 6, 7, 7)],
            [
                ["Player", "Earlier", "2026-03", "2026-04", "2026-05", "2026-06", "2026-07"],
                ["Ola", "1 of 2", "0 of 1", "1 of 1", "0 of 1", "1 of 1", "1 of 2"],
            ],
        ),
    ],
    ids=["by day", "by month"],
)
def test_wins_are_shown_over_time_whatever_the_seat_or_case(tmp_path, capsys, dates, expected):
    with (tmp_path / "games").open("wb") as file:
        for n, date in enumerate(dates):
            result = Result(f"g-{n}", ("Ola", "åse") if n % 2 else ("Åse", "Ola"), (1,))
            file.write(to_line(PastGame(f"{date}T12:00:00+00:00", result).entry()))
    lines = history(tmp_path, capsys).out.partition("Wins over time")[2].splitlines()
    rows = [re.split(r"\s{2,}", line.strip()) for line in lines]
    assert all(row in rows for row in expected), rows


def test_a_name_stays_text(tmp_path, capsys):
    with Journal(tmp_path) as journal:
        table = Table(journal=journal, preferences=Preferences(names=("[red]Åse\x1b[2J",)))
        table.say(*WON_BY_ONE)
    shown = history(tmp_path, capsys).out
    assert "[red]Åse" in shown
    assert "\x1b[2J" not in shown


def test_a_torn_line_is_reported_and_costs_no_other_game(tmp_path, capsys):
    (tmp_path / "games").write_bytes(b'0badc0de {"version":1,"ga')
    with Journal(tmp_path) as journal:
        Table(journal=journal).say(*WON_BY_ONE, "nytt spill", "spar ni")
    printed = history(tmp_path, capsys, "--json")
    assert printed.out.count('"game"') == 1
    assert "1 damaged" in printed.err


@pytest.mark.parametrize("file", ["journal", "games"])
@pytest.mark.parametrize(
    ("content", "cause"), [(b"\xff\xfe rubbish\n", "damaged"), (to_line({"version": 99}), "newer")]
)
def test_what_cannot_be_read_is_not_passed_over(tmp_path, capsys, file, content, cause):
    (tmp_path / file).write_bytes(content)
    printed = history(tmp_path, capsys)
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_no_games_yet_creates_nothing(tmp_path, capsys):
    assert "No finished games" in history(tmp_path / "new", capsys).out
    assert not (tmp_path / "new").exists()


def test_a_file_for_a_folder_is_a_clear_error(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["history", "--state-dir", str(tmp_path / "file")]) == 2
    assert "--state-dir" in capsys.readouterr().err
