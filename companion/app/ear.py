"""The recogniser, joined to the loop."""

from collections.abc import Iterable, Iterator

from companion.base.samples import RATE, Samples
from companion.events.inputs import Clock, Event
from companion.events.outputs import Notice
from companion.events.state import TableState
from companion.hearing.ear import Ear
from companion.settings import Settings
from companion.terminal.notes import note


def build_ear(settings: Settings) -> Ear:
    names = settings.preferences.names
    return Ear(settings.second_opinion, settings.vosk_model, names)


def open_ear(settings: Settings) -> Ear:
    ear = build_ear(settings)
    if ear.second_opinion_absent:
        note(f"running on Vosk alone: {ear.second_opinion_absent.rstrip('.')}.")
    return ear


class EarOutput:
    """An output that tells the ear which answer is awaited, and who is playing."""

    def __init__(self, ear: Ear) -> None:
        self._ear = ear

    def notify(self, t: float, notice: Notice) -> None:
        if isinstance(notice, TableState):
            self._ear.follow(notice)


def hear_blocks(blocks: Iterable[Samples], ear: Ear) -> Iterator[Event]:
    heard = 0
    for block in blocks:
        yield from ear.feed(block, heard / RATE)
        heard += len(block)
        yield Clock(heard / RATE)
    yield from ear.finish()
