"""The referee: timed events in, actions out."""

from dataclasses import replace
from math import inf

from companion.base.span import Span
from companion.events import remarks as r
from companion.events.actions import Action
from companion.events.inputs import Button, Event, Heard, Ignored, SpeechBegan, Unclear
from companion.events.records import Decided, Record, Saved, Shelved
from companion.events.state import Preferences, TableState
from companion.referee import dispatch
from companion.referee.announcements import Spoken
from companion.referee.phases import Phases
from companion.referee.utterances import Utterances
from companion.rules.game import HAND_SIZES, PLAYER_COUNTS


class Referee:
    def __init__(
        self,
        preferences: Preferences,
        players: int | None = None,
        cards: int | None = None,
        saved: Saved | None = None,
    ) -> None:
        """A saved game in progress is resumed; `players` and `cards` are then for the next."""
        if players not in (None, *PLAYER_COUNTS) or cards not in (None, *HAND_SIZES):
            raise ValueError(f"cannot deal {cards} cards each to {players} players")
        saved = saved or Saved()
        table = self._table = Phases(preferences, saved)
        memory, history = saved.memory, table.game.latest
        memory = replace(memory, players=players or memory.players, cards=cards or memory.cards)
        if history and not history.position.over:
            names = table.choices.preferences.names[: len(history.position.seats)]
            memory = replace(memory, names=names)
        table.evening.memory = memory
        if not history or (history.position.over and (players or cards)):
            table.setup.wait(invited=bool(players or cards), players=players)
        self._utterances = Utterances(table)
        self._state = table.state
        self._journalled, self._journalled_memory, self._journalled_deals = history, saved.memory, 0

    @property
    def state(self) -> TableState:
        return self._state

    @property
    def deadline(self) -> float | None:
        """When a Clock event is next wanted."""
        at = min(part.due for part in self._table.timed)
        return None if at == inf else max(at, self._table.floor.now)

    def start(self, t: float) -> list[Action]:
        table = self._table
        table.floor.now = table.started_at = t
        table.rest.note_activity()
        table.floor.tell(*(table.where_we_are if table.in_mid_game else [r.Fixed.READY]))
        return [*self._take_actions(), self._state]

    def handle(self, event: Event) -> list[Action]:
        table = self._table
        actions = self._take_actions() if self._advance(event.t) else []
        match event:
            case SpeechBegan(began=began):
                table.floor.speech_began(began)
            case Heard() | Unclear() | Ignored():
                table.floor.speech_ended()
                if isinstance(event, Heard) and event.readings:
                    self._utterances.hear(event)
                elif isinstance(event, Unclear):
                    self._utterances.mumble(event)
            case Button(t):
                dispatch.press(table, Spoken(Span(t, t)))
                table.rest.note_activity()
        table.review()
        self._advance(event.t)  # speech that ended may have held something back
        return actions + self._take_actions()

    def take_records(self) -> list[Record]:
        """The decisions since the last call."""
        table, old = self._table, self._journalled
        records: list[Record] = []
        if table.evening.deals != self._journalled_deals:
            records.append(Shelved())
        memory = replace(table.evening.memory, choices=table.choices.made)
        if memory != self._journalled_memory:
            records.append(memory)
        if (history := table.game.latest) and history is not old:
            # After an undo the last step is written again, which voids those that were deeper.
            records += [Decided(link.depth, link.step) for link in history.since(old) or [history]]
        self._journalled, self._journalled_memory = history, memory
        self._journalled_deals = table.evening.deals
        return records

    def _advance(self, t: float) -> bool:
        """Does everything that fell due, in order, however far the clock has jumped."""
        table, did_something = self._table, False
        while (part := min(table.timed, key=lambda part: part.due)).due <= t:
            table.floor.now = max(table.floor.now, part.due)
            part.on_time()
            table.review()
            did_something = True
        table.floor.now = max(table.floor.now, t)
        return did_something

    def _take_actions(self) -> list[Action]:
        actions, state = self._table.floor.take_actions(), self._table.state
        shown = [action for action in actions if isinstance(action, TableState)]
        if state != (shown[-1] if shown else self._state):
            actions.append(state)
        self._state = state
        return actions
