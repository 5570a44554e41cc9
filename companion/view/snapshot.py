"""What the pages may know. Hand counts stop here until the game is over."""

import json
import time
import zlib
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from companion.events import meanings as m
from companion.events.actions import SayKind, Signal, Understood, Verdict
from companion.events.inputs import Reading
from companion.events.outputs import Level, Notice, PracticeStage, PracticeState, Sentence
from companion.events.public import ROBOT_NAME
from companion.events.state import Phase, Preferences, TableState
from companion.rules.cards import Card
from companion.rules.game import LEFT

LOG_LENGTH = 16
SENTENCE_LASTS_SECONDS = 30.0
LEVEL_STEPS = 8
SILENT_DBFS, LOUD_DBFS = -60.0, -12.0
LEVEL_LASTS_SECONDS = 3.0
MOST_CHART_POINTS = 240

HEARD, KNOCK = "heard", "knock"
_ANSWERABLE = (SayKind.QUESTION, SayKind.OBJECTION)
# These make nothing untrue that the referee has said, and neither do calls or questions.
_LEAVE_THE_TABLE_ALONE = (
    m.Plain.KNOCK,
    m.Plain.REPEAT,
    m.Plain.HELP,
    m.Plain.LOUDER,
    m.Plain.QUIETER,
)


@dataclass(frozen=True)
class LogEntry:
    """Something that everybody at the table could hear."""

    number: int
    kind: str  # HEARD, KNOCK or a SayKind
    text: str
    card: Card | None = None
    foul: bool = False
    # Never for a call: it goes to whoever has one card, so a false one would find that out.
    player: str | None = None
    player_is_sure: bool = True
    verdict: Verdict | None = None

    @property
    def is_answerable(self) -> bool:
        return self.kind in _ANSWERABLE or self.verdict is Verdict.CONDITIONAL


@dataclass(frozen=True)
class _Said:
    entry: LogEntry
    t: float  # shared by the notices of one decision
    lapses: float


@dataclass(frozen=True)
class Snapshot:
    state: TableState
    log: tuple[LogEntry, ...] = ()
    said: tuple[_Said, ...] = ()  # the sentences that still hold
    stage: int = 0  # counts the set-ups and the games begun
    last_event: int = 0  # the number of the newest entry that changes what a tap would mean
    practice: PracticeState | None = None

    @property
    def question(self) -> LogEntry | None:
        """The question or objection that can still be answered."""
        asking = [said.entry for said in self.said if said.entry.is_answerable]
        if self.state.asked is m.Asked.SUIT:
            asking = [entry for entry in asking if entry.kind == SayKind.QUESTION]
        return asking[-1] if asking and self.state.asked else None

    @property
    def asked(self) -> m.Asked | None:
        """The referee also waits for a "nei" to a penalty, which no button must give."""
        needs_a_question = self.state.asked in (m.Asked.YES_NO, m.Asked.PLAYER)
        return None if needs_a_question and not self.question else self.state.asked

    @cached_property
    def table(self) -> dict[str, object]:
        """Field by field, so that what is added to TableState stays hidden until it is named."""
        state, preferences = self.state, self.state.preferences
        return {
            "phase": state.phase,
            "stage": self.stage,
            "top": asdict(state.top) if state.top else None,
            "suit": state.suit,
            "turn": state.turn,
            "turn_is_sure": state.turn_is_sure,
            "players": len(state.hands),
            "cards_each": state.cards_each,
            "out": state.out,
            "left": state.left,
            "away": state.away,
            "asked": self.asked,
            "owed": state.owed,
            "can_undo": state.can_undo,
            "names": preferences.names,
            "direction": "left" if state.direction == LEFT else "right",
            "to_draw": state.to_draw,
            "robot": state.robot,
            "robot_level": preferences.robot,
            "robot_on_top": state.robot_on_top,
            "rules": preferences.rules.as_dict(),
            "next_rules": (state.next_rules or preferences.rules).as_dict(),
            "volume": preferences.volume,
        }

    @cached_property
    def version(self) -> str:
        """Made only of what is served. The checksum tells tables apart across a restart too."""
        return f"{self.last_event}-{zlib.crc32(json.dumps(self.table).encode()):08x}"


class PublicState:
    """Written by the loop's thread and read by the server's. Values are swapped whole: no lock."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.snapshot = Snapshot(TableState(Phase.SETUP, Preferences()))
        self.readings_taken = 0
        self._clock = clock
        self._last_move: int | None = None  # the entry whose player the next state will tell
        self._level: tuple[float, int] | None = None
        self._cached: tuple[object, str] = (None, "")

    def take(self, t: float, notice: Notice) -> None:
        old = self.snapshot
        match notice:
            case TableState():
                self.snapshot = _with_state(_with_mover(old, self._last_move, notice), notice, t)
                self._last_move = None
            case PracticeState(stage):
                is_over = stage is PracticeStage.OVER
                self.snapshot = replace(old, practice=None if is_over else notice)
            case Level(dbfs):
                self._level = (self._clock(), _steps(dbfs))
            case Sentence():
                lapses = self._clock() + SENTENCE_LASTS_SECONDS
                self.snapshot = _with_sentence(old, notice, t, lapses)
            case Understood(reading):
                self.readings_taken += 1
                if reading.meanings != (m.Plain.KNOCK,):
                    self.snapshot = new = _with_reading(old, reading)
                    self._last_move = new.log[-1].number if new.log[-1].player else None
            case Signal.KNOCK:
                self.snapshot = _with_entry(old, KNOCK, "Bank i bordet!")
            case Signal.FOUL if old.log and old.log[-1].kind == HEARD:
                self.snapshot = replace(old, log=(*old.log[:-1], replace(old.log[-1], foul=True)))
                self._last_move = None

    def as_json(self) -> str:
        snapshot, level, now = self.snapshot, self._level, self._clock()
        question = snapshot.question
        current = [s.entry for s in snapshot.said if s.entry == question or now < s.lapses]
        steps = level[1] if level and now - level[0] < LEVEL_LASTS_SECONDS else None
        if (sources := (snapshot, current, steps)) != self._cached[0]:
            served = {
                **snapshot.table,
                "version": snapshot.version,
                "practice": asdict(snapshot.practice) if snapshot.practice else None,
                "result": _result(snapshot.state),
                "log": [
                    {**asdict(entry), "current": entry in current, "open": entry == question}
                    for entry in snapshot.log
                ],
                "level": steps,
            }
            self._cached = (sources, json.dumps(served, separators=(",", ":")))
        return self._cached[1]


def player_name(state: TableState, player: int) -> str:
    return "".join(state.preferences.names[player - 1 : player]) or f"Spiller {player}"


def _with_entry(old: Snapshot, kind: str, text: str, verdict: Verdict | None = None) -> Snapshot:
    entry = LogEntry(old.log[-1].number + 1 if old.log else 1, kind, text, verdict=verdict)
    log = (*old.log, entry)
    if len(log) > LOG_LENGTH:
        oldest = log[1] if log[0] == old.question else log[0]
        log = tuple(kept for kept in log if kept is not oldest)
    # The suit buttons are up from the eight on, and must work while the question is being put.
    asks_suit = kind == SayKind.QUESTION and old.state.asked is m.Asked.SUIT
    is_event = kind != SayKind.INFO and not asks_suit
    return replace(old, log=log, last_event=entry.number if is_event else old.last_event)


def _with_reading(old: Snapshot, reading: Reading) -> Snapshot:
    new, state, meanings = _with_entry(old, HEARD, reading.text), old.state, reading.meanings
    cards = [meaning.card for meaning in meanings if isinstance(meaning, m.Lay | m.SetTop)]
    entry = replace(new.log[-1], card=cards[-1] if cards else None)
    if state.phase is Phase.PLAYING and state.turn and any(map(_is_a_move, meanings)):
        is_paying = state.owed and all(isinstance(meaning, m.Draw) for meaning in meanings)
        player = player_name(state, state.owed[0] if is_paying else state.turn)
        entry = replace(entry, player=player, player_is_sure=state.turn_is_sure)
    said = new.said if all(map(_leaves_the_table_alone, meanings)) else ()
    return replace(new, log=(*new.log[:-1], entry), said=said)


def _with_sentence(old: Snapshot, sentence: Sentence, t: float, lapses: float) -> Snapshot:
    def outlives_it(earlier: _Said) -> bool:
        if earlier.entry.kind == SayKind.RULING:
            return sentence.kind is not SayKind.RULING
        return earlier.entry == old.question and sentence.kind is SayKind.INFO

    new = _with_entry(old, sentence.kind.value, sentence.text, sentence.verdict)
    if sentence.by_robot:
        cards = [meaning.card for meaning in sentence.played if isinstance(meaning, m.Lay)]
        entry = replace(new.log[-1], player=ROBOT_NAME, card=cards[-1] if cards else None)
        new = replace(new, log=(*new.log[:-1], entry))
    kept = [said for said in old.said if said.t == t or outlives_it(said)]
    if any(said.entry.text == sentence.text for said in kept):  # "gjenta"
        return replace(new, said=tuple(kept))
    return replace(new, said=(*kept, _Said(new.log[-1], t, lapses)))


def _with_state(old: Snapshot, state: TableState, t: float) -> Snapshot:
    before = old.state

    def still_holds(earlier: _Said) -> bool:
        if earlier.entry.kind in _ANSWERABLE:
            return state.asked is before.asked
        if earlier.entry.kind == SayKind.RULING:
            return state.phase is before.phase
        return _position(state) == _position(before)

    said = tuple(said for said in old.said if said.t == t or still_holds(said))
    begins = _stage(state) not in (_stage(before), Phase.OVER)
    return replace(old, state=state, said=said, stage=old.stage + begins)


def _with_mover(old: Snapshot, move: int | None, state: TableState) -> Snapshot:
    """The move may show that it was not the turn that we thought. A misfit may be let through."""

    def revised(entry: LogEntry) -> LogEntry:
        if entry.number == move and state.last_mover and not is_paid:
            player = player_name(state, state.last_mover)
            return replace(entry, player=player, player_is_sure=state.turn_is_sure)
        return replace(entry, foul=False) if entry is accepted else entry

    is_paid = state.owed != old.state.owed and _position(state) == _position(old.state)
    last_card = next((entry for entry in reversed(old.log) if entry.card), None)
    accepted = last_card if last_card and last_card.card == state.top != old.state.top else None
    return replace(old, log=tuple(map(revised, old.log)))


def _is_a_move(meaning: m.Meaning) -> bool:
    return isinstance(meaning, m.Lay | m.LaySeveral | m.Draw) or meaning is m.Plain.PASS


def _leaves_the_table_alone(meaning: m.Meaning) -> bool:
    is_aside = meaning in _LEAVE_THE_TABLE_ALONE or m.is_a_question(meaning)
    return is_aside or isinstance(meaning, m.Call | m.Accuses | m.SetVolume)


def _position(state: TableState) -> object:
    return state.phase, state.top, state.suit, state.turn, state.out


def _stage(state: TableState) -> Phase:
    if state.phase is Phase.RESTING:
        return Phase.PLAYING if state.top else Phase.SETUP
    return state.phase


def _result(state: TableState) -> dict[str, object] | None:
    if state.phase is not Phase.OVER:
        return None
    moves = state.hands_by_move
    stride = len(moves) // MOST_CHART_POINTS + 1
    return {
        "olsen": state.olsen,
        "hands_by_move": (*moves[:-1:stride], *moves[-1:]),
        "tally": [asdict(row) for row in state.tally],
        "wins_by_game": state.wins_by_game,
        "evening": [asdict(row) for row in state.evening],
        "match": [asdict(row) for row in state.match],
    }


def _steps(dbfs: float) -> int:
    share = (dbfs - SILENT_DBFS) / (LOUD_DBFS - SILENT_DBFS)
    return round(LEVEL_STEPS * min(share, 1.0)) if share > 0 else 0
