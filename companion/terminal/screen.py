"""The live terminal view. It shows no hand counts, which would tell on a forgotten call."""

import sys
import termios
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Self

from rich import box
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from companion.events.actions import SayKind, Signal, Understood
from companion.events.outputs import Level, Notice, Sentence
from companion.events.state import Phase, Preferences, TableState
from companion.rules.cards import Card, Suit
from companion.terminal.lines import minutes, player_name, summary
from companion.terminal.notes import printable

HISTORY_LINES = 8
_METER_CELLS = 20
_METER_FLOOR_DBFS = -60.0
_WIDEST = 110
_PIPS = {Suit.SPADES: "♠", Suit.HEARTS: "♥", Suit.DIAMONDS: "♦", Suit.CLUBS: "♣"}
_STYLES = {
    SayKind.INFO: "cyan",
    SayKind.QUESTION: "bold yellow",
    SayKind.OBJECTION: "bold red",
    SayKind.RULING: "bold magenta",
}


def can_draw() -> bool:
    return Console().is_interactive


class Screen:
    """`notify` only notes what happened. Rich's own thread does the drawing."""

    def __init__(self, hint: str, qr_code: str = "") -> None:
        self._hint = hint
        self._qr_code = qr_code
        self._state = TableState(Phase.SETUP, Preferences())
        self._dbfs = _METER_FLOOR_DBFS
        self._history: deque[tuple[float, Text]] = deque(maxlen=HISTORY_LINES)
        self._console = Console()
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        if self._qr_code and self._console.width < len(self._qr_code.partition("\n")[0]) + 45:
            self._console.print(self._qr_code_text())
            self._qr_code = ""
        self._stack.enter_context(_without_echo())
        live = Live(
            self, console=self._console, refresh_per_second=6, redirect_stderr=sys.stderr.isatty()
        )
        self._stack.enter_context(live)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def notify(self, t: float, notice: Notice) -> None:
        match notice:
            case TableState():
                self._state = notice
            case Level(dbfs):
                self._dbfs = dbfs
            case Understood(reading):
                self._history.append((t, Text(f"“{printable(reading.text)}”")))
            case Sentence(kind, text):
                self._history.append((t, Text(printable(text), _STYLES[kind])))
            case Signal.KNOCK:
                self._history.append((t, Text("Bank i bordet!", "bold reverse")))

    def __rich__(self) -> RenderableType:
        state = self._state
        top = Table.grid(padding=(0, 2))
        top.add_row(_card(state.top), _seats(state))
        whole = Table.grid(padding=(0, 1), expand=True)
        whole.add_column(ratio=1)
        game = Group(top, Text(), self._recent(), meter(self._dbfs))
        whole.add_row(game, *([self._qr_code_text()] if self._qr_code else []))
        return Panel(
            whole,
            title="Olsen",
            subtitle=Text(self._hint, "dim"),
            width=min(self._console.width, _WIDEST),
        )

    def _qr_code_text(self) -> Text:
        return Text(self._qr_code, "bright_white on black", no_wrap=True)

    def _recent(self) -> RenderableType:
        """The last lines that fit, so that the picture keeps its height."""
        taken = len(self._qr_code.partition("\n")[0])
        width = max(10, min(self._console.width, _WIDEST) - taken - 13)
        lines = [
            Text.assemble((f"{'' if index else minutes(t):>6}  ", "dim"), line)
            for t, text in list(self._history)
            for index, line in enumerate(text.wrap(self._console, width))
        ]
        return Group(*[*lines, *[Text()] * (HISTORY_LINES - len(lines))][-HISTORY_LINES:])


def meter(dbfs: float) -> Text:
    lit = round(_METER_CELLS * min(1, max(0, 1 - dbfs / _METER_FLOOR_DBFS)))
    colour = "red" if lit == _METER_CELLS else "green"
    unlit = "·" * (_METER_CELLS - lit)
    return Text.assemble(("microphone  ", "dim"), ("▮" * lit, colour), (unlit, "dim"))


def _card(card: Card | None) -> RenderableType:
    rank = str(card.rank or "?") if card else ""
    corner = rank if rank.isdigit() else "Kn" if rank == "knekt" else rank[:1].upper()
    pip = (_PIPS[card.suit] if card.suit else "?") if card else ""
    ink = "red" if card and card.suit in (Suit.HEARTS, Suit.DIAMONDS) else "black"
    face = Text(f"{corner:<7}\n\n{pip:^7}\n\n{corner:>7}", "bold")
    return Panel(face, box.ROUNDED, width=11, style=f"{ink} on bright_white" if card else "dim")


def _seats(state: TableState) -> RenderableType:
    lines = [Text(summary(state), "bold")]
    for player in range(1, len(state.hands) + 1):
        name = player_name(state, player)
        if player in state.out:
            lines.append(Text(f"  {name}, out as number {state.out.index(player) + 1}", "dim"))
        elif player == state.turn and state.phase is Phase.PLAYING:
            lines.append(Text(f"▶ {name}", "bold green"))
        else:
            lines.append(Text(f"  {name}"))
    return Group(*lines)


@contextmanager
def _without_echo() -> Iterator[None]:
    """An echoed Enter would push the picture down the terminal."""
    with ExitStack() as stack:
        with suppress(termios.error, OSError, ValueError, TypeError):
            before = termios.tcgetattr(sys.stdin)
            silent = [*before[:3], before[3] & ~termios.ECHO, *before[4:]]
            termios.tcsetattr(sys.stdin, termios.TCSANOW, silent)
            stack.enter_context(suppress(termios.error))
            stack.callback(termios.tcsetattr, sys.stdin, termios.TCSAFLUSH, before)
        yield
