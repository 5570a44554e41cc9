"""Who may see the table: a short code buys a long key, which outlives a restart."""

import json
import os
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion.base.durable import sync_folder
from companion.view.guards import RateLimit

CODE_DIGITS = 6
# The limit is for all addresses together, since a guesser on the network can change its own.
# Waiting earns 2,190 guesses a year, at a million codes.
FREE_GUESSES = 10
SECONDS_PER_GUESS = 4 * 3600

KEY_FILE = "view-key.json"
KEY_FILE_VERSION = 1
_KEY = re.compile(r"[0-9a-f]{64}")
_MOST_BYTES = 4096


class TooManyGuesses(Exception):
    def __init__(self, wait: float) -> None:
        super().__init__(f"the next guess is allowed in {wait:.0f} s")
        self.wait = wait


class Access:
    def __init__(self, state_dir: Path | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._state_dir = state_dir
        self._guesses = RateLimit(FREE_GUESSES, SECONDS_PER_GUESS, clock)
        self._key = _new_key()
        self.code = _new_code()

    def restore(self) -> None:
        """Take up the key of the last run, or keep this one for the next."""
        if self._state_dir is not None and (stored := _read_key(self._state_dir)):
            self._key = stored
        else:
            self.save()

    def save(self) -> bool:
        """Whether the key will outlive a restart."""
        return self._state_dir is not None and _write_key(self._state_dir, self._key)

    def join(self, code: str) -> str | None:
        """The key, for the right code. Past the limit that is refused too, or guessing pays."""
        if wait := self._guesses.wait:
            raise TooManyGuesses(wait)
        if _same(code, self.code):
            return self._key
        self._guesses.spend()
        return None

    def admits(self, key: str) -> bool:
        return _same(key, self._key)

    def allow_guesses(self) -> None:
        """Somebody at the table asked for the code, so a guesser cannot keep the family out."""
        self._guesses.refill()

    def shut_out_all(self) -> str:
        """Change both code and key, and return the new key."""
        self._key, self.code = _new_key(), _new_code()
        return self._key


def _new_code() -> str:
    return "".join(secrets.choice("0123456789") for _ in range(CODE_DIGITS))


def _same(offered: str, secret: str) -> bool:
    return offered.isascii() and secrets.compare_digest(offered, secret)


def _new_key() -> str:
    return secrets.token_hex(32)


def _read_key(state_dir: Path) -> str | None:
    """None for a file that is missing, damaged or of another version: phones then join anew."""
    try:
        with (state_dir / KEY_FILE).open("rb") as file:
            stored = json.loads(file.read(_MOST_BYTES))
            with suppress(OSError):
                os.fchmod(file.fileno(), 0o600)  # a copy from a backup may be open to all
    except (OSError, ValueError, RecursionError):
        return None
    match stored:
        case {"version": version, "key": str(key)} if version == KEY_FILE_VERSION:
            return key if _KEY.fullmatch(key) else None
    return None


def _write_key(state_dir: Path, key: str) -> bool:
    """Whether the key is now on disk. A pulled plug leaves either the old key or the new."""
    path = state_dir / KEY_FILE
    draft = path.with_suffix(".new")
    try:
        state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        with open(draft, "x", encoding="ascii", opener=_open_private) as file:
            json.dump({"version": KEY_FILE_VERSION, "key": key}, file)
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
