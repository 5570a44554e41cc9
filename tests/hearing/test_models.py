import filecmp
import json
import shutil

import pytest
import vosk

from companion.base.errors import MachineFault
from companion.base.samples import RATE
from companion.hearing import inference
from companion.hearing.decoding.ctc import CtcNetwork
from companion.hearing.decoding.graph import write_graph
from companion.hearing.features import Feature
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import BACKGROUND, CTC_NETWORK, MANIFEST, SHIPPED, VOSK, ModelFolder
from companion.hearing.recogniser import Recogniser
from companion.language.automaton import WordGraph
from companion.language.grammar import Grammar
from tests.hearing.sounds import meanings, said, timeline

VOSK_MODEL = SHIPPED / VOSK


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "models", ignore=shutil.ignore_patterns("recipe"))


def hears(folder):
    recogniser = Recogniser(ModelFolder.open(folder / VOSK), second_opinion=False)
    return meanings(recogniser, timeline(said("spar fem")))


def test_stock_vosk_loads_the_model_and_hears_a_card():
    recogniser = vosk.KaldiRecognizer(vosk.Model(str(VOSK_MODEL)), RATE)
    recogniser.AcceptWaveform((timeline(said("spar fem")) * 32767).astype("<i2").tobytes())
    assert json.loads(recogniser.FinalResult())["text"] == "spar fem"


def test_the_shipped_graph_is_that_of_the_phrases_and_lexicon(tmp_path):
    write_graph(Grammar().word_graph, Lexicon(), tmp_path)
    for name in ("HCLG.fst", "words.txt"):
        same = filecmp.cmp(tmp_path / name, VOSK_MODEL / "graph" / name, shallow=False)
        assert same, "run `python -m models.recipe graph`"


def test_the_vosk_model_is_at_most_20_mb():
    assert sum(path.stat().st_size for path in VOSK_MODEL.rglob("*")) <= 20_000_000


def test_a_folder_built_for_other_phrases_hears_todays(folder):
    only_pass = WordGraph(({"pass": 1}, {}), frozenset({1}), 0, frozenset({1}))
    write_graph(only_pass, Lexicon(), folder / VOSK / "graph")
    assert hears(folder) == ["card:spar 5"]


def test_a_folders_own_weights_are_used(folder):
    models = ModelFolder.open(folder / VOSK)
    models.weights.vosk[Feature.CARD] = -100
    models.write_manifest()
    assert hears(folder) == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (f"{VOSK}/am/final.mdl", None, r"final\.mdl is missing or damaged"),
        (f"{VOSK}/am/final.mdl", b"\0B<Trans", r"final\.mdl is missing or damaged"),
        (CTC_NETWORK, b"torn", r"network\.onnx is missing or damaged"),
        (BACKGROUND, None, r"background\.npz is missing or damaged"),
        (MANIFEST, None, "no manifest.json"),  # as the folders of earlier releases are
        (MANIFEST, b'{"version": 1, "weights": {}}', "no manifest.json"),
        (MANIFEST, b'{"version": 2}', "no manifest.json"),
    ],
)
def test_a_folder_that_is_not_whole_is_refused_with_its_cure(folder, name, content, message):
    (folder / name).write_bytes(content) if content else (folder / name).unlink()
    with pytest.raises(MachineFault, match=f"{message}.*python -m models.recipe --out {folder}"):
        hears(folder)


def test_the_second_opinion_is_the_same_with_and_without_dot_product_instructions(monkeypatch):
    wave = timeline(said("spar fem"))
    as_this_machine_can = CtcNetwork(SHIPPED / CTC_NETWORK).run(wave)[0]
    monkeypatch.setattr(inference, "_has_vnni", lambda: False)
    assert (CtcNetwork(SHIPPED / CTC_NETWORK).run(wave)[0] == as_this_machine_can).all()
