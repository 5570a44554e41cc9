"""Memory over a day of sound: the demo game and a quiet room by turns, as fast as it will go,
through the recogniser, the loop, the referee, the journal and the voice's cache."""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from benchmarks.service_memory import megabytes
from benchmarks.virtual_room import DEMO
from companion.app.loop import Loop
from companion.app.recognition import RecogniserOutput, hear_blocks, open_recogniser
from companion.audio.recordings import read_blocks
from companion.base.samples import RATE, Samples
from companion.events.actions import Understood
from companion.events.outputs import Notice, Sentence
from companion.journal.journal import Journal
from companion.referee.referee import Referee
from companion.settings import Settings
from companion.voice.synthesiser import Synthesiser
from companion.voice.wording import pieces

READINGS = 12
QUIET_SECONDS = 480


class Speaker:
    """Makes every sentence, and plays none."""

    def __init__(self, synthesiser: Synthesiser) -> None:
        self.utterances = 0
        self._synthesiser = synthesiser

    def notify(self, t: float, notice: Notice) -> None:
        self.utterances += isinstance(notice, Understood)
        if isinstance(notice, Sentence):
            for piece in pieces(notice.text):
                self._synthesiser.sound(piece, hurried=lambda: True)


def games(hours: float, memory: list[float]) -> Iterator[Samples]:
    heard = 0.0
    hiss = np.random.default_rng(0).normal(0, 2e-4, RATE).astype(np.float32)
    while True:
        for block in chain(read_blocks(DEMO), repeat(hiss, QUIET_SECONDS)):
            yield block
            heard += len(block) / RATE / 3600
            if heard >= hours * (len(memory) + 1) / READINGS:
                memory.append(megabytes("self", "VmRSS"))
                print(f"{heard:7.2f} h  {memory[-1]:6.1f} MB", flush=True)
                if len(memory) == READINGS:
                    return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=24.0)
    parser.add_argument("--second-opinion", choices=("auto", "on", "off"), default="auto")
    args = parser.parse_args()
    settings = Settings(second_opinion=args.second_opinion)
    recogniser = open_recogniser(settings)
    memory: list[float] = []
    with (
        tempfile.TemporaryDirectory() as state,
        Journal(Path(state)) as journal,
        Synthesiser(None, print) as synthesiser,
    ):
        speaker = Speaker(synthesiser)
        loop = Loop(
            Referee(settings.preferences), [RecogniserOutput(recogniser), speaker], journal=journal
        )
        loop.run(hear_blocks(games(args.hours, memory), recogniser))
    print(
        f"{speaker.utterances} utterances, "
        f"second opinion {'on' if recogniser.second_opinion else 'off'}"
    )
    print(f"first {memory[0]:.1f} MB, last {memory[-1]:.1f} MB: {memory[-1] / memory[0]:.3f} times")


if __name__ == "__main__":
    main()
