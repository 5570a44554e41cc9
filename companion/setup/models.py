"""Says which models are there, and fetches the voice. One that cannot be had is a warning."""

from pathlib import Path

from companion.base.errors import BadInput, MachineFault
from companion.hearing.models import ModelFolder
from companion.settings import Settings
from companion.setup.voice import install_voice
from companion.terminal.lines import print_json, print_line
from companion.terminal.notes import note, printable
from companion.voice import piper
from companion.voice.synthesiser import fits_piper


def set_up(settings: Settings, source: Path | None, as_json: bool) -> None:
    if source and not source.is_dir():
        raise BadInput(f"{source}: no such folder. Give the one that holds the model files.")
    for name, install, without in (
        ("second-opinion", _second_opinion, "Until then it cannot hear."),
        ("voice", _voice, "Until then it speaks with espeak-ng."),
    ):
        try:
            installed, text = install(settings, source)
        except (MachineFault, OSError) as error:
            installed, text = False, "not installed"
            note(f"warning: no {name.replace('-', ' ')}: {_explained(error)} {without}")
        if as_json:
            print_json({"type": "model", "name": name, "installed": installed, "text": text})
        else:
            print_line(f"{name.replace('-', ' ')}: {printable(text)}")


def _second_opinion(*_: object) -> tuple[bool, str]:
    ModelFolder.open()
    return True, "installed with Olsen"


def _voice(settings: Settings, source: Path | None) -> tuple[bool, str]:
    folder = piper.voice_folder(settings.models_dir)
    if piper.installed_voice(settings.models_dir) != folder / piper.NORWEGIAN:
        if settings.voice == "espeak":
            return False, "not fetched, since the settings choose espeak"
        if settings.voice == "auto" and not fits_piper():
            return False, "not fetched, since this machine has too little memory for it"
        install_voice(folder, source)
    return True, f"installed in {folder}"


def _explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        place = error.filename or "the models folder"
        return f"{place}: {error.strerror}. Mend that, or set models_dir in the settings."
    return str(error)
