"""The referee behind an imperfect ear."""

import time
from random import Random

from benchmarks.simulated_table.habits import Habits, Speakers
from companion.events import meanings as m
from companion.events.actions import Say
from companion.events.inputs import Button, Clock, Event, Heard, Reading, Unclear, Voice
from companion.events.state import Phase, Preferences, TableState
from companion.referee.referee import Referee
from companion.rules.cards import Card, Rank, Suit

GUEST = 0
GAP = 3.0  # seconds between two utterances, as in a transcript


class Device:
    def __init__(self, random: Random, habits: Habits, players: int, cards: int) -> None:
        self.referee = Referee(Preferences(habits.rules), players, cards)
        self.referee.start(0.0)
        self.t = 0.0
        self.result: TableState | None = None  # the last that showed a game as over
        self.seconds: list[float] = []  # of processor time, for each event
        self._random, self._habits, self._players = random, habits, players
        self._said: list[Say] = []
        # A label gives no hint of its seat.
        self._labels = [f"v{n}" for n in random.sample(range(100), players + 1)]
        self._utterances = 0

    def tell(self, *meanings: m.Meaning) -> None:
        """Said to the device, and heard without fault."""
        self.t += GAP
        self._handle(Heard(self.t, self.t, self.t, (Reading("", meanings),)))

    def hear(self, speaker: int, *meanings: m.Meaning, after: float = GAP) -> bool:
        """Whether it left any trace."""
        habits, roll = self._habits, self._random.random()
        if roll < habits.missed:
            self.wait(after)
        elif roll < habits.missed + habits.unclear:
            self.hear_mumble(speaker, after)
        else:
            self.t += after
            self._handle(
                Heard(self.t, self.t, self.t, self._readings(meanings), voice=self._voice(speaker))
            )
        return roll >= habits.missed

    def hear_mumble(self, speaker: int, after: float = GAP) -> None:
        self.t += after
        self._handle(Unclear(self.t, self.t, self.t, voice=self._voice(speaker)))

    def press(self) -> None:
        self.t += GAP
        self._handle(Button(self.t))

    def wait(self, seconds: float) -> None:
        self.t += seconds
        if (due := self.referee.deadline) is not None and due <= self.t:
            self._handle(Clock(self.t))

    def take_said(self) -> list[Say]:
        said, self._said = self._said, []
        return said

    def _handle(self, event: Event) -> None:
        began = time.process_time()
        actions = self.referee.handle(event)
        self.seconds.append(time.process_time() - began)
        for action in actions:
            if isinstance(action, Say):
                self._said.append(action)
            elif isinstance(action, TableState) and action.phase is Phase.OVER:
                self.result = action

    def _voice(self, speaker: int) -> Voice:
        random, speakers = self._random, self._habits.speakers
        if speakers is Speakers.NOT_TOLD_APART:
            return ()
        others = [seat for seat in range(1, self._players + 1) if seat != speaker]
        seems = random.choice(others) if random.random() < self._habits.wrong_voice else speaker
        if speakers is Speakers.ONE_FOR_ALL or (speakers is Speakers.TWO_ALIKE and seems == 2):
            seems = 1
        if speakers is not Speakers.CLUSTERS:
            return ((self._labels[seems], 1.0),)
        self._utterances += 1
        first, chance = self._cluster(seems), random.uniform(0.55, 1.0)
        second = self._cluster(speaker if random.random() < 0.5 else random.choice(others))
        return (
            ((first, chance),)
            if first == second
            else ((first, chance), (second, 0.8 * (1 - chance)))
        )

    def _cluster(self, speaker: int) -> str:
        """A person's lesser label is retired now and then."""
        is_main = self._random.random() < 0.7
        return self._labels[speaker] + (
            "" if is_main else f"-{(self._utterances + 13 * speaker) // 80}"
        )

    def _readings(self, meanings: tuple[m.Meaning, ...]) -> tuple[Reading, ...]:
        """Where cards are misheard, those that were heard rightly may have rivals too."""
        random, (first, *rest) = self._random, meanings
        if not isinstance(first, m.Lay) or not self._habits.misheard:
            return (Reading("", meanings),)
        suit, rank = first.card.suit, first.card.rank
        near = [Card(other, rank) for other in Suit if other is not suit]
        near += [Card(suit, other) for other in Rank if other is not rank]
        best, rival = meanings, (m.Lay(random.choice(near)), *rest)
        is_misheard = random.random() < self._habits.misheard
        if is_misheard:
            best, rival = rival, best
        has_rival = random.random() < (0.5 if is_misheard else 0.2)
        return (Reading("", best), Reading("", rival, random.uniform(0, 6)))[: 1 + has_rival]
