"""Synthetic voices that say Norwegian. None of them was made from a Scandinavian recording."""

import io
import json
import random
import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import soundfile

from models.recipe.data import sources
from models.recipe.data.clips import RATE, Wave, frame_power, to_mono_16k
from models.recipe.data.script import Line

# Kept out of training, also as parts of a mix, to measure on.
KOKORO_TEST_VOICES = (
    "af_bella",
    "am_michael",
    "bf_emma",
    "bm_george",
    "ef_dora",
    "hf_beta",
    "im_nicola",
    "pm_alex",
    "af_sky",
    "hm_psi",
)
ESPEAK_TEST_VOICES = ("f4", "m4", "Annie", "edward")
PIPER_TRAINING_VOICE = "en_US-ljspeech-medium"

# A symbol that a voice never met in its own training is swapped for near ones that it did.
_FOR_KOKORO = {"r": "rɾɾɾɾʁ", "ʉ": "yyyu", "ʏ": "y", "ʈ": "tʈ", "g": "ɡ", "ɑ": "ɑɑa", "ç": "çɕʃ"}
_FOR_PIPER = {"r": "ɹɾɹ", "ʉ": "u", "u": "ʊuo", "ø": "ɜ", "œ": "ɜ", "y": "iu", "ʏ": "ɪ", "g": "ɡ"}
_FOR_PIPER |= {"ʈ": "t", "ɖ": "d", "ɳ": "n", "ɽ": "ɾ", "e": "eɛ", "ç": "ʃ", "ʂ": "ʃ", "a": "ɑ"}
_FOR_ESPEAK = dict(zip("ˈˌːɑæɛəɪɔʊøœʏŋʃʂçɽɾɹɳɖʈɡr", "',:AaE@IOUYWyNSSCRRRndtgR", strict=True))
_FOR_ESPEAK["ʉ"] = "u-"

_KOKORO_DURATIONS = "/encoder/Clip_output_0"
_KOKORO_FRAME_S = 0.025


def _respell(ipa: str, table: dict[str, str], rng: random.Random) -> str:
    return "".join(rng.choice(table.get(symbol, symbol)) for symbol in ipa)


def _session(model: Path | bytes) -> onnxruntime.InferenceSession:
    onnxruntime.set_seed(0)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


class Kokoro:
    def __init__(self, work: Path) -> None:
        model = onnx.load(sources.kokoro_file("onnx/model.onnx"))
        (speed,) = (value for value in model.graph.input if value.name == "speed")
        speed.type.tensor_type.shape.dim[0].dim_param = "symbols"  # it divides their durations
        model.graph.output.add().name = _KOKORO_DURATIONS
        self._network = _session(model.SerializeToString())
        tokenizer = json.loads(sources.kokoro_file("tokenizer.json").read_bytes())
        self._codes: dict[str, int] = tokenizer["model"]["vocab"]
        self.styles = {
            path.stem: np.fromfile(path, np.float32).reshape(-1, 256)
            for path in sorted(sources.kokoro_voices(work).glob("*.bin"))
        }

    def training_style(self, rng: random.Random) -> Wave:
        """A new voice between two of the packaged ones."""
        first, second = rng.sample(sorted(set(self.styles) - set(KOKORO_TEST_VOICES)), 2)
        mix = np.float32(rng.uniform(-0.15, 0.5))
        return np.asarray((1 - mix) * self.styles[first] + mix * self.styles[second])

    def say(
        self, lines: Sequence[Line], style: Wave, speed: float, rng: random.Random, *, apart: bool
    ) -> list[Wave]:
        """One wave a line. Lines are said in one go, since every run pays for silent ends.

        Kokoro runs them together. `apart` draws out each line's last syllable, as someone does
        who announces a card.
        """
        codes, stops, stretches = [0], [], [0.8]
        for line in lines:
            spelt = _respell(line.ipa, _FOR_KOKORO, rng) + rng.choice("...!!?") + " "
            codes += [self._codes[symbol] for symbol in spelt if symbol in self._codes]
            stops.append(len(codes) - 2)
            stretches += [1] * (len(codes) - len(stretches))
            # Its sound runs a symbol ahead: the stop is the last phone, the space the next one.
            stretches[-4:] = [rng.uniform(1.1, 1.6)] * 2 + [2.2, 1.2]
        codes[-1] = 0
        stretches[-2:] = [0.8, 0.6]
        speeds = speed / np.array(stretches if apart else [1] * len(codes))
        wave, durations = self._network.run(
            None,
            {
                "input_ids": np.array([codes]),
                "style": style[len(codes) // len(lines)][None],
                "speed": speeds.astype(np.float32),
            },
        )
        wave = to_mono_16k(wave.ravel(), 24000)
        starts = np.cumsum([0, *durations.ravel()]) * _KOKORO_FRAME_S
        cuts = [_quietest(wave, starts[stop] - 0.08, starts[stop + 2] - 0.04) for stop in stops]
        return list(np.split(wave, cuts[:-1]))


def _quietest(wave: Wave, start_s: float, end_s: float) -> int:
    start = int(start_s * RATE)
    return start + int(frame_power(wave[start : int(end_s * RATE)]).argmin()) * 160 + 80


class Piper:
    def __init__(self, voice: str) -> None:
        self._network = _session(sources.piper_file(voice, ".onnx"))
        config = json.loads(sources.piper_file(voice, ".onnx.json").read_bytes())
        self._codes: dict[str, list[int]] = config["phoneme_id_map"]
        self._rate: int = config["audio"]["sample_rate"]

    def say(self, line: Line, rng: random.Random) -> Wave:
        spelt = "^" + _respell(line.ipa, _FOR_PIPER, rng) + rng.choice("..!?") + "$"
        codes = [code for s in spelt if s in self._codes for code in (self._codes[s][0], 0)][:-1]
        scales = [rng.uniform(0.4, 0.85), rng.uniform(0.9, 1.35), rng.uniform(0.5, 1)]
        inputs = {
            "input": np.array([codes]),
            "input_lengths": np.array([len(codes)]),
            "scales": np.array(scales, np.float32),
        }
        return to_mono_16k(self._network.run(None, inputs)[0].ravel(), self._rate)


@cache
def espeak_training_voices() -> list[str]:
    listing = subprocess.check_output(["espeak-ng", "--voices=variant"], text=True)
    return [
        variant
        for variant in sorted(re.findall(r"!v/(\S+)", listing))
        if variant not in ESPEAK_TEST_VOICES
        and not re.search("(?i)robo|demon|whisper|fast|^Mr", variant)
    ]


def espeak_say(line: Line, variant: str, rng: random.Random, *, from_text: bool = False) -> Wave:
    """`from_text` leaves the pronunciation to espeak-ng, faults and all."""
    spelt = "".join(_FOR_ESPEAK.get(symbol, symbol) for symbol in line.ipa.replace(",", "]],[["))
    speed, pitch = rng.randint(115, 190), rng.randint(25, 85)
    command = ["espeak-ng", "-v", f"nb+{variant}", "-s", str(speed), "-p", str(pitch), "--stdout"]
    text = (line.text if from_text else f"[[{spelt}]]") + rng.choice("..!?")
    wav = subprocess.check_output([*command, text])
    return to_mono_16k(*soundfile.read(io.BytesIO(wav), dtype="float32"))
