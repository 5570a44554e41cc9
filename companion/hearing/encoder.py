"""Whisper's encoder: which file it comes from, and where the converted one is kept."""

from pathlib import Path

from companion.base import durable

HUB_REPO = "openai/whisper-base"
HUB_REVISION = "e37978b90ca9030d5170a5c07aadb050351a65bb"
HUB_FILE = "model.safetensors"
SHA256 = "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"


def location(models_dir: Path) -> Path:
    """The name holds the conversion's version: a head fits only its own encoder."""
    return models_dir / "whisper-base-encoder-v1.onnx"


def is_installed(models_dir: Path) -> bool:
    return location(models_dir).is_file()


def install(weights: Path, models_dir: Path) -> None:
    from companion.hearing.encoder_conversion import convert

    models_dir.mkdir(parents=True, exist_ok=True)
    durable.replace(location(models_dir), convert(weights))
