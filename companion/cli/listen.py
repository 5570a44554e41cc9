"""`olsen listen`: every part of the device, wired to the loop."""

import argparse
import gc
import sys
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from companion import portaudio
from companion.base.errors import MachineFault, OlsenError
from companion.cli import ears, options, showing
from companion.cli.notes import note
from companion.events.actions import SayKind
from companion.events.outputs import Output, Sentence
from companion.hearing.ear import Ear
from companion.journal.journal import Journal, default_state_dir
from companion.language import announcements as words
from companion.live.controls import Signals, enter_key
from companion.live.faults import Fault, Health, Trouble
from companion.live.feed import Feed
from companion.live.inbox import Inbox, Order
from companion.live.listener import Listener
from companion.panel import Panel, open_panel
from companion.referee.referee import Referee
from companion.settings import Settings, SettingsError
from companion.table import Aside, Table
from companion.voice.loudspeaker import Loudspeaker
from companion.voice.synthesiser import Synthesiser, natural_voice
from companion.voice.voice import Voice
from companion.watchdog import Watchdog

if TYPE_CHECKING:
    from companion.view.server import TableView

# How long a busy thread may keep the interpreter from the button's. The default is 5 ms.
SWITCH_SECONDS = 0.001
_STUCK = "the button is stuck. Free it, or check its wiring."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    options.add_devices(parser)
    options.add_view(parser)


def run(args: argparse.Namespace) -> int:
    inbox = Inbox()
    with inbox.stopping_on_signals(), ExitStack() as stack:
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_SECONDS)
        _Wiring(args, inbox, stack, Watchdog(), []).play()
    return 0


@dataclass
class _Wiring:
    """On a terminal, a part that cannot start is an error. The service has nobody to read one,
    so it starts as best it can and says what is wrong."""

    args: argparse.Namespace
    inbox: Inbox
    stack: ExitStack
    watchdog: Watchdog
    to_say: list[str]

    def play(self) -> None:
        args, inbox, stack = self.args, self.inbox, self.stack
        settings = self._settings()
        portaudio.library()
        state_dir = args.state_dir or default_state_dir()
        journal = stack.enter_context(Journal(state_dir))
        referee = Referee(settings.preferences, args.players, args.cards, journal.saved)
        ear = self._ear(replace(settings, preferences=referee.state.preferences))
        inbox.start_clock()

        view = self._view(settings, state_dir) if args.view else None
        panel = self._panel(settings)
        loudspeaker = Loudspeaker(settings.output)
        loudspeaker.volume = referee.state.preferences.volume
        voice = self._voice(settings, loudspeaker, ear)
        listener = Listener(settings.input, ear, inbox, lambda: voice.quiet, note)
        stack.enter_context(listener)
        stack.enter_context(enter_key(inbox.press))
        health = Health(note, panel.show if panel else lambda _: None)

        outputs: list[Output] = [Signals(panel, loudspeaker), voice, ears.Briefing(ear), health]
        outputs += [view] if view else []
        outputs += [showing.open_terminal(stack, args.json, view, "Enter knocks · Ctrl-C ends")]
        code = (lambda: view.code) if view else None
        opening = Aside(tuple(Sentence(SayKind.INFO, text) for text in dict.fromkeys(self.to_say)))
        table = Table(referee, outputs, journal=journal, view_code=code, clock=inbox.clock)
        gc.freeze()  # or a full collection would hold up the buzzer while it walks the models
        stack.callback(gc.unfreeze)
        table.run(chain([opening], Feed(inbox, listener, voice, health, self.watchdog)))

    def _go_on_despite(self, error: OlsenError, sentence: str) -> None:
        if not self.watchdog.under_systemd:
            raise error
        note(str(error))
        self.to_say.append(sentence)

    def _settings(self) -> Settings:
        try:
            return options.settings_from(self.args)
        except SettingsError as error:
            self._go_on_despite(error, words.BAD_SETTINGS)
            return options.with_options(error.fallback, self.args)

    def _ear(self, settings: Settings) -> Ear:
        try:
            ear = ears.open_ear(settings)
        except MachineFault as error:
            if settings.vosk_model is None:
                raise
            self._go_on_despite(error, words.BAD_SETTINGS)
            ear = ears.open_ear(replace(settings, vosk_model=None))
        chosen = settings.second_opinion == "off"
        if self.watchdog.under_systemd and not ear.second_opinion and not chosen:
            self.to_say.append(words.HEARING_SIMPLY)
        return ear

    def _view(self, settings: Settings, state_dir: Path) -> "TableView | None":
        try:
            view = showing.open_view(self.stack, self.inbox, settings, state_dir)
        except MachineFault as error:
            self._go_on_despite(error, words.NO_VIEW)
            return None
        self.to_say.append(words.view_code(view.code))
        return view

    def _panel(self, settings: Settings) -> Panel | None:
        post = self.inbox.post
        try:
            panel = open_panel(
                settings.panel,
                on_press=self.inbox.press,
                on_long_press=lambda: post(Order.POWER_OFF),
                on_stuck=lambda stuck: post(Trouble(Fault.STUCK_BUTTON, _STUCK if stuck else None)),
            )
        except MachineFault as error:
            note(str(error))
            self.to_say.append(words.NO_PANEL)
            panel = None
        if panel is None:
            note("no button or buzzer here: Enter is the button, and the loudspeaker the buzzer.")
            return None
        return self.stack.enter_context(panel)

    def _voice(self, settings: Settings, loudspeaker: Loudspeaker, ear: Ear) -> Voice:
        model, why_not = natural_voice(settings.voice, settings.models_dir)
        if why_not:
            note(f"speaking with espeak-ng: {why_not}.")
        voice = Voice(
            loudspeaker,
            self.stack.enter_context(Synthesiser(model, note)),
            self.inbox.clock,
            on_sound=ear.device_speaks,
            on_cut=ear.device_stops,
            on_trouble=lambda reason: self.inbox.post(Trouble(Fault.NO_LOUDSPEAKER, reason)),
        )
        return self.stack.enter_context(voice)
