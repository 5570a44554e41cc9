"""The checks of sound in and sound out."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING

import numpy as np
from rich.live import Live
from rich.text import Text

from companion.app.controls import loudspeaker_tune
from companion.audio import mixer, portaudio
from companion.audio.devices import Direction
from companion.audio.levels import dbfs, is_silent
from companion.audio.loudspeaker import Loudspeaker
from companion.audio.microphone import Microphone
from companion.audio.sound import Sound
from companion.base.errors import MachineFault
from companion.base.samples import RATE, Samples
from companion.doctor.checkup import UNATTENDED, Checkup, Finding, Status
from companion.events.actions import Signal
from companion.events.inputs import Heard, Reading
from companion.language.notices import SOUND_CHECK
from companion.language.parser import parse
from companion.terminal.screen import meter
from companion.voice import espeak
from companion.voice.piper import Piper
from companion.voice.synthesiser import natural_voice

if TYPE_CHECKING:
    from companion.hearing.recogniser import Recogniser

CARDS_TO_SAY = ("spar fem", "hjerter dame", "kløver åtte")
CARD_SECONDS = 8.0
CLIPPED_SHARE = 0.001
FAINT_SPEECH_DBFS = -45.0
_LEVEL_CURE = "Set the capture level with `alsamixer` (F6 picks the card, F4 the input)"


def microphone(checkup: Checkup) -> Iterator[Finding]:
    yield from _listed("input")
    with Microphone(checkup.settings.input) as source:
        stream = source.stream
        opened = f"{stream.name!r}, {stream.rate} Hz, {stream.channels} channel(s)"
        yield Finding(Status.OK, f"listening to {opened}: {stream.choice.reason.value}.")
        checkup.tell("Talk as you would at the table, from where you will sit.")
        blocks = [block for _, block in _metered(checkup, source, 4.0 if checkup.console else 1.0)]
    yield judge_level(blocks, spoken=checkup.console is not None)


def judge_level(blocks: list[Samples], *, spoken: bool) -> Finding:
    samples = np.concatenate(blocks)
    loudest = max(map(dbfs, blocks))
    if all(map(is_silent, np.array_split(samples, max(1, len(samples) * 10 // RATE)))):
        cause = "silence" if spoken else "silence, which is normal only in a speakerphone"
        return Finding(Status.WARNING, f"{cause}. Unmute the microphone. {_LEVEL_CURE}.")
    if np.mean(np.abs(samples) > 0.98) > CLIPPED_SHARE:
        return Finding(Status.WARNING, f"the sound is clipping. {_LEVEL_CURE} lower.")
    if spoken and loudest < FAINT_SPEECH_DBFS:
        cause = f"speech is faint, {loudest:.0f} dBFS"
        return Finding(Status.WARNING, f"{cause}. Move it closer. {_LEVEL_CURE} higher.")
    return Finding(Status.OK, f"the level reached {loudest:.0f} dBFS, with no clipping.")


def loudspeaker(checkup: Checkup) -> Iterator[Finding]:
    yield from _listed("output")
    sound, voice = _greeting(checkup)
    yield voice
    with closing(Loudspeaker(checkup.settings.output)) as speaker:
        speaker.volume = checkup.settings.preferences.volume
        stream = speaker.open()
        name, choice = stream.name, stream.choice
        if choice.doubt:
            yield Finding(Status.WARNING, choice.doubt)
        else:
            yield Finding(Status.OK, f"speaking through {name!r}: {choice.reason.value}.")
        if raised := mixer.raise_new_card(choice.device):
            yield Finding(Status.OK, raised)
        speaker.speak(sound)
        while speaker.speaking:
            time.sleep(0.05)
        if not speaker.works:
            raise MachineFault(f"{name!r} takes no sound. Plug it in again.")
        time.sleep(0.3)  # what is still in the device's buffer
    cure = "turn it up with `alsamixer`, or choose another with --output or in the settings."
    yield checkup.confirmed(f"played a sound on {name!r}", cure)


def hearing(checkup: Checkup) -> Iterator[Finding]:
    if checkup.console is None:
        yield UNATTENDED
        return
    recogniser = checkup.recogniser
    with Microphone(checkup.settings.input) as source:
        for card in CARDS_TO_SAY:
            checkup.tell(f"Say: {card}")
            heard, wanted = _next_phrase(checkup, source, recogniser), parse(card)
            if heard and wanted and heard.meanings == wanted.meanings:
                yield Finding(Status.OK, f"heard {card!r}.")
                continue
            cause = f"took {card!r} for {heard.text!r}" if heard else f"did not make out {card!r}"
            cure = "Speak clearly within a metre, and turn off any radio."
            yield Finding(Status.FAULT, f"{cause}. {cure}")


def _next_phrase(checkup: Checkup, source: Microphone, recogniser: "Recogniser") -> Reading | None:
    try:
        with closing(_metered(checkup, source, CARD_SECONDS)) as blocks:
            events = (event for t, block in blocks for event in recogniser.feed(block, t))
            return next((event.readings[0] for event in events if isinstance(event, Heard)), None)
    finally:
        recogniser.finish()


def _metered(
    checkup: Checkup, source: Microphone, seconds: float
) -> Generator[tuple[float, Samples], None, None]:
    live = Live(console=checkup.console, transient=True) if checkup.console else None
    with live or nullcontext():
        for block in source.blocks(seconds):
            if live:
                live.update(Text(" " * 22) + meter(dbfs(block[1])))
            yield block


def _listed(direction: Direction) -> Iterator[Finding]:
    if names := portaudio.names(direction):
        yield Finding(Status.OK, f"devices for --{direction}: {names}.")


def _greeting(checkup: Checkup) -> tuple[Sound, Finding]:
    model, why_not = natural_voice(checkup.settings.voice, checkup.settings.models_dir)
    try:
        if model:
            with closing(Piper(model)) as piper:
                return piper.synthesise(SOUND_CHECK), Finding(Status.OK, f"the voice is {model}.")
        text = f"the voice is espeak-ng{f': {why_not}' if why_not else ''}."
        status = Status.WARNING if checkup.settings.voice == "piper" else Status.OK
        return espeak.synthesise(SOUND_CHECK), Finding(status, text)
    except MachineFault as fault:
        return loudspeaker_tune(Signal.FAULT), Finding(Status.FAULT, str(fault))
