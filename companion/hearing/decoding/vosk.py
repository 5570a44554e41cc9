"""Vosk: listens to all that may be speech, finds the pauses, and lists the plain wordings."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from companion.base.errors import MachineFault
from companion.base.samples import RATE, Samples
from companion.base.span import Span
from companion.hearing.decoding.graph import write_graph
from companion.hearing.decoding.libvosk import Model, Stream
from companion.hearing.decoding.nbest import NBest
from companion.hearing.frontend.vad import CHUNK
from companion.hearing.lexicon import Lexicon
from companion.language.automaton import WordGraph
from companion.language.parser import UNKNOWN

LATTICE_BEAM = 8.0  # how far behind the best path a wording is still reported
FRAMES_PER_CHUNK = CHUNK // 160  # that its network takes at a time
# Kaldi waits for 15 frames ahead, and 3 more hold the last window. With so much silence
# first, each chunk of ours completes one of Kaldi's, and no sound lies waiting in it.
_LEAD_IN = (15 + 3) * 160 % CHUNK
_RUN_UP = CHUNK  # before the voice activity, that Vosk still gets
_LONGEST_STREAM = 540 * RATE  # after ten minutes Vosk starts afresh by itself, out of step
_ALTERNATIVES = 10
_NONE = np.zeros(0, np.float32)


@dataclass(frozen=True)
class Utterance:
    """Speech between two pauses."""

    span: Span
    nbest: NBest


class VoskDecoder:
    def __init__(self, folder: Path, graph: WordGraph | None, lexicon: Lexicon) -> None:
        """`graph` takes the place of the folder's own."""
        self._model = _load(folder, graph, lexicon)
        self._excerpts = Stream(self._model, _ALTERNATIVES)
        self.restart(0.0)

    def restart(self, now: float) -> None:
        """The stream starts afresh, at this time."""
        self._withheld = _NONE
        self._open_stream(now)

    def _open_stream(self, now: float) -> None:
        self._stream = Stream(self._model, _ALTERNATIVES)
        self._stream.accept(bytes(2 * _LEAD_IN))
        self._origin = now - _LEAD_IN / RATE  # Vosk's clock does not count what is withheld
        self._fed = _LEAD_IN
        self.is_in_speech = False

    def feed(self, chunk: Samples, is_active: bool) -> Utterance | None:
        """What was said, once a pause has come. Speech that has begun is heard to its end."""
        sound = np.concatenate([self._withheld, chunk])
        if not (is_active or self.is_in_speech):
            self._withheld = sound[-_RUN_UP:]
            self._origin += (len(sound) - len(self._withheld)) / RATE
            return None
        self._withheld = _NONE
        self._fed += len(sound)
        if not self._stream.accept(_pcm(sound)):
            if not self.is_in_speech:
                self.is_in_speech = self._stream.has_words()
            return None
        utterance, self.is_in_speech = self._utterance(self._stream.alternatives()), False
        if self._fed > _LONGEST_STREAM:
            self._open_stream(self._origin + self._fed / RATE)
        return utterance

    def flush(self, rest: Samples) -> Utterance | None:
        """What was being said when the stream broke off, in mid-chunk. Restart it afterwards."""
        if not len(self._withheld):
            self._stream.accept(_pcm(rest))
        self.is_in_speech = False
        return self._utterance(self._stream.alternatives(flush=True))

    def decode(self, samples: Samples) -> NBest:
        """An excerpt as one utterance, pauses and all."""
        self._excerpts.accept(_pcm(samples))
        return _nbest(self._excerpts.alternatives(flush=True))

    def _utterance(self, alternatives: list[dict[str, Any]]) -> Utterance | None:
        words = alternatives[0].get("result") if alternatives else None
        if not words:
            return None
        span = Span(self._origin + words[0]["start"], self._origin + words[-1]["end"])
        return Utterance(span, _nbest(alternatives))


def _nbest(alternatives: list[dict[str, Any]]) -> NBest:
    scores = {tuple(a["text"].split()): a["confidence"] for a in reversed(alternatives)}
    if not scores:
        return NBest({}, -LATTICE_BEAM)
    full = len(alternatives) == _ALTERNATIVES
    unlisted = min(scores.values()) if full else max(scores.values()) - LATTICE_BEAM
    talk = max(scores.pop((UNKNOWN,), unlisted), scores.pop((), unlisted))
    return NBest({words: score - talk for words, score in scores.items()}, unlisted - talk)


def _pcm(samples: Samples) -> bytes:
    return (samples * 32768).clip(-32768, 32767).astype(np.int16).tobytes()


def _load(folder: Path, graph: WordGraph | None, lexicon: Lexicon) -> Model:
    try:
        # With no room for a new graph, the folder's own still finds the utterances.
        with suppress(OSError):
            if graph:
                with tempfile.TemporaryDirectory(prefix="olsen-") as scratch:
                    for part in ("am", "conf"):
                        Path(scratch, part).symlink_to((folder / part).resolve())
                    write_graph(graph, lexicon, Path(scratch, "graph"))
                    return Model(Path(scratch))
        return Model(folder)
    except ValueError as error:
        raise MachineFault(
            f"The speech model in {folder} is damaged. Build or install it again."
        ) from error
