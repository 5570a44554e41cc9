"""A person lays a card on the robot's before it has finished speaking, or just after.

The robot's voice comes back into the microphone. The people are the synthetic voices of the tests.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from companion.audio.recordings import read_whole
from companion.base.samples import RATE, Samples
from companion.evaluation.listening import listen
from companion.events import meanings as m
from companion.events import robot_remarks as says
from companion.events.labels import labels
from companion.hearing.models import ModelFolder
from companion.hearing.recogniser import Recogniser
from companion.language.parser import parse
from companion.language.sentences import sentence
from companion.rules.cards import DECK, Card, Rank, Suit
from companion.rules.moves import DRAW, PASS, Move
from companion.voice import espeak
from companion.voice.wording import pieces

CLIPS = Path(__file__).parents[1] / "tests/hearing/clips"
FIRST_REPORTED_SEED = 1000  # it was tuned on lower seeds
LEVEL = 0.05
BEGINS = 0.6
LOUDSPEAKERS = ("clean", "distorted", "cancelled")
TALK = ("har-du-spar-fem", "hvem-la-hjerter-dame", "kan-du-sende-saltet", "pass-på-koppen")
ANSWERS = {"0.5 s early": -0.5, "0.2 s early": -0.2, "0.1 s after": 0.1}


def answers() -> Iterator[tuple[Samples, Card, list[str]]]:
    for path in sorted(CLIPS.glob("*/*.opus")):
        reading = parse(path.stem.replace("-", " "))
        if reading and len(reading.meanings) == 1 and isinstance(lay := reading.meanings[0], m.Lay):
            yield _levelled(read_whole(path)), lay.card, labels(reading.meanings)


def heard(
    recogniser: Recogniser,
    text: str,
    loudspeaker: str,
    random: np.random.Generator,
    answer: Samples | None = None,
    after: float = 0.0,
) -> list[str]:
    """`after` is from the end of the robot's last word to the start of the answer."""
    wave, at = np.zeros(9 * RATE), BEGINS
    delay, gain = random.uniform(0.03, 0.5), 10 ** (random.uniform(-6, 6) / 20)
    for piece in pieces(text):
        own = _levelled(espeak.synthesise(piece).at_rate(RATE))
        recogniser.echo.speaks(at, at + len(own) / RATE, piece, own)
        _add(wave, at + delay, _through(loudspeaker, own * gain, random))
        at += len(own) / RATE + 0.3
    ends = at - 0.3 + delay
    if answer is not None:
        _add(wave, ends + after, _in_a_room(answer, random))
    wave = wave[: round((ends + 3) * RATE)]
    wave += random.normal(0, LEVEL / 100, len(wave))
    result = listen(recogniser, [wave.astype(np.float32)], [(0, None)]).labels
    for _ in range(6):  # the next trial has the same times
        recogniser.echo.speaks(-99, -99, "", np.zeros(0, np.float32))
    return result


def _through(loudspeaker: str, own: Samples, random: np.random.Generator) -> Samples:
    """A speakerphone cancels its own sound, but for a faint and garbled rest."""
    if loudspeaker == "clean":
        return _in_a_room(own, random)
    distorted = _in_a_room((np.tanh(own * 20) / 15).astype(np.float32), random)
    if loudspeaker == "distorted":
        return distorted
    gate = np.repeat(random.uniform(0, 0.03, len(distorted) // 800 + 1), 800)
    return (distorted * gate[: len(distorted)]).astype(np.float32)


def _in_a_room(wave: Samples, random: np.random.Generator) -> Samples:
    """RT60 0.4 s, with the room 6 dB below the direct sound."""
    tail = random.standard_normal(RATE // 2) * 10 ** (-3 * np.arange(RATE // 2) / RATE / 0.4)
    tail[:80] = 0
    tail *= 0.5 / np.linalg.norm(tail)
    tail[0] = 1
    size = len(wave) + len(tail)
    return np.fft.irfft(np.fft.rfft(wave, size) * np.fft.rfft(tail, size), size).astype(np.float32)


def _levelled(wave: Samples) -> Samples:
    power = (wave[: len(wave) // 160 * 160].reshape(-1, 160) ** 2).mean(axis=1)
    loud = np.flatnonzero(power > power.max() / 1000)
    gain = LEVEL / np.sqrt(power[power > power.max() / 100].mean())
    return np.asarray(wave[loud[0] * 160 : (loud[-1] + 1) * 160] * gain, np.float32)


def _add(wave: np.ndarray, at: float, sound: Samples) -> None:
    wave[round(at * RATE) :][: len(sound)] += sound


def _to_follow(card: Card, random: np.random.Generator) -> str:
    fitting = [one for one in DECK if one.suit is card.suit or one.rank is card.rank]
    plain = [one for one in fitting if one.rank is not Rank.EIGHT]
    return sentence(says.Moves(Move((plain[random.integers(len(plain))],))), ())


def _any_move(random: np.random.Generator) -> str:
    card, suit = DECK[random.integers(len(DECK))], list(Suit)[random.integers(len(Suit))]
    lay = Move((card,), suit if card.rank is Rank.EIGHT else None)
    moves = [says.Moves(lay)] * 4 + [says.Moves(lay, "olsen"), says.Moves(lay, is_last=True)]
    moves += [says.Moves(DRAW), says.Moves(DRAW, drawn=1), says.Moves(PASS)]
    return sentence(moves[random.integers(len(moves))], ())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=FIRST_REPORTED_SEED)
    parser.add_argument("--alone", type=int, default=100, help="sentences that nobody answers")
    args = parser.parse_args()
    recogniser, clips = Recogniser(ModelFolder.open()), list(answers())
    print(f"Of {len(clips)} cards, right (and wrong); of {args.alone} sentences, taken for a move.")
    talk = [_levelled(read_whole(path)) for path in sorted(CLIPS.glob("*/*")) if path.stem in TALK]
    print("| Loudspeaker |", " | ".join(ANSWERS), "| Alone | Under talk |\n" + "|---" * 6 + "|")
    for loudspeaker in LOUDSPEAKERS:
        random, cells = np.random.default_rng(args.seed), []
        for after in ANSWERS.values():
            counts = Counter[str]()
            for clip, card, meant in clips:
                got = heard(recogniser, _to_follow(card, random), loudspeaker, random, clip, after)
                counts["right" if got == meant else "wrong" if got else "missed"] += 1
            cells.append(f"{counts['right']} ({counts['wrong']})")
        alone = (
            heard(recogniser, _any_move(random), loudspeaker, random) for _ in range(args.alone)
        )
        under_talk = (
            heard(
                recogniser,
                _any_move(random),
                loudspeaker,
                random,
                talk[n % len(talk)],
                -random.uniform(0, 1),
            )
            for n in range(args.alone)
        )
        cells += [str(sum(map(bool, trials))) for trials in (alone, under_talk)]
        print(f"| {loudspeaker} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
