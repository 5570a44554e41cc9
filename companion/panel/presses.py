"""What the button's ups and downs mean. No pins and no clock: the caller gives the time."""

from enum import Enum, auto

PRESS_LOCKOUT = 0.1  # seconds; no hand presses twice as fast as this
RELEASE_LOCKOUT = 0.03  # contacts also bounce as they part


class Gesture(Enum):
    PRESS = auto()
    HELD = auto()  # letting go now makes a long press
    LONG_PRESS = auto()
    STUCK = auto()
    FREED = auto()


class Presses:
    """A long press needs its press, and then its release before the button counts as stuck.

    So a jammed button, one held since start-up and an elbow resting on it shut nothing down.
    """

    def __init__(self, long_press_seconds: float, stuck_seconds: float) -> None:
        self._long_press_seconds = long_press_seconds
        self._stuck_seconds = stuck_seconds
        self._is_down = False
        self._locked_until = float("-inf")
        self._coming: list[tuple[float, Gesture]] = []
        self._reached: Gesture | None = None

    @property
    def deadline(self) -> float | None:
        """When `wait` next has something to report."""
        return self._coming[0][0] if self._coming else None

    def found_down(self, t: float) -> None:
        """The button was already down at start-up."""
        self._is_down = True
        self._coming = [(t + self._stuck_seconds, Gesture.STUCK)]

    def down(self, t: float) -> list[Gesture]:
        if self._is_down:
            return []
        self.found_down(t)
        # A stuck button that loses contact for an instant has not been pressed anew.
        if self._long_press_seconds and not (self._reached and t < self._locked_until):
            self._coming.insert(0, (t + self._long_press_seconds, Gesture.HELD))
        self._reached = None
        if t < self._locked_until:
            return []
        self._locked_until = t + PRESS_LOCKOUT
        return [Gesture.PRESS]

    def wait(self, t: float) -> list[Gesture]:
        due = [gesture for when, gesture in self._coming if when <= t]
        if due:
            del self._coming[: len(due)]
            self._reached = due[-1]
        return due

    def up(self, t: float) -> list[Gesture]:
        if not self._is_down:
            return []
        gestures = self.wait(t)
        self._is_down = False
        self._coming = []
        self._locked_until = max(self._locked_until, t + RELEASE_LOCKOUT)
        if self._reached:
            gestures.append(Gesture.LONG_PRESS if self._reached is Gesture.HELD else Gesture.FREED)
        return gestures
