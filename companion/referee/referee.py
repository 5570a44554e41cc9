"""Holds the state between two events, for the loop, and tells what there is to save."""

from dataclasses import fields, replace
from math import ceil, inf
from typing import Any

from companion.events.actions import Action
from companion.events.inputs import Event, GamesFound
from companion.events.memory import Decided, Memory, Record, Saved
from companion.events.public import RobotTurn
from companion.events.state import Preferences, TableState
from companion.referee import robot_turn, start, step
from companion.referee.shown import table_state
from companion.referee.state import State

_REMEMBERED = tuple(field.name for field in fields(Memory))
_TIMES = ("t", "began", "ended")


class Referee:
    def __init__(
        self,
        preferences: Preferences,
        players: int | None = None,
        cards: int | None = None,
        saved: Saved | None = None,
        settings_are_faulty: bool = False,
    ) -> None:
        """A saved game in progress is resumed; `players` and `cards` are then for the next."""
        saved = saved or Saved()
        self._state = start.resumed(saved, preferences, players, cards, settings_are_faulty)
        self._origin = ceil(self._state.now)  # whole seconds, so that adding it loses nothing
        self._saved, self._saved_memory = self._state, saved.memory

    @property
    def state(self) -> TableState:
        return self._state.shown or table_state(self._state)

    @property
    def deadline(self) -> float | None:
        """When a Clock event is next wanted."""
        at = step.deadline(self._state)
        return None if at is None else at - self._origin

    @property
    def robot_due(self) -> float | None:
        """When the robot should move, if nothing happens before."""
        at = robot_turn.due(self._state)
        return None if at == inf else max(at, self._state.now) - self._origin

    @property
    def robot_may_hurry(self) -> bool:
        """It waits only to leave the table some time."""
        return robot_turn.is_up(self._state) and not robot_turn.is_waiting_for_draws(self._state)

    def robot_turn(self) -> RobotTurn:
        return robot_turn.turn(self._state)

    def start(self, t: float) -> list[Action]:
        self._origin = ceil(self._state.now - t)
        self._state, actions = step.finished(self._state, start.greeted(self._state))
        return list(actions)

    def handle(self, event: Event) -> list[Action]:
        if self._origin:
            times: dict[str, Any] = {
                name: time + self._origin for name, time in vars(event).items() if name in _TIMES
            }
            event = replace(event, **times)
        self._state, actions = step.step(self._state, event)
        if isinstance(event, GamesFound):  # they come from the disk
            self._saved = replace(self._saved, results=(*event.results, *self._saved.results))
        return list(actions)

    def take_records(self) -> list[Record]:
        """What has changed since the last call."""
        old, state, self._saved = self._saved, self._state, self._state
        records: list[Record] = []
        if state.results is not old.results:
            known = set(map(id, old.results))
            records += [result for result in state.results if id(result) not in known]
        steps: list[Record] = []
        if state.steps and state.steps is not old.steps:
            # After an undo the last step is written again, which voids those that were deeper.
            links = state.steps.since(old.steps) or [state.steps]
            steps = [Decided(link.depth, link.step) for link in links]
        memory = _memory_of(state)
        if records or steps or replace(memory, now=self._saved_memory.now) != self._saved_memory:
            self._saved_memory = memory
            records += [memory, *steps]
        return records


def _memory_of(state: State) -> Memory:
    return Memory(**{name: getattr(state, name) for name in _REMEMBERED})
