"""The recipe's parts on a few seconds of speech. The full model is never trained here."""

import random

import numpy as np
import pytest

pytest.importorskip("torch", reason="the recipe extra is not installed")

import soundfile
import torch
from safetensors.torch import save_file

from companion.base.errors import BadInput
from companion.clips.manifest import Row, write_manifest
from companion.hearing.decoder import Decoder
from companion.hearing.decoding.ctc import CtcNetwork
from companion.hearing.decoding.nbest import NBest, NBests
from companion.hearing.decoding.vosk import VoskDecoder
from companion.hearing.frontend import mel, vad
from companion.hearing.fusion import Context, Decision
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import CTC_NETWORK, SHIPPED, VOSK
from companion.language.grammar import Grammar
from companion.language.lexicon import entries
from companion.language.parser import parse
from companion.language.phones import phones_of
from models.recipe.augment import features, microphones
from models.recipe.augment.scenes import Scene
from models.recipe.cache import cached
from models.recipe.data import corpus, human_speech, open_corpus, script, synthesis
from models.recipe.data.clips import read_shard
from models.recipe.export import vosk_folder, whisper_onnx
from models.recipe.fit.trials import Trial
from models.recipe.fit.weights import fit
from models.recipe.networks import runs, vad_network, vad_training, whisper
from models.recipe.networks.muon import Muon
from models.recipe.networks.tdnn import Tdnn
from models.recipe.networks.training import train, validation_loss
from tests.hearing.sounds import needs_espeak, said, timeline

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


def optimisers(network, rate=4e-3):
    matrices = [p for p in network.parameters() if p.ndim == 2]
    others = [p for p in network.parameters() if p.ndim != 2]
    return [Muon(matrices, rate), torch.optim.AdamW(others, rate)]


@pytest.mark.slow
def test_a_network_trained_here_is_exported_and_heard_through_vosk(batch, tmp_path):
    torch.manual_seed(0)
    network = Tdnn(96)
    train(network, optimisers(network), lambda _: batch, [batch], 150, tmp_path / "tdnn.pt")
    vosk_folder.write(network, tmp_path / "model")
    vosk = VoskDecoder(tmp_path / "model", None, Lexicon())
    for text in PHRASES:
        margins = vosk.decode(wave_of(text)).margins
        assert max(margins, key=margins.get) == tuple(text.split())


class CardsInHiss:
    def scene(self, length, rng, longest_gap_s):
        wave, speaking, card = (
            rng.normal(0, 100, length),
            np.zeros(length // 160, bool),
            said("spar fem"),
        )
        at = rng.integers((length - len(card)) // 160)
        wave[at * 160 :][: len(card)] += card * 32768
        speaking[at:][: len(card) // 160] = True
        return Scene(wave.astype(np.float32), [], speaking, np.zeros_like(speaking))


@pytest.mark.slow
def test_a_vad_trained_here_is_exported_and_tells_speech_from_hiss(tmp_path):
    vad_training.train(CardsInHiss(), CardsInHiss(), 60, tmp_path / "vad.onnx")
    scene = CardsInHiss().scene(40 * vad.CHUNK, np.random.default_rng(99), 0)
    on_device, speaking = vad.Vad(tmp_path / "vad.onnx"), scene.speaking.reshape(40, -1).all(1)
    active = np.array([on_device.is_active(x / 32768) for x in scene.wave.reshape(40, -1)])
    assert active[speaking].all()
    assert active[~speaking].mean() < 0.3


def test_the_vad_gives_the_same_a_chunk_at_a_time_as_in_training():
    torch.manual_seed(0)
    network, state = vad_network.Network().eval(), torch.zeros(1, vad.STATE + 1)
    bands = torch.tensor(vad.log_bands(wave_of("spar fem")[: 16 * vad.CHUNK].reshape(1, 16, -1)))
    whole, _ = network(bands, state)
    for number in range(16):
        odds, state = network(bands[:, [number]], state)
        assert odds.item() == pytest.approx(whole[0, number].item(), abs=1e-5)


def test_training_goes_on_from_its_checkpoint(batch, tmp_path):
    draws = []
    for steps in (2, 3):
        network = Tdnn(32)
        draw = lambda rng: draws.append(rng) or batch  # noqa: E731
        train(network, optimisers(network), draw, [batch], steps, tmp_path / "net.pt")
    assert len(draws) == 3


def test_weights_that_do_worse_on_held_out_speech_are_not_kept(batch, tmp_path):
    network = vosk_folder.read(SHIPPED / VOSK)
    before = validation_loss(network, [batch])
    train(network, optimisers(network, 30), lambda _: batch, [batch], 3, tmp_path / "net.pt")
    ruined = Tdnn()
    ruined.load_state_dict(torch.load(tmp_path / "net.pt")["network"])
    assert validation_loss(network, [batch]) == before < validation_loss(ruined, [batch])


def test_the_shipped_networks_are_read_back_whole(tmp_path):
    vosk_folder.write(vosk_folder.read(SHIPPED / VOSK), tmp_path)
    wave = wave_of("spar fem")
    again, first = (
        VoskDecoder(f, None, Lexicon()).decode(wave).margins for f in (tmp_path, SHIPPED / VOSK)
    )
    assert again == pytest.approx(first, abs=0.05)

    network = whisper.PhoneWhisper(whisper_onnx.read(SHIPPED / CTC_NETWORK)).eval()
    in_torch = network(torch.from_numpy(mel.log_mel(wave, network.bands))[None])[0]
    on_device = CtcNetwork(SHIPPED / CTC_NETWORK).run(wave)[0]
    assert np.exp(on_device) == pytest.approx(in_torch.exp().detach().numpy(), abs=0.1)


def test_each_batch_is_learned_from_twice_and_not_in_a_row(monkeypatch):
    monkeypatch.setattr(runs, "_WAITING_BATCHES", 3)
    fresh = iter(range(99))
    next_batch = runs._each_twice(lambda _: next(fresh))
    assert [next_batch(None) for _ in range(8)] == [0, 1, 2, 0, 3, 1, 4, 2]


@pytest.mark.parametrize("bands", [80, 128])
def test_any_whisper_encoder_runs_on_the_device_as_in_training(tmp_path, bands):
    torch.manual_seed(0)
    encoder = whisper.Encoder(bands, 128, 2).state_dict()
    weights = {f"model.encoder.{name}": tensor for name, tensor in encoder.items()}
    weights["model.encoder.embed_positions.weight"] = torch.randn(1500, 128) / 4
    save_file(weights | {"model.decoder.bias": torch.zeros(3)}, tmp_path / "model.safetensors")
    network = whisper.PhoneWhisper(whisper.published_weights(tmp_path)).eval()
    whisper_onnx.write(network, tmp_path / "network.onnx")

    wave = wave_of("spar fem")[:-500]
    in_torch = network(torch.from_numpy(mel.log_mel(wave, bands))[None])[0].detach().numpy()
    error = CtcNetwork(tmp_path / "network.onnx").run(wave)[0] - in_torch
    assert np.abs(error).mean() < in_torch.std(0).mean() / 10


def test_only_a_published_encoder_is_tuned_hard_and_drawn_back(batch, tmp_path, monkeypatch):
    def moved(network, optimisers, *_):
        rates.append(optimisers[0].param_groups[0]["lr"])
        network.encoder.conv1.bias.data += 3

    monkeypatch.setattr(runs, "_batch", lambda *_: batch)
    monkeypatch.setattr(runs, "train", moved)
    encoder = whisper.Encoder(40, 64, 1).state_dict()
    weights, rates = {f"encoder.{name}": tensor for name, tensor in encoder.items()}, []
    for distance in (3 * 2 / 3 + 3, 3):
        network = whisper.PhoneWhisper(weights)
        runs.train_whisper(network, None, None, 10, tmp_path / "net.pt")
        before, weights = weights, network.state_dict()
        change = weights["encoder.conv1.bias"] - before["encoder.conv1.bias"]
        assert change.numpy() == pytest.approx(distance, abs=1e-4)
    assert rates[0] > rates[1] == rates[2]


def test_a_folder_with_no_encoder_or_no_corpus_is_refused(tmp_path):
    with pytest.raises(BadInput, match="has no Whisper encoder"):
        whisper.published_weights(tmp_path)
    with pytest.raises(BadInput, match="is no corpus"):
        open_corpus.speech_table(tmp_path)


def test_the_weights_learn_where_moves_end_and_talk_begins():
    rng, words = np.random.default_rng(0), ("spar", "fem")

    def trial(margin, meanings=()):
        nbest = NBest({words: margin}, margin - 8)
        return Trial("", meanings, NBests(nbest, nbest), lexicon)

    def is_taken(margin, boundary):
        heard = [trial(x) for x in rng.normal(boundary - 2, 1, 100)]
        heard += [trial(x, parse("spar fem").meanings) for x in rng.normal(boundary + 2, 1, 100)]
        decoder = Decoder(Grammar(), lexicon, fit(heard), None)
        return decoder.posterior(trial(margin).nbests, Context()).decision is Decision.TAKE

    lexicon = Lexicon()
    assert is_taken(1, boundary=-2)
    assert not is_taken(1, boundary=4)


def test_a_cache_is_reused_only_while_its_inputs_are_the_same(tmp_path):
    made, source = [], tmp_path / "corpus"
    source.mkdir()
    for content, steps in (("a", 1), ("a", 1), ("b", 1), ("b", 2)):
        (source / "speech.tsv").write_text(content)
        cached(tmp_path / "kept.txt", lambda path: made.append(path.touch()), source, steps)
    assert len(made) == 3


def test_a_late_gate_leaves_exact_zeros_and_cuts_the_first_sound():
    wave = timeline(said("spar fem")) / np.float32(0.05)
    gated = microphones._gated(wave, np.random.default_rng(0))
    assert not gated[: int(0.6 * 16000)].any()
    assert 0.8 < (gated @ gated) / (wave @ wave) < 1


def test_no_scandinavian_or_test_voice_is_a_debian_or_synthetic_source():
    languages = {*human_speech._TUXPAINT_LANGUAGES, *human_speech._KLETTRES_VOICES}
    assert not languages & {"nb", "nn", "no", "sv", "da"}
    assert not set(synthesis.espeak_training_voices()) & set(synthesis.ESPEAK_TEST_VOICES)


def test_a_seed_decides_the_pronunciation():
    def lines(seed):
        rng = random.Random(seed)
        return [script.pronounce("hjerter seks olsen", rng).ipa for _ in range(10)]

    assert lines(1) == lines(1) != lines(2)


def test_seldom_said_lines_hold_most_names_and_words():
    rng = random.Random(0)
    words = {word for _ in range(3000) for word in script.seldom_said_line(rng).text.split()}
    assert len(words & entries().keys()) > 0.9 * len(entries())


def test_a_familys_recordings_become_training_clips(tmp_path):
    soundfile.write(tmp_path / "a.flac", wave_of("spar fem"), 16000)
    write_manifest(tmp_path / "m.tsv", [Row(tmp_path / "a.flac", "Spar 5!", "card:spar 5", "Åse")])
    (clip,) = read_shard(corpus.recorded_shard(tmp_path, tmp_path / "m.tsv"))
    assert (clip.phones, clip.source) == (phones_of(PHRASES["spar fem"]), "recorded/Åse")


@needs_espeak
@pytest.mark.parametrize(
    ("table", "lines", "audio"),
    [
        (
            "validated.tsv",
            ["client_id\tpath\tsentence\tlocale", 'c1\ta.mp3\t"Spar fem.\tnn-NO'],
            "clips/a.mp3",
        ),
        (
            "speech.tsv",
            ["path\tstart\tlength\ttext\tlanguage\tspeaker", "a.flac\t0\t32000\tSpar fem\tnb\tc1"],
            "a.flac",
        ),
    ],
)
def test_a_corpus_in_either_format_becomes_training_clips(tmp_path, table, lines, audio):
    (folder := tmp_path / "common-voice").joinpath("clips").mkdir(parents=True)
    soundfile.write(folder / audio, wave_of("spar fem"), 16000)
    (folder / table).write_text("\r\n".join([*lines, "", ""]), encoding="utf-8-sig")
    (clip,) = read_shard(corpus.open_shard(tmp_path, folder))
    assert clip.phones == phones_of(PHRASES["spar fem"])
    assert clip.source == "norwegian/common-voice/c1"
