"""A game's steps as the journal has them. One that is not of a possible game is refused."""

from dataclasses import replace
from math import isfinite
from typing import get_args

from companion.events import observations as o
from companion.events.memory import Decided, Step
from companion.events.observations import Evidence
from companion.events.position import Position
from companion.journal import codec
from companion.journal.lines import Entry
from companion.rules.game import LARGEST_HAND, PLAYER_COUNTS

_KINDS: dict[str, type[o.Observation]] = {
    codec.kind_of(cls): cls for cls in get_args(o.Observation)
}
_ONE_SEAT = ("player", "starter", "turn", "layer", "mover", "seat", "robot")
_SEATS = ("players", "certain", "spared", "waiting", "called", "exposed", "out", "left")


def write_step(decided: Decided) -> Entry:
    entry = {"depth": decided.depth, **codec.written(decided.step)}
    return entry | {"evidence": [one.pop("observation") | one for one in entry["evidence"]]}


def read_step(entry: Entry) -> Decided:
    position = read_position(entry["position"])
    step = codec.read(Step, entry | {"evidence": []})
    evidence = tuple(_read_evidence(one, position) for one in entry["evidence"])
    if not evidence:
        raise ValueError("a step with no cause")
    return Decided(int(entry["depth"]), replace(step, evidence=evidence, position=position))


def read_position(entry: Entry) -> Position:
    position = codec.read(Position, entry)
    gone = position.out + position.left
    if len(position.hands) not in PLAYER_COUNTS or len(set(gone)) < len(gone) or not position.pile:
        raise ValueError("not a possible game")
    if not position.real_pile:
        raise ValueError("not a possible pile")
    direction, owed, passed_by, _ = position.effects
    if abs(direction) != 1 or not 0 <= owed < 1000 or passed_by not in (0, *position.seats):
        raise ValueError("not a possible turn")
    _check_the_seats(entry, position)
    return replace(position, hands=tuple(min(max(n, 0), LARGEST_HAND) for n in position.hands))


def _read_evidence(entry: Entry, after: Position) -> Evidence:
    """A kind that a later release has added is stood in for by what it led to."""
    if _KINDS.get(entry["kind"]) is None:
        return Evidence(o.Restored(after))
    evidence = codec.read(Evidence, entry | {"observation": entry})
    seen, players = evidence.observation, len(after.seats)
    _check_the_seats(entry, after)
    is_of_this_table = len(evidence.by_seat) in (0, players) and (
        not isinstance(seen, o.Dealt) or seen.players == players
    )
    if not is_of_this_table or not all(isfinite(fit) and fit >= 0 for fit in evidence.by_seat):
        raise ValueError("not of this table")
    return evidence


def _check_the_seats(entry: Entry, position: Position) -> None:
    named = [entry[name] for name in _ONE_SEAT if entry.get(name) is not None]
    named += [p for name in _SEATS if isinstance(entry.get(name), list) for p in entry[name]]
    if not set(named) <= set(position.seats):
        raise ValueError("no such seat")
