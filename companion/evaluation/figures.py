"""Trials to figures, with their 95 % confidence intervals."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from companion.clips.manifest import NOISE
from companion.evaluation.trials import Trial

_LONGEST_WORD_CLIP_S = 4.0
_SWEEP = np.arange(-4, 6.1, 0.5)
_CONFUSIONS_SHOWN = 10
_Z = 1.96


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def value(self) -> float:
        return self.count / self.of if self.of else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's."""
        if not self.of:
            return 0.0, 1.0
        spread = _Z * sqrt(self.count * (1 - self.value) + _Z**2 / 4)
        centre, total = self.count + _Z**2 / 2, self.of + _Z**2
        return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)


@dataclass(frozen=True)
class HourlyRate:
    count: int
    hours: float

    @property
    def value(self) -> float:
        return self.count / self.hours if self.hours else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Poisson's, by Byar's approximation."""

        def bound(count: int, z: float) -> float:
            return count * (1 - 1 / (9 * count) + z / (3 * sqrt(count))) ** 3 / self.hours

        return bound(self.count, -_Z) if self.count else 0.0, bound(self.count + 1, _Z)


@dataclass(frozen=True)
class TradeOff:
    stricter_by: float
    missed: float
    false_moves_an_hour: float


@dataclass(frozen=True)
class Figures:
    clips: int
    speakers: int
    kinds: list[str]
    counts: dict[str, Share | HourlyRate]
    delay_s: dict[str, float]
    cpu_per_audio_second: float
    confusions: list[tuple[str, str, int]]  # said, heard, how often
    trade_off: list[TradeOff]


def by_language(trials: Sequence[Trial]) -> dict[str, Figures]:
    """Game phrases in another language are scored apart. Talk is talk in any language."""
    groups: dict[str, list[Trial]] = {}
    apart = {t.row.language for t in trials if t.row.expected and not t.row.is_norwegian}
    for trial in trials:
        language = trial.row.language if trial.row.language in apart else "nb"
        groups.setdefault(language, []).append(trial)
    return {language: figures(group) for language, group in sorted(groups.items())}


def figures(trials: Sequence[Trial]) -> Figures:
    delays = [delay for trial in trials if (delay := trial.delay) is not None]
    mistakes = Counter(
        (", ".join(t.row.expected) or t.row.text or t.row.meaning, ", ".join(t.heard()))
        for t in trials
        if t.heard() and t.heard() != t.row.expected
    )
    return Figures(
        clips=len(trials),
        speakers=len({trial.row.speaker for trial in trials} - {"-"}),
        kinds=sorted({trial.row.kind for trial in trials}),
        counts=_counts(trials),
        delay_s={
            name: float(np.quantile(delays, share))
            for name, share in (("median", 0.5), ("p95", 0.95))
            if delays
        },
        cpu_per_audio_second=sum(t.cpu_seconds for t in trials) / sum(t.seconds for t in trials),
        confusions=[(*pair, count) for pair, count in mistakes.most_common(_CONFUSIONS_SHOWN)],
        trade_off=_trade_off(trials),
    )


def cards_in(labels: list[str]) -> list[str]:
    return [label for label in labels if label.startswith("card:")]


def _share(trials: Sequence[Trial], holds: Callable[[Trial], object]) -> Share:
    return Share(sum(bool(holds(trial)) for trial in trials), len(trials))


def _false_moves(trials: Sequence[Trial], stricter_by: float | None = None) -> HourlyRate:
    hours = sum(trial.seconds for trial in trials) / 3600
    return HourlyRate(sum(len(trial.taken(stricter_by)) for trial in trials), hours)


def _counts(trials: Sequence[Trial]) -> dict[str, Share | HourlyRate]:
    phrases = [t for t in trials if t.row.expected and not t.row.asked]
    cards = [t for t in phrases if cards_in(t.row.expected)]
    calls = [t for t in phrases if "call" in t.row.expected]
    answers = [t for t in trials if t.row.asked]
    noise = [t for t in trials if t.row.meaning == NOISE]
    talk = [t for t in trials if not t.row.expected and t.row.meaning != NOISE]
    words = [t for t in talk if t.seconds < _LONGEST_WORD_CLIP_S and t.row.start is None]
    shares = {
        "announcements_right": _share(phrases, lambda t: t.heard() == t.row.expected),
        "cards_right": _share(cards, lambda t: cards_in(t.heard()) == cards_in(t.row.expected)),
        "cards_wrong": _share(
            cards, lambda t: cards_in(t.heard()) not in ([], cards_in(t.row.expected))
        ),
        "cards_missed": _share(cards, lambda t: not cards_in(t.heard())),
        "calls_missed": _share(calls, lambda t: "call" not in t.heard()),
        "answers_right": _share(answers, lambda t: t.heard() == t.row.expected),
        "other_words_taken": _share(words, Trial.heard),
        "noises_taken": _share(noise, Trial.heard),
    }
    counts: dict[str, Share | HourlyRate] = {name: s for name, s in shares.items() if s.of}
    if talk:
        counts["false_moves_an_hour"] = _false_moves(talk)
    return counts


def _trade_off(trials: Sequence[Trial]) -> list[TradeOff]:
    wanted = [trial for trial in trials if trial.row.expected]
    unwanted = [trial for trial in trials if not trial.row.expected]
    if not wanted or not unwanted:
        return []
    return [
        TradeOff(
            shift,
            sum(trial.heard(shift) != trial.row.expected for trial in wanted) / len(wanted),
            _false_moves(unwanted, shift).value,
        )
        for shift in _SWEEP.tolist()
    ]
