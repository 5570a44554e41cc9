import filecmp
import json
import shutil
from pathlib import Path

import pytest
import vosk

from companion.base.errors import MachineFault
from companion.base.samples import RATE
from companion.hearing import ear as ear_module
from companion.hearing import thresholds
from companion.hearing.ear import Ear
from companion.hearing.graph import write_graph
from companion.hearing.shipped import VOSK_MODEL
from companion.language.automaton import WordGraph
from companion.language.grammar import Grammar
from tests.hearing.sounds import meanings, said, timeline


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(VOSK_MODEL, tmp_path / "vosk-nb")


def test_stock_vosk_loads_the_model_and_hears_a_card():
    recogniser = vosk.KaldiRecognizer(vosk.Model(str(VOSK_MODEL)), RATE)
    recogniser.AcceptWaveform((timeline(said("spar fem")) * 32767).astype("<i2").tobytes())
    assert json.loads(recogniser.FinalResult())["text"] == "spar fem"


def test_the_shipped_graph_is_that_of_the_phrases_and_lexicon(tmp_path):
    write_graph(Grammar().word_graph, tmp_path)
    for name in ("HCLG.fst", "words.txt"):
        same = filecmp.cmp(tmp_path / name, VOSK_MODEL / "graph" / name, shallow=False)
        assert same, "run `python -m models.recipe graph`"


def test_the_vosk_model_is_at_most_20_mb():
    assert sum(path.stat().st_size for path in VOSK_MODEL.rglob("*")) <= 20_000_000


@pytest.mark.parametrize("second_opinion", ["off", "on"])
def test_a_folder_with_no_thresholds_and_older_phrases_hears_todays(folder, second_opinion):
    """As the recipe of version 0.1 wrote it."""
    (folder / thresholds.FILE).unlink()
    only_pass = WordGraph(({"pass": 1}, {}), frozenset({1}), 0, frozenset({1}))
    write_graph(only_pass, folder / "graph")
    assert meanings(Ear(second_opinion, folder), timeline(said("spar fem"))) == ["card:spar 5"]


@pytest.mark.parametrize("second_opinion", ["off", "on"])
@pytest.mark.parametrize("release", ["0.2", "0.3", "0.4"])
def test_released_thresholds_open_whole_and_hear_a_card(folder, second_opinion, release):
    older = Path(__file__).with_name(f"thresholds-{release}.json")
    shutil.copy(older, folder / thresholds.FILE)
    read = vars(thresholds.Thresholds.read(folder))
    for name, weights in read.items():
        assert json.loads(older.read_bytes())[name].items() <= weights.items()
    assert meanings(Ear(second_opinion, folder), timeline(said("spar fem"))) == ["card:spar 5"]


def test_a_folders_own_thresholds_are_used(folder):
    weights = thresholds.Thresholds.read(folder)
    weights.vosk_alone["card"] = -100
    weights.write(folder)
    assert meanings(Ear("off", folder), timeline(said("spar fem"))) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("am/final.mdl", None, r"is missing: no am/final\.mdl"),
        ("am/final.mdl", b"\0B<Trans", "is damaged"),
        (thresholds.FILE, b'{"version": 1, "vosk_alone": {}}', "thresholds.json is missing or dam"),
        (thresholds.FILE, b'{"version": 2}', "from a later Olsen"),
    ],
)
def test_a_missing_or_damaged_model_gets_a_clear_message(folder, name, content, message):
    (folder / name).write_bytes(content) if content else (folder / name).unlink()
    with pytest.raises(MachineFault, match=message):
        Ear("off", folder)


def test_a_damaged_second_opinion_leaves_vosk_alone_and_says_why(folder):
    (own := folder.with_name("second-opinion")).mkdir()
    (own / "network.onnx").write_bytes(b"torn")
    ear = Ear("auto", folder)
    assert f"{own}/network.onnx is missing or damaged" in ear.second_opinion_absent
    assert meanings(ear, timeline(said("spar fem"))) == ["card:spar 5"]


def test_a_slow_machine_runs_on_vosk_alone_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr(ear_module, "SLOWEST_SECOND_OPINION_S", 0)
    assert "too slow" in Ear().second_opinion_absent
    assert Ear("on").second_opinion
