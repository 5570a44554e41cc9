"""The microphone and the loudspeaker, kept connected through whatever happens to them.

One thread opens and closes both, since finding either anew restarts PortAudio for the other.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from companion.audio import mixer, portaudio
from companion.audio.loudspeaker import Loudspeaker
from companion.audio.microphone import Microphone
from companion.base.worker import Worker

LOOK_SECONDS = 0.25
RETRY_SECONDS = 0.5
# A new card shows in /dev/snd at once. Other devices must be searched for, ever more rarely.
SEARCH_SECONDS = 2.0
SLOWEST_SEARCH_SECONDS = 8.0
SLOWEST_SEARCH_WITH_CARDS_SECONDS = 30.0
MOST_WAIT_FOR_QUIET_SECONDS = 8.0  # a radio never stops
# When a microphone goes, a sound server may move its stream to a silent dummy and leave it there.
# So while the stream gives zeros, a standby is kept open on the same name.
STANDBY_AFTER_SECONDS = 1.5
STANDBY_RENEW_SECONDS = 2.0
STANDBY_LEAD_SECONDS = 0.4  # it takes over once it has had sound this long, and the first none


class Connections:
    """Each `_fault` is the cause with its cure, or None. `quiet` tells whether nobody, the device
    included, is speaking, so that a restart of PortAudio would cut nothing off."""

    def __init__(self, input_name: str, output_name: str, note: Callable[[str], None]) -> None:
        self.loudspeaker = Loudspeaker(output_name)
        self.microphone: Microphone | None = None
        self.microphone_fault: str | None = None
        self.loudspeaker_fault: str | None = None
        self.loudspeaker_doubt: str | None = None
        self.quiet: Callable[[], bool] = lambda: True
        self.worker = Worker(
            "sound-devices",
            self._step,
            on_fault=lambda fault: note(f"a sound device misbehaved: {fault!r}."),
            finish=self._close,
        )
        self._input_name = input_name
        self._note = note
        self._previous: Microphone | None = None
        self._standby: Microphone | None = None
        self._cards: list[tuple[str, bool]] | None = None
        self._search_seconds = SEARCH_SECONDS
        self._searched = self._looked = time.monotonic()
        self._retried = 0.0
        self._wanted_since: float | None = None
        self._tried = threading.Event()

    def __enter__(self) -> Self:
        self.worker.__enter__()
        self._tried.wait(timeout=10)  # "Klar" must mean that the microphone is open
        return self

    def __exit__(self, *_: object) -> None:
        self.worker.stop()

    @property
    def mute_fault(self) -> str | None:
        microphone = self.microphone or self._previous
        if microphone and microphone.mute.muted and not self.microphone_fault:
            return "the microphone gives only silence. Unmute it, or run `olsen doctor`."
        return None

    def button_pressed(self) -> None:
        if microphone := self.microphone or self._previous:
            microphone.mute.button_pressed()

    def _step(self) -> float:
        now = time.monotonic()
        # After the whole program was held up, the streams have had no chance either.
        if now - self._looked < 1:
            self._drop_what_has_stopped()
        if self._rescan_is_due(now):
            self._close()
            self._cards = portaudio.sound_cards()  # first, or a card could come in between
            portaudio.rescan()
            self._searched, self._retried, self._wanted_since = time.monotonic(), 0.0, None
        if now - self._retried >= RETRY_SECONDS:
            self._retried = now
            self._connect_loudspeaker()  # a speakerphone's playback sets the clock for its capture
            self._connect_microphone()
        self._tried.set()
        self._keep_standby(now)
        self._clear_faults()
        self._looked = time.monotonic()
        return LOOK_SECONDS

    def _drop_what_has_stopped(self) -> None:
        stream = self.loudspeaker.stream
        if stream and (stream.stalled or stream.ended):
            self.loudspeaker_fault = (
                f"the loudspeaker {stream.name!r} has stopped. Plug it in again."
            )
            self.loudspeaker.close()
        stream = self.microphone.stream if self.microphone else None
        if stream and (stream.stalled or stream.ended):
            self._lose_microphone(f"the microphone {stream.name!r} has stopped. Plug it in again.")

    def _rescan_is_due(self, now: float) -> bool:
        if self._cards is None:  # the list from before the models loaded is old by now
            return True
        cards = portaudio.sound_cards()
        plugged = cards != self._cards
        if not (plugged or self.microphone_fault or self.mute_fault or self.loudspeaker_fault):
            self._searched, self._search_seconds, self._wanted_since = now, SEARCH_SECONDS, None
        elif self._wanted_since is None and (plugged or self._search(now, bool(cards))):
            self._wanted_since = now
        if self._wanted_since is None:
            return False
        return self.quiet() or now - self._wanted_since > MOST_WAIT_FOR_QUIET_SECONDS

    def _search(self, now: float, has_cards: bool) -> bool:
        """Whether a restart may bring back what is missing. An unplugged card may give zeros."""
        soundless = bool(self.microphone_fault or self.mute_fault)
        deaf = soundless and (has_cards or not self.microphone)
        if not (deaf or self.loudspeaker_fault) or now - self._searched < self._search_seconds:
            return False
        slowest = SEARCH_SECONDS if deaf else SLOWEST_SEARCH_SECONDS
        slowest = SLOWEST_SEARCH_WITH_CARDS_SECONDS if has_cards else slowest
        self._searched, self._search_seconds = now, min(2 * self._search_seconds, slowest)
        return deaf or portaudio.rescan_would_find_loudspeaker(self.loudspeaker.name)

    def _connect_loudspeaker(self) -> None:
        microphone = self.microphone
        captures = microphone is not None and microphone.stream.choice.device.card is not None
        if self.loudspeaker.stream or captures:  # then it waits for the next restart
            return
        try:
            choice = self.loudspeaker.open().choice
        except portaudio.NoDevice as fault:
            self.loudspeaker_fault, self.loudspeaker_doubt = str(fault), None
            return
        self.loudspeaker_doubt = choice.doubt
        if raised := mixer.raise_new_card(choice.device):
            self._note(raised)

    def _connect_microphone(self) -> None:
        if self.microphone is None:
            try:
                self._use(Microphone(self._input_name, self.loudspeaker.may_be_heard))
            except portaudio.NoDevice as fault:
                self._lose_microphone(str(fault))

    def _keep_standby(self, now: float) -> None:
        microphone, standby = self.microphone, self._standby
        if microphone is None or now - microphone.last_sound < STANDBY_AFTER_SECONDS:
            self._replace_standby(None)
        elif standby and standby.first_sound:
            if now - standby.first_sound >= STANDBY_LEAD_SECONDS:
                standby.skip_to_sound()
                self._standby = None
                self._close_microphone()
                self._use(standby)
        elif not standby or now - standby.opened > STANDBY_RENEW_SECONDS:
            self._renew_standby(microphone)

    def _renew_standby(self, silent: Microphone) -> None:
        if silent.stream.choice.device.card is None and portaudio.uses_a_sound_server():
            try:
                with suppress(portaudio.DeviceBusy):
                    name = silent.stream.name
                    self._replace_standby(Microphone(name, self.loudspeaker.may_be_heard))
            except portaudio.NoDevice as fault:
                self._lose_microphone(str(fault))

    def _clear_faults(self) -> None:
        if (stream := self.loudspeaker.stream) and stream.has_run:
            self.loudspeaker_fault = None
        if (microphone := self.microphone) and microphone.stream.has_run:
            # Zeros may be a dummy's, so only a speakerphone is believed without a sound.
            believed = microphone.first_sound or microphone.stream.choice.device.is_speakerphone
            if believed or microphone.mute.muted:
                self.microphone_fault = None

    def _use(self, microphone: Microphone) -> None:
        if self._previous:
            microphone.take_over_from(self._previous)
        self.microphone = microphone

    def _lose_microphone(self, cause: str) -> None:
        self.microphone_fault = self.microphone_fault or cause
        self._close_microphone()
        self._previous, self._retried = None, time.monotonic()

    def _close_microphone(self) -> None:
        self._replace_standby(None)
        if microphone := self.microphone:
            self._previous, self.microphone = microphone, None
            microphone.close()

    def _replace_standby(self, new: Microphone | None) -> None:
        old, self._standby = self._standby, new
        if old:
            old.close()

    def _close(self) -> None:
        self._close_microphone()
        self.loudspeaker.close()
