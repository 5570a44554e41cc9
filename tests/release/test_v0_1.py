"""What version 0.1 promised. It wrote the state folders in v0.1/ itself, and passes these tests.

Add to this file, but change no expectation and no sample.
"""

import json
import re
import shutil
import threading
import tomllib
from contextlib import closing, contextmanager, redirect_stdout
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from benchmarks.virtual_room import DEVICES, Printed, listen
from companion.cli.main import main
from companion.events.state import Preferences
from companion.hearing.models import SHIPPED, VOSK
from companion.journal.journal import Journal
from companion.settings import load
from tests.referee.table import Table

SAMPLES = Path(__file__).parent / "v0.1"
CLIPS = Path(__file__).parents[1] / "hearing/clips/af_bella"
GAME = "--players --cards --rule"
OPTIONS = {
    "listen": f"{GAME} --view --input --output --state-dir",
    "replay": GAME,
    "demo": f"{GAME} --view",
    "hear": "--asked",
    "evaluate": "--vosk-alone --plot",
    "record": "--input --speaker --count",
    "setup": "--from",
    "doctor": "--input --output --state-dir --only",
    "history": "--state-dir",
}
NUMBER, NULL = int | float, type(None)
SHARE = {"count": int, "of": int, "value": NUMBER, "interval": [NUMBER]}
SHARES = "announcements_right cards_right cards_wrong cards_missed calls_missed answers_right"
FIELDS = {
    "heard": {"t": NUMBER, "text": str, "meaning": [str]},
    "signal": {"t": NUMBER, "signal": str},
    "say": {"t": NUMBER, "kind": str, "text": str},
    "state": {
        "t": NUMBER,
        "phase": str,
        "top": str | NULL,
        "suit": str | NULL,
        "turn": int | NULL,
        "hands": [int],
        "out": [int],
    },
    "view": {"t": NUMBER, "url": str, "code": str},
    "model": {"name": str, "installed": bool, "text": str},
    "check": {"name": str, "status": str, "text": str},
    "prompt": {"text": str},
    "saved": {"text": str, "file": str},
    "game": {"ended": str, "players": [str], "out": [int], "left": [int], "olsen": int | NULL},
    "tally": {"player": str, "games": int, "wins": int, "olsens": int},
    "evaluation": {
        **dict.fromkeys([*SHARES.split(), "other_words_taken", "noises_taken"], SHARE),
        "language": str,
        "second_opinion": bool,
        "clips": int,
        "speakers": int,
        "kinds": [str],
        "false_moves_an_hour": {
            "count": int,
            "hours": NUMBER,
            "value": NUMBER,
            "interval": [NUMBER],
        },
        "delay_s": {"median": NUMBER, "p95": NUMBER},
        "cpu_per_audio_second": NUMBER,
        "confusions": [{"said": str, "heard": str, "count": int}],
        "trade_off": [{"stricter_by": NUMBER, "missed": NUMBER, "false_moves_an_hour": NUMBER}],
    },
    None: {"file": str, "meaning": [str], "second_opinion": bool},
}


def assert_shape(value, shape):
    if isinstance(shape, dict):
        for field, inner in shape.items():
            assert_shape(value[field], inner)
    elif isinstance(shape, list):
        assert isinstance(value, list)
        for item in value:
            assert_shape(item, shape[0])
    else:
        assert isinstance(value, shape)


def as_released(lines):
    """What a program written for 0.1 sees: the fields that it knows, each of the type it knows."""
    known = [line for line in lines if line.get("type") in FIELDS]
    for line in known:
        assert_shape(line, FIELDS[line.get("type")])
    return [{key: x[key] for key in x if key in {"type", *FIELDS[x.get("type")]}} for x in known]


def values(lines, kind, field):
    return [line[field] for line in lines if line["type"] == kind]


@pytest.fixture
def olsen(capsys):
    def run(*words, status=0):
        assert main([*map(str, words), "--json"]) == status
        return as_released(list(map(json.loads, capsys.readouterr().out.splitlines())))

    return run


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "our-vosk").symlink_to(SHIPPED / VOSK)
    return shutil.copy(SAMPLES / "settings.toml", tmp_path)


@pytest.mark.parametrize("command", OPTIONS)
def test_every_command_has_every_option(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    listed = set(re.findall(r"--[\w-]+", capsys.readouterr().out))
    assert listed >= {"--json", "--config", *OPTIONS[command].split()}


def test_the_version_is_printed(capsys):
    assert main(["--version"]) == 0
    assert re.fullmatch(r"olsen \d+\.\d+\.\d+\n", capsys.readouterr().out)


def test_every_setting_is_read(settings, tmp_path):
    found = load(Path(settings))
    chosen, panel = found.preferences, found.panel
    assert (chosen.names, chosen.volume, chosen.talk) == (("Åse", "Per"), 3, "every-card")
    assert (found.input, found.output, found.voice) == (*DEVICES[1::2], "espeak")
    assert (found.second_opinion, found.view_host, found.view_port) == ("off", "127.0.0.1", 0)
    assert (found.vosk_model, found.models_dir) == (tmp_path / "our-vosk", tmp_path / "our-models")
    written = tomllib.loads(Path(settings).read_text("utf-8"))
    assert {key: getattr(chosen.rules, key) for key in written["rules"]} == written["rules"]
    assert {key: getattr(panel, key) for key in written["panel"]} == written["panel"]


@pytest.mark.parametrize(
    ("key", "choices"),
    [
        ("talk", "little normal every-card"),
        ("rules.call", "either olsen ett-kort-igjen none"),
        ("rules.ends", "last-player first-out"),
        ("rules.draw_limit", "1 10"),
        ("rules.knock_penalty", "1 10"),
        ("sound.voice", "auto piper espeak"),
        ("hearing.second_opinion", "auto on off"),
        ("panel.buzzer", "active passive"),
    ],
)
def test_every_value_of_a_setting_is_taken(olsen, tmp_path, key, choices):
    for choice in choices.split():
        (tmp_path / "s.toml").write_text(f'{key} = "{choice}"')
        assert olsen("history", "--config", tmp_path / "s.toml") == []


@pytest.mark.parametrize("given_as", ["settings", "options"])
def test_replay(olsen, settings, given_as):
    rules = tomllib.loads(Path(settings).read_text("utf-8"))["rules"]
    options = [f"--rule={name}={str(value).lower()}" for name, value in rules.items()]
    options = options if given_as == "options" else ["--config", settings]
    lines = olsen("replay", SAMPLES / "game.txt", "--players", 2, "--cards", 5, *options)
    assert values(lines, "heard", "meaning")[:5] == [
        ["card:spar 9"],
        ["card:spar 8", "suit:ruter"],
        ["draw"],
        ["draw"],
        ["pass"],
    ]
    assert values(lines, "heard", "t")[:7] == [0, 3, 6, 9, 12, 20, 26]
    assert values(lines, "signal", "signal") == [*["tick"] * 8, "foul", "tick", "tick", "knock"]
    assert [k for k in values(lines, "say", "kind") if k != "info"] == ["objection", "ruling"]
    assert 60 <= lines[-1].pop("t") <= 65
    assert lines[-1] == {
        "type": "state",
        "phase": "playing",
        "top": "ruter 10",
        "suit": "ruter",
        "turn": 2,
        "hands": [5, 5],
        "out": [],
    }


def test_hear(olsen, settings):
    clips = [str(CLIPS / name) for name in ("spar-fem.opus", "fem.opus")]
    assert olsen("hear", *clips, "gone.wav", "--asked", "rank", "--config", settings, status=2) == [
        {"file": clips[0], "meaning": ["card:spar 5"], "second_opinion": False},
        {"file": clips[1], "meaning": ["rank:5"], "second_opinion": False},
    ]


def test_evaluate(olsen, tmp_path):
    plot = tmp_path / "plot.svg"
    (figures,) = olsen("evaluate", SAMPLES / "manifest.tsv", "--vosk-alone", "--plot", plot)
    assert (figures["clips"], figures["cards_right"]["count"]) == (6, 1)
    assert figures["confusions"] and figures["trade_off"] and not figures["second_opinion"]
    assert plot.read_text().startswith("<svg")


def test_setup(olsen, tmp_path):
    lines = olsen("setup", "--from", tmp_path)
    assert values(lines, "model", "name") == ["second-opinion", "voice"]
    assert values(lines, "model", "installed")[1] is False


def test_doctor(olsen, settings, tmp_path):
    only = ["--only", "storage", "--only", "model"]
    lines = olsen("doctor", *only, "--state-dir", tmp_path, "--config", settings, *DEVICES)
    assert set(values(lines, "check", "name")) == {"model", "storage"}
    assert set(values(lines, "check", "status")) <= {"ok", "warning", "skipped"}


def test_record(room, tmp_path):
    printed = Printed()
    speaker = threading.Thread(target=lambda: printed.expect(type="prompt") and room.say("spar ni"))
    speaker.start()
    options = ["--json", "--count", "1", "--speaker", "Åse", *DEVICES[:2]]
    with redirect_stdout(printed):
        printed.status = main(["record", str(tmp_path), *options])
    speaker.join()
    prompt, saved = as_released(printed.lines)
    assert (printed.status, saved["text"]) == (0, prompt["text"])
    assert Path(saved["file"]).read_bytes().startswith(b"fLaC")
    header = (tmp_path / "manifest.tsv").read_text("utf-8").partition("\n")[0]
    assert header.startswith((SAMPLES / "manifest.tsv").read_text("utf-8").partition("\n")[0])


GAME_OVER = {"type": "game", "ended": "2026-12-26T11:02:38+00:00", "players": ["Åse", "Per"]}
HISTORY = [
    *(GAME_OVER | {"out": [winner], "left": [], "olsen": 3 - winner} for winner in (1, 2, 1)),
    {"type": "tally", "player": "Åse", "games": 3, "wins": 2, "olsens": 1},
    {"type": "tally", "player": "Per", "games": 3, "wins": 1, "olsens": 2},
]


@pytest.mark.parametrize("folder", ["state-playing", "state-over"])
def test_history(olsen, monkeypatch, folder):
    assert olsen("history", "--state-dir", SAMPLES / folder) == HISTORY
    monkeypatch.setenv("STATE_DIRECTORY", str(SAMPLES / folder))
    assert olsen("history") == HISTORY


def position(state):
    return str(state.top), state.suit, state.turn, state.hands


@contextmanager
def table_in(folder):
    with Journal(folder) as journal:
        yield Table(None, None, preferences=Preferences(names=("Åse", "Per")), journal=journal)
        assert journal.take_remarks() == []


def test_a_saved_game_goes_on_with_its_choices_and_can_be_undone_to_the_deal(olsen, tmp_path):
    folder = shutil.copytree(SAMPLES / "state-playing", tmp_path / "state")
    with table_in(folder) as table:
        chosen = table.state.preferences
        assert (chosen.volume, chosen.rules.draw_limit) == (8, 2)
        assert position(table.state) == ("spar 3", "spar", 1, (3, 6))
        table.say("spar seks")
    with table_in(folder) as table:
        assert position(table.state) == ("spar 6", "spar", 2, (2, 6))
        assert position(table.say("angre", "angre").state) == ("kløver 8", "spar", 2, (3, 7))
        assert position(table.say(*["angre"] * 6).state) == ("ruter 9", "ruter", 1, (5, 5))
    assert olsen("history", "--state-dir", folder) == HISTORY


def test_a_finished_game_still_counts_after_the_next_deal(olsen, tmp_path):
    folder = shutil.copytree(SAMPLES / "state-over", tmp_path / "state")
    with table_in(folder) as table:
        assert [(row.player, row.wins) for row in table.state.tally] == [("Åse", 2), ("Per", 1)]
        assert position(table.say("nytt spill", "spar ni").state) == ("spar 9", "spar", 1, (5, 5))
    assert olsen("history", "--state-dir", folder) == HISTORY


def test_listen_resumes_and_lets_in_the_phones_that_had_joined(room, settings, tmp_path):
    folder = shutil.copytree(SAMPLES / "state-playing", tmp_path / "state")
    key = json.loads((folder / "view-key.json").read_text())["key"]
    statuses = []

    def ask_as_two_phones(printed):
        port = urlsplit(printed.lines[0]["url"]).port
        for path, cookie in (("/", ""), ("/api/state", ""), ("/api/state", f"olsen-{port}={key}")):
            with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as phone:
                phone.request("GET", path, headers={"Cookie": cookie})
                statuses.append(phone.getresponse().status)

    printed = listen(
        ["--view", "--config", settings, "--state-dir", str(folder)], ask_as_two_phones
    )
    view, *_, state = as_released(printed.lines)
    assert (printed.status, view["type"], statuses) == (0, "view", [200, 401, 200])
    assert (state["top"], state["turn"], state["hands"]) == ("spar 3", 1, [3, 6])
