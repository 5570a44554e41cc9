"""Rebuilds the shipped models from openly licensed sources: `python -m models.recipe`."""

import companion  # noqa: F401  (turns ONNX Runtime's telemetry off before it loads)
