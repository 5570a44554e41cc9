"""How wholly human cards fare, with other Norwegian words standing in for the suits and ranks.

It uses the half of the words that the thresholds were not fitted on, and needs the recipe extra.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from companion.events.inputs import Reading
from companion.hearing.interpreter import Expectation, Models
from companion.hearing.judge import Outcome, Verdict, cards_in
from companion.language.parser import parse
from models.recipe import calibration, stand_ins
from models.recipe.kitchen import HALVES, NOISE_BELOW_DB, Kitchen, levelled, with_pauses

_DRAWS = 20


def _fate(verdict: Verdict, said: Reading) -> str:
    is_taken = verdict.outcome is Outcome.TAKE
    if verdict.outcome is Outcome.IGNORE:
        return "ignored"
    if verdict.readings[0].meanings == said.meanings:
        return "right" if is_taken else "in doubt, with the right card first"
    return "wrong" if is_taken else "in doubt, with something else first"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="the folder of human test speech and noise")
    speech = parser.parse_args().speech
    words, kitchen = calibration.norwegian_talk(speech, HALVES[1]), Kitchen(speech, HALVES[1])
    fates = {room: Counter[str]() for room in ("quiet", "calm")}
    for interpreter, chosen, rng in stand_ins.draws(Models.around(None), words, _DRAWS):
        for clip in stand_ins.announcements(chosen, rng):
            said = parse(clip.source.partition("/")[2])
            if not said or not cards_in(said):
                continue
            dry = with_pauses([levelled(clip.samples.astype(np.float32))], 0.3)
            noise = kitchen.noise(len(dry), NOISE_BELOW_DB["calm"])
            waves = {"quiet": dry, "calm": kitchen.in_room(dry)[: len(dry)] + noise}
            for room, wave in waves.items():
                verdict = interpreter.verdict(wave, interpreter.first.reread(wave), Expectation())
                fates[room][_fate(verdict, said)] += 1
    for room, counts in fates.items():
        print(f"{room}, {counts.total()} cards: {dict(counts.most_common())}")


if __name__ == "__main__":
    main()
