"""What a check is given, and what it finds."""

import select
import sys
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from companion.journal.journal import default_state_dir
from companion.settings import Settings

if TYPE_CHECKING:
    from companion.hearing.recogniser import Recogniser

ANSWER_SECONDS = 15.0


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    status: Status
    text: str


UNATTENDED = Finding(Status.SKIPPED, "this needs a person: run `olsen doctor` in a terminal.")


@dataclass
class Checkup:
    settings: Settings
    state_dir: Path | None
    console: Console | None  # None when nobody is there to answer

    @cached_property
    def recogniser(self) -> "Recogniser":
        from companion.app.recognition import open_recogniser

        return open_recogniser(self.settings, self.state_dir or default_state_dir(), quietly=True)

    def tell(self, text: str) -> None:
        if self.console:
            self.console.print(Text(f"{'':22}{text}", "cyan"))

    def confirmed(self, played: str, cure: str) -> Finding:
        """Only a person can tell whether a sound came out."""
        if self.console is None:
            return Finding(Status.OK, f"{played}. If you heard nothing: {cure}")
        self.console.print(Text(f"{'':22}Did you hear it? [Y/n] ", "cyan"), end="")
        if not select.select([sys.stdin], [], [], ANSWER_SECONDS)[0]:
            self.console.print()
            return Finding(Status.WARNING, f"{played}, but nobody answered. If it was mute: {cure}")
        if sys.stdin.readline().strip().lower().startswith("n"):
            return Finding(Status.FAULT, f"{played}, but it was not heard: {cure}")
        return Finding(Status.OK, f"{played}.")
