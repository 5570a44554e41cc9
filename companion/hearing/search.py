"""The game phrases that best fit a network's phone probabilities: CTC prefix beam search."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from heapq import nlargest
from math import exp, log

import numpy as np

from companion.hearing.sound import Samples
from companion.hearing.speech_model import (
    BESIDE_COST,
    TALK_COST,
    UNKNOWN,
    Margins,
    SpeechModel,
    Words,
)
from companion.language.phones import BLANK, PHONES, SILENCE

_WIDTH = 32
_SHORTEST_TALK = 2  # frames with a phone
_BEAM = exp(-14)
_FAINTEST_PHONE = exp(-13)
_HOPELESS = exp(-45)  # relative to talk


@dataclass(eq=False)
class _Node:
    """A place inside the words that may come next."""

    phone: int
    cost: float  # of the cheapest word through here, so that pruning sees it early
    children: dict[int, "_Node"] = field(default_factory=dict)
    ends: list[tuple[str, float, int]] = field(default_factory=list)  # word, cost, next state


_Prefix = tuple[Words, _Node]
_Beam = dict[_Prefix, list[float]]
_Step = tuple[Words, _Node, float]  # words that are finished, the new place, a factor


class Search:
    def __init__(self, speech: SpeechModel) -> None:
        self._speech = speech
        self._roots: dict[int, _Node] = {}
        self._steps: dict[_Node, list[_Step]] = {}

    def margins(self, log_probs: Samples) -> Margins:
        """Probabilities are kept relative to the best reading as talk, so they stay in range."""
        rest = np.logaddexp(log_probs[:, SILENCE], log_probs[:, BLANK])
        talk = np.maximum(rest, log_probs[:, PHONES.start :].max(axis=1) - TALK_COST)
        odds = np.exp(log_probs - talk[:, None], dtype=np.float64)
        # For each prefix: the odds with a blank last, and with its phone last.
        beam: _Beam = {((), self._root(0)): [1.0, 0.0]}
        spoken = np.cumsum(talk > rest).tolist()  # frames with a phone, so far
        beside, totals = exp(-BESIDE_COST), dict[Words, float]()
        for number, frame in enumerate(odds.tolist()):
            beam = self._advance(beam, frame)
            if spoken[number] >= _SHORTEST_TALK:
                beam[(UNKNOWN,), self._root(self._speech.before_a_move)] = [beside, 0.0]
            if spoken[-1] - spoken[number] >= _SHORTEST_TALK:
                for words, total in self._finished(beam, self._speech.after_a_move):
                    cut = (*words, UNKNOWN)
                    totals[cut] = max(totals.get(cut, 0), total * beside)
        for words, total in self._finished(beam, self._speech.word_graph.finals):
            totals[words] = max(totals.get(words, 0), total)
        return {words: log(total) for words, total in totals.items()}

    @staticmethod
    def _finished(beam: _Beam, finals: Container[int]) -> Iterator[tuple[Words, float]]:
        for (words, node), both in beam.items():
            for word, cost, state in node.ends:
                if state in finals:
                    yield (*words, word), sum(both) * exp(node.cost - cost)

    def _advance(self, beam: _Beam, frame: list[float]) -> _Beam:
        rest = frame[SILENCE] + frame[BLANK]
        following = {
            prefix: [(blank + sounding) * rest, sounding * frame[prefix[1].phone]]
            for prefix, (blank, sounding) in beam.items()
        }
        if max(frame[PHONES.start :]) > _FAINTEST_PHONE:
            least = max(map(sum, beam.values()), default=0) * _BEAM
            for (words, node), (blank, sounding) in beam.items():
                for finished, target, factor in self._steps_from(node):
                    odds = (blank + sounding) * factor * frame[target.phone]
                    if odds > least:
                        following.setdefault((words + finished, target), [0.0, 0.0])[1] += odds
        best = nlargest(_WIDTH, following.items(), key=lambda item: item[1][0] + item[1][1])
        return {prefix: both for prefix, both in best if sum(both) > _HOPELESS}

    def _steps_from(self, node: _Node) -> list[_Step]:
        if node not in self._steps:
            steps: list[_Step] = [((), c, exp(node.cost - c.cost)) for c in node.children.values()]
            for word, cost, state in node.ends:
                for child in self._root(state).children.values():
                    steps.append(((word,), child, exp(node.cost - cost - child.cost)))
            self._steps[node] = steps
        return self._steps[node]

    def _root(self, state: int) -> _Node:
        if state not in self._roots:
            root = self._roots[state] = _Node(BLANK, 0)
            for word, after in self._speech.word_graph.arcs[state].items():
                for phones, own_cost in self._speech.sounds[word].items():
                    node, cost = root, own_cost + self._speech.cost_of_going_on(state)
                    for phone in phones:
                        node = node.children.setdefault(phone, _Node(phone, cost))
                        node.cost = min(node.cost, cost)
                    node.ends.append((word, cost, after))
        return self._roots[state]
