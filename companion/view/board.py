"""What the pages may know. Hand counts stop here until the game is over."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

from companion.events import meanings as m
from companion.events.actions import SayKind, Signal, Understood
from companion.events.inputs import Reading
from companion.events.outputs import Level, Notice, Sentence
from companion.events.state import Phase, Preferences, TableState
from companion.rules.cards import Card

LOG_LENGTH = 16
LEVEL_STEPS = 8
SILENT_DBFS, LOUD_DBFS = -60.0, -12.0
LEVEL_LASTS_SECONDS = 3.0
MOST_CHART_POINTS = 240

HEARD, KNOCK = "heard", "knock"
_ANSWERABLE = (SayKind.QUESTION, SayKind.OBJECTION)


@dataclass(frozen=True)
class Line:
    """Something that everybody at the table could hear."""

    number: int
    kind: str  # HEARD, KNOCK or a SayKind
    text: str
    card: Card | None = None
    foul: bool = False
    open: bool = False  # a question or an objection that can still be answered


class Board:
    """Written by the loop's thread and read by the server's. Values are swapped whole: no lock."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.state = TableState(Phase.SETUP, Preferences())
        self._clock = clock
        self._log: tuple[Line, ...] = ()
        self._level: tuple[float, int] | None = None
        self._cached: tuple[object, str] = (None, "")

    def take(self, notice: Notice) -> None:
        match notice:
            case TableState():
                self.state = notice
                if notice.asked is None:
                    self._log = tuple(replace(n, open=False) if n.open else n for n in self._log)
            case Level(dbfs):
                self._level = (self._clock(), _steps(dbfs))
            case Sentence(kind, text):
                self._write(kind.value, text, is_open=kind in _ANSWERABLE)
            case Understood(reading) if reading.meanings != (m.Plain.KNOCK,):
                self._write(HEARD, reading.text, _last_card(reading))
            case Signal.KNOCK:
                self._write(KNOCK, "Bank i bordet!")
            case Signal.FOUL if self._log and self._log[-1].kind == HEARD:
                self._log = (*self._log[:-1], replace(self._log[-1], foul=True))

    def snapshot(self) -> str:
        sources = state, log, level = self.state, self._log, self._fresh_level()
        if sources != self._cached[0]:
            shown = {**_table(state), "log": [asdict(line) for line in log], "level": level}
            self._cached = (sources, json.dumps(shown, separators=(",", ":")))
        return self._cached[1]

    def _write(self, kind: str, text: str, card: Card | None = None, is_open: bool = False) -> None:
        number = self._log[-1].number + 1 if self._log else 1
        self._log = (*self._log, Line(number, kind, text, card, open=is_open))[-LOG_LENGTH:]

    def _fresh_level(self) -> int | None:
        level = self._level
        return level[1] if level and self._clock() - level[0] < LEVEL_LASTS_SECONDS else None


def _table(state: TableState) -> dict[str, object]:
    """Field by field, so that what is added to TableState stays hidden until it is named here."""
    preferences = state.preferences
    return {
        "phase": state.phase,
        "top": asdict(state.top) if state.top else None,
        "suit": state.suit,
        "turn": state.turn,
        "players": len(state.hands),
        "out": state.out,
        "asked": state.asked,
        "names": preferences.names,
        "rules": preferences.rules.as_dict(),
        "volume": preferences.volume,
        "result": _result(state) if state.phase is Phase.OVER else None,
    }


def _result(state: TableState) -> dict[str, object]:
    moves = state.hands_by_move
    stride = len(moves) // MOST_CHART_POINTS + 1
    return {
        "olsen": state.olsen,
        "hands_by_move": (*moves[:-1:stride], *moves[-1:]),
        "tally": [asdict(row) for row in state.tally],
        "evening": [asdict(row) for row in state.evening],
    }


def _last_card(reading: Reading) -> Card | None:
    cards = [meaning.card for meaning in reading.meanings if isinstance(meaning, m.Lay | m.SetTop)]
    return cards[-1] if cards else None


def _steps(dbfs: float) -> int:
    share = (dbfs - SILENT_DBFS) / (LOUD_DBFS - SILENT_DBFS)
    return round(LEVEL_STEPS * min(share, 1.0)) if share > 0 else 0
