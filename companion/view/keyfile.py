"""The secret that joined phones hold, kept so that they get in again after a restart."""

import json
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from companion.base.durable import sync_folder

FILE_NAME = "view-key.json"
VERSION = 1
_KEY = re.compile(r"[0-9a-f]{64}")
_MOST_BYTES = 4096


def new_key() -> str:
    return secrets.token_hex(32)


def read_key(state_dir: Path) -> str | None:
    """None for a file that is missing, damaged or of another version: phones then join anew."""
    try:
        with (state_dir / FILE_NAME).open("rb") as file:
            stored = json.loads(file.read(_MOST_BYTES))
            with suppress(OSError):
                os.fchmod(file.fileno(), 0o600)  # a copy from a backup may be open to all
    except (OSError, ValueError, RecursionError):
        return None
    match stored:
        case {"version": version, "key": str(key)} if version == VERSION and _KEY.fullmatch(key):
            return key
    return None


def write_key(state_dir: Path, key: str) -> bool:
    """Whether the key is now on disk. A pulled plug leaves either the old key or the new."""
    path = state_dir / FILE_NAME
    draft = path.with_suffix(".new")
    try:
        state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with open(draft, "x", encoding="ascii", opener=_open_private) as file:
            json.dump({"version": VERSION, "key": key}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(state_dir)
    except OSError:
        # On a full disk, the old key must at least not come back at the next start.
        for leftover in (draft, path):
            with suppress(OSError):
                leftover.unlink()
        return False
    return True


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
