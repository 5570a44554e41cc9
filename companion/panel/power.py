"""Shutting down without the right to do so."""

import os
from pathlib import Path


def power_off() -> bool:
    """Asks for a shutdown, and says whether the request was made.

    Only the installed service is given the file's name, and olsen-power-off.path acts on it as
    root. The file is under /run, so a request cannot outlive the shutdown that it caused.
    """
    request = os.environ.get("OLSEN_POWER_OFF_FILE")
    if not request:
        return False
    try:
        Path(request).touch()
    except OSError:
        return False
    return True
