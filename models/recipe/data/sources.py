"""Fetches what the recipe is made from: Debian packages and speech synthesisers."""

import hashlib
import subprocess
from pathlib import Path

from huggingface_hub import hf_hub_download

_ASTERISK = [f"asterisk-core-sounds-{language}" for language in ("en", "es", "fr", "it", "ru")]
DEBIAN_PACKAGES = [
    *_ASTERISK,
    *(f"{package}-g722" for package in _ASTERISK),
    "festvox-ru",
    "fillets-ng-data",
    "fillets-ng-data-cs",
    "fillets-ng-data-nl",
    "hydrogen-data",
    "klettres-data",
    "minetest-data",
    "tuxpaint-stamps-default",
    "wnorwegian",
]
_KOKORO = ("onnx-community/Kokoro-82M-v1.0-ONNX", "1939ad2a8e416c0acfeecc08a694d14ef25f2231")
_PIPER = ("rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413")
_WHISPER = ("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb")
_KOKORO_VOICES = "kokoro-js@1.2.1"
_KOKORO_VOICES_SHA256 = "1f0d0383ef0349af0bd9440d81dc12abbea3a5392eb645283eda876f537f5860"


def debian_share(work: Path) -> Path:
    """usr/share of the packages, unpacked under `work` and not installed."""
    root = work / "debian"
    done = root / "unpacked"
    if not done.exists():
        root.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", *DEBIAN_PACKAGES], cwd=root, check=True)
        for package in sorted(root.glob("*.deb")):
            subprocess.run(["dpkg-deb", "--extract", package, root], check=True)
            package.unlink()
        done.touch()
    return root / "usr/share"


def kokoro_file(name: str) -> Path:
    return Path(hf_hub_download(_KOKORO[0], name, revision=_KOKORO[1]))


def kokoro_voices(work: Path) -> Path:
    """The folder of voice files, which Kokoro's makers publish in their npm package."""
    folder = work / "kokoro"
    voices = folder / "package/voices"
    if not voices.exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "pack", "--silent", _KOKORO_VOICES], cwd=folder, check=True)
        (archive,) = folder.glob("*.tgz")
        if hashlib.sha256(archive.read_bytes()).hexdigest() != _KOKORO_VOICES_SHA256:
            raise ValueError(f"{archive} is not the published {_KOKORO_VOICES}")
        subprocess.run(["tar", "-xf", archive.name], cwd=folder, check=True)
    return voices


def piper_file(voice: str, suffix: str) -> Path:
    locale, name, quality = voice.split("-")
    path = f"{locale[:2]}/{locale}/{name}/{quality}/{voice}{suffix}"
    return Path(hf_hub_download(_PIPER[0], path, revision=_PIPER[1]))


def whisper_folder() -> Path:
    return Path(hf_hub_download(_WHISPER[0], "model.safetensors", revision=_WHISPER[1])).parent
