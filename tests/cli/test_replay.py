import io
import json
import subprocess

import numpy as np
import pytest
import soundfile

from benchmarks.virtual_room import OLSEN
from companion.cli.main import main
from tests.cli.running import lines_of, olsen

TWO_PLAYERS = ["--players", "2", "--cards", "5"]
FORGOTTEN_CALL = (
    "spar ni\nspar to, ruter to, kløver to og hjerter to\nkan du sende saltet\n[knapp]\n"
)
NO_PORTAUDIO = "import ctypes.util; ctypes.util.find_library = lambda name: None"


@pytest.fixture
def replay(tmp_path, capsys):
    def run(transcript, *options):
        (tmp_path / "game.TXT").write_text(transcript, encoding="utf-8")
        assert main(["replay", str(tmp_path / "game.TXT"), *TWO_PLAYERS, *options]) == 0
        return capsys.readouterr().out

    return run


def test_the_json_lines(replay):
    text = replay(FORGOTTEN_CALL, "--json")
    lines = lines_of(text)
    assert {"type": "heard", "t": 0, "text": "spar ni", "meaning": ["card:spar 9"]} in lines
    assert {"type": "signal", "t": 9, "signal": "knock"} in lines
    assert [line["kind"] for line in lines if line["type"] == "say"][-1] == "ruling"
    assert lines[-1] | {"t": None} == {
        "type": "state",
        "t": None,
        "phase": "playing",
        "top": "hjerter 2",
        "suit": "hjerter",
        "turn": 2,
        "hands": [4, 5],
        "out": [],
        "names": ["", ""],
    }
    assert "saltet" not in text


def test_what_falls_due_between_lines_has_its_own_time(replay):
    lines = lines_of(replay("spar ni\nspar to\nspar tre\n@20 ruter åtte\n@60 spar", "--json"))
    assert [line["t"] for line in lines if line.get("kind") == "question"] == [24]


def test_times_never_go_backwards(replay):
    times = [line["t"] for line in lines_of(replay("@9 spar ni\n@4 spar to\n@2 [knapp]", "--json"))]
    assert times == sorted(times)


def test_rules_come_from_the_settings_and_then_the_options(replay, tmp_path):
    (tmp_path / "s.toml").write_text("[rules]\nknock_penalty = 5\n")
    options = ["--json", "--config", str(tmp_path / "s.toml")]
    assert lines_of(replay(FORGOTTEN_CALL, *options))[-1]["hands"] == [6, 5]
    options += ["--rule", "knock_penalty=1"]
    assert lines_of(replay(FORGOTTEN_CALL, *options))[-1]["hands"] == [2, 5]


def test_a_name_that_cannot_be_heard_is_kept_with_a_warning(tmp_path, capsys):
    (tmp_path / "s.toml").write_text('# ours\nnames = ["Spar", "Åse", ""]', encoding="utf-8")
    (tmp_path / "game.txt").write_text("spar ni")
    options = ["--json", "--config", str(tmp_path / "s.toml"), *TWO_PLAYERS]
    assert main(["replay", str(tmp_path / "game.txt"), *options]) == 0
    out, err = capsys.readouterr()
    (warning,) = err.splitlines()
    assert "s.toml, line 2: 'Spar' cannot be heard as a name" in warning
    assert lines_of(out)[-1]["names"] == ["Spar", "Åse"]


def test_the_text_does_not_tell_on_a_forgotten_call(replay):
    before_the_knock = FORGOTTEN_CALL.removesuffix("[knapp]\n")
    assert "hjerter 2 on top, player 2 to move" in replay(before_the_knock)
    assert replay(before_the_knock) == replay(before_the_knock, "--cards", "6")


def test_a_transcript_needs_no_audio_library_and_saves_nothing(models_dir):
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    done = olsen("replay", "-", "--json", *TWO_PLAYERS, before=report, stdin=FORGOTTEN_CALL)
    assert lines_of(done.stdout)[-1]["hands"] == [4, 5]
    assert "companion.app.loop" in done.stderr.split()
    assert not {"vosk", "sounddevice", "av", "rich"} & set(done.stderr.split())
    assert not (models_dir.parent / "state").exists()


def test_standard_input_is_answered_as_it_comes_and_a_closed_pipe_is_no_error():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*OLSEN, "replay", "-", "--json", *TWO_PLAYERS], **pipes) as process:
        process.stdin.write(b"spar ni\n")
        process.stdin.flush()
        assert any(json.loads(line).get("top") == "spar 9" for line in process.stdout)
        process.stdout.close()
        process.stdin.write(b"spar to\n")
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_mistake_in_mid_transcript_still_ends_with_the_state():
    done = olsen("replay", "-", "--json", *TWO_PLAYERS, stdin="spar ni\n[knapp]\n@x spar to")
    assert done.returncode == 2
    assert "standard input, line 3" in done.stderr
    assert lines_of(done.stdout)[-1]["top"] == "spar 9"


def wav():
    file = io.BytesIO()
    soundfile.write(file, np.zeros(16_000), 16_000, format="WAV")
    return file.getvalue()


def refusal(words, status, capfd):
    assert main(words) == status
    out, err = capfd.readouterr()
    assert out == ""
    (message,) = err.splitlines()
    return message


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("game.wav", None, "No such file"),
        ("game.txt", None, "No such file"),
        ("game.wav", b"", "empty"),
        ("game.txt", b"", "empty"),
        ("game.wav", wav()[:44], "no sound"),
        ("game.mp3", b"spar ni\n", "not audio"),
        ("game.txt", wav(), "not text"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_gets_one_message(name, content, cause, tmp_path, capfd):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    message = refusal(["replay", str(tmp_path / name), "--json"], 2, capfd)
    assert name in message
    assert cause in message


@pytest.mark.parametrize(
    ("words", "cure"),
    [
        ([], "name a command"),
        (["lisen"], "the nearest is 'listen'"),
        (["replay"], "FILE"),
        (["replay", "-", "--jsno"], "--jsno"),
        (["replay", "-", "--players", "7"], "from 2 to 6"),
        (["replay", "-", "--cards", "fem"], "from 5 to 8"),
        (["replay", "-", "--rule", "coach"], "NAME=VALUE"),
        (["replay", "-", "--rule", "draw_limt=2"], "the nearest is 'draw_limit'"),
        (["replay", "-", "--rule", "ends=never"], "last-player, first-out"),
        (["replay", "-", "--config", "nowhere.toml"], "nowhere.toml"),
        (["listen", "--rule", "coach=kanskje"], "true, false"),
    ],
)
def test_a_wrong_call_gets_one_message(words, cure, capfd):
    assert cure in refusal(words, 2, capfd)


def test_a_cut_off_recording_is_played_with_one_note(tmp_path, capfd):
    (tmp_path / "game.wav").write_bytes(wav()[:9000])
    assert main(["replay", str(tmp_path / "game.wav"), "--json"]) == 0
    (message,) = capfd.readouterr().err.splitlines()
    assert message.startswith(f"olsen: {tmp_path}/game.wav is cut off")


def test_a_missing_model_gets_one_message(tmp_path, capfd):
    (tmp_path / "s.toml").write_text('[hearing]\nvosk_model = "gone"\n')
    (tmp_path / "game.wav").write_bytes(wav())
    words = ["replay", str(tmp_path / "game.wav"), "--config", str(tmp_path / "s.toml")]
    assert "gone" in refusal(words, 1, capfd)


def test_a_missing_portaudio_gets_one_message():
    done = olsen("listen", before=NO_PORTAUDIO)
    assert (done.returncode, done.stdout) == (1, "")
    (message,) = done.stderr.splitlines()
    assert "apt install libportaudio2" in message
