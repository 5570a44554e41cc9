"""How wholly human cards fare, with other Norwegian words standing in for the suits and ranks.

It uses the half of the words that the weights were not fitted on, and needs the recipe extra.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.sets.kitchen import NOISE_BELOW_DB, Kitchen, levelled, with_pauses
from companion.evaluation.listening import Guess, listen
from companion.events.labels import labels
from companion.hearing.fusion import Decision, cards_in
from companion.hearing.models import ModelFolder
from companion.hearing.recogniser import Recogniser
from companion.language.parser import parse
from models.recipe.data import stand_ins
from models.recipe.data.norwegian import HALVES, other_words

_DRAWS = 20


def _fate(guesses: list[Guess], said: list[str]) -> str:
    best = max(guesses, key=lambda guess: guess.log_odds, default=None)
    if best is None or best.decision is Decision.IGNORE:
        return "ignored"
    is_taken = best.decision is Decision.TAKE
    if best.labels == said:
        return "right" if is_taken else "in doubt, with the right card first"
    return "wrong" if is_taken else "in doubt, with something else first"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="the folder of human test speech and noise")
    speech = parser.parse_args().speech
    words, kitchen = other_words(speech, HALVES[1]), Kitchen(speech, HALVES[1])
    fates = {room: Counter[str]() for room in ("quiet", "calm")}
    for chosen, rng in stand_ins.draws(words, _DRAWS):
        recogniser = Recogniser(ModelFolder.open(), lexicon=stand_ins.lexicon(chosen))
        for clip in stand_ins.announcements(chosen, rng):
            said = parse(clip.text)
            if not said or not cards_in(said):
                continue
            dry = with_pauses([levelled(clip.samples.astype(np.float32))], 0.3)
            noise = kitchen.noise(len(dry), NOISE_BELOW_DB["calm"])
            waves = {"quiet": dry, "calm": kitchen.in_room(dry)[: len(dry)] + noise}
            for room, wave in waves.items():
                fates[room][_fate(listen(recogniser, [wave]).guesses, labels(said.meanings))] += 1
    for room, counts in fates.items():
        print(f"{room}, {counts.total()} cards: {dict(counts.most_common())}")


if __name__ == "__main__":
    main()
