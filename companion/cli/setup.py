"""`olsen setup`: the optional models, fetched once. One that cannot be had is a warning."""

import argparse
import os
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from companion import downloads
from companion.base.errors import BadInput, MachineFault
from companion.cli import options
from companion.downloads import HubFile, Unavailable
from companion.hearing import encoder
from companion.language.announcements import SOUND_CHECK
from companion.settings import Settings
from companion.terminal.lines import print_json
from companion.terminal.notes import note, printable
from companion.voice import piper
from companion.voice.synthesiser import fits_piper

ENCODER = HubFile(
    encoder.HUB_REPO, encoder.HUB_REVISION, encoder.HUB_FILE, f"sha256:{encoder.SHA256}"
)
# Piper publishes MD5 sums. The voice's small settings file has been rewritten under this same
# tag, so it has none here: the voice must speak a sentence before it is installed.
_VOICE_PATH = f"no/no_NO/talesyntese/medium/{piper.NORWEGIAN}"
VOICE = HubFile(
    "rhasspy/piper-voices", "v1.0.0", _VOICE_PATH, "md5:9fc876e7edc6593086b4f2f34889f44b"
)
VOICE_SETTINGS = HubFile(VOICE.repo, VOICE.revision, f"{_VOICE_PATH}.json", None)

Fetch = Callable[[HubFile], Path]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="folder",
        type=Path,
        metavar="FOLDER",
        help="take the files from this folder, and use no network",
    )
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    settings = options.settings_from(args)
    if args.folder and not args.folder.is_dir():
        raise BadInput(f"{args.folder}: no such folder. Give the one that holds the model files.")
    scratch = settings.models_dir / "downloads"
    fetch: Fetch = (
        partial(downloads.find, folder=args.folder) if args.folder else partial(_download, scratch)
    )
    for name, install, without in (
        ("second-opinion", _second_opinion, "Until then it hears with Vosk alone."),
        ("voice", _voice, "Until then it speaks with espeak-ng."),
    ):
        try:
            installed, text = install(settings, fetch)
        except (MachineFault, OSError) as error:
            installed, text = False, "not installed"
            note(f"warning: no {name.replace('-', ' ')}: {_explained(error)} {without}")
        if args.json:
            print_json({"type": "model", "name": name, "installed": installed, "text": text})
        else:
            print(f"{name.replace('-', ' ')}: {printable(text)}", flush=True)
    with suppress(OSError):
        scratch.rmdir()  # unless it holds a download to take up again
    return 0


def _second_opinion(settings: Settings, fetch: Fetch) -> tuple[bool, str]:
    if not encoder.is_installed(settings.models_dir):
        if settings.second_opinion == "off":
            return False, "not fetched, since the settings turn it off"
        encoder.install(fetch(ENCODER), settings.models_dir)
        (settings.models_dir / "downloads" / ENCODER.name).unlink(missing_ok=True)
    return True, f"installed in {settings.models_dir}"


def _voice(settings: Settings, fetch: Fetch) -> tuple[bool, str]:
    folder = piper.voice_folder(settings.models_dir)
    if piper.installed_voice(settings.models_dir) != folder / VOICE.name:
        if settings.voice == "espeak":
            return False, "not fetched, since the settings choose espeak"
        if settings.voice == "auto" and not fits_piper():
            return False, "not fetched, since this machine has too little memory for it"
        _install_voice(fetch(VOICE_SETTINGS), fetch(VOICE), folder)
        for file in (VOICE, VOICE_SETTINGS):
            (settings.models_dir / "downloads" / file.name).unlink(missing_ok=True)
    return True, f"installed in {folder}"


def _install_voice(voice_settings: Path, model: Path, folder: Path) -> None:
    staged = folder / "staged"
    staged.mkdir(parents=True, exist_ok=True)
    try:
        for source in (voice_settings, model):
            with source.open("rb") as original, (staged / source.name).open("wb") as copy:
                shutil.copyfileobj(original, copy)
                copy.flush()
                os.fsync(copy.fileno())
        with closing(piper.Piper(staged / model.name)) as voice:
            try:
                voice.synthesise(SOUND_CHECK)
            except MachineFault:
                raise Unavailable(
                    f"Piper cannot speak with {model.name} and its .json. Fetch both again."
                ) from None
        for source in (voice_settings, model):
            (staged / source.name).replace(folder / source.name)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _download(folder: Path, file: HubFile) -> Path:
    console = Console(stderr=True)
    columns = (TextColumn(file.name), BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        return downloads.download(
            file, folder, lambda done, total: bar.update(task, completed=done, total=total)
        )


def _explained(error: Exception) -> str:
    if isinstance(error, OSError):
        place = error.filename or "the models folder"
        return f"{place}: {error.strerror}. Mend that, or set models_dir in the settings."
    return str(error)
