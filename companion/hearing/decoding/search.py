"""The wordings that best fit a network's phone probabilities: CTC prefix beam search.

It walks the whole grammar, which is far too large to compile, and so builds only what it visits.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import compress, product
from math import exp, log

import numpy as np
from numpy.typing import NDArray

from companion.base.samples import Samples
from companion.hearing.decoding.nbest import (
    BESIDE_COST,
    STOPS,
    UNLISTED_BEHIND,
    NBest,
    Words,
    blank_and_talk,
)
from companion.hearing.decoding.phone_tree import PhoneTree, Place
from companion.hearing.lexicon import Sounds
from companion.language.grammar import Grammar
from companion.language.lexicon import first_names, game_words
from companion.language.parser import UNKNOWN
from companion.language.phones import BLANK, PHONES, SILENCE
from companion.language.vocabulary import vocabulary

# Known words that make a move into talk: "sa du" before it, "er borte" after it.
LEAD_IN, FOLLOW_ON = "[before]", "[after]"

WIDTH = 64
_SHARE_AFTER_TALK = 3 / 16  # of the width
_WIDTH_FOR_NAMES = 120
_SHORTEST_TALK = 2  # frames with a phone
_LAST_FRAMES = 4
_HALF_A_WORD_LEADS = exp(1)  # how much better it must fit than any whole reading
_BEAM = exp(-8)
_FAINTEST_PHONE = exp(-8)
_PAUSE = exp(-5)  # a frame with no likelier phone
_MOST_PHONES = 12  # that are tried in one frame
_HOPELESS = exp(-22)  # relative to talk
_RIVAL_COST = 1.5
_END = -1  # the state after a FOLLOW_ON
_MOST_PLACES = 5000  # then they are forgotten, so that an evening of talk fills no memory


@dataclass(eq=False, slots=True)
class _Prefix:
    """Whole words, and the state of the grammar after them. It lasts for one search."""

    words: Words
    state: int
    root: Place
    is_before_a_name: bool
    longer: dict[str, "_Prefix"] = field(default_factory=dict)


# For each prefix and place in the next word: its odds with a blank last, and with its phone last.
_Beam = dict[tuple[_Prefix, Place], list[float]]


class Search:
    def __init__(
        self, grammar: Grammar, sounds: Callable[[str], Sounds], width: int = WIDTH
    ) -> None:
        self._grammar = grammar
        self._width = width
        seated = {word for name in grammar.seats.values() for word in name}
        self._strangers = {name.word for name in first_names()} - seated - game_words().keys()
        self._tree = PhoneTree(partial(_with_rivals, sounds))
        self._graph = grammar.full_graph
        self._roll_call = False
        self._roots: dict[tuple[int, bool], Place] = {}

    def nbest(
        self, log_probs: Samples, *, roll_call: bool = False, after_talk: bool = False
    ) -> NBest:
        """Odds are kept relative to the best reading as talk, so that they stay in range.

        With `after_talk`, the sound is the end of longer speech.
        """
        if len(self._tree) > _MOST_PLACES:
            del self._grammar.full_graph
            self._graph, self._roots = self._grammar.full_graph, {}
            self._tree.forget()
        self._roll_call = roll_call
        rest, talk = blank_and_talk(log_probs)
        odds = np.exp(log_probs - talk[:, None], dtype=np.float64)
        likely = _worth_trying(odds)
        steps = likely.max(axis=1) > 0
        steps[1:] |= steps[:-1]  # a pause changes nothing after its first frame
        spoken = np.cumsum(talk > rest)[steps].tolist()  # frames with a phone, so far
        beside, totals = exp(-BESIDE_COST), dict[Words, float]()
        start = self._prefix((), 0)
        talked = self._prefix((UNKNOWN,), self._graph.before_a_move)
        # Three beams, or fresh starts after talk and the many names would crowd out the rest.
        whole: _Beam = {} if after_talk else {(start, start.root): [1.0, 0.0]}
        later: _Beam = {}
        named: _Beam = {}
        frames = zip(odds[steps].tolist(), likely[steps].tolist(), spoken, strict=True)
        for frame, tried, so_far in frames:
            whole = self._advance(whole, frame, tried, self._width)
            later = self._advance(later, frame, tried, round(_SHARE_AFTER_TALK * self._width))
            named = self._advance(named, frame, tried, _WIDTH_FOR_NAMES)
            if self._roll_call:
                _move_names(whole, named)
            if so_far >= _SHORTEST_TALK:
                later[talked, talked.root] = [beside, 0.0]
            if spoken[-1] - so_far >= _SHORTEST_TALK:
                for prefix, total in self._finished(1, whole, later, named):
                    if self._talk_may_follow(prefix):
                        cut = (*prefix.words, UNKNOWN)
                        totals[cut] = max(totals.get(cut, 0), total * beside)
        for prefix, total in self._finished(0, whole, later, named):
            cost = 0 if prefix.state == _END else self._graph.final_cost(prefix.state)
            if cost is not None:
                totals[prefix.words] = max(totals.get(prefix.words, 0), total * exp(-cost))
        margins = {words: log(total) for words, total in totals.items()}
        floor = max(margins.values(), default=log(_HOPELESS)) - UNLISTED_BEHIND
        goes_on = _ends_in_a_closure(whole, totals) or bool((talk > rest)[-_LAST_FRAMES:].any())
        return NBest(margins, floor, -float(talk.sum()), goes_on, _entropy(log_probs, rest))

    def _talk_may_follow(self, prefix: _Prefix) -> bool:
        return prefix.is_before_a_name or (
            prefix.state != _END and self._graph.after_a_move(prefix.state)
        )

    def _advance(self, beam: _Beam, frame: list[float], tried: list[float], width: int) -> _Beam:
        if not beam:
            return beam
        rest = frame[SILENCE] + frame[BLANK]
        following = {
            key: [(blank + sounding) * rest, sounding * frame[key[1].phone]]
            for key, (blank, sounding) in beam.items()
        }
        totals = [blank + sounding for blank, sounding in beam.values()]
        least = max(_HOPELESS, max(totals) * _BEAM)
        faintest = least / (max(tried) or _FAINTEST_PHONE)
        going_on = [(*key, x) for key, x in zip(beam, totals, strict=True) if x > faintest]
        for prefix, place, total in going_on:  # it grows by the start of each next word
            if not place.is_open:
                self._tree.open(place)
            for phone, target, factor in place.onward:
                if (odds := total * tried[phone] * factor) > least:
                    following.setdefault((prefix, target), [0.0, 0.0])[1] += odds
            for word, factor in place.ends:
                if (odds := total * factor) > faintest:
                    longer = self._lengthened(prefix, word)
                    going_on.append((longer, longer.root, odds))
        totals = [blank + sounding for blank, sounding in following.values()]
        cut = max(_HOPELESS, sorted(totals)[-width - 1]) if len(totals) > width else _HOPELESS
        return dict(compress(following.items(), [total > cut for total in totals]))

    def _finished(self, least: float, *beams: _Beam) -> Iterator[tuple[_Prefix, float]]:
        for beam in beams:
            for (prefix, place), (blank, sounding) in beam.items():
                if blank + sounding > least:
                    if not place.is_open:
                        self._tree.open(place)
                    for word, factor in place.ends:
                        if (odds := (blank + sounding) * factor) > least:
                            yield self._lengthened(prefix, word), odds

    def _lengthened(self, prefix: _Prefix, word: str) -> _Prefix:
        if word not in prefix.longer:
            state = self._after(prefix.state, word)
            prefix.longer[word] = self._prefix((*prefix.words, word), state)
        return prefix.longer[word]

    def _after(self, state: int, word: str) -> int:
        if word == LEAD_IN:
            return self._graph.before_a_move
        return _END if word == FOLLOW_ON else self._graph.after(state, word)

    def _prefix(self, words: Words, state: int) -> _Prefix:
        if (key := (state, self._roll_call)) not in self._roots:
            self._roots[key] = self._tree.root(self._next_words(state))
        is_before_a_name = self._roll_call and state != _END and self._graph.before_a_name(state)
        return _Prefix(words, state, self._roots[key], is_before_a_name)

    def _next_words(self, state: int) -> dict[str, float]:
        if state == _END:
            return {}
        unheard = () if self._roll_call else self._strangers
        costs = {w: cost for w, cost in self._graph.costs(state).items() if w not in unheard}
        if state in (0, self._graph.before_a_move):
            costs[LEAD_IN] = _RIVAL_COST
        if self._graph.after_a_move(state):
            costs[FOLLOW_ON] = _RIVAL_COST
        return costs


def _worth_trying(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """The same odds, but zero for blanks, for pauses, and for all but the likeliest phones."""
    phones = odds * (np.arange(odds.shape[1]) >= PHONES.start)
    faintest = np.sort(phones)[:, [-_MOST_PHONES - 1]].clip(_FAINTEST_PHONE)
    is_pause = phones.max(axis=1, keepdims=True) < _PAUSE
    return np.where(is_pause | (phones <= faintest), 0, phones)


def _move_names(source: _Beam, named: _Beam) -> None:
    for key in [key for key in source if key[0].is_before_a_name]:
        both = zip(source.pop(key), named.get(key, (0, 0)), strict=True)
        named[key] = [sum(odds) for odds in both]


def _ends_in_a_closure(beam: _Beam, totals: Mapping[Words, float]) -> bool:
    """Whether the pause is rather the silent stop in some other word, as in a slow "åt-te"."""
    best = max(totals, key=totals.__getitem__, default=None)
    return best is not None and any(
        sum(odds) > max(1, totals[best]) * _HALF_A_WORD_LEADS
        and not STOPS.isdisjoint([place.phone, *(tail.phone for tail in place.tails)])
        and all(tail.word != best[-1] for tail in place.tails)
        for (_, place), odds in beam.items()
    )


def _entropy(log_probs: Samples, rest: Samples) -> float:
    phones = log_probs[:, PHONES.start :]
    odds = np.exp(phones)
    entropy = -(odds * phones).sum(axis=1) - np.exp(rest) * rest
    return float(np.average(entropy, weights=odds.sum(axis=1)))


def _with_rivals(sounds: Callable[[str], Sounds], word: str) -> Sounds:
    """For a lead-in or a sequel, the two usual pronunciations of each word will do."""
    if word not in (LEAD_IN, FOLLOW_ON):
        return sounds(word)
    return {
        sum((units for units, _ in parts), ()): sum(cost for _, cost in parts)
        for words in vocabulary().talk["before" if word == LEAD_IN else "after"]
        for parts in product(*(list(sounds(each).items())[:2] for each in words))
    }
