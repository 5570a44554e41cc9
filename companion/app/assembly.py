"""Every part of the device, wired to the loop."""

import gc
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from companion.app.controls import Signals, enter_key
from companion.app.fault_log import FaultLog
from companion.app.health import Fault, Health, Probes
from companion.app.inbox import Inbox, Order
from companion.app.listener import Listener
from companion.app.live import LiveInputs
from companion.app.loop import Announcement, Loop
from companion.app.pace import Pace
from companion.app.practice import Practice
from companion.app.practice_offer import PracticeOffer
from companion.app.recognition import RecogniserOutput, open_recogniser
from companion.app.systemd import Watchdog
from companion.audio import portaudio
from companion.audio.connections import Connections
from companion.audio.loudspeaker import Loudspeaker
from companion.base.errors import MachineFault, OlsenError
from companion.events.outputs import Output
from companion.hearing.recogniser import Recogniser
from companion.journal.journal import Journal, default_state_dir
from companion.language import notices as words
from companion.panel import Panel, open_panel
from companion.referee.referee import Referee
from companion.settings import Settings, SettingsError
from companion.terminal.live import ViewAddress, open_terminal
from companion.terminal.notes import note
from companion.voice.synthesiser import Synthesiser, natural_voice
from companion.voice.voice import Voice

if TYPE_CHECKING:
    from companion.view.server import TableView

# How long a busy thread may keep the interpreter from the button's. The default is 5 ms.
SWITCH_SECONDS = 0.001
_STUCK = "the button is stuck. Free it, or check its wiring."


def listen(
    load_settings: Callable[[], Settings],
    *,
    players: int | None,
    cards: int | None,
    state_dir: Path | None,
    with_view: bool,
    as_json: bool,
    only_to_practise: bool = False,
) -> None:
    with ExitStack() as stack:
        state_dir = state_dir or default_state_dir()
        box = _Assembly(stack, FaultLog(state_dir))
        settings = box.settings(load_settings)
        journal = stack.enter_context(Journal(state_dir))
        box.keep_faults()
        portaudio.library()
        referee = Referee(
            settings.preferences, players, cards, journal.saved, box.settings_are_faulty
        )
        settings = replace(settings, preferences=referee.state.preferences)
        recogniser = stack.enter_context(box.recogniser(settings))
        inbox = box.inbox
        inbox.start_clock()

        view = box.view(settings, state_dir) if with_view else None
        address = address_of(view) if view else None
        display = stack.enter_context(open_terminal(as_json, "Enter knocks · Ctrl-C ends", address))
        sound = Connections(settings.input, settings.output, note)

        def press() -> None:
            inbox.press()
            sound.button_pressed()

        panel = box.panel(settings, press)
        loudspeaker = sound.loudspeaker
        loudspeaker.volume = settings.preferences.volume
        stack.enter_context(sound)
        voice = box.voice(settings, loudspeaker, recogniser)
        listener = Listener(sound, recogniser, inbox, Pace(settings.second_opinion == "auto"))
        stack.enter_context(listener.worker)
        sound.quiet = lambda: voice.quiet and listener.quiet and not loudspeaker.signalling
        stack.enter_context(enter_key(press))
        health = Health(note, panel.show if panel else lambda _: None, box.faults.keep)
        practice = Practice(state_dir, recogniser, listener, voice, inbox, box.note_fault)
        offer = PracticeOffer(
            lambda: practice.could_help and sound.quiet(), lambda: practice.has_been_done
        )
        if only_to_practise:
            practice.once_and_end()
        stack.enter_context(practice.worker)

        outputs: list[Output] = [
            Signals(panel, loudspeaker),
            voice,
            RecogniserOutput(recogniser),
            health,
            practice,
            offer,
        ]
        outputs += [view, display] if view else [display]
        loop = Loop(
            referee,
            outputs,
            journal=journal,
            view=view,
            clock=inbox.clock,
            is_pressed=inbox.is_pressed,
        )
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()  # or a full collection would hold up the buzzer while it walks the models
        stack.callback(gc.unfreeze)
        probes: Probes = {
            Fault.NO_MICROPHONE: lambda: sound.microphone_fault,
            Fault.SILENT_MICROPHONE: lambda: sound.mute_fault,
            Fault.NO_LOUDSPEAKER: lambda: sound.loudspeaker_fault,
            Fault.DOUBTFUL_LOUDSPEAKER: lambda: sound.loudspeaker_doubt,
            Fault.NO_VOICE: lambda: voice.fault,
            Fault.STUCK_BUTTON: lambda: _STUCK if box.button_is_stuck else None,
            Fault.WEAK_HEARING: lambda: listener.weakness,
            Fault.TOO_SLOW: lambda: listener.fault,
        }
        workers, must_wait = (
            [sound.worker, listener.worker, voice.worker],
            loop.would_hurry_a_ruling,
        )
        live = LiveInputs(inbox, listener, voice, health, probes, box.watchdog, workers, must_wait)
        inputs = chain(map(Announcement, dict.fromkeys(box.to_say)), live)
        loop.run(offer.between(practice.between(inputs)), greets=not only_to_practise)


def open_view(
    stack: ExitStack, inbox: Inbox, settings: Settings, state_dir: Path | None
) -> "TableView":
    from companion.view.server import TableView

    return stack.enter_context(
        TableView(inbox.tap, settings.view_host, settings.view_port, state_dir)
    )


def address_of(view: "TableView") -> ViewAddress:
    from companion.view.qr import terminal_qr

    return ViewAddress(view.url, view.code, terminal_qr(view.join_url))


class _Assembly:
    """On a terminal, a part that cannot start is an error. The service has nobody to read one,
    so it starts as best it can and says what is wrong."""

    def __init__(self, stack: ExitStack, faults: FaultLog) -> None:
        self.stack, self.inbox, self.watchdog = stack, Inbox(), Watchdog()
        self.faults = faults
        self.to_say: list[str] = []
        self.button_is_stuck = self.settings_are_faulty = False
        stack.enter_context(self.inbox.stopping_on_signals())

    def keep_faults(self) -> None:
        """Once the state folder is ours. An error that ends the program is kept too."""

        def keep_error(_kind: object, error: BaseException | None, _trace: object) -> None:
            if isinstance(error, Exception) and not isinstance(error, BrokenPipeError):
                self.faults.keep(str(error) if isinstance(error, OlsenError) else repr(error))

        self.stack.enter_context(self.faults.worker)
        self.stack.push(keep_error)

    def note_fault(self, text: str) -> None:
        note(text)
        self.faults.keep(text)

    def _go_on_despite(self, error: OlsenError, sentence: str) -> None:
        if not self.watchdog.under_systemd:
            raise error
        self.note_fault(str(error))
        self.to_say.append(sentence)

    def settings(self, load: Callable[[], Settings]) -> Settings:
        try:
            return load()
        except SettingsError as error:
            self._go_on_despite(error, words.BAD_SETTINGS)
            self.settings_are_faulty = True
            return error.fallback

    def recogniser(self, settings: Settings) -> Recogniser:
        try:
            return open_recogniser(settings)
        except MachineFault as error:
            if settings.vosk_model is None:
                raise
            self._go_on_despite(error, words.BAD_SETTINGS)
            return open_recogniser(replace(settings, vosk_model=None))

    def view(self, settings: Settings, state_dir: Path) -> "TableView | None":
        try:
            view = open_view(self.stack, self.inbox, settings, state_dir)
        except MachineFault as error:
            self._go_on_despite(error, words.NO_VIEW)
            return None
        self.to_say += words.view_at(view.url, view.code)
        return view

    def panel(self, settings: Settings, press: Callable[[], None]) -> Panel | None:
        try:
            panel = open_panel(
                settings.panel,
                on_press=press,
                on_long_press=lambda: self.inbox.post(Order.POWER_OFF),
                on_stuck=lambda stuck: setattr(self, "button_is_stuck", stuck),
                on_hold=self.inbox.hold,
            )
        except MachineFault as error:
            self.note_fault(str(error))
            self.to_say.append(words.NO_PANEL)
            panel = None
        if panel is None:
            note("no button or buzzer here: Enter is the button, and the loudspeaker the buzzer.")
            return None
        return self.stack.enter_context(panel)

    def voice(self, settings: Settings, loudspeaker: Loudspeaker, recogniser: Recogniser) -> Voice:
        model, why_not = natural_voice(settings.voice, settings.models_dir)
        if why_not:
            note(f"speaking with espeak-ng: {why_not}.")
        voice = Voice(
            loudspeaker,
            self.stack.enter_context(Synthesiser(model, self.note_fault)),
            self.inbox.clock,
            on_sound=recogniser.echo.speaks,
            on_cut=recogniser.echo.stops,
            note=self.note_fault,
        )
        self.stack.enter_context(voice.worker)
        return voice
