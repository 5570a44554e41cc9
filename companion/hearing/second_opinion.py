"""Whisper's encoder under our phone head, run on one utterance at a time."""

import os
import time
from pathlib import Path

import numpy as np
import onnxruntime

from companion.hearing.first_opinion import Opinion
from companion.hearing.mel import log_mel
from companion.hearing.search import Search
from companion.hearing.sound import RATE, Samples
from companion.hearing.speech_model import SpeechModel

_SHORTEST = int(0.9 * RATE)
_UNLISTED_BEHIND = 14.0


class SecondOpinion:
    def __init__(self, encoder: Path, head: Path, speech: SpeechModel) -> None:
        options = onnxruntime.SessionOptions()
        # Half the cores, so that listening and the buzzer are never kept waiting.
        options.intra_op_num_threads = max(1, min(2, (os.cpu_count() or 1) // 2))
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # it would keep what the longest utterance needed
        options.log_severity_level = 4
        self._encoder = onnxruntime.InferenceSession(encoder, options)
        self._head = onnxruntime.InferenceSession(head, options)
        self.use(speech)

    def use(self, speech: SpeechModel) -> None:
        self._search = Search(speech)

    def log_probs(self, samples: Samples) -> Samples:
        mel = log_mel(np.pad(samples, (0, max(0, _SHORTEST - len(samples)))))
        (encoded,) = self._encoder.run(None, {"mel": mel.T[None]})
        log_probs: Samples = self._head.run(None, {"encoded": encoded})[0][0]
        return log_probs

    def read(self, samples: Samples) -> Opinion:
        margins = self._search.margins(self.log_probs(samples))
        return Opinion.of(margins, max(margins.values(), default=-30) - _UNLISTED_BEHIND)

    def seconds_for_a_card(self) -> float:
        """Processor time, so that a machine that is busy booting is not taken for a slow one."""
        samples = np.sin(np.arange(int(1.5 * RATE), dtype=np.float32))
        started = time.thread_time()
        self.log_probs(samples)
        return time.thread_time() - started
