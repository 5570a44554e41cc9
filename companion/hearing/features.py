"""The hypotheses in a segment's n-best lists, each with the features that the fusion weighs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import lru_cache, partial
from math import inf, log

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.hearing.decoding.nbest import NBest, NBests, Words
from companion.hearing.decoding.search import FOLLOW_ON, LEAD_IN
from companion.hearing.lexicon import Lexicon
from companion.language import usage
from companion.language.grammar import Grammar
from companion.language.parser import UNKNOWN, reading_of

_MOST_HYPOTHESES = 16  # from one list
_WITHIN = 9.0  # of the best margin
_SHORT_PHONES = 8
_MOST_PHONES = 20
_NAME_PHONES = 4  # of one that is not known
_MOST_SOUND_A_PHONE = 5.0
_FAR = 8.0  # a margin or a lead beyond this says no more
_NEAR = 3.0
_PRACTISED = 3  # examples of a word
_LIKENESS_SCALE = 10  # to about the spread of a margin
_MOVES = (m.Lay, m.LaySeveral, m.Twist, m.Draw, m.Call)
_PLAIN_MOVES = (m.Plain.PASS, m.Plain.OUT, m.Plain.KNOCK)


class Feature(StrEnum):
    # The kind of phrase. Each reading is of one.
    CARD = auto()
    LONG_PHRASE = auto()
    SHORT_CALL = auto()
    SHORT_MOVE = auto()  # the hardest to tell from talk
    SHORT_COMMAND = auto()
    ANSWER = auto()
    INTRODUCTION = auto()
    # The wording.
    NEW_NAME = auto()  # an introduction by none of the known names
    PHONES = auto()
    BEYOND_VOSK = auto()  # it is not in Vosk's graph
    UNUSUAL = auto()  # seldom-said forms, and several moves at once
    SEVERAL = auto()  # cards that are named by their rank alone
    USUAL_DRAW = auto()
    USUAL_TAIL = auto()
    RANK_FIRST = auto()
    IDLE_WORDS = auto()  # at either end, where a small word fits any stray sound
    PREFACED = auto()  # by a yes or a no
    LOOSE_CARD = auto()
    TALK_BEFORE = auto()
    TALK_AFTER = auto()
    LAID_BESIDE_TALK = auto()  # the speaker says that it is laid, so it is a move all the same
    # The sound. A margin is how much better the wording fits than any other talk.
    VOSK_MARGIN = auto()
    VOSK_BEHIND = auto()  # the best in its list
    VOSK_AS_PART = auto()  # how near a move with other talk beside it comes
    MARGIN = auto()
    MARGIN_BEYOND_VOSK = auto()
    MARGIN_A_PHONE = auto()
    MARGIN_BEYOND_FAR = auto()
    SHARE = auto()  # of the margin that a certain wording would have
    CARD_SOUND = auto()  # how much was heard for each phone of a card
    ENTROPY = auto()  # in blurred sound, some wording is bound to fit
    BEST = auto()
    BEHIND = auto()
    SURPLUS_SOUND = auto()
    AS_PART = auto()
    AS_TALK_ABOUT = auto()  # how near it comes with a known lead-in or sequel beside it
    # Where the taught layer has read it.
    LIFT = auto()  # for each phone, from the taught units
    UNTAUGHT_PHONES = auto()
    EXAMPLES = auto()  # of the word with fewest
    SHIPPED_MARGIN = auto()
    LIKENESS = auto()  # to its takes, of the word that has least
    LIKENESS_BEHIND = auto()  # of the word that has most, behind any taught word


Features = dict[Feature, float]


@dataclass(frozen=True)
class Hypothesis:
    reading: Reading
    features: Features


@dataclass(frozen=True)
class _Wording:
    reading: Reading
    features: Features
    phones: int


def is_move(meaning: m.Meaning) -> bool:
    return isinstance(meaning, _MOVES) or meaning in _PLAIN_MOVES


class Hypotheses:
    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._wording = lru_cache(maxsize=2048)(_Wordings(grammar, lexicon).describe)

    def by_vosk(self, vosk: NBest) -> Iterator[Hypothesis]:
        for words, wording in self._listed(vosk, vosk):
            features = {**wording.features, **_vosk_features(vosk, words)}
            features.pop(Feature.BEYOND_VOSK, None)
            # Vosk cannot tell a question's first words from any others.
            if Feature.TALK_BEFORE not in features or Feature.LAID_BESIDE_TALK in features:
                yield Hypothesis(wording.reading, features)

    def by_ctc(self, nbests: NBests) -> Iterator[Hypothesis]:
        if ctc := nbests.ctc:
            for words, wording in self._listed(ctc, nbests.vosk):
                yield Hypothesis(wording.reading, _features(nbests.vosk, ctc, words, wording))

    def by_taught(
        self, nbests: NBests, examples: Mapping[str, float]
    ) -> tuple[list[Hypothesis], list[Hypothesis]]:
        """The wordings that are practised in every word, and the others with a taught word.

        `examples` says how often each word was taught.
        """
        practised, others = list[Hypothesis](), list[Hypothesis]()
        vosk, shipped, taught = nbests.vosk, nbests.ctc, nbests.taught
        if not (shipped and taught):
            return practised, others
        best_likeness = max(nbests.likenesses.values())
        for words, wording in self._listed(taught):
            if not (known := [word for word in words if word in examples]):
                continue
            untaught = tuple(w for w in words if w not in examples and w != UNKNOWN)
            fewest = min(examples[word] for word in known)
            likenesses = [nbests.likenesses[word] for word in known]
            features = _features(vosk, taught, words, wording) | {
                Feature.LIFT: min(_FAR, nbests.lift / wording.phones),
                Feature.UNTAUGHT_PHONES: min(_FAR, _phones_in(untaught, self._lexicon)),
                Feature.EXAMPLES: log(min(fewest, _PRACTISED)),
                Feature.SHIPPED_MARGIN: _bounded(shipped.margin(words)),
                Feature.LIKENESS: _LIKENESS_SCALE * min(likenesses),
                Feature.LIKENESS_BEHIND: _LIKENESS_SCALE * (best_likeness - max(likenesses)),
            }
            is_practised = len(known) == len(words) and fewest >= _PRACTISED
            (practised if is_practised else others).append(Hypothesis(wording.reading, features))
        return practised, others

    def _listed(self, nbest: NBest, vosk: NBest | None = None) -> list[tuple[Words, _Wording]]:
        """The best of the list, and Vosk's two best, as far as they mean anything."""
        least = nbest.best - _WITHIN
        rising = sorted((w for w, x in nbest.margins.items() if x > least), key=nbest.margin)
        listed = dict.fromkeys(
            [*rising[-_MOST_HYPOTHESES:], *list(vosk.margins if vosk else ())[-2:]]
        )
        return [(words, wording) for words in listed if (wording := self._wording(words))]


def _features(vosk: NBest, ctc: NBest, words: Words, wording: _Wording) -> Features:
    features = wording.features | _ctc_features(ctc, words, wording)
    return features if Feature.BEYOND_VOSK in features else features | _vosk_features(vosk, words)


def _vosk_features(vosk: NBest, words: Words) -> Features:
    margin = vosk.margin(words)
    return {
        Feature.VOSK_MARGIN: _bounded(margin),
        Feature.VOSK_BEHIND: _bounded(vosk.best - margin),
        Feature.VOSK_AS_PART: _lead(vosk, UNKNOWN, margin, words),
    }


def _ctc_features(ctc: NBest, words: Words, wording: _Wording) -> Features:
    margin, phones = ctc.margin(words), wording.phones
    is_beside_talk = UNKNOWN in words and Feature.INTRODUCTION not in wording.features
    sound_a_phone = 0 if is_beside_talk else min(_MOST_SOUND_A_PHONE, ctc.ceiling / (phones + 1))
    return {
        Feature.MARGIN: _bounded(margin),
        Feature.MARGIN_BEYOND_VOSK: _bounded(margin) * (Feature.BEYOND_VOSK in wording.features),
        Feature.MARGIN_A_PHONE: max(-2, min(2, margin / phones)),
        Feature.MARGIN_BEYOND_FAR: max(0, _bounded(margin - _FAR)),
        Feature.SHARE: max(-0.5, margin / max(1, ctc.ceiling)),
        Feature.CARD_SOUND: sound_a_phone * (Feature.CARD in wording.features),
        Feature.ENTROPY: ctc.entropy,
        Feature.BEST: float(margin == ctc.best),
        Feature.BEHIND: _bounded(ctc.best - margin),
        Feature.SURPLUS_SOUND: sound_a_phone,
        Feature.AS_PART: _lead(ctc, UNKNOWN, margin, words),
        Feature.AS_TALK_ABOUT: max(_lead(ctc, rival, margin, ()) for rival in (LEAD_IN, FOLLOW_ON)),
    }


def _bounded(margin: float) -> float:
    return max(-_FAR, min(_FAR, margin))


def _lead(nbest: NBest, marker: str, margin: float, words: Words) -> float:
    """How near the best wording with more of `marker` comes, from 0 when it is far behind."""
    own = words.count(marker)
    rivals = (x for other, x in nbest.margins.items() if other.count(marker) > own)
    return max(0, _bounded(max(rivals, default=-inf) - margin + _NEAR))


def _phones_in(words: Words, lexicon: Lexicon) -> int:
    return sum(_NAME_PHONES if word == UNKNOWN else len(lexicon.phones(word)) for word in words)


class _Wordings:
    """What can be said of words with no regard to the sound."""

    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self._grammar = grammar
        self._lexicon = lexicon
        self._names = {word for name in grammar.seats.values() for word in name}
        self._reading = lru_cache(maxsize=1024)(partial(reading_of, grammar=grammar))

    def describe(self, words: Words) -> _Wording | None:
        if LEAD_IN in words or FOLLOW_ON in words:
            return None
        known = tuple(word for word in words if word != UNKNOWN)
        reading = self._reading(known)
        if reading is None and words[-1] == UNKNOWN:  # an introduction by a name that is new
            reading = reading_of(words, self._grammar)
        if reading is None:
            return None
        meanings, phones = reading.meanings, _phones_in(known, self._lexicon)
        is_loose, kind = self._looseness(known) > 0, _kind(reading, phones)
        tails = sum(isinstance(meaning, m.Call | m.Twist) for meaning in meanings[1:])
        moves = sum(map(is_move, meanings))
        is_prefaced = moves > 0 and (m.Plain.YES in meanings or usage.addresses_the_referee(known))
        is_named = kind is Feature.INTRODUCTION or not self._names.isdisjoint(words)
        features = {
            kind: 1,
            Feature.NEW_NAME: kind is Feature.INTRODUCTION and UNKNOWN in words,
            Feature.PHONES: min(phones, _MOST_PHONES),
            Feature.BEYOND_VOSK: is_loose or is_named,
            Feature.UNUSUAL: sum(map(_is_unusual, meanings)) + (moves - tails > 1) + is_prefaced,
            Feature.SEVERAL: any(isinstance(each, m.LaySeveral) for each in meanings),
            Feature.USUAL_DRAW: usage.is_usual_draw(words),
            Feature.USUAL_TAIL: tails,
            Feature.RANK_FIRST: kind is Feature.CARD and not usage.has_suit_before_rank(known),
            Feature.IDLE_WORDS: self._idle_words(known, meanings),
            Feature.PREFACED: len(meanings) > 1 and meanings[0] in (m.Plain.YES, m.Plain.NO),
            Feature.LOOSE_CARD: kind is Feature.CARD and is_loose,
        }
        if UNKNOWN in words and kind is not Feature.INTRODUCTION:
            if kind is not Feature.CARD:  # too much talk holds a short move
                return None
            features[Feature.TALK_BEFORE] = words[0] == UNKNOWN
            features[Feature.TALK_AFTER] = words[-1] == UNKNOWN
            features[Feature.LAID_BESIDE_TALK] = usage.says_it_is_laid(known)
            reading = replace(reading, among_words=True)
        present = {feature: float(value) for feature, value in features.items() if value}
        return _Wording(reading, present, _phones_in(words, self._lexicon))

    def _idle_words(self, words: Words, meanings: tuple[m.Meaning, ...]) -> int:
        """Of the first and the last, how many can be left out with no change of meaning."""
        shorter = [words[:-1]] if usage.opens_with_own_act(words) else [words[:-1], words[1:]]
        readings = (self._reading(each) for each in shorter if each)
        return sum(reading.meanings == meanings for reading in readings if reading)

    def _looseness(self, words: Words) -> float:
        """Their cost in the grammar."""
        graph, state, total = self._grammar.full_graph, 0, 0.0
        for word in words:
            if (cost := graph.costs(state).get(word)) is not None:
                state, total = graph.after(state, word), total + cost
        return total + (graph.final_cost(state) or 0.0)


def _kind(reading: Reading, phones: int) -> Feature:
    meanings = reading.meanings
    if reading.is_bare_answer:
        return Feature.ANSWER
    if any(isinstance(each, m.Introduces | m.UnusableName) for each in meanings):
        return Feature.INTRODUCTION
    if any(isinstance(each, m.Lay) and each.card.suit for each in meanings):
        return Feature.CARD
    if phones > _SHORT_PHONES:
        return Feature.LONG_PHRASE
    if all(isinstance(each, m.Call) for each in meanings):
        return Feature.SHORT_CALL
    return Feature.SHORT_MOVE if any(map(is_move, meanings)) else Feature.SHORT_COMMAND


def _is_unusual(meaning: m.Meaning) -> bool:
    match meaning:
        case m.Lay(card):
            return card.suit is None
        case m.Draw(count, only_after_a_draw):
            return count > 1 or only_after_a_draw
    return meaning == m.START_OF_A_CALL
