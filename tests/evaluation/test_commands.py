import json
import shutil
import threading
from contextlib import redirect_stdout
from xml.etree import ElementTree

import pytest
import soundfile

from benchmarks.virtual_room import Printed
from companion.cli.main import main
from companion.clips.manifest import read_manifest
from companion.evaluation.recording import prompts
from tests.cli.conftest import models_dir, room  # noqa: F401
from tests.hearing.sounds import CLIPS, needs_espeak, said, spoken, timeline

CARD = str(CLIPS / "af_bella/spar-fem.opus")


def json_lines(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_hear_prints_a_line_for_each_file(capsys, tmp_path):
    (tmp_path / "s.toml").write_text('[hearing]\nsecond_opinion = "on"')
    talk = str(CLIPS / "af_bella/har-du-spar-fem.opus")
    assert main(["hear", "--json", "--config", str(tmp_path / "s.toml"), CARD, talk]) == 0
    assert json_lines(capsys) == [
        {"file": CARD, "meaning": ["card:spar 5"], "second_opinion": True},
        {"file": talk, "meaning": [], "second_opinion": True},
    ]


@pytest.mark.parametrize(
    ("asked", "meaning"),
    [([], []), (["--asked", "rank"], ["rank:5"]), (["--asked", "number"], ["number:5"])],
)
def test_a_bare_word_means_what_was_asked(capsys, asked, meaning):
    main(["hear", "--json", *asked, str(CLIPS / "af_bella/fem.opus")])
    assert json_lines(capsys)[0]["meaning"] == meaning


def test_hear_goes_on_after_a_bad_file(capsys):
    assert main(["hear", "gone.wav", CARD]) == 2
    printed = capsys.readouterr()
    assert "gone.wav: No such file" in printed.err
    assert printed.out == f"{CARD}: card:spar 5\n"


@pytest.fixture
def manifest(tmp_path):
    """Its labels are partly wrong on purpose, so that every kind of mistake is counted."""
    shutil.copy(CARD, tmp_path / "card.opus")
    soundfile.write(tmp_path / "quiet.wav", timeline(1), 16000)
    soundfile.write(tmp_path / "game.wav", timeline(said("spar fem"), 2, said("olsen")), 16000)
    rows = [
        "path\tmeaning\tstart\tend",
        "card.opus\tcard:spar 5",
        "card.opus\tcard:spar 6",
        "card.opus\tother",
        "quiet.wav\tcard:spar 7",
        "quiet.wav\tcall",
        "quiet.wav\tnoise",
        "game.wav\tcard:spar 5\t0.6\t1.4",
        "game.wav\tcall\t3.4\t4",
    ]
    (tmp_path / "manifest.tsv").write_text("\n".join(rows))
    return str(tmp_path / "manifest.tsv")


def test_answers_in_a_long_recording_are_each_heard_after_their_own_question(tmp_path, capsys):
    wave, rows, at = said("fem"), ["path\tmeaning\tstart\tend"], 0.6
    for meaning in ("rank:5", "other", "number:5"):
        rows.append(f"long.wav\t{meaning}\t{at}\t{at + len(wave) / 16000}")
        at += len(wave) / 16000 + 2
    soundfile.write(tmp_path / "long.wav", timeline(wave, 2, wave, 2, wave), 16000)
    (tmp_path / "manifest.tsv").write_text("\n".join(rows))
    assert main(["evaluate", "--json", str(tmp_path / "manifest.tsv")]) == 0
    (figures,) = json_lines(capsys)
    assert (figures["answers_right"]["count"], figures["answers_right"]["of"]) == (2, 2)
    assert figures["false_moves_an_hour"]["count"] == 0


def test_evaluate_counts_right_wrong_missed_and_false(manifest, capsys):
    assert main(["evaluate", "--json", manifest]) == 0
    (figures,) = json_lines(capsys)
    names = ["cards_right", "cards_wrong", "cards_missed", "calls_missed", "noises_taken"]
    counts = [(figures[name]["count"], figures[name]["of"]) for name in names]
    assert counts == [(2, 4), (1, 4), (1, 4), (1, 2), (0, 1)]
    assert figures["false_moves_an_hour"]["count"] == 1
    assert {"said": "card:spar 6", "heard": "card:spar 5", "count": 1} in figures["confusions"]


@needs_espeak
def test_evaluate_hears_an_introduction_as_at_a_roll_call(tmp_path, capsys):
    soundfile.write(tmp_path / "name.wav", spoken("jeg heter Kristine"), 16000)
    (tmp_path / "m.tsv").write_text("path\tmeaning\nname.wav\tname:Kristine\nname.wav\tother")
    assert main(["evaluate", "--json", str(tmp_path / "m.tsv")]) == 0
    (figures,) = json_lines(capsys)
    assert figures["announcements_right"]["count"] == 1
    assert figures["false_moves_an_hour"]["count"] == 0


def test_evaluate_shows_a_table_and_saves_a_plot(manifest, tmp_path, capsys):
    assert main(["evaluate", manifest, "--plot", str(tmp_path / "plot.svg")]) == 0
    printed = capsys.readouterr().out
    assert "2 of 4" in printed
    assert "against false moves" in printed
    assert ElementTree.parse(tmp_path / "plot.svg").find("{*}polyline") is not None


def test_the_prompts_have_every_card_and_some_talk():
    meanings = [prompt.meaning for prompt in prompts("Åse")]
    assert len({m for m in meanings if m.startswith("card:") and "," not in m}) == 52
    assert {"call", "other", "yes", "suit:ruter", "rank:dame"} <= set(meanings)


def record(room, folder):  # noqa: F811
    printed = Printed()

    def answer():
        printed.expect(type="prompt")
        room.say("hjerter fem")

    speaker = threading.Thread(target=answer)
    speaker.start()
    options = ["--json", "--count", "1", "--speaker", "../Åse", "--input", "table-microphone"]
    with redirect_stdout(printed):
        printed.status = main(["record", str(folder), *options])
    speaker.join()
    return printed.status


def test_record_saves_what_was_said_and_goes_on_where_it_stopped(room, tmp_path, capsys):  # noqa: F811
    assert [record(room, tmp_path / "clips") for _ in range(2)] == [0, 0]
    rows = read_manifest(tmp_path / "clips/manifest.tsv")
    assert [row.text for row in rows] == [prompt.text for prompt in prompts("../Åse")[:2]]
    assert rows[0].path.parent == tmp_path / "clips/åse"
    main(["hear", "--json", *(str(row.path) for row in rows)])
    assert [line["meaning"] for line in json_lines(capsys)] == [["card:hjerter 5"]] * 2


@pytest.mark.parametrize("deleted", ["row", "clip"])
def test_record_goes_on_after_its_only_row_or_clip_was_deleted(room, tmp_path, deleted):  # noqa: F811
    assert record(room, tmp_path) == 0
    (row,) = read_manifest(manifest := tmp_path / "manifest.tsv")
    if deleted == "row":
        manifest.write_text(manifest.read_text().splitlines()[0])
    else:
        row.path.unlink()
    assert record(room, tmp_path) == 0
    assert [(again.text, again.path.exists()) for again in read_manifest(manifest)] == [
        (row.text, True)
    ]
