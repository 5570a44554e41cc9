"""Whole games through `olsen replay -`, beside an exact model."""

import json
import subprocess

import pytest

from benchmarks.robot_games import RULE_SETS, typed_games
from benchmarks.robot_table import People
from benchmarks.virtual_room import OLSEN
from companion.cli.main import main
from companion.rules.house import HouseRules

FORGETS_A_CALL = 69  # a seed


@pytest.mark.slow
@pytest.mark.parametrize("name", RULE_SETS)
def test_under_each_set_of_rules_with_knocks_and_angre(name):
    first = 3 * list(RULE_SETS).index(name)
    games = typed_games(RULE_SETS[name], range(first, first + 3))
    assert all(len(people.played) > 2 for people in games)


def test_line_by_line_through_a_pipe_and_again_from_a_file(tmp_path, capsys):
    people, typed, printed = People(FORGETS_A_CALL, HouseRules(), 2, undoes=0), [], []
    options = ["--json", "--robot", "easy", "--seed", f"{FORGETS_A_CALL}", "--players", "2"]
    options += ["--cards", f"{people.each}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*OLSEN, "replay", "-", *options], **pipes) as olsen:
        for words in people.lines():
            typed.append(words)
            print(words, file=olsen.stdin, flush=True)
            for line in map(json.loads, olsen.stdout):  # it hangs if anything is held back
                printed.append(line)
                people.printed.append(line)
                if people.has_the_word(line):
                    break
        olsen.stdin.close()
        printed += map(json.loads, olsen.stdout)
    assert (people.knocks, printed[-1]["out"]) == (1, [1])
    (tmp_path / "game.txt").write_text("\n".join(typed), encoding="utf-8")
    assert main(["replay", str(tmp_path / "game.txt"), *options]) == 0
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == printed


def test_without_a_seed_its_cards_are_new_each_time(tmp_path, capsys):
    (tmp_path / "game.txt").write_text("spar ni\n" + "pass\n" * 4)
    (tmp_path / "settings.toml").write_text('robot = "Hard"')
    options = ["--config", str(tmp_path / "settings.toml"), "--players", "2", "--cards", "8"]
    games = set()
    for _ in range(3):
        assert main(["replay", str(tmp_path / "game.txt"), *options]) == 0
        games.add(capsys.readouterr().out)
    assert len(games) > 1


def test_an_unknown_level_is_refused_with_its_line(tmp_path, capsys):
    (tmp_path / "settings.toml").write_text('\nrobot = "hardd"')
    assert main(["replay", "-", "--config", str(tmp_path / "settings.toml")]) == 2
    assert 'line 2: robot cannot be "hardd"; the nearest is "hard"' in capsys.readouterr().err
