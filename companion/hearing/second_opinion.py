"""Whisper's encoder, tuned to give phones, run on one utterance at a time."""

import os
import time
from pathlib import Path

import numpy as np

from companion.base.errors import MachineFault
from companion.base.samples import RATE, Samples
from companion.hearing.mel import log_mel

_SHORTEST = int(0.9 * RATE)


class SecondOpinion:
    def __init__(self, network: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Half the cores, so that listening and the buzzer are never kept waiting.
        options.intra_op_num_threads = max(1, min(2, (os.cpu_count() or 1) // 2))
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.enable_cpu_mem_arena = False  # it would keep what the longest utterance needed
        options.log_severity_level = 4
        try:
            self._network = onnxruntime.InferenceSession(network, options)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise MachineFault(
                f"the second opinion in {network} is missing or damaged; install it again"
            ) from error
        self._bands: int = self._network.get_inputs()[0].shape[2]

    def log_probs(self, samples: Samples) -> Samples:
        mel = log_mel(np.pad(samples, (0, max(0, _SHORTEST - len(samples)))), self._bands)
        log_probs: Samples = self._network.run(None, {"mel": mel[None]})[0][0]
        return log_probs

    def seconds_for_a_card(self) -> float:
        """Processor time, so that a machine that is busy booting is not taken for a slow one."""
        samples = np.sin(np.arange(int(1.5 * RATE), dtype=np.float32))
        started = time.thread_time()
        self.log_probs(samples)
        return time.thread_time() - started
