"""How ONNX Runtime is to run hearing's networks."""

from pathlib import Path

import onnxruntime


def open_network(path: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # it would keep what the longest utterance needed
    options.log_severity_level = 4
    if not _has_vnni():  # such an x86 overflows on signed weights; on a Pi this changes nothing
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(path, options)


def _has_vnni() -> bool:
    return "vnni" in Path("/proc/cpuinfo").read_text()
