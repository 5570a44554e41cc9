"""When a microphone goes, a sound server may move its stream to a silent dummy and leave it there.

So while the stream gives zeros, a second one is kept open on the same name. The first is not
disturbed: zeros are also what a good microphone with a noise gate gives between words.
"""

import time
from contextlib import suppress

from companion.audio import portaudio
from companion.audio.microphone import Microphone

RENEW_SECONDS = 2.0
LEAD_SECONDS = 0.4  # the scout's sound must come this long before the first stream has any


class Scout:
    def __init__(self) -> None:
        self._microphone: Microphone | None = None
        self._opened = 0.0
        self._found_sound: float | None = None

    def look(self, name: str) -> Microphone | None:
        """A stream that has sound, for the caller to keep. NoDevice if the name is gone."""
        now = time.monotonic()
        if self._microphone and self._microphone.skip_to_sound():
            self._found_sound = self._found_sound or now
            if now - self._found_sound < LEAD_SECONDS:
                return None
            found, self._microphone, self._found_sound = self._microphone, None, None
            return found
        if now - self._opened > RENEW_SECONDS:
            self._opened = now
            self._renew(name)
        return None

    def close(self) -> None:
        self._replace(None)

    def _renew(self, name: str) -> None:
        if portaudio.uses_a_sound_server():
            with suppress(portaudio.DeviceBusy):  # a sound card takes one stream at a time
                self._replace(Microphone(name).open())

    def _replace(self, new: Microphone | None) -> None:
        old, self._microphone, self._found_sound = self._microphone, new, None
        if old:
            old.close()
