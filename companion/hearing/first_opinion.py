"""Vosk: listens all the time, finds the utterances and proposes readings."""

import json
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from companion.base.errors import MachineFault
from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.hearing.gate import Gate
from companion.hearing.graph import write_graph
from companion.hearing.speech_model import Opinion
from companion.language.automaton import WordGraph
from companion.language.parser import UNKNOWN

LATTICE_BEAM = 8.0  # how far behind the best path a reading is still reported
_ALTERNATIVES = 10
_RUN_UP = RATE // 5  # samples before the gate opens that Vosk still gets
_NEEDED_FILES = ("am/final.mdl", "conf/model.conf", "conf/fbank.conf", "graph/HCLG.fst")
_CURE = "Install olsen-companion again, or correct the model's path in the settings."


@dataclass(frozen=True)
class Utterance:
    span: Span
    opinion: Opinion


class FirstOpinion:
    def __init__(self, folder: Path, graph: WordGraph | None = None) -> None:
        """`graph` takes the place of the folder's own."""
        self._model = _load(folder, graph)
        self._stream, self._excerpts = self._recogniser(), self._recogniser()
        self._origin = 0.0  # Vosk's clock does not count what is withheld from it
        self._gate = Gate()
        self._withheld = np.zeros(0, np.float32)
        self._in_speech = False

    def begin_at(self, now: float) -> None:
        """The stream starts afresh, at this time."""
        self._stream, self._origin = self._recogniser(), now

    def _recogniser(self) -> Any:
        import vosk

        recogniser = vosk.KaldiRecognizer(self._model, RATE)
        recogniser.SetMaxAlternatives(_ALTERNATIVES)
        recogniser.SetWords(True)
        return recogniser

    def feed(self, samples: Samples) -> tuple[bool, Utterance | None]:
        """Whether Vosk came to a pause, and the utterance before it if there was one."""
        is_lively = self._gate.is_open(samples)
        samples = np.concatenate([self._withheld, samples])
        if not is_lively and not self.hears_speech():
            self._withheld = samples[-_RUN_UP:]
            self._origin += (len(samples) - len(self._withheld)) / RATE
            return False, None
        self._withheld = samples[:0]
        if not self._stream.AcceptWaveform(_pcm(samples)):
            self._in_speech = self._in_speech or bool(
                json.loads(self._stream.PartialResult())["partial"]
            )
            return False, None
        self._in_speech = False
        return True, self._utterance(self._stream.Result())

    def finish(self) -> Utterance | None:
        utterance = self._utterance(self._stream.FinalResult())
        self._origin += len(self._withheld) / RATE
        self._withheld, self._gate, self._in_speech = self._withheld[:0], Gate(), False
        return utterance

    def hears_speech(self) -> bool:
        return self._in_speech

    def reread(self, samples: Samples) -> Opinion:
        """The opinion on an excerpt as one utterance, pauses and all."""
        self._excerpts.AcceptWaveform(_pcm(samples))
        return _opinion(json.loads(self._excerpts.FinalResult()).get("alternatives", []))

    def _utterance(self, result: str) -> Utterance | None:
        alternatives = json.loads(result).get("alternatives", [])
        words = alternatives[0].get("result") if alternatives else None
        if not words:
            return None
        span = Span(self._origin + words[0]["start"], self._origin + words[-1]["end"])
        return Utterance(span, _opinion(alternatives))


def _opinion(alternatives: list[dict[str, Any]]) -> Opinion:
    scores = {tuple(a["text"].split()): a["confidence"] for a in reversed(alternatives)}
    if not scores:
        return Opinion({}, -LATTICE_BEAM)
    full = len(alternatives) == _ALTERNATIVES
    unlisted = min(scores.values()) if full else max(scores.values()) - LATTICE_BEAM
    talk = max(scores.pop((UNKNOWN,), unlisted), scores.pop((), unlisted))
    return Opinion({words: score - talk for words, score in scores.items()}, unlisted - talk)


def _pcm(samples: Samples) -> bytes:
    return (samples * 32768).clip(-32768, 32767).astype(np.int16).tobytes()


def _load(folder: Path, graph: WordGraph | None) -> Any:
    try:
        import vosk
    except OSError as error:
        raise MachineFault(
            f"Vosk cannot start: {error}. It needs a 64-bit system and the package libatomic1."
        ) from error
    for name in _NEEDED_FILES:
        if not (folder / name).is_file():
            raise MachineFault(f"The speech model in {folder} is missing: no {name}. {_CURE}")
    vosk.SetLogLevel(-3)
    try:
        # With no room for a new graph, the folder's own still hears all but the names.
        with suppress(OSError):
            if graph:
                with tempfile.TemporaryDirectory(prefix="olsen-") as scratch:
                    for part in ("am", "conf"):
                        Path(scratch, part).symlink_to((folder / part).resolve())
                    write_graph(graph, Path(scratch, "graph"))
                    return vosk.Model(scratch)
        return vosk.Model(str(folder))
    except Exception as error:  # Vosk raises nothing narrower
        raise MachineFault(f"The speech model in {folder} is damaged. {_CURE}") from error
