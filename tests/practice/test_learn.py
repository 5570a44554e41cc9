"""`olsen learn`, and hearing with what it has learned."""

import errno
import io
import json
import random
import shutil
from contextlib import redirect_stdout

import numpy as np
import pytest

from companion.app.recognition import open_recogniser
from companion.audio.wav import write_wav
from companion.base import durable
from companion.cli.main import main
from companion.clips.manifest import read_manifest
from companion.practice import learning, store
from companion.settings import Settings
from tests.hearing.sounds import CLIPS, meanings, needs_espeak, said, spoken, timeline
from tests.practice.families import CARDS, VOICES, cards_right, take, write_round

pytestmark = [pytest.mark.slow, needs_espeak]


def learn(state, *words, status=0):
    with redirect_stdout(printed := io.StringIO()):
        assert main(["learn", *map(str, words), "--state-dir", str(state), "--json"]) == status
    return json.loads(printed.getvalue() or "null")


def hearing(state=None):
    return open_recogniser(Settings(), state)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def one_round(tmp_path_factory):
    folder = tmp_path_factory.mktemp("round")
    manifest = write_round(folder / "clips")
    return manifest, folder / "state", learn(folder / "state", manifest)


@pytest.fixture(scope="module")
def unpractised():
    return cards_right(hearing())


@pytest.fixture
def state(one_round, tmp_path):
    return shutil.copytree(one_round[1], tmp_path / "state")


def test_one_round_teaches_it_an_accent(one_round, state, unpractised):
    report = one_round[2]
    assert report["before"] + 15 < report["after"] <= report["of"] == 52
    assert unpractised + 8 < cards_right(hearing(state)) >= 24


def test_guests_other_words_and_talk_are_heard_as_before(state):
    clips = sorted(CLIPS.glob("af_bella/*.opus"))
    waves = [timeline(said(clip.stem)) for clip in clips]
    waves += map(spoken, ["angre", "nytt spill", "hvem sin tur er det", "kan du sende melka"])
    before, after = ([meanings(each, x) for x in waves] for each in (hearing(), hearing(state)))
    assert after == before
    assert sum(map(bool, before)) >= 8


def test_a_round_with_one_label_in_ten_wrong_still_helps(tmp_path, unpractised):
    rng = random.Random(1)
    slips = dict(zip(rng.sample(sorted(CARDS), 5), rng.sample(sorted(CARDS), 5), strict=True))
    learn(tmp_path, write_round(tmp_path / "clips", lambda text: slips.get(text, text)))
    assert cards_right(hearing(tmp_path)) > unpractised + 8


@pytest.mark.parametrize("nonsense", ["other cards", "other words"])
def test_a_round_of_nonsense_changes_nothing(state, tmp_path, nonsense):
    rng, before = random.Random(2), hearing(state).builder.newest[1].layer
    words = "banana window elephant pillow yellow monkey garden bottle silly purple".split()
    choices = sorted(CARDS) if nonsense == "other cards" else words
    report = learn(state, write_round(tmp_path / "clips", lambda _: rng.choice(choices)))
    assert not report["kept"]
    assert np.array_equal(hearing(state).builder.newest[1].layer.weights, before.weights)
    assert len(read_manifest(state / "practice/manifest.tsv")) == report["clips"]


def test_bad_clips_are_left_out_and_named(state, tmp_path, capsys):
    good = take("spar fem", VOICES[0], 99)
    clips = {
        "good": good,
        "silent": np.zeros_like(good),
        "clipped": (good * 200).clip(-1, 1),
        "too long": np.tile(good, 6),
        "plainly": timeline(said("ruter ti")),
    }
    for name, samples in clips.items():
        write_wav(tmp_path / f"{name}.wav", samples)
    rows = [f"{name}.wav;spar fem;card:spar 5" for name in clips]
    (tmp_path / "ours.csv").write_text("\n".join(["Path;Text;Meaning", *rows]))
    before = len(read_manifest(state / "practice/manifest.tsv"))
    left_out = {
        each["file"]: each["reason"] for each in learn(state, tmp_path / "ours.csv")["left_out"]
    }
    errors = capsys.readouterr().err
    for name in list(clips)[1:]:
        assert name in left_out.pop(str(tmp_path / f"{name}.wav"))
        assert f"{name}.wav" in errors
    assert not left_out
    assert len(read_manifest(state / "practice/manifest.tsv")) == before + 1


def test_the_same_clips_are_not_added_twice(one_round, state):
    rows = read_manifest(state / "practice/manifest.tsv")
    learn(state, one_round[0])
    assert read_manifest(state / "practice/manifest.tsv") == rows


@pytest.mark.parametrize("cache", [None, b"", b"PK torn"])
def test_the_layer_is_a_cache_that_a_replay_rebuilds_without_writing(state, cache):
    layer = state / "practice/layer.npz"
    layer.unlink() if cache is None else layer.write_bytes(cache)
    before = files(state)
    assert cards_right(hearing(state)) >= 24
    assert files(state) == before


def test_it_learns_again_only_when_the_clips_or_the_pronunciations_change(state, monkeypatch):
    lessons, real = [], learning.Learner.learn
    monkeypatch.setattr(learning.Learner, "learn", lambda *a: lessons.append(1) or real(*a))
    hearing(state)
    assert not lessons
    open_recogniser(Settings(pronunciations={"knekt": ("kneːgt",)}), state)
    next(state.glob("practice/*/*.wav")).unlink()
    hearing(state)
    assert len(lessons) == 2


def test_a_damaged_practice_leaves_the_shipped_hearing_and_says_so(state, capsys):
    (state / "practice/manifest.tsv").write_bytes(b"\x00\x01 torn")
    card = str(CLIPS / "af_bella/spar-fem.opus")
    assert main(["hear", card, "--state-dir", str(state), "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["meaning"] == ["card:spar 5"]
    assert "is damaged" in err
    assert "olsen learn --forget" in err


def test_a_full_disk_is_named_and_loses_nothing(state, tmp_path, monkeypatch, capsys):
    write_wav(tmp_path / "a.wav", take("spar fem", VOICES[0], 98))
    (tmp_path / "m.tsv").write_text("path\ttext\tmeaning\na.wav\tspar fem\tcard:spar 5\n")
    before, replace = files(state), durable.replace

    def full(path, data):
        if path.suffix == ".tsv":
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(path, data)

    monkeypatch.setattr(durable, "replace", full)
    learn(state, tmp_path / "m.tsv", status=1)
    assert "No space left" in capsys.readouterr().err
    assert files(state) == before


def test_past_the_limit_it_refuses_before_it_reads_a_clip(tmp_path, capsys):
    (tmp_path / "a.wav").touch()
    rows = ["a.wav\tspar fem\tcard:spar 5"] * (store.MOST_CLIPS + 1)
    (tmp_path / "m.tsv").write_text("\n".join(["path\ttext\tmeaning", *rows]))
    learn(tmp_path / "state", tmp_path / "m.tsv", status=2)
    assert "the most is 2,000" in capsys.readouterr().err
    assert not (tmp_path / "state").exists()


def test_the_doctor_says_what_was_learned_until_it_is_forgotten(state, capsys):
    doctor = ["doctor", "--only", "practice", "--state-dir", str(state)]
    assert main(doctor) == 0
    assert "has learned 17 words" in capsys.readouterr().out
    assert learn(state, "--forget")["had_any"]
    assert main(doctor) == 0
    assert "nothing has been practised" in capsys.readouterr().out
    assert not files(state)
