"""The natural voice, from the Hugging Face hub or from a folder, installed once it has spoken."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from companion.base import durable
from companion.base.errors import MachineFault
from companion.language.notices import SOUND_CHECK
from companion.voice.piper import NORWEGIAN, Piper

REPOSITORY = "rhasspy/piper-voices"
COMMIT = "787e2bde51f316fdd6727dbe37b765f37c766413"  # its tags get moved
HUB_FOLDER = "no/no_NO/talesyntese/medium"
FILES = (f"{NORWEGIAN}.json", NORWEGIAN)  # the model last, since it marks the voice as installed


def install_voice(folder: Path, source: Path | None) -> None:
    # Its name is fixed, so that what a kill leaves behind goes with the next run.
    durable.make_folder(staged := folder / "staged")
    try:
        candidates = _copies(source, staged) if source else [_download(staged)]
        if not (model := next(filter(_speaks, candidates), None)):
            raise MachineFault(
                f"Piper cannot speak with {NORWEGIAN} and its .json. Fetch both again."
            )
        for name in FILES:
            durable.move(model.with_name(name), folder / name)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _download(staged: Path) -> Path:
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    for name in FILES:
        try:
            hf_hub_download(
                REPOSITORY,
                f"{HUB_FOLDER}/{name}",
                revision=COMMIT,
                local_dir=staged,
                token=False,
                force_download=True,  # or with no network it would try again for many seconds
            )
        except Exception as error:  # those of three libraries come through, with no common base
            cause = str(error.__cause__ or error).partition("\n")[0]
            raise MachineFault(
                f"{name} cannot be had from {REPOSITORY} ({cause}). "
                "Run `olsen setup` later, or with --from FOLDER."
            ) from None
    return staged / HUB_FOLDER / NORWEGIAN


def _copies(source: Path, staged: Path) -> Iterator[Path]:
    """Looks in the folders under it too, so a clone or the hub's own cache will do."""
    configs, models = (sorted(filter(Path.is_file, source.rglob(name))) for name in FILES)
    if not (configs and models):
        raise MachineFault(
            f"{source} holds no {FILES[bool(configs)]}. Save it there, from {HUB_FOLDER} in "
            f"{REPOSITORY} on Hugging Face."
        )
    for model in models:
        nearest = max(configs, key=lambda config: len(os.path.commonpath([config, model])))
        for file in (nearest, model):
            shutil.copyfile(file, staged / file.name)
        yield staged / NORWEGIAN


def _speaks(model: Path) -> bool:
    with closing(Piper(model)) as voice:
        try:
            return voice.synthesise(SOUND_CHECK).seconds > 0
        except MachineFault:
            return False
