"""The game as lines on standard output: JSON for programs, or text for people."""

import io
import json
import re
import sys

from companion.events.actions import Signal, Understood
from companion.events.labels import labels
from companion.events.outputs import Notice, Sentence
from companion.events.state import Phase, TableState
from companion.rules.game import LEFT
from companion.terminal.notes import printable


def use_utf_8() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def print_json(line: dict[str, object]) -> None:
    use_utf_8()
    print_line(json.dumps(line, ensure_ascii=False))


def print_line(text: str) -> None:
    """In one write, so that a line is passed on or dropped whole."""
    if sys.stdout is not None:
        sys.stdout.write(f"{text}\n")
        sys.stdout.flush()


class JsonLines:
    def __init__(self) -> None:
        self._last: Notice | None = None

    def notify(self, t: float, notice: Notice) -> None:
        if isinstance(notice, TableState) and notice == self._last:
            return
        if isinstance(notice, Sentence) and notice.played:
            words = " ".join(re.findall(r"\w+", notice.text.lower()))
            line = {"type": "played", "t": round(t, 3), "text": words}
            print_json(line | {"meaning": labels(notice.played)})
        if fields := _fields(notice):
            self._last = notice
            print_json({"type": fields["type"], "t": round(t, 3)} | fields)


def _fields(notice: Notice) -> dict[str, object] | None:
    match notice:
        case Understood(reading):
            return {"type": "heard", "text": reading.text, "meaning": labels(reading.meanings)}
        case Signal():
            return {"type": "signal", "signal": notice}
        case Sentence(kind, text, verdict, players, meaning=meaning):
            ruling = {"verdict": verdict, "players": players} if verdict else {}
            prompt = {"meaning": meaning} if meaning else {}
            return {"type": "say", "kind": kind, "text": text, **ruling, **prompt}
        case TableState():
            return {
                "type": "state",
                "phase": notice.phase,
                "top": str(notice.top) if notice.top else None,
                "suit": notice.suit,
                "turn": notice.turn,
                "hands": notice.hands,
                "out": notice.out,
                "names": _names_by_seat(notice),
                **_of_this_table(notice),
            }
    return None


def _of_this_table(state: TableState) -> dict[str, object]:
    """Fields that only some games have."""
    rules, fields = state.preferences.rules, dict[str, object]()
    if rules.reverse:
        fields["direction"] = "left" if state.direction == LEFT else "right"
    if rules.draw_two:
        fields["to_draw"] = state.to_draw
    if state.robot:
        fields["robot"] = state.robot
    if state.left:
        fields["left"] = state.left
    if state.away:
        fields["away"] = state.away
    return fields


def _names_by_seat(state: TableState) -> tuple[str, ...]:
    """Before the deal, those who have been named so far."""
    names, seats = state.preferences.names, len(state.hands)
    return (*names, *[""] * seats)[: seats or len(names)]


class TextLines:
    """Shows no hand counts, which would tell on a player who forgot to call."""

    def __init__(self) -> None:
        self._summary = ""

    def notify(self, t: float, notice: Notice) -> None:
        match notice:
            case Understood(reading):
                self._print(t, "heard", reading.text)
            case Signal() if notice is not Signal.TICK:
                self._print(t, "buzzer", notice)
            case Sentence(_, text):
                self._print(t, "robot" if notice.by_robot else "says", text)
            case TableState() if summary(notice) != self._summary:
                self._summary = summary(notice)
                self._print(t, "table", self._summary)

    @staticmethod
    def _print(t: float, label: str, text: str) -> None:
        print_line(f"{minutes(t):>7}  {label:<7}{printable(text)}")


def minutes(t: float) -> str:
    return f"{int(t // 60)}:{int(t % 60):02}"


def player_name(state: TableState, player: int) -> str:
    names = state.preferences.names
    return printable(names[player - 1] if player <= len(names) else "") or f"player {player}"


def summary(state: TableState) -> str:
    if state.phase is Phase.SETUP:
        named = ", ".join(map(printable, filter(None, state.preferences.names)))
        return "waiting for a game to be set up" + (f" for {named}" if named else "")
    if state.phase is Phase.RESTING:
        return "resting; the button wakes it"
    if state.phase is Phase.OVER:
        parts = ["game over"]
        parts += [f"{place}. {player_name(state, p)}" for place, p in enumerate(state.out, 1)]
        parts += [f"{player_name(state, state.olsen)} is the Olsen"] if state.olsen else []
        return ", ".join(parts)
    parts = [
        f"{state.top or '?'} on top" + " (the robot's, not on the real pile)" * state.robot_on_top
    ]
    if state.top and state.suit != state.top.suit:
        parts.append(f"{state.suit or 'an unknown suit'} in force")
    if state.turn:
        doubt = "" if state.turn_is_sure else "probably "
        parts.append(f"{doubt}{player_name(state, state.turn)} to move")
    parts += [f"{state.to_draw} to draw"] if state.to_draw else []
    parts += [f"{player_name(state, player)} is away" for player in state.away]
    parts += [] if state.direction == LEFT else ["play goes to the right"]
    return ", ".join(parts)
