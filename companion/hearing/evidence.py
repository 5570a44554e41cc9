"""What speaks for and against each reading of an utterance, as numbers to be weighed."""

from collections.abc import Container
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import lru_cache, partial
from itertools import pairwise
from math import inf

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.hearing.search import FOLLOW_ON, LEAD_IN
from companion.hearing.speech_model import Opinion, Words, sounds_of
from companion.language.grammar import Grammar
from companion.language.parser import UNKNOWN, reading_of
from companion.language.vocabulary import vocabulary

_MOST_CANDIDATES = 12
_WITHIN = 9.0  # of the best margin
_SHORT_PHONES = 8
_MOST_PHONES = 20
_NAME_PHONES = 4  # of one that is not known
_MOST_SOUND_A_PHONE = 5.0
_SEVERAL = 0.4  # how unusual "to konger" is, since most games have one
_FAR = 8.0  # a margin or a lead beyond this says no more
_NEAR = 3.0
_WORST_MISFIT = 20.0  # even a true reading is often further than _FAR from the very phones
_REFEREE = "dommer"  # seldom said before a move, and a good fit for "hvem la" and "hva med"
_USUAL_DRAWS = (("trekker",), ("jeg", "trekker"))
_MOVES = (m.Lay, m.LaySeveral, m.Twist, m.Draw, m.Call)
_PLAIN_MOVES = (m.Plain.PASS, m.Plain.OUT, m.Plain.KNOCK)


class Clue(StrEnum):
    # The kind of phrase. Each reading is of one.
    CARD = auto()
    LONG_PHRASE = auto()  # "bank i bordet", "ett kort igjen", "hvem sin tur er det"
    OLSEN = auto()
    SHORT_MOVE = auto()  # "pass", "trekker", "ferdig": the hardest to tell from talk
    SHORT_COMMAND = auto()
    ANSWER = auto()  # a bare "ja", "fem" or "ruter"
    INTRODUCTION = auto()
    NEW_NAME = auto()  # an introduction by none of the known names
    # The wording.
    PHONES = auto()  # a long phrase gathers more doubt than a short one
    LOOSENESS = auto()  # its cost in the grammar
    BEYOND_VOSK = auto()  # it is not in Vosk's graph
    UNUSUAL = auto()  # seldom-said forms ("tre konger"), several moves, "ja" before one
    USUAL_DRAW = auto()  # a plain "jeg trekker", which is said more than any other phrase
    USUAL_TAIL = auto()  # a call or a twist after the card
    RANK_FIRST = auto()  # "fem i spar"
    IDLE_WORDS = auto()  # such as "å" and "da" at either end, which fit any stray sound
    PREFACED = auto()  # by "ja" or "nei"
    LOOSE_CARD = auto()
    TALK_BEFORE = auto()
    TALK_AFTER = auto()
    LAID_BESIDE_TALK = auto()  # "jeg legger" or the like shows that it is a move all the same
    # The sound. A margin is how much better the reading fits than any other talk.
    FIRST_MARGIN = auto()
    FIRST_BEHIND = auto()  # Vosk's best reading
    FIRST_MARGIN_OF_CORE = auto()  # for what Vosk can read of a wording that is beyond it
    FIRST_AS_PART = auto()  # how near a move with other talk beside it comes
    SECOND_MARGIN = auto()
    SECOND_MARGIN_ALONE = auto()  # again, where the wording is beyond Vosk
    SECOND_MARGIN_A_PHONE = auto()
    SECOND_MARGIN_BEYOND_FAR = auto()  # which only a long phrase can have
    SECOND_SHARE = auto()  # of the margin that a certain reading would have
    SECOND_CARD_SOUND = auto()
    SECOND_BLUR = auto()  # in blurred sound, some reading is bound to fit
    SECOND_BEST = auto()
    SECOND_BEHIND = auto()
    SECOND_MISFIT = auto()  # how far it is behind the very phones that were heard
    SECOND_SURPLUS_SOUND = auto()  # how much was heard for each phone of the wording
    SECOND_AS_PART = auto()
    SECOND_AS_TALK_ABOUT = auto()  # how near it comes with "sa du" or the like beside it


@dataclass(frozen=True)
class Candidate:
    reading: Reading
    clues: dict[Clue, float]


def is_move(meaning: m.Meaning) -> bool:
    return isinstance(meaning, _MOVES) or meaning in _PLAIN_MOVES


class Evidence:
    def __init__(self, grammar: Grammar) -> None:
        self._worded = lru_cache(maxsize=2048)(_Wordings(grammar).candidate)

    def candidates(self, first: Opinion, second: Opinion | None) -> list[Candidate]:
        keenest, least = (second or first).margins, (second or first).best - _WITHIN
        listed = sorted((w for w in keenest if keenest[w] > least), key=keenest.__getitem__)
        by_meaning = self._by_meaning(first)
        candidates = []
        for words in dict.fromkeys([*listed[-_MOST_CANDIDATES:], *list(first.margins)[-2:]]):
            if not (worded := self._worded(words)):
                continue
            clues = dict(worded.clues)
            if not second and Clue.TALK_BEFORE in clues and Clue.LAID_BESIDE_TALK not in clues:
                continue  # Vosk cannot tell "hvem la" from any other words
            if second and Clue.BEYOND_VOSK in clues:
                core = by_meaning.get(worded.reading.meanings, first.floor)
                clues[Clue.FIRST_MARGIN_OF_CORE] = _bounded(core)
            else:
                clues.pop(Clue.BEYOND_VOSK, None)
                margin = first.margins.get(words, first.floor)
                clues[Clue.FIRST_MARGIN] = _bounded(margin)
                clues[Clue.FIRST_BEHIND] = _bounded(first.best - margin)
                clues[Clue.FIRST_AS_PART] = _lead(first, UNKNOWN, margin, words)
            if second:
                clues |= _second_clues(second, words, clues)
            candidates.append(replace(worded, clues=clues))
        return candidates

    def _by_meaning(self, opinion: Opinion) -> dict[tuple[m.Meaning, ...], float]:
        rising = sorted(opinion.margins, key=opinion.margins.__getitem__)
        return {c.reading.meanings: opinion.margins[w] for w in rising if (c := self._worded(w))}


class _Wordings:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._names = {word for name in grammar.seats.values() for word in name}
        self._reading = lru_cache(maxsize=1024)(partial(reading_of, grammar=grammar))

    def candidate(self, words: Words) -> Candidate | None:
        if LEAD_IN in words or FOLLOW_ON in words:
            return None
        known = tuple(word for word in words if word != UNKNOWN)
        reading = self._reading(known)
        if reading is None and words[-1] == UNKNOWN:  # "jeg heter" with a name that is new
            reading = reading_of(words, self._grammar)
        if reading is None:
            return None
        meanings = reading.meanings
        phones = _phones_in(known)
        looseness, kind = self._looseness(known), _kind(reading, phones)
        tails = sum(isinstance(meaning, m.Call | m.Twist) for meaning in meanings[1:])
        moves = sum(map(is_move, meanings))
        is_prefaced = moves > 0 and (m.Plain.YES in meanings or known[0] == _REFEREE)
        further = (moves - tails > 1) + is_prefaced
        is_named = kind is Clue.INTRODUCTION or not self._names.isdisjoint(words)
        clues = {
            kind: 1,
            Clue.PHONES: min(phones, _MOST_PHONES),
            Clue.LOOSENESS: looseness,
            Clue.BEYOND_VOSK: looseness > 0 or is_named,
            Clue.UNUSUAL: sum(map(_unusualness, meanings)) + further,
            Clue.USUAL_DRAW: words in _USUAL_DRAWS,
            Clue.USUAL_TAIL: tails,
            Clue.RANK_FIRST: kind is Clue.CARD and not _has_suit_and_rank(known),
            Clue.IDLE_WORDS: self._idle_words(known, meanings),
            Clue.PREFACED: len(meanings) > 1 and meanings[0] in (m.Plain.YES, m.Plain.NO),
            Clue.LOOSE_CARD: kind is Clue.CARD and looseness > 0,
            Clue.NEW_NAME: kind is Clue.INTRODUCTION and UNKNOWN in words,
        }
        if UNKNOWN in words and kind is not Clue.INTRODUCTION:
            if kind is not Clue.CARD:  # too much talk holds "pass" or "Olsen"
                return None
            clues[Clue.TALK_BEFORE] = words[0] == UNKNOWN
            clues[Clue.TALK_AFTER] = words[-1] == UNKNOWN
            clues[Clue.LAID_BESIDE_TALK] = _says_it_is_laid(known)
        return Candidate(reading, {clue: float(value) for clue, value in clues.items() if value})

    def _idle_words(self, words: Words, meanings: tuple[m.Meaning, ...]) -> int:
        """Of the first and the last, how many can be left out with no change of meaning."""
        shorter = [words[:-1]]
        if words[0] != "jeg" and not _says_it_is_laid(words):
            shorter.append(words[1:])
        readings = (self._reading(each) for each in shorter if each)
        return sum(reading.meanings == meanings for reading in readings if reading)

    def _looseness(self, words: Words) -> float:
        graph, state, total = self._grammar.full_graph, 0, 0.0
        for word in words:
            if (cost := graph.costs(state).get(word)) is not None:
                state, total = graph.after(state, word), total + cost
        return total + (graph.final_cost(state) or 0.0)


def _second_clues(second: Opinion, words: Words, so_far: Container[Clue]) -> dict[Clue, float]:
    margin = second.margins.get(words, second.floor)
    is_beside_talk = UNKNOWN in words and Clue.INTRODUCTION not in so_far
    phones = _phones_in(words)
    sound_a_phone = 0 if is_beside_talk else min(_MOST_SOUND_A_PHONE, second.ceiling / (phones + 1))
    return {
        Clue.SECOND_MARGIN: _bounded(margin),
        Clue.SECOND_MARGIN_ALONE: _bounded(margin) * (Clue.BEYOND_VOSK in so_far),
        Clue.SECOND_MARGIN_A_PHONE: max(-2, min(2, margin / phones)),
        Clue.SECOND_MARGIN_BEYOND_FAR: max(0, _bounded(margin - _FAR)),
        Clue.SECOND_SHARE: max(-0.5, margin / max(1, second.ceiling)),
        Clue.SECOND_CARD_SOUND: sound_a_phone * (Clue.CARD in so_far),
        Clue.SECOND_BLUR: second.blur,
        Clue.SECOND_BEST: float(margin == second.best),
        Clue.SECOND_BEHIND: _bounded(second.best - margin),
        Clue.SECOND_MISFIT: min(_WORST_MISFIT, second.ceiling - margin),
        Clue.SECOND_SURPLUS_SOUND: sound_a_phone,
        Clue.SECOND_AS_PART: _lead(second, UNKNOWN, margin, words),
        Clue.SECOND_AS_TALK_ABOUT: max(_lead(second, r, margin, ()) for r in (LEAD_IN, FOLLOW_ON)),
    }


def _phones_in(words: Words) -> int:
    return sum(_NAME_PHONES if w == UNKNOWN else len(next(iter(sounds_of(w)))) for w in words)


def _bounded(margin: float) -> float:
    return max(-_FAR, min(_FAR, margin))


def _lead(opinion: Opinion, marker: str, margin: float, words: Words) -> float:
    """How near the best reading with more of `marker` comes, from 0 when it is far behind."""
    rivals = (x for w, x in opinion.margins.items() if w.count(marker) > words.count(marker))
    return max(0, _bounded(max(rivals, default=-inf) - margin + _NEAR))


def _says_it_is_laid(words: Words) -> bool:
    text = f" {' '.join(words)} "
    return any(f" {' '.join(wording)} " in text for wording in vocabulary().talk["laying"])


def _has_suit_and_rank(words: Words) -> bool:
    slots = vocabulary().slots
    return any(one in slots["suit"] and other in slots["rank"] for one, other in pairwise(words))


def _kind(reading: Reading, phones: int) -> Clue:
    if reading.is_bare_answer:
        return Clue.ANSWER
    if any(isinstance(each, m.Introduces | m.UnusableName) for each in reading.meanings):
        return Clue.INTRODUCTION
    if any(isinstance(each, m.Lay) and each.card.suit for each in reading.meanings):
        return Clue.CARD
    if reading.meanings == (m.Call("olsen"),):
        return Clue.OLSEN
    if phones > _SHORT_PHONES:
        return Clue.LONG_PHRASE
    return Clue.SHORT_MOVE if any(map(is_move, reading.meanings)) else Clue.SHORT_COMMAND


def _unusualness(meaning: m.Meaning) -> float:
    match meaning:
        case m.Lay(card):
            return card.suit is None
        case m.Draw(count, only_after_a_draw):
            return count > 1 or only_after_a_draw
        case m.START_OF_A_CALL:
            return 1
        case m.LaySeveral():
            return _SEVERAL
    return 0
