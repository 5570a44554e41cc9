"""Text to sound, at once if it can: from a bounded cache, else from the best voice in time."""

import os
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Self

from companion.audio.sound import Sound
from companion.base.errors import MachineFault
from companion.voice import espeak
from companion.voice.piper import Piper, installed_voice

PREPARED_BYTES = 6_000_000  # the likely sentences, kept all evening: over two minutes of speech
RECENT_BYTES = 2_000_000
PREPARED_BY_ESPEAK = 12  # it is quick enough to make the rest when they are needed
MEMORY_FOR_PIPER = 800_000_000  # a "1 GB" Pi has this much, and a "512 MB" one has not


def natural_voice(choice: str, models_dir: Path) -> tuple[Path | None, str | None]:
    """The Piper voice to use; or None for espeak-ng, with the reason if that needs one."""
    model = installed_voice(models_dir)
    if choice == "espeak" or (choice == "auto" and model is None):
        return None, None
    if model is None:
        return None, "Piper's voice is not installed; run `olsen setup`"
    if choice == "auto" and not fits_piper():
        return None, "this machine has too little memory for Piper's voice"
    return model, None


def fits_piper() -> bool:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >= MEMORY_FOR_PIPER


class Synthesiser:
    def __init__(self, model: Path | None, warn: Callable[[str], None]) -> None:
        self._model = model
        self._warn = warn
        self._piper: Piper | None = None
        self._changed = threading.Condition()
        self._prepared: dict[str, Sound] = {}
        self._recent: OrderedDict[str, Sound] = OrderedDict()
        self._soon: deque[str] = deque(maxlen=4)
        self._likely: deque[str] = deque()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="synthesiser", daemon=True)

    def __enter__(self) -> Self:
        self._piper = Piper(self._model) if self._model else None
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._dismiss_piper()
        self._thread.join(timeout=1)

    @property
    def cached_bytes(self) -> int:
        with self._changed:
            return _size(self._prepared) + _size(self._recent)

    def prepare(self, texts: Iterable[str]) -> None:
        """The sentences to keep ready, the most urgent first. It replaces any earlier list."""
        wanted = list(islice(dict.fromkeys(texts), None if self._piper else PREPARED_BY_ESPEAK))
        with self._changed:
            self._prepared = {t: self._prepared[t] for t in wanted if t in self._prepared}
            self._likely = deque(text for text in wanted if text not in self._prepared)
            self._changed.notify_all()

    def expect(self, text: str) -> None:
        with self._changed:
            self._soon.append(text)
            self._changed.notify_all()

    def sound(self, text: str, hurried: Callable[[], bool]) -> Sound:
        """Waits for Piper until `hurried`, and then lets espeak-ng say it."""
        with self._changed:
            if self._piper and self._cached(text) is None:
                self._soon.appendleft(text)
                self._changed.notify_all()
            while (sound := self._cached(text)) is None and self._piper and not hurried():
                self._changed.wait(0.05)
        if sound is None:
            sound = espeak.synthesise(text)
            if not self._piper:
                self._keep(text, sound, likely=False)
        return sound

    def _cached(self, text: str) -> Sound | None:
        if text in self._recent:
            self._recent.move_to_end(text)
        return self._prepared.get(text) or self._recent.get(text)

    def _keep(self, text: str, sound: Sound, *, likely: bool) -> None:
        with self._changed:
            if not likely:
                self._recent[text] = sound
                while _size(self._recent) > RECENT_BYTES:
                    self._recent.popitem(last=False)
            elif _size(self._prepared) + sound.pcm.nbytes <= PREPARED_BYTES:
                self._prepared[text] = sound
            else:
                self._likely.clear()
            self._changed.notify_all()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._soon or self._likely)
                if self._closed:
                    return
                likely = not self._soon
                text = (self._soon or self._likely).popleft()
                sound = self._cached(text)
            if sound := sound or self._make(text):
                self._keep(text, sound, likely=likely)

    def _make(self, text: str) -> Sound | None:
        piper = self._piper
        try:
            return piper.synthesise(text) if piper else espeak.synthesise(text)
        except MachineFault as fault:  # espeak-ng's is reported when a sentence is to be said
            if piper and not self._closed:
                self._warn(f"{fault} Speaking with espeak-ng.")
                self._dismiss_piper()
            self._likely = deque()
            return None

    def _dismiss_piper(self) -> None:
        with self._changed:
            piper, self._piper = self._piper, None
        if piper:
            piper.close()


def _size(sounds: dict[str, Sound]) -> int:
    return sum(sound.pcm.nbytes for sound in sounds.values())
