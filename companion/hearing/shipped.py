"""Where the models that ship with the program are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package when installed from a wheel, beside it in a checkout.
_MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"

VOSK_MODEL = _MODELS / "vosk-nb"
SECOND_OPINION = _MODELS / "second-opinion/network.onnx"
