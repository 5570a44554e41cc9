"""Records to JSON and back. The samples in the tests hold the names of the fields in place."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from math import isfinite
from typing import Any

from companion.events import observations as o
from companion.events.observations import Evidence
from companion.events.position import Position
from companion.events.records import Choice, Decided, Memory, Result, Step
from companion.events.state import TallyRow
from companion.journal.lines import Entry
from companion.rules.cards import Card, Rank, Suit
from companion.rules.game import LARGEST_HAND, PLAYER_COUNTS

# What reading JSON of the wrong shape can raise.
MALFORMED = (ValueError, KeyError, TypeError, AttributeError, IndexError, OverflowError)

_KINDS: dict[str, type] = {
    "dealt": o.Dealt,
    "restored": o.Restored,
    "laid": o.Laid,
    "drew": o.Drew,
    "mumbled": o.Mumbled,
    "called": o.Called,
    "claimed-out": o.ClaimedOut,
    "not-confirmed": o.NotConfirmed,
    "lull": o.Lull,
    "not-over": o.NotOver,
    "knocked": o.Knocked,
    "penalised": o.Penalised,
    "pardoned": o.Pardoned,
    "unanswered": o.Unanswered,
    "top-is": o.TopIs,
    "suit-is": o.SuitIs,
    "turn-is": o.TurnIs,
    "count-is": o.CountIs,
    "winner-is": o.WinnerIs,
    "left": o.Left,
    "stopped": o.Stopped,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def write_step(decided: Decided) -> Entry:
    step = decided.step
    return {
        "depth": decided.depth,
        "minor": step.minor,
        "evidence": [_write_evidence(evidence) for evidence in step.evidence],
        "position": _written(step.position),
    }


def read_step(entry: Entry) -> Decided:
    position = read_position(entry["position"])
    evidence = tuple(_read_evidence(one, position) for one in entry["evidence"])
    if not evidence:
        raise ValueError("a step with no cause")
    return Decided(int(entry["depth"]), Step(evidence, position, bool(entry["minor"])))


def read_position(entry: Entry) -> Position:
    seats = range(1, len(entry["hands"]) + 1)
    position: Position = _read(Position, entry, seats)
    gone = position.out + position.left
    if len(seats) not in PLAYER_COUNTS or len(set(gone)) < len(gone):
        raise ValueError("not a possible game")
    return position


def _write_evidence(evidence: Evidence) -> Entry:
    """Of a voice, only how well it fitted each seat."""
    entry = {"kind": _NAMES[type(evidence.observation)], **_written(evidence.observation)}
    return entry | {"by_seat": evidence.by_seat} if evidence.by_seat else entry


def _read_evidence(entry: Entry, after: Position) -> Evidence:
    """A kind that a later release has added is stood in for by what it led to."""
    if entry["kind"] not in _KINDS:
        return Evidence(o.Restored(after))
    seen = _read(_KINDS[entry["kind"]], entry, after.seats)
    by_seat = tuple(map(_odds, entry.get("by_seat", ())))
    is_of_another_table = isinstance(seen, o.Dealt) and seen.players != len(after.seats)
    if len(by_seat) not in (0, len(after.seats)) or is_of_another_table:
        raise ValueError("not of this table")
    return Evidence(seen, by_seat=by_seat)


def _written(value: Any) -> Any:
    if isinstance(value, Card):
        return str(value)
    if isinstance(value, tuple):
        return [_written(part) for part in value]
    if isinstance(value, Position) or type(value) in _NAMES:
        return {field.name: _written(getattr(value, field.name)) for field in fields(value)}
    return value


def _read(kind: type, entry: Entry, seats: range) -> Any:
    def seat(value: Any) -> int:
        return seats[seats.index(value)]

    readers: dict[Any, Callable[[Any], Any]] = {
        bool: bool,
        int: _count,
        Card: _card,
        Suit: Suit,
        o.Fate: o.Fate,
        Position: read_position,
        int | None: _or_none(_count),
        Suit | None: _or_none(Suit),
        tuple[int, ...]: lambda values: tuple(map(seat, values)),
        tuple[Card, ...]: lambda cards: (_card(cards[0]), *map(_card, cards[1:])),
        tuple[tuple[Card, float], ...]: lambda pairs: tuple((_card(c), _odds(n)) for c, n in pairs),
        o.Habits: lambda pairs: tuple((str(name), _odds(n)) for name, n in pairs),
    }
    by_name: dict[str, Callable[[Any], Any]] = {
        "hands": lambda counts: tuple(map(_count, counts)),
        "turn": seat,
        **dict.fromkeys(("player", "starter", "layer", "mover"), _or_none(seat)),
    }
    given = (field for field in fields(kind) if field.name in entry)
    return kind(**{f.name: (by_name.get(f.name) or readers[f.type])(entry[f.name]) for f in given})


def _or_none(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if value is None else read(value)


def _count(value: Any) -> int:
    return min(max(int(value), 0), LARGEST_HAND)


def _odds(value: Any) -> float:
    if not isfinite(value) or value < 0:
        raise ValueError("not a chance")
    return float(value)


def write_memory(memory: Memory) -> Entry:
    return {
        "choices": {c.name: {"value": c.value, "instead_of": c.instead_of} for c in memory.choices},
        "players": memory.players,
        "cards": memory.cards,
        "names": memory.names,
        "evening": [write_row(row) for row in memory.evening],
        "family": [write_row(row) for row in memory.family],
    }


def read_memory(entry: Entry) -> Memory:
    return Memory(
        choices=tuple(
            Choice(name, _frozen(choice["value"]), _frozen(choice["instead_of"]))
            for name, choice in entry["choices"].items()
        ),
        players=entry["players"] and int(entry["players"]),
        cards=entry["cards"] and int(entry["cards"]),
        names=tuple(map(str, entry["names"])),
        evening=tuple(_read_row(row) for row in entry["evening"]),
        family=tuple(_read_row(row) for row in entry["family"]),
    )


def write_result(result: Result) -> Entry:
    return {
        "players": result.players,
        "out": result.out,
        "left": result.left,
        "olsen": result.olsen,
    }


def read_result(entry: Entry) -> Result:
    players = tuple(map(str, entry["players"]))
    result = Result(players, _numbers(entry["out"]), _numbers(entry["left"]), entry["olsen"])
    if not {*result.out, *result.left, result.olsen} <= {None, *range(1, len(players) + 1)}:
        raise ValueError("no such seat")
    return result


def write_row(row: TallyRow) -> Entry:
    return {"player": row.player, "games": row.games, "wins": row.wins, "olsens": row.olsens}


def _read_row(row: Entry) -> TallyRow:
    return TallyRow(str(row["player"]), int(row["games"]), int(row["wins"]), int(row["olsens"]))


def _card(text: str) -> Card:
    suit, rank = text.split()
    return Card(None if suit == "?" else Suit(suit), None if rank == "?" else Rank(rank))


def _numbers(values: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(int, values))


def _frozen(value: Any) -> Any:
    return tuple(map(str, value)) if isinstance(value, list) else value
