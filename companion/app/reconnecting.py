"""The microphone, kept connected through whatever happens to it."""

import threading
import time
from collections.abc import Callable

from companion.app.health import Fault, Trouble
from companion.app.scout import Scout
from companion.audio import portaudio
from companion.audio.microphone import Microphone
from companion.base.samples import RATE, Samples

POLL_SECONDS = 0.1
STALL_SECONDS = 2.5
ZEROS_SECONDS = 10.0
RETRY_SECONDS = 0.5
SCOUT_AFTER_SECONDS = 1.5
# A new card shows in /dev/snd at once. Other devices are found only by restarting PortAudio.
RESCAN_SECONDS = 2.0
RESCAN_WITH_CARDS_SECONDS = 30.0


class ReconnectingMicrophone:
    """`on_break` is called when sound has been lost. `quiet` says that nobody, the device
    included, is speaking, so that a restart of PortAudio would cut nothing off."""

    def __init__(
        self,
        name: str,
        report: Callable[[Trouble], None],
        on_break: Callable[[], None],
        quiet: Callable[[], bool],
        stopping: threading.Event,
    ) -> None:
        self.microphone: Microphone | None = None
        self._name = name
        self._report = report
        self._on_break = on_break
        self._quiet = quiet
        self._stopping = stopping
        self._fault: Fault | None = None
        self._cards = portaudio.sound_cards()
        self._scanned = self._looked = time.monotonic()
        self._scout = Scout()
        self._empty_reads = 0
        self._zeros = 0.0

    def read(self) -> tuple[float, Samples] | None:
        """Like `Microphone.read`, and back within about a second."""
        self._look_around()
        microphone = self.microphone or self._connect()
        if microphone is None:
            self._stopping.wait(RETRY_SECONDS)
            return None
        block = microphone.read(POLL_SECONDS)
        if block is None:
            self._watch_for_stall(microphone)
        else:
            self._empty_reads = 0
            self._watch_for_zeros(microphone, block[1])
        return block

    def close(self) -> None:
        self._scout.close()
        microphone, self.microphone = self.microphone, None
        if microphone:
            microphone.close()

    def _connect(self) -> Microphone | None:
        try:
            self.microphone = Microphone(self._name).open()
        except portaudio.NoDevice as fault:
            self._set_fault(Fault.NO_MICROPHONE, str(fault))
        self._empty_reads = 0
        return self.microphone

    def _look_around(self) -> None:
        now = time.monotonic()
        if now - self._looked < RETRY_SECONDS:
            return
        self._looked, cards = now, portaudio.sound_cards()
        interval = RESCAN_WITH_CARDS_SECONDS if cards else RESCAN_SECONDS
        may_help = self._fault is not None and bool(cards or self.microphone is None)
        searching = may_help and now - self._scanned > interval
        plugged = cards != self._cards
        if ((plugged or searching) and self._quiet()) or (plugged and self._fault):
            self.close()
            portaudio.rescan()
            self._cards, self._scanned = cards, time.monotonic()

    def _watch_for_stall(self, microphone: Microphone) -> None:
        self._empty_reads += 1  # counted, not timed: a starved thread is no fault of the microphone
        if self._empty_reads * POLL_SECONDS > STALL_SECONDS or not microphone.stream.running:
            name = microphone.stream.device.name
            self._lose(f"the microphone {name!r} has stopped. Plug it in again.")

    def _watch_for_zeros(self, microphone: Microphone, block: Samples) -> None:
        if block.any():
            self._zeros = 0.0
            self._set_fault(None)
            self._scout.close()
            return
        self._zeros += len(block) / RATE
        if self._fault is None and self._zeros >= ZEROS_SECONDS:
            reason = "the microphone gives only zeros. Unmute it, or run `olsen doctor`."
            self._set_fault(Fault.SILENT_MICROPHONE, reason)
            self._scanned = time.monotonic()
        if self._zeros >= SCOUT_AFTER_SECONDS:
            self._look_for_sound(microphone)

    def _look_for_sound(self, silent: Microphone) -> None:
        try:
            if found := self._scout.look(silent.stream.device.name):
                self.microphone = found
                silent.close()
        except portaudio.NoDevice as fault:
            self._lose(str(fault))

    def _lose(self, reason: str) -> None:
        self._set_fault(Fault.NO_MICROPHONE, reason)
        self._scanned = time.monotonic()
        self.close()
        self._stopping.wait(RETRY_SECONDS)

    def _set_fault(self, fault: Fault | None, reason: str | None = None) -> None:
        before, self._fault = self._fault, fault
        if fault is before:
            return
        if before:
            self._report(Trouble(before, None))
        if fault:
            self._report(Trouble(fault, reason))
        if fault is Fault.NO_MICROPHONE:
            self._on_break()
