"""Resting, and the time after the end: when no single move is taken, and what wakes the game."""

from math import inf

from companion.events import remarks as r
from companion.referee import thresholds
from companion.referee.announcements import Drawing, Laying, Spoken
from companion.referee.floor import Floor
from companion.referee.play import Held, Play

_MOST_MOVES = 12


class Rest:
    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self.is_resting = False
        self._active_at = 0.0

    @property
    def due(self) -> float:
        return inf if self.is_resting else self._active_at + thresholds.REST_AFTER

    def note_activity(self) -> None:
        self._active_at = self._floor.now

    def begin(self) -> None:
        self.is_resting = True
        self._floor.tell(r.Fixed.RESTING)

    def end(self) -> None:
        self.is_resting = False
        self.note_activity()


class Overheard:
    """Moves that were heard while none is taken. They count if play turns out to be on."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self.moves: tuple[Held, ...] = ()

    @property
    def last_at(self) -> float:
        return self.moves[-1].spoken.at.end if self.moves else -inf

    def clear(self) -> None:
        self.moves = ()

    def in_a_rest(self, move: Laying | Drawing, spoken: Spoken) -> bool:
        """Whether two cards have now followed legally from the top."""
        start = spoken.at.start - thresholds.WAKING_CARDS - thresholds.ROUNDING
        if not self.moves or self.moves[0].spoken.at.end < start:
            self.clear()
        first = self.moves[0].move if self.moves else None
        if isinstance(move, Drawing) or not move.cards:
            self._add(move, spoken, only_if=first is not None)
            return False
        if isinstance(first, Laying) and move.cards == first.cards:
            return False
        if isinstance(first, Laying) and self._play.fits(move, on=self._with_suit(first)):
            self._add(move, spoken)
            return True
        is_a_start = self._play.fits(move) and not self._play.names_the_top(move)
        if is_a_start:
            self.moves = (Held(move, spoken),)
        return False

    def after_the_end(self, move: Laying | Drawing, spoken: Spoken) -> bool:
        """Whether this card fits the top, or a misfit before it."""
        play = self._play
        if isinstance(move, Laying) and (not move.cards or play.names_the_top(move)):
            return False
        misfits = [held.move for held in self.moves if isinstance(held.move, Laying)]
        self._add(move, spoken)
        if isinstance(move, Drawing):
            return False
        if play.fits(move):
            self.moves = tuple(held for held in self.moves if held.move not in misfits)
            return True
        return bool(misfits) and move != misfits[-1] and play.fits(move, on=misfits[-1])

    def _with_suit(self, first: Laying) -> Laying:
        for move, _ in self.moves[1:]:
            first = first.with_rest(move) if isinstance(move, Laying) else first
        return first

    def _add(self, move: Laying | Drawing, spoken: Spoken, only_if: bool = True) -> None:
        if only_if and len(self.moves) < _MOST_MOVES:
            self.moves = (*self.moves, Held(move, spoken))
