"""A nondeterministic automaton over words, and the deterministic graphs that a search walks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from math import inf
from typing import NamedTuple

Tag = tuple[str, str]  # (slot, value), or (PHRASE, name) where a phrase ends
Tags = tuple[Tag, ...]
PHRASE = ""

_PHRASE_COST = 100.0  # in a parse only: "trekker et kort igjen" is one phrase, not two
_KEPT_PREFIXES = 40  # a recogniser's wordings of one utterance mostly begin alike
_MOST_OWED = 6.0  # keeps the number of a lazy graph's states finite


class Arc(NamedTuple):
    target: int
    cost: float = 0.0
    tag: Tag | None = None


# The words that lead along one arc, each with its cost and tag. A slot's table is shared.
WordTable = Mapping[str, tuple[float, Tag | None]]
WordArc = tuple[WordTable, int]  # and its target
_Paths = dict[int, tuple[float, Tags]]  # the cheapest way to each state
_Kernel = tuple[tuple[int, float], ...]  # states, each with the cost that is still owed there


@dataclass
class Automaton:
    word_arcs: list[list[WordArc]] = field(default_factory=list)
    silent_arcs: list[list[Arc]] = field(default_factory=list)
    _prefixes: dict[tuple[int, tuple[str, ...]], _Paths] = field(default_factory=dict)

    def new_state(self) -> int:
        self.word_arcs.append([])
        self.silent_arcs.append([])
        return len(self.word_arcs) - 1

    @cached_property
    def sources(self) -> dict[str, frozenset[int]]:
        """The states that each word leads out of. The words of a slot share one set."""
        sources: dict[str, list[int]] = defaultdict(list)
        for state, arcs in enumerate(self.word_arcs):
            for word in {word for table, _ in arcs for word in table}:
                sources[word].append(state)
        shared = cache(frozenset[int])
        return {word: shared(tuple(states)) for word, states in sources.items()}

    def parses(self, words: Iterable[str], start: int, final: int) -> Iterator[Tags | None]:
        """The best parse of the first word, of the first two, and so on while one may follow."""
        said: tuple[str, ...] = ()
        for word in words:
            if not (paths := self._paths(start, said := (*said, word))):
                return
            yield paths[final][1] if final in paths else None

    def _paths(self, start: int, words: tuple[str, ...]) -> _Paths:
        if (paths := self._prefixes.get((start, words))) is None:
            if len(self._prefixes) > _KEPT_PREFIXES:
                self._prefixes = {}
            paths = self._prefixes[start, words] = self._follow(start, words)
        return paths

    def _follow(self, start: int, words: tuple[str, ...]) -> _Paths:
        if not words:
            return self.closure({start: (0.0, ())}, _PHRASE_COST)
        paths, word = self._paths(start, words[:-1]), words[-1]
        moved: _Paths = {}
        sources = self.sources.get(word, ())
        for state in [state for state in paths if state in sources]:
            paid, tags = paths[state]
            for table, target in self.word_arcs[state]:
                if word in table:
                    cost, tag = table[word]
                    if target not in moved or paid + cost < moved[target][0]:
                        moved[target] = (paid + cost, (*tags, tag) if tag else tags)
        return self.closure(moved, _PHRASE_COST)

    def closure(self, start: _Paths, phrase_cost: float = 0.0) -> _Paths:
        paths, queue, silent_arcs = dict(start), list(start), self.silent_arcs
        for state in queue:
            paid, tags = paths[state]
            for target, cost, tag in silent_arcs[state]:
                total = paid + (cost + phrase_cost if tag and tag[0] == PHRASE else cost)
                if target not in paths or total < paths[target][0]:
                    paths[target] = (total, (*tags, tag) if tag else tags)
                    if silent_arcs[target]:
                        queue.append(target)
        return paths


@dataclass(frozen=True)
class Landmarks:
    """The automaton's states that a recogniser cares about."""

    start: int
    final: int
    before_a_move: int
    after_a_move: int
    before_a_name: frozenset[int]


class _Expanded(NamedTuple):
    costs: Mapping[str, float]
    ways: Mapping[float, Sequence[int]]  # the states with words to follow, by the cost owed there
    targets: dict[str, int]  # of the words that have been followed
    final_cost: float | None
    after_a_move: bool
    before_a_name: bool


class LazyGraph:
    """Deterministic and weighted. A state is built when it is first asked for; 0 is the start."""

    def __init__(self, automaton: Automaton, marks: Landmarks) -> None:
        self._automaton = automaton
        self._marks = marks
        self._numbers: dict[_Kernel, int] = {}
        self._kernels: list[_Kernel] = []
        self._expanded: dict[int, _Expanded] = {}
        self._number({marks.start: 0.0})
        self.before_a_move = self._number({marks.before_a_move: 0.0})

    def __len__(self) -> int:
        """The states that have been reached so far."""
        return len(self._kernels)

    def costs(self, state: int) -> Mapping[str, float]:
        """Each word that may follow, with the cost of that step."""
        return self._state(state).costs

    def after(self, state: int, word: str) -> int:
        """Where one of the words that may follow leads."""
        here, left = self._state(state), dict[int, float]()
        if word in here.targets:
            return here.targets[word]
        for owed, states in here.ways.items():
            for source in self._automaton.sources[word].intersection(states):
                for table, target in self._automaton.word_arcs[source]:
                    if word in table:
                        unpaid = owed + table[word][0] - here.costs[word]
                        left[target] = min(unpaid, left.get(target, _MOST_OWED))
        return here.targets.setdefault(word, self._number(left))

    def final_cost(self, state: int) -> float | None:
        """None where an utterance cannot end."""
        return self._state(state).final_cost

    def after_a_move(self, state: int) -> bool:
        return self._state(state).after_a_move

    def before_a_name(self, state: int) -> bool:
        """After "jeg heter", where the name may be one that is not known."""
        return self._state(state).before_a_name

    def _number(self, owed: Mapping[int, float]) -> int:
        kernel = tuple(sorted(owed.items()))
        if kernel not in self._numbers:
            self._numbers[kernel] = len(self._kernels)
            self._kernels.append(kernel)
        return self._numbers[kernel]

    def _state(self, state: int) -> _Expanded:
        if state not in self._expanded:
            self._expanded[state] = self._expand(self._kernels[state])
        return self._expanded[state]

    def _expand(self, kernel: _Kernel) -> _Expanded:
        paths = self._automaton.closure({state: (owed, ()) for state, owed in kernel})
        word_arcs, ways = self._automaton.word_arcs, dict[float, list[int]]()
        for state, (owed, _) in paths.items():
            if word_arcs[state]:
                ways.setdefault(owed, []).append(state)
        costs: dict[str, float] = {}
        for owed, states in ways.items():
            tables = {id(table): table for state in states for table, _ in word_arcs[state]}
            for table in tables.values():
                for word, (cost, _) in table.items():
                    if owed + cost < costs.get(word, inf):
                        costs[word] = owed + cost if cost else owed  # shares the float
        marks = self._marks
        return _Expanded(
            costs,
            ways,
            {},
            paths[marks.final][0] if marks.final in paths else None,
            marks.after_a_move in paths,
            not marks.before_a_name.isdisjoint(paths),
        )


@dataclass(frozen=True)
class WordGraph:
    """Deterministic and minimal, with no costs. State 0 is the start."""

    arcs: tuple[dict[str, int], ...]
    finals: frozenset[int]
    before_a_move: int
    after_a_move: frozenset[int]


def minimal(graph: LazyGraph) -> WordGraph:
    order, arcs = [0, graph.before_a_move], dict[int, dict[str, int]]()
    for state in order:
        if state not in arcs:
            arcs[state] = {word: graph.after(state, word) for word in sorted(graph.costs(state))}
            order += arcs[state].values()
    finals = {state for state in arcs if graph.final_cost(state) is not None}
    groups = _numbered({s: (s in finals, graph.after_a_move(s), *arcs[s]) for s in arcs})
    targets = {state: [state, *out.values()] for state, out in arcs.items()}
    while True:
        refined = _numbered({s: tuple(map(groups.get, out)) for s, out in targets.items()})
        if refined == groups:
            break
        groups = refined
    merged = {group: state for state, group in groups.items()}.values()
    return WordGraph(
        tuple({word: groups[to] for word, to in arcs[s].items()} for s in merged),
        frozenset(groups[state] for state in finals),
        groups[graph.before_a_move],
        frozenset(groups[state] for state in arcs if graph.after_a_move(state)),
    )


def _numbered(keys: Mapping[int, object]) -> dict[int, int]:
    numbers: dict[object, int] = {}
    return {state: numbers.setdefault(key, len(numbers)) for state, key in keys.items()}
