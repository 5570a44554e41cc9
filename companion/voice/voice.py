"""The output that speaks. `notify` only writes the agenda; a thread does the rest."""

import threading
import time
from collections.abc import Callable
from typing import Self

from companion.audio.loudspeaker import Loudspeaker
from companion.audio.portaudio import NoDevice
from companion.base.errors import MachineFault
from companion.events.actions import SayKind, Signal
from companion.events.outputs import Notice, Sentence
from companion.events.state import Preferences, TableState
from companion.voice.agenda import Agenda, Piece
from companion.voice.synthesiser import Synthesiser
from companion.voice.wording import likely_pieces

RETRY_SECONDS = 1.0
BREATH_SECONDS = 0.15  # between the pieces of a sentence
# How long the natural voice may take over a sentence that is not in the cache.
PATIENCE_SECONDS = 4.0
URGENT_PATIENCE_SECONDS = 0.7
# The first word must not drown in the buzzer.
AFTER_SIGNAL_SECONDS = {Signal.FOUL: 0.4, Signal.KNOCK: 0.45, Signal.FAULT: 1.3}


class Voice:
    """`on_sound(began, ended, text)` is called with times on `clock` as each piece starts,
    `on_cut(t)` if it is cut short, and `on_trouble` with the reason why it cannot speak, or None
    once it can again."""

    def __init__(
        self,
        loudspeaker: Loudspeaker,
        synthesiser: Synthesiser,
        clock: Callable[[], float],
        on_sound: Callable[[float, float, str], None],
        on_cut: Callable[[float], None],
        on_trouble: Callable[[str | None], None],
    ) -> None:
        self.heartbeat = time.monotonic()
        self._loudspeaker = loudspeaker
        self._synthesiser = synthesiser
        self._clock = clock
        self._on_sound = on_sound
        self._on_cut = on_cut
        self._on_trouble = on_trouble
        self._agenda = Agenda()
        self._changed = threading.Condition()
        self._silent_until = 0.0
        self._table: tuple[Preferences, int] | None = None
        self._prepared_for: tuple[Preferences, int] | None = None
        self._last_said: Piece | None = None
        self._trouble: str | None = None
        self._synthesis_fault: str | None = None
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="voice", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(timeout=2)

    @property
    def quiet(self) -> bool:
        return not (self._agenda.pieces and self._loudspeaker.is_open)

    def notify(self, t: float, notice: Notice) -> None:
        with self._changed:
            match notice:
                case Sentence():
                    self._agenda.add(t, notice)
                case Signal():
                    self._agenda.signal(t, notice)
                    self._silent_until = t + AFTER_SIGNAL_SECONDS.get(notice, 0.0)
                case TableState(preferences=preferences):
                    self._loudspeaker.volume = preferences.volume
                    self._table = (preferences, len(notice.hands))
                case _:
                    return
            self._changed.notify()

    def _work(self) -> None:
        while not self._closed:
            self.heartbeat = time.monotonic()
            if not self._connect():
                self._wait(lambda: False, RETRY_SECONDS)
                continue
            with self._changed:
                piece = self._agenda.next(self._clock())
                if piece is None:
                    self._changed.wait(0.25)
            if piece:
                self._say(piece)
            else:
                self._prepare()
        self._loudspeaker.close()

    def _connect(self) -> bool:
        try:
            if self._loudspeaker.stalled:
                self._report("the loudspeaker has stopped taking sound. Plug it in again.")
                self._loudspeaker.close()
            if not self._loudspeaker.is_open:
                self._loudspeaker.open()
        except NoDevice as fault:
            self._report(str(fault))
            return False
        if self._loudspeaker.has_played:
            self._report(self._synthesis_fault)
        return True

    def _report(self, trouble: str | None) -> None:
        if (trouble is None) != (self._trouble is None):
            self._on_trouble(trouble)
        self._trouble = trouble

    def _prepare(self) -> None:
        if (table := self._table) and table != self._prepared_for:
            self._prepared_for = table
            self._synthesiser.prepare(likely_pieces(*table))

    def _say(self, piece: Piece) -> None:
        try:
            self._sound(piece)
            self._synthesis_fault = None
        except MachineFault as fault:
            self._synthesis_fault = str(fault)
        with self._changed:
            self._agenda.done(piece)

    def _sound(self, piece: Piece) -> None:
        goes_on = self._last_said is not None and self._last_said.t == piece.t
        urgent = piece.kind is not SayKind.INFO and not goes_on
        limit = self._clock() + (URGENT_PATIENCE_SECONDS if urgent else PATIENCE_SECONDS)
        self._last_said = piece
        sound = self._synthesiser.sound(
            piece.text, lambda: piece.dropped or self._closed or self._clock() > limit
        )
        with self._changed:
            if len(self._agenda.pieces) > 1:
                self._synthesiser.expect(self._agenda.pieces[1].text)
        self._wait(lambda: piece.dropped or self._clock() >= self._silent_until)
        if piece.dropped or self._closed:
            return
        delay = self._loudspeaker.speak(sound) - time.monotonic()
        began = self._clock() + delay
        self._on_sound(began, began + sound.seconds, piece.text)
        self._wait(lambda: piece.dropped or not self._loudspeaker.sounding)
        self._loudspeaker.hush()
        if piece.dropped:
            self._on_cut(self._clock() + delay)
        self._wait(lambda: piece.dropped, BREATH_SECONDS)

    def _wait(self, until: Callable[[], bool], at_most: float = 30.0) -> None:
        end = time.monotonic() + at_most
        with self._changed:
            while not (self._closed or until()) and time.monotonic() < end:
                self.heartbeat = time.monotonic()
                self._changed.wait(0.03)
