"""The work of `olsen record`: prompts for phrases, and saves them as clips with a manifest."""

import random
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from companion.app.recognition import open_recogniser
from companion.audio.microphone import Microphone
from companion.audio.recordings import write_flac
from companion.base.errors import MachineFault
from companion.base.samples import Samples
from companion.clips.folder import ClipFolder, Prompt, as_speaker
from companion.clips.manifest import NOISE, Row
from companion.language.usage import card_words
from companion.practice.prompter import Prompter
from companion.rules.cards import DECK
from companion.settings import Settings
from companion.terminal.lines import print_json
from companion.terminal.notes import note, printable

_SILENT_PROMPTS = 3
_ROOM = Prompt("[the room]", NOISE)
_ROOM_S = 10.0


def prompts(speaker: str) -> list[Prompt]:
    """Every card once, the other phrases, and talk that is no move.

    In an order of the speaker's own, so that short sittings cover different phrases.
    """
    lines = files(__package__).joinpath("prompts.txt").read_text(encoding="utf-8").splitlines()
    texts = [line for line in lines if line and not line.startswith("#")]
    texts += [" ".join(card_words(card)) for card in DECK]
    random.Random(speaker).shuffle(texts)
    return [Prompt.of(text) for text in texts]


def record(path: Path, speaker: str, count: int | None, settings: Settings, as_json: bool) -> None:
    folder, name = ClipFolder(path, ".flac", write_flac), as_speaker(speaker)
    done = {row.text for row in folder.rows() if row.speaker == name}
    wanted = [prompt for prompt in (*prompts(speaker), _ROOM) if prompt.text not in done][:count]
    recogniser = open_recogniser(replace(settings, second_opinion="off"), None, quietly=True)
    saved = 0
    with Microphone(settings.input) as microphone:
        note("sit as you would to play, and say each phrase in your own dialect. Ctrl-C stops.")
        prompter = Prompter(recogniser, microphone.blocks(float("inf")))
        try:
            for prompt, samples in _takes(wanted, prompter, as_json):
                kind = "recorded" if prompt is _ROOM else "human"
                row = Row(path, prompt.text, prompt.meaning, name, "nb", kind, "olsen record")
                (row,) = folder.add([(row, samples)])
                saved += 1
                if as_json:
                    print_json({"type": "saved", "file": str(row.path), "text": row.text})
        except KeyboardInterrupt:
            note("stopped. The same command goes on from here.")
    note(
        f"saved {saved} clips. Measure them with: olsen evaluate {printable(str(folder.manifest))}"
    )


def _takes(
    wanted: list[Prompt], prompter: Prompter, json: bool
) -> Iterator[tuple[Prompt, Samples]]:
    silent = 0
    for number, prompt in enumerate(wanted, 1):
        if json:
            print_json({"type": "prompt", "text": prompt.text})
        else:
            task = "Say nothing for ten seconds." if prompt is _ROOM else f"Say:  {prompt.text}"
            print(f"{number}/{len(wanted)}  {task}", flush=True)
        if prompt is _ROOM:
            yield prompt, prompter.room(_ROOM_S)
        elif take := prompter.take():
            silent = 0
            yield prompt, take.samples
        elif (silent := silent + 1) < _SILENT_PROMPTS:
            note("nothing was heard, so that one is skipped.")
        else:
            raise MachineFault("Nothing was heard three times. Check the microphone: olsen doctor.")
