"""Transcribed human speech from Debian packages. None is Norwegian, Swedish or Danish."""

import gzip
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from G722 import G722

from companion.language.phones import phones_of
from models.recipe.data.clips import RATE, Clip, Wave, make_clips, to_mono_16k
from models.recipe.data.phonemiser import to_ipa

# These speakers are the human talk that false moves are counted on.
HELD_OUT = ("festvox/ru", "asterisk/it", "tuxpaint/el")
VALIDATION = "tuxpaint/ro"

_ASTERISK_VOICES = {"en": "en-us", "es": "es-419", "fr": "fr", "it": "it", "ru": "ru"}
_TUXPAINT_LANGUAGES = ("be", "bg", "ca", "el", "es", "fr", "lt", "nl", "ro", "ru")
_KLETTRES_VOICES = {"en": "en-us", "en_GB": "en", "pt_BR": "pt-br", "nds": "de"} | {
    language: language for language in ("cs", "de", "es", "fr", "hu", "it", "lt", "nl", "ru", "uk")
}


@dataclass(frozen=True)
class Recording:
    path: Path
    text: str
    voice: str  # the espeak-ng voice that can read the text
    source: str

    def wave(self) -> Wave:
        if self.path.suffix == ".g722":
            decoded = G722(RATE, 64000).decode(self.path.read_bytes())
            return np.array(decoded, dtype=np.float32) / np.float32(32768)
        return to_mono_16k(*soundfile.read(self.path, dtype="float32"))


def recordings(share: Path) -> Iterator[Recording]:
    for corpus in (_asterisk, _fillets, _festvox, _tuxpaint, _klettres):
        yield from (recording for recording in corpus(share) if recording.path.exists())


def training_clips(share: Path) -> Iterator[Clip]:
    for recording in recordings(share):
        if recording.source in HELD_OUT:
            continue
        try:
            wave = recording.wave()
        except soundfile.LibsndfileError:
            continue  # a few of the packaged files are damaged
        phones = phones_of(to_ipa(recording.text, recording.voice))
        yield from make_clips(wave, phones, recording.source)


def _asterisk(share: Path) -> Iterator[Recording]:
    for language, voice in _ASTERISK_VOICES.items():
        (folder,) = share.glob(f"asterisk/sounds/{language}_*")
        script = min(share.glob(f"doc/asterisk-core-sounds-{language}/*.txt.gz"))
        text = gzip.decompress(script.read_bytes()).decode(errors="replace")
        # Lines with brackets describe a sound instead of transcribing it.
        for name, line in re.findall(r"^([\w/-]+): *([^\[\]<>()*#\n]+)$", text, re.MULTILINE):
            yield Recording(folder / f"{name}.g722", line.strip(), voice, f"asterisk/{language}")


def _fillets(share: Path) -> Iterator[Recording]:
    game = share / "games/fillets-ng"
    for language in ("cs", "nl"):
        sounds = {path.stem: path for path in sorted(game.glob(f"sound/**/{language}/*.ogg"))}
        for script in sorted(game.glob(f"script/*/*dialogs_{language}.lua")):
            text = script.read_text(encoding="utf-8")
            for name, line in re.findall(r'dialogId\("([^"]+)".*\s*dialogStr\("(.*)"\)', text):
                path = game / "sound" / script.parent.name / language / f"{name}.ogg"
                if script.parent.name == "share":
                    path = sounds.get(name, path)
                yield Recording(path, line, language, f"fillets/{language}")


def _festvox(share: Path) -> Iterator[Recording]:
    for folder in share.glob("festival/voices/russian/*"):
        text = (folder / "etc/txt.done.data").read_text(encoding="utf-8")
        for name, line in re.findall(r'\( (\S+) "(.*)" \)', text):
            yield Recording(folder / f"wav/{name}.wav", line.replace("+", ""), "ru", "festvox/ru")


def _tuxpaint(share: Path) -> Iterator[Recording]:
    for description in sorted(share.glob("tuxpaint/stamps/**/*.txt")):
        text = description.read_text(encoding="utf-8", errors="replace")
        for language, line in re.findall(r"^(\w+)\.utf8=(.+)", text, re.MULTILINE):
            if language in _TUXPAINT_LANGUAGES:
                path = description.with_name(f"{description.stem}_desc_{language}.ogg")
                yield Recording(path, line, language, f"tuxpaint/{language}")


def _klettres(share: Path) -> Iterator[Recording]:
    for language, voice in _KLETTRES_VOICES.items():
        text = (share / "klettres" / language / "sounds.xml").read_text(encoding="utf-8")
        for name, file in re.findall(r'<sound name="([^"]+)"\s+file="([^"]+syllab[^"]+)"', text):
            yield Recording(share / "klettres" / file, name.lower(), voice, f"klettres/{language}")
