"""The recogniser, made from the settings and joined to the loop."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from companion.base.errors import MachineFault
from companion.base.samples import RATE, Samples
from companion.events.actions import Confirmed
from companion.events.inputs import Clock, Event
from companion.events.outputs import Notice
from companion.events.state import Phase, TableState
from companion.hearing.fusion import Context
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import ModelFolder
from companion.hearing.recogniser import Recogniser
from companion.language.usage import card_words
from companion.practice.store import PracticeStore
from companion.settings import Settings
from companion.terminal.notes import note


def open_recogniser(
    settings: Settings, state_dir: Path | None = None, *, quietly: bool = False
) -> Recogniser:
    """With `state_dir` it hears with what was practised there, and writes nothing."""
    recogniser = Recogniser(
        ModelFolder.open(settings.vosk_model),
        second_opinion=settings.second_opinion != "off",
        lexicon=Lexicon(settings.pronunciations),
        names=settings.preferences.names,
    )
    builder = recogniser.builder
    if not builder.network and not quietly:
        note("running on Vosk alone: the second opinion is turned off in the settings.")
    if builder.network and state_dir:
        store = PracticeStore(state_dir, builder.models, builder.lexicon)
        try:
            builder.teach((store.cached() or store.learn(builder.network).learned).layer)
        except MachineFault as fault:
            note(f"hearing as shipped. {fault}")
    return recogniser


def open_store(settings: Settings, state_dir: Path) -> PracticeStore:
    models = ModelFolder.open(settings.vosk_model)
    return PracticeStore(state_dir, models, Lexicon(settings.pronunciations))


def context_of(state: TableState) -> Context:
    """Hearing takes no more from the game than what may be said now."""
    return Context(state.asked, state.phase in (Phase.SETUP, Phase.OVER), state.preferences.names)


class RecogniserOutput:
    """Tells the recogniser which answer is awaited, who is playing, and what was put right."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser

    def notify(self, t: float, notice: Notice) -> None:
        match notice:
            case TableState():
                self._recogniser.set_context(context_of(notice))
            case Confirmed(utterance, card) if card.suit and card.rank:
                self._recogniser.learn(utterance, card_words(card))


def hear_blocks(blocks: Iterable[Samples], recogniser: Recogniser) -> Iterator[Event]:
    heard = 0
    for block in blocks:
        yield from recogniser.feed(block, heard / RATE)
        heard += len(block)
        yield Clock(heard / RATE)
    yield from recogniser.finish()
