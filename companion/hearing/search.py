"""The wordings that best fit a network's phone probabilities: CTC prefix beam search.

It walks the whole grammar, which is far too large to compile, and so builds only what it visits.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from math import exp, inf, log

import numpy as np

from companion.base.samples import Samples
from companion.hearing.speech_model import (
    BESIDE_COST,
    STOPS,
    TALK_COST,
    Opinion,
    Sounds,
    Words,
    sounds_of,
)
from companion.language.grammar import Grammar
from companion.language.lexicon import first_names, game_words
from companion.language.parser import UNKNOWN
from companion.language.phones import BLANK, NEIGHBOURS, PHONES, SILENCE, UNITS
from companion.language.vocabulary import vocabulary

# Known words that make a move into talk: "sa du" before it, "er borte" after it.
LEAD_IN, FOLLOW_ON = "[before]", "[after]"

_WIDTH = 64
_WIDTH_AFTER_TALK = 12
_WIDTH_FOR_NAMES = 120
# In noise the network is too sure of itself, and drops faint phones: "fire" becomes "ti".
_SOFTER = 1.25
_BLANK_COST = 1.0
_LENT_TO_A_NEIGHBOUR = 0.15  # of a phone's odds
_SHORTEST_TALK = 2  # frames with a phone
_LAST_FRAMES = 4
_HALF_A_WORD_LEADS = exp(1)  # how much better it must fit than any whole reading
_BEAM = exp(-8)
_FAINTEST_PHONE = exp(-8)
_MOST_PHONES = 12  # that are tried in one frame
_HOPELESS = exp(-22)  # relative to talk
_UNLISTED_BEHIND = 8.0
_RIVAL_COST = 1.5
_END = -1  # the state after a FOLLOW_ON
_MOST_PLACES = 12_000  # then they are forgotten, so that an evening of talk fills no memory


@dataclass(eq=False, slots=True)
class _Branch:
    """The words that begin with the same phones, each with its cheapest cost."""

    below: dict[str, float] = field(default_factory=dict)
    ends: dict[str, float] = field(default_factory=dict)
    children: dict[int, "_Branch"] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class _Place:
    """Some way into the words that may follow a state of the grammar."""

    state: int
    branch: _Branch
    phone: int
    cost: float  # of the cheapest word through here, so that pruning sees it early
    ends: Sequence["_End"] | None = None  # few places last long enough to need them
    steps: dict[int, Sequence["_Step"]] = field(default_factory=dict)


_End = tuple[str, float, int]  # a word, the odds still to pay, the next state
_Step = tuple[Words, _Place, float]  # words that are finished, the new place, a factor
# For each prefix: its odds with a blank last, and with its phone last.
_Beam = dict[tuple[Words, _Place], list[float]]


class Search:
    def __init__(self, grammar: Grammar, roll_call: bool) -> None:
        self._grammar = grammar
        self._roll_call = roll_call
        seated = {word for name in grammar.seats.values() for word in name}
        strangers = {name.word for name in first_names()} - seated - game_words().keys()
        self._tree = phone_tree(grammar.words if roll_call else grammar.words - strangers)
        self._graph = grammar.full_graph
        self._roots: dict[int, _Place] = {}
        self._places = 0

    def opinion(self, log_probs: Samples, only_after_talk: bool = False) -> Opinion:
        """Odds are kept relative to the best reading as talk, so that they stay in range."""
        if self._places > _MOST_PLACES:
            del self._grammar.full_graph
        # Another search may have let the graph go, and a new one numbers its states anew.
        if self._graph is not self._grammar.full_graph:
            self._graph, self._roots, self._places = self._grammar.full_graph, {}, 0
        log_probs = _doubted(log_probs)
        rest = np.logaddexp(log_probs[:, SILENCE], log_probs[:, BLANK])
        talk = np.maximum(rest, log_probs[:, PHONES.start :].max(axis=1) - TALK_COST)
        odds = np.exp(log_probs - talk[:, None], dtype=np.float64)
        likeliest = np.argsort(-odds[:, PHONES.start :])[:, :_MOST_PHONES] + PHONES.start
        spoken = np.cumsum(talk > rest).tolist()  # frames with a phone, so far
        beside, totals = exp(-BESIDE_COST), dict[Words, float]()
        # Three beams, or fresh starts after talk and the many names would crowd out the rest.
        whole: _Beam = {} if only_after_talk else {((), self._root(0)): [1.0, 0.0]}
        later: _Beam = {}
        named: _Beam = {}
        after_talk = ((UNKNOWN,), self._root(self._graph.before_a_move))
        for frame, phones, so_far in zip(odds.tolist(), likeliest.tolist(), spoken, strict=True):
            phones = [phone for phone in phones if frame[phone] > _FAINTEST_PHONE]
            whole = self._advance(whole, frame, phones, _WIDTH)
            later = self._advance(later, frame, phones, _WIDTH_AFTER_TALK)
            named = self._advance(named, frame, phones, _WIDTH_FOR_NAMES)
            if self._roll_call:
                self._move_names(whole, named)
            if so_far >= _SHORTEST_TALK:
                later[after_talk] = [beside, 0.0]
            if spoken[-1] - so_far >= _SHORTEST_TALK:
                for words, state, total in self._finished(whole, later, named):
                    if total > 1 and self._talk_may_follow(state):
                        cut = (*words, UNKNOWN)
                        totals[cut] = max(totals.get(cut, 0), total * beside)
        for words, state, total in self._finished(whole, later, named):
            cost = 0 if state == _END else self._graph.final_cost(state)
            if cost is not None:
                totals[words] = max(totals.get(words, 0), total * exp(-cost))
        margins = {words: log(total) for words, total in totals.items()}
        floor = max(margins.values(), default=log(_HOPELESS)) - _UNLISTED_BEHIND
        goes_on = _ends_in_a_closure(whole, totals) or bool((talk > rest)[-_LAST_FRAMES:].any())
        return Opinion(margins, floor, -float(talk.sum()), goes_on, _blur(log_probs, rest))

    def _move_names(self, source: _Beam, named: _Beam) -> None:
        before_a_name = self._graph.before_a_name
        for prefix in [p for p in source if p[1].state != _END and before_a_name(p[1].state)]:
            both = zip(source.pop(prefix), named.get(prefix, (0, 0)), strict=True)
            named[prefix] = [sum(odds) for odds in both]

    def _talk_may_follow(self, state: int) -> bool:
        graph = self._graph
        return state != _END and (
            graph.after_a_move(state) or (self._roll_call and graph.before_a_name(state))
        )

    def _advance(self, beam: _Beam, frame: list[float], phones: list[int], width: int) -> _Beam:
        if not beam:
            return beam
        rest = frame[SILENCE] + frame[BLANK]
        following = {
            prefix: [(blank + sounding) * rest, sounding * frame[prefix[1].phone]]
            for prefix, (blank, sounding) in beam.items()
        }
        least = max(_HOPELESS, max(map(sum, beam.values())) * _BEAM)
        for (words, place), (blank, sounding) in beam.items():
            total = blank + sounding
            for phone in phones:
                if (reach := total * frame[phone]) < least:
                    break
                if (steps := place.steps.get(phone)) is None:
                    steps = self._steps(place, phone)
                for finished, target, factor in steps:
                    if (odds := reach * factor) > least:
                        following.setdefault((words + finished, target), [0.0, 0.0])[1] += odds
        totals = sorted(map(sum, following.values()))
        cut = max(_HOPELESS, totals[-width - 1]) if len(totals) > width else _HOPELESS
        return {prefix: both for prefix, both in following.items() if both[0] + both[1] > cut}

    def _steps(self, place: _Place, phone: int) -> Sequence[_Step]:
        if phone not in place.steps:
            child = self._child(place, phone)
            steps: list[_Step] = [((), child, exp(place.cost - child.cost))] if child else []
            for word, factor, state in self._ends(place):
                for _, first, onward in self._steps(self._root(state), phone):
                    steps.append(((word,), first, factor * onward))
            place.steps[phone] = tuple(steps)
        return place.steps[phone]

    def _root(self, state: int) -> _Place:
        if state not in self._roots:
            self._roots[state] = _Place(state, self._tree, BLANK, 0)
        return self._roots[state]

    def _child(self, place: _Place, phone: int) -> _Place | None:
        branch = place.branch.children.get(phone)
        if not branch or not (costs := self._costs(place.state, branch.below)):
            return None
        self._places += 1
        return _Place(place.state, branch, phone, min(costs.values()))

    def _ends(self, place: _Place) -> Sequence[_End]:
        if place.ends is None:
            place.ends = tuple(
                (word, exp(place.cost - cost), self._after(place.state, word))
                for word, cost in sorted(self._costs(place.state, place.branch.ends).items())
            )
        return place.ends

    def _finished(self, *beams: _Beam) -> Iterator[tuple[Words, int, float]]:
        for beam in beams:
            for (words, place), (blank, sounding) in beam.items():
                for word, factor, state in self._ends(place):
                    yield (*words, word), state, (blank + sounding) * factor

    def _costs(self, state: int, sounded: Mapping[str, float]) -> dict[str, float]:
        """Of those words that may follow: the cost of their sound, and of the step."""
        if state == _END or not sounded:
            return {}
        graph = self._graph
        allowed = graph.costs(state)
        costs = {word: sounded[word] + allowed[word] for word in sounded.keys() & allowed.keys()}
        if LEAD_IN in sounded and state in (0, graph.before_a_move):
            costs[LEAD_IN] = sounded[LEAD_IN] + _RIVAL_COST
        if FOLLOW_ON in sounded and graph.after_a_move(state):
            costs[FOLLOW_ON] = sounded[FOLLOW_ON] + _RIVAL_COST
        return costs

    def _after(self, state: int, word: str) -> int:
        graph = self._graph
        if word == LEAD_IN:
            return graph.before_a_move
        return _END if word == FOLLOW_ON else graph.after(state, word)


def _ends_in_a_closure(beam: _Beam, totals: Mapping[Words, float]) -> bool:
    """Whether the pause is rather the silent stop in some other word, as in a slow "åt-te"."""
    best = max(totals, key=totals.__getitem__, default=None)
    return best is not None and any(
        sum(odds) > max(1, totals[best]) * _HALF_A_WORD_LEADS
        and not STOPS.isdisjoint([place.phone, *place.branch.children])
        and best[-1] not in place.branch.below
        for (_, place), odds in beam.items()
    )


def _doubted(log_probs: Samples) -> Samples:
    odds = np.exp(log_probs / _SOFTER) @ _mistakes() + np.float32(1e-30)
    doubted: Samples = np.log(odds / odds.sum(axis=1, keepdims=True))
    return doubted


def _blur(log_probs: Samples, rest: Samples) -> float:
    phones = log_probs[:, PHONES.start :]
    odds = np.exp(phones)
    entropy = -(odds * phones).sum(axis=1) - np.exp(rest) * rest
    return float(np.average(entropy, weights=odds.sum(axis=1)))


@cache
def _mistakes() -> Samples:
    """How much each unit that the network hears counts for each unit."""
    counts = np.eye(len(UNITS), dtype=np.float32)
    counts[: PHONES.start] *= exp(-_BLANK_COST)
    for one, other in NEIGHBOURS:
        counts[one, other] = counts[other, one] = _LENT_TO_A_NEIGHBOUR
    return counts


@lru_cache(maxsize=2)
def phone_tree(words: frozenset[str]) -> _Branch:
    root = _Branch()
    rivals = {LEAD_IN: _rival_sounds("before"), FOLLOW_ON: _rival_sounds("after")}
    for word, sounds in ({word: sounds_of(word) for word in sorted(words)} | rivals).items():
        for phones, cost in sounds.items():
            branch = root
            for phone in phones:
                branch = branch.children.setdefault(phone, _Branch())
                branch.below[word] = min(cost, branch.below.get(word, inf))
            branch.ends[word] = cost
    return root


@cache
def _rival_sounds(side: str) -> Sounds:
    """The two usual pronunciations of each word will do."""
    return {
        sum((phones for phones, _ in parts), ()): sum(cost for _, cost in parts)
        for words in vocabulary().talk[side]
        for parts in product(*(list(sounds_of(word).items())[:2] for word in words))
    }
