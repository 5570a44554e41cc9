"""The referee: timed events in, actions out."""

from copy import copy
from dataclasses import replace
from math import inf

from companion.events import remarks as r
from companion.events.actions import Action
from companion.events.inputs import Button, Event, Heard, Ignored, SpeechBegan, Unclear
from companion.events.records import Decided, Record, Saved, Shelved, Step
from companion.events.state import Phase, Preferences, TableState
from companion.referee import choices, counts, enquiries, knock, phases, readings, timers
from companion.referee.session import Session, Setup, Span
from companion.referee.table_state import table_state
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
        memory = saved.memory
        memory = replace(memory, players=players or memory.players, cards=cards or memory.cards)
        s = Session(preferences, preferences, memory, saved.steps)
        choices.recall(s, memory.choices)
        invited = bool(players or cards)
        if not s.steps or (s.game.over and invited):
            s.setup = Setup(invited)
        elif not s.game.over:
            s.memory = replace(s.memory, names=s.preferences.names[: len(s.game.seats)])
        self._session = s
        self._last_taken: readings.Taken | None = None
        self._state = table_state(s)
        self._journalled = saved
        self._journalled_deals = 0

    @property
    def state(self) -> TableState:
        return self._state

    @property
    def deadline(self) -> float | None:
        """When a Clock event is next wanted."""
        at = timers.deadline(self._session)
        return None if at == inf else max(at, self._session.now)

    def start(self, t: float) -> list[Action]:
        s = self._session
        s.now = s.active_at = s.started_at = t
        s.tell(*(enquiries.position(s) if s.in_mid_game else [r.Fixed.READY]))
        return [*self._take_actions(), self._state]

    def handle(self, event: Event) -> list[Action]:
        timers.advance(self._session, event.t)
        actions = self._take_actions()
        s = self._session
        match event:
            case SpeechBegan(began=began) if s.speaking_since is None:
                s.speaking_since = began
            case Heard() | Unclear() | Ignored():
                self._hear(event)
            case Button(t):
                s.spoken = Span(t, t)
                phases.button(s)
        timers.advance(self._session, event.t)  # speech that ended may have held something back
        return actions + self._take_actions()

    def take_records(self) -> list[Record]:
        """The decisions since the last call."""
        s, old = self._session, self._journalled
        records: list[Record] = []
        if s.deals != self._journalled_deals:
            records.append(Shelved())
            old = Saved(memory=old.memory)
        if s.memory != old.memory:
            records.append(s.memory)
        depths = range(_first_change(old.steps, s.steps), len(s.steps))
        records += [Decided(depth, s.steps[depth]) for depth in depths]
        self._journalled, self._journalled_deals = s.saved, s.deals
        return records

    def _hear(self, speech: Heard | Unclear | Ignored) -> None:
        s = self._session
        s.speaking_since, s.speech_closed_at = None, s.now
        if isinstance(speech, Heard) and speech.readings:
            self._last_taken = readings.hear(s, speech, self._last_taken)
            self._session = copy(self._last_taken.after)
        elif isinstance(speech, Unclear) and s.phase is Phase.PLAYING:
            s.spoken = Span(speech.began, speech.ended)
            knock.rule_if_too_late(s, *s.game.seats)
            s.blur()
            if speech.maybe_call:
                counts.maybe_call(s)

    def _take_actions(self) -> list[Action]:
        s = self._session
        actions, s.actions = list(s.actions), ()
        if (state := table_state(s)) != self._state:
            self._state = state
            actions.append(state)
        return actions


def _first_change(old: tuple[Step, ...], new: tuple[Step, ...]) -> int:
    """After an undo the last step is written again, which voids those that were deeper."""
    if old is new:
        return len(new)
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a is not b), None)
    if same is not None:
        return same
    return len(old) if len(old) <= len(new) else len(new) - 1
