"""A referee for Vri Åtter. The `olsen` command is the public interface; these modules are not."""

import os

# Nothing may leave the device, and ONNX Runtime reports its use unless this is set as it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# OpenBLAS would keep a thread spinning on each core, for products too small to share out.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
