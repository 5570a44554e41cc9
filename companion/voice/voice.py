"""The output that speaks. `notify` only writes the agenda; a thread does the rest."""

import threading
import time
from collections.abc import Callable

from companion.audio.loudspeaker import Loudspeaker
from companion.audio.sound import Sound
from companion.base.errors import MachineFault
from companion.base.samples import RATE, Samples
from companion.base.worker import Worker
from companion.events.actions import SayKind, Signal
from companion.events.outputs import Notice, Sentence
from companion.events.state import Preferences, TableState
from companion.voice.agenda import Agenda, Piece
from companion.voice.synthesiser import Synthesiser
from companion.voice.wording import likely_pieces

LOOK_SECONDS = 0.03
BREATH_SECONDS = 0.15  # between the pieces of a sentence
# How long the natural voice may take over a sentence that is not in the cache.
PATIENCE_SECONDS = 4.0
URGENT_PATIENCE_SECONDS = 0.7
# The first word must not drown in the buzzer.
AFTER_SIGNAL_SECONDS = {Signal.FOUL: 0.4, Signal.KNOCK: 0.45, Signal.FAULT: 1.3}
MOST_TRIES = 2  # for a piece that could not be made, or that lost its loudspeaker


class Voice:
    """`on_sound(began, ended, text, samples)` is called with times on `clock` as a piece starts,
    and `on_cut(t)` if it is cut short. `fault` is why the last piece could not be made."""

    def __init__(
        self,
        loudspeaker: Loudspeaker,
        synthesiser: Synthesiser,
        clock: Callable[[], float],
        on_sound: Callable[[float, float, str, Samples], None],
        on_cut: Callable[[float], None],
        note: Callable[[str], None],
    ) -> None:
        self.fault: str | None = None
        self.worker = Worker(
            "voice", self._step, on_fault=lambda fault: note(f"the voice stumbled: {fault!r}.")
        )
        self._loudspeaker = loudspeaker
        self._synthesiser = synthesiser
        self._clock = clock
        self._on_sound = on_sound
        self._on_cut = on_cut
        self._agenda = Agenda()
        self._lock = threading.Lock()
        self._silent_until = self._breath_until = 0.0
        self._preferences: Preferences | None = None
        self._prepared_for: Preferences | None = None
        self._last_begun: float | None = None
        self._made: tuple[Piece, Sound] | None = None
        self._sounding: tuple[Piece, int] | None = None  # and in which opening of the loudspeaker

    @property
    def quiet(self) -> bool:
        busy = self._agenda.pieces or self._clock() < self._breath_until
        return not (busy and self._loudspeaker.works)

    def notify(self, t: float, notice: Notice) -> None:
        with self._lock:
            match notice:
                case Sentence():
                    self._agenda.add(t, notice)
                case Signal():
                    self._agenda.signal(t, notice)
                    self._silent_until = t + AFTER_SIGNAL_SECONDS.get(notice, 0.0)
                case TableState(preferences=preferences):
                    self._loudspeaker.volume = preferences.volume
                    self._preferences = preferences
                case _:
                    return
        self.worker.wake()

    def _step(self) -> float | None:
        if self._sounding:
            self._follow(*self._sounding)
            return LOOK_SECONDS
        if not self._loudspeaker.works:
            self._agenda.break_off()
            return 4 * LOOK_SECONDS
        with self._lock:
            piece = self._agenda.next(self._clock())
        if piece is None:
            self._prepare()
            return None
        if self._made is None or self._made[0] is not piece:
            self._make(piece)
            return 0
        if self._clock() >= max(self._silent_until, self._breath_until):
            self._begin(*self._made)
        return LOOK_SECONDS

    def _prepare(self) -> None:
        if (preferences := self._preferences) and preferences != self._prepared_for:
            self._prepared_for = preferences
            self._synthesiser.prepare(likely_pieces(preferences))

    def _make(self, piece: Piece) -> None:
        if piece.tries >= MOST_TRIES:
            self._done(piece)
            return
        piece.tries += 1
        urgent = piece.kind is not SayKind.INFO and piece.t != self._last_begun
        limit = self._clock() + (URGENT_PATIENCE_SECONDS if urgent else PATIENCE_SECONDS)
        self._last_begun = piece.t
        try:
            sound = self._synthesiser.sound(
                piece.text, lambda: piece.dropped or self.worker.stopping or self._clock() > limit
            )
        except MachineFault as fault:
            self.fault = str(fault)
            return
        self._made, self.fault = (piece, sound), None
        with self._lock:
            if len(self._agenda.pieces) > 1:
                self._synthesiser.expect(self._agenda.pieces[1].text)

    def _begin(self, piece: Piece, sound: Sound) -> None:
        self._made, opening, samples = None, self._loudspeaker.openings, sound.at_rate(RATE)
        began = self._clock() + self._loudspeaker.speak(sound) - time.monotonic()
        self._sounding = (piece, opening)
        self._on_sound(began, began + sound.seconds, piece.text, samples)

    def _follow(self, piece: Piece, opening: int) -> None:
        loudspeaker = self._loudspeaker
        if loudspeaker.speaking and not piece.dropped:
            return
        self._sounding, self._breath_until = None, self._clock() + BREATH_SECONDS
        lost = not loudspeaker.works or loudspeaker.openings != opening
        if not lost:
            self._done(piece)
        if lost or piece.dropped:
            self._on_cut(self._clock() + loudspeaker.speak(Sound.silence()) - time.monotonic())

    def _done(self, piece: Piece) -> None:
        with self._lock:
            self._agenda.done(piece)
