"""Text to sound, at once if it can: from a bounded cache, else from the best voice in time."""

import os
import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from typing import Self

from companion.audio.sound import Sound, joined
from companion.base.errors import MachineFault
from companion.base.worker import Worker
from companion.voice import espeak
from companion.voice.piper import Piper, installed_voice
from companion.voice.wording import MOST_URGENT, words

PREPARED_BYTES = 10_000_000  # the likely sentences and parts: nearly four minutes of speech
RECENT_BYTES = 2_000_000
WORTH_WAITING_SECONDS = 0.7  # for a whole piece from Piper, when it could be joined from parts
HUNG_SECONDS = 8.0  # Piper has been at one piece so long that nobody waits for it
GAP_SECONDS = 0.04  # between parts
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
        self._seconds_a_letter = 0.0
        self._worker = Worker("synthesiser", self._step, interrupt=self._dismiss_piper)

    def __enter__(self) -> Self:
        self._piper = Piper(self._model) if self._model else None
        self._worker.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.stop()

    @property
    def cached_bytes(self) -> int:
        with self._changed:
            return _size(self._prepared) + _size(self._recent)

    def prepare(self, texts: Iterable[str]) -> None:
        """The sentences to keep ready, the most urgent first. It replaces any earlier list."""
        # espeak-ng is quick enough to make the rest when they are needed.
        wanted = list(islice(dict.fromkeys(texts), None if self._piper else MOST_URGENT))
        with self._changed:
            self._prepared = {t: self._prepared[t] for t in wanted if t in self._prepared}
            self._likely = deque(text for text in wanted if text not in self._prepared)
        self._worker.wake()

    def expect(self, text: str) -> None:
        with self._changed:
            self._soon.append(text)
        self._worker.wake()

    def sound(self, text: str, hurried: Callable[[], bool]) -> Sound:
        """Waits for Piper until `hurried`. Failing that it is joined from Piper's parts, and
        failing that espeak-ng says it."""
        with self._changed:
            sound = self._cached(text)
            parts = self._parts(words(text)) if self._model and not sound else None
            too_slow = len(text) * self._seconds_a_letter > WORTH_WAITING_SECONDS
            if not sound and self._piper and not (parts and too_slow):
                self._soon.appendleft(text)
                self._worker.wake()
                while (
                    not (sound := self._cached(text)) and self._piper_is_at_work and not hurried()
                ):
                    self._changed.wait(0.05)
        if sound is None and parts:
            return joined(parts, GAP_SECONDS)
        if sound is None:
            sound = espeak.synthesise(text)
            if not self._piper:
                self._keep(text, sound, likely=False)
        return sound

    @property
    def _piper_is_at_work(self) -> bool:
        return self._piper is not None and self._worker.busy_seconds < HUNG_SECONDS

    def _parts(self, wanted: tuple[str, ...]) -> list[Sound] | None:
        """The fewest prepared sounds that say these words, one after another."""
        ready = {words(text): sound for text, sound in self._prepared.items()}
        up_to: dict[int, list[Sound]] = {0: []}
        for end in range(1, len(wanted) + 1):
            ways = [[*way, ready[w]] for at, way in up_to.items() if (w := wanted[at:end]) in ready]
            if ways:
                up_to[end] = min(ways, key=len)
        parts = up_to.get(len(wanted))
        return parts if parts and len({part.rate for part in parts}) == 1 else None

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

    def _step(self) -> float | None:
        with self._changed:
            if not (self._soon or self._likely):
                return None
            likely = not self._soon
            text = (self._soon or self._likely).popleft()
            sound = self._cached(text)
        if sound := sound or self._make(text):
            self._keep(text, sound, likely=likely)
        return 0

    def _make(self, text: str) -> Sound | None:
        piper, began = self._piper, time.monotonic()
        try:
            sound = piper.synthesise(text) if piper else espeak.synthesise(text)
        except MachineFault as fault:  # espeak-ng's is reported when a sentence is to be said
            if piper and not self._worker.stopping:
                self._warn(f"{fault} Speaking with espeak-ng.")
                self._dismiss_piper()
            self._likely = deque()
            return None
        pace = (time.monotonic() - began) / max(1, len(text))
        self._seconds_a_letter += (pace - self._seconds_a_letter) / 4
        return sound

    def _dismiss_piper(self) -> None:
        with self._changed:
            piper, self._piper = self._piper, None
        if piper:
            piper.close()


def _size(sounds: dict[str, Sound]) -> int:
    return sum(sound.pcm.nbytes for sound in sounds.values())
