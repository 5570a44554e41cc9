"""Two opinions to one verdict: take it, "not made out", or ignore it."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.hearing.first_opinion import Opinion
from companion.hearing.speech_model import SpeechModel, Words
from companion.hearing.thresholds import Kind, Thresholds
from companion.language.parser import meanings_of

_SHORT_PHONES = 8
_ALTERNATIVES_WITHIN = 4.0
_MOST_ALTERNATIVES = 4
_MOST_CANDIDATES = 12
_MOVES = (m.Lay, m.LaySeveral, m.Twist, m.Draw, m.Call)
_PLAIN_MOVES = (m.Plain.PASS, m.Plain.OUT, m.Plain.KNOCK)


class Outcome(Enum):
    TAKE = auto()
    UNCLEAR = auto()
    IGNORE = auto()


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    readings: tuple[Reading, ...] = ()  # the best first
    surplus: float = float("-inf")  # the best reading's score above what it needs
    maybe_call: bool = False


TALK = Verdict(Outcome.IGNORE)


def is_move(meaning: m.Meaning) -> bool:
    return isinstance(meaning, _MOVES) or meaning in _PLAIN_MOVES


class Judge:
    def __init__(self, speech: SpeechModel) -> None:
        self._speech = speech
        self._reading = lru_cache(maxsize=2048)(self._parse)

    def verdict(
        self, first: Opinion, second: Opinion | None, asked: m.Asked | None, limits: Thresholds
    ) -> Verdict:
        ranked = self._ranked(first, second, asked, limits)
        if not ranked:
            return TALK
        surplus, best = ranked[0]
        readings = tuple(
            replace(reading, doubt=surplus - score)
            for score, reading in ranked[:_MOST_ALTERNATIVES]
            if surplus - score < _ALTERNATIVES_WITHIN
        )
        near = [r for score, r in ranked if score > max(0, surplus) - limits.unclear_band]
        if surplus >= 0 and not any(_rivals(best, r, limits) for r in readings[1:]):
            outcome = Outcome.TAKE
        elif any(is_move(meaning) for reading in near for meaning in reading.meanings):
            outcome = Outcome.UNCLEAR
        else:
            outcome = Outcome.IGNORE
        calls = any(isinstance(meaning, m.Call) for reading in near for meaning in reading.meanings)
        return Verdict(outcome, readings, surplus, calls)

    def _ranked(
        self, first: Opinion, second: Opinion | None, asked: m.Asked | None, limits: Thresholds
    ) -> list[tuple[float, Reading]]:
        """The best wording of each meaning, with its score above what it needs."""

        margins = {
            words: limits.first_weight * first.margin(words)
            + (limits.second_weight * second.margin(words) if second else 0)
            for words in (*first.margins, *(second.margins if second else ()))
        }
        scores = {
            words: margins[words] - self._needed(words, asked, limits)
            for words in sorted(margins, key=margins.__getitem__)[-_MOST_CANDIDATES:]
            if self._reading(words).meanings
        }
        ranking = sorted(scores, key=scores.__getitem__, reverse=True)
        if not ranking:
            return []
        # A move is a whole utterance: "har du spar fem" fits far better as talk and then a card.
        keenest = second or first
        whole = max(map(keenest.margin, ranking)) - keenest.inside_talk + limits.beside_slack
        shortfall = max(0, scores[ranking[0]] - whole)
        best: dict[tuple[m.Meaning, ...], tuple[float, Reading]] = {}
        for words in ranking:
            reading = self._reading(words)
            same = reading.meanings[:1] if reading.is_bare_answer else reading.meanings
            best.setdefault(same, (scores[words] - shortfall, reading))
        return list(best.values())

    def _needed(self, words: Words, asked: m.Asked | None, limits: Thresholds) -> float:
        phones = sum(len(next(iter(self._speech.sounds[word]))) for word in words)
        reading = self._reading(words)
        needed = limits.needed[_kind(reading, phones, asked)] - limits.credit_per_phone * phones
        if reading.is_bare_answer:
            return needed
        tails = sum(isinstance(meaning, m.Call | m.Twist) for meaning in reading.meanings[1:])
        unusual = sum(map(_is_unusual, reading.meanings)) + len(reading.meanings) - 1 - tails
        return needed + limits.unusual * unusual - limits.usual_tail * tails

    def _parse(self, words: Words) -> Reading:
        return Reading(" ".join(words), meanings_of(words, self._speech.grammar))


def _kind(reading: Reading, phones: int, asked: m.Asked | None) -> Kind:
    if reading.is_bare_answer:
        if asked not in map(m.answers, reading.meanings):
            return Kind.UNASKED_ANSWER
        return Kind.ASKED_RANK if asked in (m.Asked.RANK, m.Asked.NUMBER) else Kind.ASKED_WORD
    if _cards(reading):
        return Kind.CARD
    if reading.meanings == (m.Call("olsen"),):
        return Kind.OLSEN
    if phones > _SHORT_PHONES:
        return Kind.LONG_PHRASE
    return Kind.SHORT_MOVE if any(map(is_move, reading.meanings)) else Kind.SHORT_COMMAND


def _is_unusual(meaning: m.Meaning) -> bool:
    match meaning:
        case m.Lay(card):
            return card.suit is None
        case m.Draw(count):
            return count > 1
        case m.CardsEach(count):
            return count == 1  # far likelier the start of "ett kort igjen"
    return isinstance(meaning, m.LaySeveral)


def _cards(reading: Reading) -> list[m.Meaning]:
    return [meaning for meaning in reading.meanings if isinstance(meaning, m.Lay)]


def _rivals(best: Reading, other: Reading, limits: Thresholds) -> bool:
    cards, others = _cards(best), _cards(other)
    differ = any(card != rival for card, rival in zip(cards, others, strict=False))
    return differ and other.doubt < limits.card_lead
