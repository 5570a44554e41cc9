"""One table plays on, and its twin is restarted from the journal's bytes now and then."""

from dataclasses import replace
from random import Random

import pytest

from companion.events.inputs import Heard, SpeechBegan, Unclear
from companion.events.meanings import Plain
from companion.events.memory import Decided, Memory
from companion.events.state import Preferences
from companion.journal import current, folder
from companion.journal.archive import Archive, PastGame
from companion.referee.referee import Referee
from companion.rules.house import HouseRules
from tests.referee.chaos import any_event, any_rules
from tests.referee.table import Table

pytestmark = pytest.mark.slow


class Stored(Table):
    def __init__(self, players, cards, preferences):
        super().__init__(players, cards, preferences=preferences)
        self._preferences = preferences
        self.stored = current.Current()

    def handle(self, event):
        actions = super().handle(event)
        for record in self.referee.take_records():
            if isinstance(record, Memory):
                self.stored.remember(record)
            elif isinstance(record, Decided):
                self.stored.decide(record)
            else:
                self.stored.unfiled[record.game] = PastGame("", record)
        return actions

    def restart(self):
        self.stored = current.read(self.stored.whole())
        assert not self.stored.damaged
        saved = folder.saved(self.stored, Archive(), self.t - self.stored.memory.now, run="")
        self.referee = Referee(self._preferences, None, None, saved)
        self.referee.start(self.t)


def whole_and_unvoiced(random, table):
    """No restart falls inside an utterance, and "gjenta" would repeat the greeting."""
    while True:
        event = any_event(random, table)
        if isinstance(event, Heard):
            said = {meaning for reading in event.readings for meaning in reading.meanings}
            if not said & {Plain.REPEAT, Plain.AGAIN, Plain.PLAY_AGAIN}:
                return replace(event, voice=(), same_breath=False)
        elif not isinstance(event, SpeechBegan):
            return replace(event, voice=()) if isinstance(event, Unclear) else event


@pytest.mark.parametrize("seed", range(12))
def test_a_restart_changes_nothing_that_is_later_said_shown_or_stored(seed):
    random = Random(seed)
    options = random.randint(2, 4), 5, Preferences(HouseRules().with_rules(any_rules(random)))
    steady, restarted = (Stored(*options).say("spar ni") for _ in range(2))
    for number in range(70):
        event = whole_and_unvoiced(random, steady)
        event = replace(event, t=-(-event.t * 8 // 1) / 8)  # so that sums of times are exact
        assert restarted.handle(event) == steady.handle(event), number
        if random.random() < 0.25:
            restarted.restart()
        assert restarted.state == steady.state, number
        assert restarted.stored.steps == steady.stored.steps, number
        assert restarted.stored.games == steady.stored.games, number
