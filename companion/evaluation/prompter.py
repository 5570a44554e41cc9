"""Prompts for phrases, and saves them as clips with a manifest."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from companion.audio.microphone import Microphone
from companion.base.errors import MachineFault
from companion.base.samples import Samples
from companion.base.span import Span
from companion.evaluation.clips import ClipFolder, Prompt, prompts
from companion.evaluation.manifest import NOISE
from companion.hearing import shipped
from companion.hearing.first_opinion import FirstOpinion
from companion.hearing.sound import RecentSound
from companion.settings import Settings
from companion.terminal.lines import print_json
from companion.terminal.notes import note, printable

_PATIENCE_S = 8.0
_LONGEST_S = 12.0
_PAUSE_S = 1.0  # of quiet after the phrase
_MARGIN_S = 0.5
_SHORTEST_SPEECH_S = 0.15
_SILENT_PROMPTS = 3
_ROOM = Prompt("[the room]", NOISE)
_ROOM_S = 10.0


def record(path: Path, speaker: str, count: int | None, settings: Settings, as_json: bool) -> None:
    folder = ClipFolder(path, speaker)
    wanted = [p for p in (*prompts(speaker), _ROOM) if not folder.has(p)][:count]
    vosk = FirstOpinion(settings.vosk_model or shipped.VOSK_MODEL)
    saved = 0
    with Microphone(settings.input) as microphone:
        note("sit as you would to play, and say each phrase in your own dialect. Ctrl-C stops.")
        try:
            for prompt, samples in _takes(wanted, _Recorder(microphone, vosk), as_json):
                row = folder.add(prompt, samples, "recorded" if prompt is _ROOM else "human")
                saved += 1
                if as_json:
                    print_json({"type": "saved", "file": str(row.path), "text": row.text})
        except KeyboardInterrupt:
            note("stopped. The same command goes on from here.")
    note(
        f"saved {saved} clips. Measure them with: olsen evaluate {printable(str(folder.manifest))}"
    )


class _Recorder:
    """Vosk only finds where the speech is. A clip is kept whatever it sounds like."""

    def __init__(self, microphone: Microphone, vosk: FirstOpinion) -> None:
        self._microphone = microphone
        self._vosk = vosk
        self._sound = RecentSound()

    def room(self) -> Samples:
        return np.concatenate([block for _, block in self._microphone.blocks(_ROOM_S)])

    def phrase(self) -> Samples | None:
        asked_at = self._sound.now
        spans: list[Span] = []
        for _, block in self._microphone.blocks(_LONGEST_S):
            self._sound.add(block)
            paused, utterance = self._vosk.feed(block)
            if utterance and utterance.span.seconds > _SHORTEST_SPEECH_S:
                spans.append(utterance.span)
            deadline = spans[-1].end + _PAUSE_S if spans else asked_at + _PATIENCE_S
            if self._sound.now > deadline and (paused or not self._vosk.hears_speech()):
                break
        self._vosk.finish()
        if not spans:
            return None
        return self._sound.during(spans[0].start - _MARGIN_S, spans[-1].end + _MARGIN_S).copy()


def _takes(
    wanted: list[Prompt], recorder: _Recorder, json: bool
) -> Iterator[tuple[Prompt, Samples]]:
    silent = 0
    for number, prompt in enumerate(wanted, 1):
        if json:
            print_json({"type": "prompt", "text": prompt.text})
        else:
            task = "Say nothing for ten seconds." if prompt is _ROOM else f"Say:  {prompt.text}"
            print(f"{number}/{len(wanted)}  {task}", flush=True)
        samples = recorder.room() if prompt is _ROOM else recorder.phrase()
        silent = silent + 1 if samples is None else 0
        if samples is not None:
            yield prompt, samples
        elif silent < _SILENT_PROMPTS:
            note("nothing was heard, so that one is skipped.")
        else:
            raise MachineFault("Nothing was heard three times. Check the microphone: olsen doctor.")
