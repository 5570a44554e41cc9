"""The recipe's parts on a few seconds of speech. The full model is never trained here."""

import random

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="the recipe extra is not installed")

import onnxruntime  # noqa: E402
import soundfile  # noqa: E402
from safetensors.torch import save_file  # noqa: E402

from companion.evaluation.manifest import Row, write_manifest  # noqa: E402
from companion.hearing import mel  # noqa: E402
from companion.hearing.encoder_conversion import convert  # noqa: E402
from companion.hearing.first_opinion import FirstOpinion  # noqa: E402
from companion.hearing.speech_model import SpeechModel  # noqa: E402
from companion.language.phones import phones_of  # noqa: E402
from models.recipe import corpus, export, features, human_speech, script, synthesis  # noqa: E402
from models.recipe.clips import read_shard  # noqa: E402
from models.recipe.head import FrozenEncoder, Head  # noqa: E402
from models.recipe.tdnn import Tdnn  # noqa: E402
from models.recipe.training import train  # noqa: E402
from tests.hearing.sounds import said, timeline  # noqa: E402

PHRASES = {"spar fem": "spɑːr fɛm", "ruter ti": "rʉːtər tiː"}


def wave_of(text):
    return timeline(said(text), 1)[: 2 * 16000]


@pytest.fixture(scope="module")
def batch():
    waves = torch.from_numpy(np.stack([wave_of(text) for text in PHRASES]))
    fbank = features.kaldi_fbank(waves * 32768)[:, :198]
    speaking = torch.zeros(fbank.shape[:2], dtype=torch.bool)
    for row, text in zip(speaking, PHRASES, strict=True):
        row[60 : 60 + len(said(text)) // 160] = True
    phones = [list(phones_of(ipa)) for ipa in PHRASES.values()]
    return features.Batch(fbank, phones, speaking, torch.zeros_like(speaking))


def test_a_network_trained_here_is_exported_and_heard_through_vosk(batch, tmp_path):
    torch.manual_seed(0)
    train(Tdnn(), lambda _: batch, 90, tmp_path / "tdnn.pt")
    export.export_vosk(tmp_path / "tdnn.pt", tmp_path / "model")
    vosk = FirstOpinion(tmp_path / "model", SpeechModel(), 0)
    for text in PHRASES:
        margins = vosk.reread(wave_of(text)).margins
        assert max(margins, key=margins.get) == tuple(text.split())


def test_training_goes_on_from_its_checkpoint(batch, tmp_path):
    draws = []
    for steps in (2, 3):
        train(Tdnn(32), lambda rng: draws.append(rng.random()) or batch, steps, tmp_path / "net.pt")
    assert draws == [np.random.default_rng(step).random() for step in (1, 2, 3)]


def small_whisper(path, width=128):
    shapes = {"conv1": (width, 80, 3), "conv2": (width, width, 3), "embed_positions": (1500, width)}
    for layer in ("layers.0.", "layers.1."):
        shapes |= {f"{layer}self_attn.{p}_proj": (width, width) for p in ("q", "k", "v", "out")}
        shapes |= {f"{layer}{norm}_layer_norm": (width,) for norm in ("self_attn", "final")}
        shapes |= {layer + "fc1": (2 * width, width), layer + "fc2": (width, 2 * width)}
    weights = {}
    for name, shape in shapes.items():
        weights[f"model.encoder.{name}.weight"] = torch.randn(shape) * 0.1 + (len(shape) == 1)
        if "k_proj" not in name:
            weights[f"model.encoder.{name}.bias"] = torch.randn(shape[0]) * 0.1
    save_file(weights, path)
    return path


def test_the_device_computes_what_the_head_was_trained_on(tmp_path):
    torch.manual_seed(0)
    weights, head = small_whisper(tmp_path / "whisper.safetensors"), Head(256).eval()
    torch.save({"network": head.state_dict()}, tmp_path / "head.pt")
    export.export_head(tmp_path / "head.pt", tmp_path / "head.onnx")
    bands = mel.log_mel(wave_of("spar fem"))[None]
    encoded = FrozenEncoder(weights, torch.float32)(torch.from_numpy(bands))

    (on_device,) = onnxruntime.InferenceSession(convert(weights)).run(
        None, {"mel": bands.transpose(0, 2, 1)}
    )
    assert np.abs(on_device - encoded.numpy()).mean() < 0.03
    (log_probs,) = onnxruntime.InferenceSession(tmp_path / "head.onnx").run(
        None, {"encoded": encoded.numpy()}
    )
    assert log_probs == pytest.approx(head(encoded).detach().numpy(), abs=0.01)


def test_no_scandinavian_or_test_voice_is_a_source():
    languages = {*human_speech._TUXPAINT_LANGUAGES, *human_speech._KLETTRES_VOICES}
    assert not languages & {"nb", "nn", "no", "sv", "da"}
    assert not set(synthesis.espeak_training_voices()) & set(synthesis.ESPEAK_TEST_VOICES)


def test_a_seed_decides_the_pronunciation():
    def lines(seed):
        rng = random.Random(seed)
        return [script.pronounce("hjerter seks olsen", rng).ipa for _ in range(10)]

    assert lines(1) == lines(1) != lines(2)


def test_a_familys_recordings_become_training_clips(tmp_path):
    soundfile.write(tmp_path / "a.flac", wave_of("spar fem"), 16000)
    write_manifest(tmp_path / "m.tsv", [Row(tmp_path / "a.flac", "Spar 5!", "card:spar 5", "Åse")])
    corpus.add_recordings(tmp_path, tmp_path / "m.tsv")
    (clip,) = read_shard(next(tmp_path.glob("shards/*.npz")))
    assert (clip.phones, clip.source) == (phones_of(PHRASES["spar fem"]), "recorded/Åse")
