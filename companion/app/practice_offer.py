"""When the box mentions that it can practise. It waits for a lull between games."""

from collections.abc import Callable, Iterable, Iterator
from math import inf

from companion.app.loop import Announcement, Input
from companion.events.actions import Confirmed, Understood
from companion.events.inputs import Clock, Unclear
from companion.events.meanings import Introduces, Plain
from companion.events.outputs import Notice, Sentence
from companion.events.state import Phase, TableState
from companion.language import practice as words
from companion.referee.thresholds import EVENING_BREAK

MANY_REPEATS = 8  # in one game
LULL_SECONDS = 8.0  # longer than the referee waits for the next name


class PracticeOffer:
    """An output of the loop, and a filter on its inputs."""

    def __init__(self, is_welcome: Callable[[], bool], has_practised: Callable[[], bool]) -> None:
        """`is_welcome`: all is quiet, and a round could begin."""
        self._is_welcome, self._has_practised = is_welcome, has_practised
        self._phase = Phase.SETUP
        self._repeats = 0
        self._offer: str | None = None
        self._offered: dict[str, float] = {}
        self._busy_at = 0.0

    def notify(self, t: float, notice: Notice) -> None:
        match notice:
            case TableState(phase=phase):
                if phase is Phase.OVER and self._repeats >= MANY_REPEATS:
                    self._offer = words.OFFER_AFTER_REPEATS
                self._repeats *= phase in (Phase.PLAYING, Phase.RESTING)
                self._phase = phase
            case Confirmed():
                self._repeats += 1
            case Understood(reading) if Plain.PRACTICE in reading.meanings:
                self._offer, self._offered[words.OFFER] = None, t
            case Understood(reading) if any(isinstance(x, Introduces) for x in reading.meanings):
                self._offer = self._offer or words.OFFER
        if isinstance(notice, Understood | Sentence):
            self._busy_at = t

    def between(self, inputs: Iterable[Input]) -> Iterator[Input]:
        for given in inputs:
            yield given
            self._repeats += isinstance(given, Unclear)
            if isinstance(given, Clock) and (offer := self._offer) and self._is_a_lull(given.t):
                self._offer = None
                is_needless = offer == words.OFFER and self._has_practised()
                if given.t > self._offered.get(offer, -inf) + EVENING_BREAK and not is_needless:
                    self._offered[offer] = given.t
                    yield Announcement(offer)

    def _is_a_lull(self, now: float) -> bool:
        is_between_games = self._phase in (Phase.SETUP, Phase.OVER)
        return is_between_games and now > self._busy_at + LULL_SECONDS and self._is_welcome()
