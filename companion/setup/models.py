"""Says which models are there, and fetches the voice. One that cannot be had is a warning."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from companion.base import durable
from companion.base.errors import BadInput, MachineFault
from companion.hearing import shipped
from companion.language.notices import SOUND_CHECK
from companion.settings import Settings
from companion.setup.downloads import HubFile, Unavailable, copy_from, download
from companion.terminal.lines import print_json, print_line
from companion.terminal.notes import note, printable
from companion.voice import piper
from companion.voice.synthesiser import fits_piper

# Piper publishes MD5 sums. The voice's small settings file has been rewritten under this same
# tag, so it has none here: the voice must speak a sentence before it is installed.
_VOICE = ("rhasspy/piper-voices", "v1.0.0")
_VOICE_PATH = f"no/no_NO/talesyntese/medium/{piper.NORWEGIAN}"
VOICE = HubFile(*_VOICE, _VOICE_PATH, "md5:9fc876e7edc6593086b4f2f34889f44b", 130_000_000)
VOICE_SETTINGS = HubFile(*_VOICE, f"{_VOICE_PATH}.json", None, 100_000)

Fetch = Callable[[HubFile, Path], None]


def set_up(settings: Settings, source: Path | None, as_json: bool) -> None:
    if source and not source.is_dir():
        raise BadInput(f"{source}: no such folder. Give the one that holds the model files.")
    _remove_old_partial_downloads(settings.models_dir / "downloads")
    fetch: Fetch = partial(copy_from, source) if source else download
    for name, install, without in (
        ("second-opinion", _second_opinion, "Until then it hears with Vosk alone."),
        ("voice", _voice, "Until then it speaks with espeak-ng."),
    ):
        try:
            installed, text = install(settings, fetch)
        except (MachineFault, OSError) as error:
            installed, text = False, "not installed"
            note(f"warning: no {name.replace('-', ' ')}: {_explained(error)} {without}")
        if as_json:
            print_json({"type": "model", "name": name, "installed": installed, "text": text})
        else:
            print_line(f"{name.replace('-', ' ')}: {printable(text)}")


def _second_opinion(*_: object) -> tuple[bool, str]:
    if not shipped.SECOND_OPINION.is_file():
        raise Unavailable(f"{shipped.SECOND_OPINION} is missing. Install Olsen again.")
    return True, "installed with Olsen"


def _voice(settings: Settings, fetch: Fetch) -> tuple[bool, str]:
    folder = piper.voice_folder(settings.models_dir)
    if piper.installed_voice(settings.models_dir) != folder / VOICE.name:
        if settings.voice == "espeak":
            return False, "not fetched, since the settings choose espeak"
        if settings.voice == "auto" and not fits_piper():
            return False, "not fetched, since this machine has too little memory for it"
        with _staging(folder) as staged:
            for file in (VOICE_SETTINGS, VOICE):
                fetch(file, staged / file.name)
            _try_out(staged / VOICE.name)
            for file in (VOICE_SETTINGS, VOICE):
                durable.move(staged / file.name, folder / file.name)
    return True, f"installed in {folder}"


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Its name is fixed, so that what a kill leaves behind goes with the next run."""
    durable.make_folder(staged := folder / "staged")
    try:
        yield staged
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _try_out(model: Path) -> None:
    with closing(piper.Piper(model)) as voice:
        try:
            voice.synthesise(SOUND_CHECK)
        except MachineFault:
            raise Unavailable(
                f"Piper cannot speak with {model.name} and its .json. Fetch both again."
            ) from None


def _remove_old_partial_downloads(folder: Path) -> None:
    """Version 0.1 kept them, up to a gigabyte each."""
    with suppress(OSError):
        for name in ("model.safetensors", VOICE.name, VOICE_SETTINGS.name):
            (folder / f"{name}.partial").unlink(missing_ok=True)
        folder.rmdir()


def _explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        place = error.filename or "the models folder"
        return f"{place}: {error.strerror}. Mend that, or set models_dir in the settings."
    return str(error)
