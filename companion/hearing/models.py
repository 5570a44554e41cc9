"""A model folder: four networks, and a manifest with their digests and the fusion's weights."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from companion.base.errors import MachineFault
from companion.hearing.features import Feature
from companion.hearing.fusion import FusionWeights

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside the package when installed from a wheel, beside it in a checkout.
SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"

MANIFEST = "manifest.json"
VOSK = "vosk-nb"
CTC_NETWORK = "second-opinion/network.onnx"
BACKGROUND = "second-opinion/background.npz"
SPEAKER_NETWORK = "voice-print/network.onnx"
VAD_NETWORK = "vad/network.onnx"
_DIGESTED = (VAD_NETWORK, f"{VOSK}/am/final.mdl", CTC_NETWORK, BACKGROUND, SPEAKER_NETWORK)
_VERSION = 1


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    digests: dict[str, str]  # of the files that the weights were fitted with
    weights: FusionWeights

    @classmethod
    def open(cls, vosk_model: Path | None = None) -> "ModelFolder":
        """The folder around `vosk_model`, or the shipped one. It is whole, or it is refused."""
        path = vosk_model.resolve().parent if vosk_model else SHIPPED
        cure = (
            f"Rebuild it with `python -m models.recipe --out {path}`, "
            "or remove vosk_model from the settings."
            if vosk_model
            else "Install olsen-companion again."
        )
        if vosk_model and not vosk_model.is_dir():
            raise MachineFault(f"The speech model in {vosk_model} is missing. {cure}")
        try:
            stored = json.loads((path / MANIFEST).read_bytes())
            if stored["version"] != _VERSION:
                raise ValueError
            weights = {
                name: {feature: float(each.pop(feature, 0)) for feature in Feature}
                for name, each in stored["weights"].items()
            }
            if any(stored["weights"].values()):
                raise ValueError
            folder = cls(path, dict(stored["digests"]), FusionWeights(**weights))
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise MachineFault(
                f"The models in {path} have no {MANIFEST} that this release can read. {cure}"
            ) from error
        for name in _DIGESTED:
            if not (path / name).is_file() or _digest(path / name) != folder.digests.get(name):
                raise MachineFault(f"{path / name} is missing or damaged. {cure}")
        return folder

    @classmethod
    def of(cls, path: Path, weights: FusionWeights) -> "ModelFolder":
        """The networks that are there now."""
        return cls(path, {name: _digest(path / name) for name in _DIGESTED}, weights)

    def write_manifest(self) -> None:
        weights = {
            name: {feature: weight for feature, weight in each.items() if weight}
            for name, each in vars(self.weights).items()
        }
        stored = {"version": _VERSION, "digests": self.digests, "weights": weights}
        (self.path / MANIFEST).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
