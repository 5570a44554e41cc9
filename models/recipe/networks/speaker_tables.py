"""How well voice prints tell the people at one table apart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from companion.hearing.speakers.diarisation import Clusters, Likeness
from models.recipe.data.clips import Wave

_ASKED = 5
_UNEXPLAINED = 0.05  # of an utterance: what any seat is credited with under every label


@dataclass(frozen=True)
class Said:
    """All that one person said."""

    prints: Wave  # (utterances, the seats that each was heard from, print)
    seconds: Wave


# A table seats so many people from each group.
Groups = Sequence[tuple[Sequence[Said], int]]


@dataclass(frozen=True)
class Followed:
    right: float  # the share of utterances that were put in the right seat
    sure: float  # the mean chance given to the chosen seat, which should be the same
    surprise: float  # nats an utterance
    labels: float  # a table


def _tables(groups: Groups, count: int, most: int) -> Iterator[list[tuple[Wave, Wave]]]:
    """For each seat, the prints and the seconds of some utterances in a random order."""
    rng = np.random.default_rng(1)
    for _ in range(count):
        seated = [group[n] for group, seats in groups for n in rng.permutation(len(group))[:seats]]
        each = min(most, *(len(said.prints) for said in seated))
        chosen = [rng.permutation(len(said.prints))[:each] for said in seated]
        yield [
            (said.prints[mine, seat % said.prints.shape[1]], said.seconds[mine])
            for seat, (said, mine) in enumerate(zip(seated, chosen, strict=True))
        ]


def told_apart(groups: Groups, samples: int) -> float:
    """The share of utterances that lie nearest their own speaker's mean of so many samples."""
    right = []
    for table in _tables(groups, 1000, samples + _ASKED):
        heard = np.array([prints for prints, _ in table])
        known = heard[:, :samples].mean(1)
        known /= np.linalg.norm(known, axis=1, keepdims=True)
        right.append((heard[:, samples:] @ known.T).argmax(2) == np.arange(len(table))[:, None])
    return float(np.mean(right))


def followed(
    groups: Groups, likeness: Likeness | None = None, tables: int = 100, rounds: int = 20
) -> Followed:
    """People speak in turn, and each is placed by who has had their labels so far.

    The first round is not scored, since nothing is known yet.
    """
    guesses, labels = [], []
    for table in _tables(groups, tables, rounds):
        clusters, seats = Clusters(likeness), len(table)
        had: dict[str, Wave] = defaultdict(lambda: np.zeros(seats, np.float32))  # noqa: B023
        for turn in range(seats * len(table[0][0])):
            number, seat = divmod(turn, seats)
            voice = clusters.add(table[seat][0][number], table[seat][1][number])
            chances = np.full(seats, (1 - sum(chance for _, chance in voice)) / seats)
            for label, chance in voice:
                counts = had[label] + _UNEXPLAINED
                chances += chance * counts / counts.sum()
                had[label][seat] += chance
            if number:
                guesses.append((chances.argmax() == seat, chances.max(), -np.log(chances[seat])))
        labels.append(len(had))
    right, sure, surprise = np.mean(guesses, axis=0).tolist()
    return Followed(right, sure, surprise, float(np.mean(labels)))
