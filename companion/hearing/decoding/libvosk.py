"""Vosk's C interface. Its Python module would load an HTTP client too, which takes 12 MB."""

import ctypes
import json
from ctypes import c_char_p, c_float, c_int, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from weakref import finalize

from companion.base.errors import MachineFault
from companion.base.samples import RATE

_SIGNATURES: dict[str, tuple[Any, ...]] = {  # what each returns, and then what it takes
    "set_log_level": (None, c_int),
    "model_new": (c_void_p, c_char_p),
    "model_free": (None, c_void_p),
    "recognizer_new": (c_void_p, c_void_p, c_float),
    "recognizer_free": (None, c_void_p),
    "recognizer_set_max_alternatives": (None, c_void_p, c_int),
    "recognizer_set_words": (None, c_void_p, c_int),
    "recognizer_accept_waveform": (c_int, c_void_p, c_char_p, c_int),
    "recognizer_partial_result": (c_char_p, c_void_p),
    "recognizer_result": (c_char_p, c_void_p),
    "recognizer_final_result": (c_char_p, c_void_p),
}


@cache
def _library() -> ctypes.CDLL:
    if not ((package := find_spec("vosk")) and package.origin):
        raise MachineFault("The package vosk is missing. Install olsen-companion again.")
    try:
        library = ctypes.CDLL(str(Path(package.origin).with_name("libvosk.so")))
    except OSError as error:
        raise MachineFault(
            f"Vosk cannot start: {error}. It needs a 64-bit system and the package libatomic1."
        ) from error
    for name, (returns, *takes) in _SIGNATURES.items():
        function = getattr(library, f"vosk_{name}")
        function.restype, function.argtypes = returns, takes
    library.vosk_set_log_level(-3)
    return library


class Model:
    def __init__(self, folder: Path) -> None:
        """Raises ValueError if Vosk cannot read the folder."""
        self.handle = _library().vosk_model_new(bytes(folder))
        if not self.handle:
            raise ValueError(folder)
        finalize(self, _library().vosk_model_free, self.handle).atexit = False


class Stream:
    def __init__(self, model: Model, alternatives: int) -> None:
        self._vosk = vosk = _library()
        self._handle = vosk.vosk_recognizer_new(model.handle, RATE)
        if not self._handle:
            raise MemoryError("Vosk could not start a stream")
        finalize(self, vosk.vosk_recognizer_free, self._handle).atexit = False
        vosk.vosk_recognizer_set_max_alternatives(self._handle, alternatives)
        vosk.vosk_recognizer_set_words(self._handle, 1)

    def accept(self, pcm: bytes) -> bool:
        """Returns whether an utterance has ended."""
        if (ended := self._vosk.vosk_recognizer_accept_waveform(self._handle, pcm, len(pcm))) < 0:
            raise RuntimeError("Vosk could not take the sound")
        return bool(ended)

    def has_words(self) -> bool:
        return bool(json.loads(self._vosk.vosk_recognizer_partial_result(self._handle))["partial"])

    def alternatives(self, *, flush: bool = False) -> list[dict[str, Any]]:
        """Of the utterance that has ended, or with `flush` of all that is left."""
        vosk = self._vosk
        result = vosk.vosk_recognizer_final_result if flush else vosk.vosk_recognizer_result
        return list(json.loads(result(self._handle)).get("alternatives", []))
