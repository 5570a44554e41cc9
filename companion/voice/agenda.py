"""What is still worth saying. No sound and no clock: the caller gives the time.

Sentences and signals with the same time belong together, and never push each other out.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from companion.events.actions import SayKind, Signal
from companion.events.outputs import Sentence
from companion.voice.wording import pieces

LONG_SENTENCE = 110  # characters; help and the rules, which give way to anything new
STALE_SECONDS = 15.0
MOST_PIECES = 60


@dataclass(eq=False)
class Piece:
    text: str
    kind: SayKind
    t: float
    long: bool
    alarm: bool = False  # it explains the beeps of a fault
    is_a_move: bool = False  # the robot's, which the table has no other way to learn
    dropped: bool = False
    tries: int = 0


class Agenda:
    """The first piece is the one being said."""

    def __init__(self) -> None:
        self.pieces: deque[Piece] = deque()
        self._begun: float | None = None
        self._alarmed: float | None = None

    def add(self, t: float, sentence: Sentence) -> None:
        kind, texts = sentence.kind, pieces(sentence.text)
        alarms = [piece for piece in self.pieces if piece.alarm]
        if kind is SayKind.RULING:
            self._drop_earlier(t, lambda _: True)
        elif kind is SayKind.INFO:  # asked twice, it answers once
            self._drop_earlier(t, lambda piece: piece.long or piece.text in texts)
        else:
            self._drop_earlier(t, lambda piece: piece.kind is not SayKind.RULING)
        long = kind is SayKind.INFO and len(sentence.text) > LONG_SENTENCE
        room = MOST_PIECES - len(self.pieces)
        alarm = kind is SayKind.INFO and t == self._alarmed
        is_a_move = bool(sentence.played)
        self.pieces += [Piece(text, kind, t, long, alarm, is_a_move) for text in texts[:room]]
        if kind is not SayKind.INFO:  # the press that reveals a fault brings a ruling too
            self.pieces += [Piece(p.text, p.kind, t, p.long, True) for p in alarms if p.dropped]

    def signal(self, t: float, signal: Signal) -> None:
        if signal is Signal.KNOCK:  # be quiet, and hear whether somebody calls
            self._drop_earlier(t, lambda piece: piece.kind is not SayKind.RULING)
        elif signal is Signal.FAULT:
            self._alarmed = t
        elif signal is Signal.TICK:  # the table has answered, or played on
            overtaken = (SayKind.OBJECTION, SayKind.QUESTION)
            self._drop_earlier(t, lambda piece: piece.long or piece.kind in overtaken)

    def next(self, now: float) -> Piece | None:
        self._drop_earlier(now - STALE_SECONDS, lambda piece: piece.t != self._begun)
        self._begun = self.pieces[0].t if self.pieces else None
        return self.pieces[0] if self.pieces else None

    def break_off(self) -> None:
        """What is left of the sentence that was begun may go stale like any other."""
        self._begun = None

    def done(self, piece: Piece) -> None:
        if not piece.dropped:
            self.pieces.remove(piece)

    def _drop_earlier(self, t: float, gives_way: Callable[[Piece], bool]) -> None:
        for piece in self.pieces:
            is_owed = piece.is_a_move and piece.t > t - STALE_SECONDS
            piece.dropped = piece.t < t and gives_way(piece) and not is_owed
        self.pieces = deque(piece for piece in self.pieces if not piece.dropped)
