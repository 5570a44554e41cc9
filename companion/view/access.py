"""Who may see the table: a short code buys a long key."""

import secrets
import time
from collections.abc import Callable
from pathlib import Path

from companion.view import keyfile
from companion.view.allowance import Allowance

CODE_DIGITS = 6
# The limit is for all addresses together, since a guesser on the network can change its own.
# Waiting earns 2,190 guesses a year, at a million codes.
FREE_GUESSES = 10
SECONDS_PER_GUESS = 4 * 3600


class TooManyGuesses(Exception):
    def __init__(self, wait: float) -> None:
        super().__init__(f"the next guess is allowed in {wait:.0f} s")
        self.wait = wait


class Access:
    def __init__(self, state_dir: Path | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._state_dir = state_dir
        self._guesses = Allowance(FREE_GUESSES, SECONDS_PER_GUESS, clock)
        self._key = keyfile.new_key()
        self.code = _new_code()

    def restore(self) -> None:
        """Take up the key of the last run, or keep this one for the next."""
        if self._state_dir is not None and (stored := keyfile.read_key(self._state_dir)):
            self._key = stored
        else:
            self.save()

    def save(self) -> bool:
        """Whether the key will outlive a restart."""
        return self._state_dir is not None and keyfile.write_key(self._state_dir, self._key)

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
        self._key, self.code = keyfile.new_key(), _new_code()
        return self._key


def _new_code() -> str:
    return "".join(secrets.choice("0123456789") for _ in range(CODE_DIGITS))


def _same(offered: str, secret: str) -> bool:
    return offered.isascii() and secrets.compare_digest(offered, secret)
