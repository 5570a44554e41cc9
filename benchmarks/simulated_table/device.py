"""The referee behind an imperfect ear, with the delays of live play."""

from random import Random

from companion.events import meanings as m
from companion.events.actions import Say
from companion.events.inputs import (
    Button,
    Clock,
    Event,
    Heard,
    Ignored,
    Reading,
    SpeechBegan,
    Unclear,
)
from companion.events.state import Preferences
from companion.referee.referee import Referee
from companion.rules.cards import Card, Rank, Suit

ONSET, RECOGNITION, PER_MEANING = 0.2, 0.4, 0.7  # seconds


class Device:
    def __init__(self, random: Random, misheard: float, players: int, cards: int) -> None:
        self.referee = Referee(Preferences(), players, cards)
        self.referee.start(0.0)
        self.misheard = misheard
        self.t = 0.0
        self._random = random
        self._said: list[Say] = []

    def hear(self, *meanings: m.Meaning) -> list[Card]:
        """Returns the cards that it may have heard."""
        began, ended = self.t, self.t + PER_MEANING * len(meanings)
        self.t = ended + RECOGNITION
        self._handle(SpeechBegan(began + ONSET, began))
        readings: tuple[Reading, ...] = (Reading("", meanings),)
        if self._random.random() < self.misheard:
            readings = self._mishear(meanings)
        if readings:
            self._handle(Heard(self.t, began, ended, readings))
        else:
            is_noticed = self._random.random() < 0.5
            self._handle(Unclear(self.t, began, ended) if is_noticed else Ignored(self.t))
        return [one.card for r in readings for one in r.meanings if isinstance(one, m.Lay)]

    def hear_chatter(self) -> None:
        self.t += 1.0
        self._handle(Unclear(self.t, self.t - 1.0, self.t - RECOGNITION))

    def press(self) -> None:
        self._handle(Button(self.t))

    def wait(self, seconds: float) -> None:
        self.t += seconds
        self._handle(Clock(self.t))

    def take_said(self) -> list[Say]:
        said, self._said = self._said, []
        return said

    def _handle(self, event: Event) -> None:
        self._said += [action for action in self.referee.handle(event) if isinstance(action, Say)]

    def _mishear(self, meanings: tuple[m.Meaning, ...]) -> tuple[Reading, ...]:
        """Half of the misheard cards become another card, with the truth 0 to 6 nats behind."""
        first, *rest = meanings
        if not isinstance(first, m.Lay) or self._random.random() < 0.5:
            return ()
        suit, rank = first.card.suit, first.card.rank
        near = [Card(other, rank) for other in Suit if other is not suit]
        near += [Card(suit, other) for other in Rank if other is not rank]
        wrong = Reading("", (m.Lay(self._random.choice(near)), *rest))
        return wrong, Reading("", meanings, doubt=self._random.uniform(0, 6))
