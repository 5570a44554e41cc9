"""The phrases as an automaton over words, for the parser and for the recogniser's search."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from companion.language import patterns
from companion.language.spelling import words_of
from companion.language.vocabulary import vocabulary

Tag = tuple[str, str]  # (slot, value), or (PHRASE, name) where a phrase ends
PHRASE = ""


@dataclass(frozen=True)
class WordGraph:
    """Deterministic and minimal. State 0 is the start."""

    arcs: tuple[dict[str, int], ...]
    finals: frozenset[int]


class Grammar:
    def __init__(self, names: Sequence[str] = ()) -> None:
        self._seats = [(words, seat) for seat, n in enumerate(names, 1) if (words := words_of(n))]
        self._word_arcs: list[list[tuple[str, int]]] = []
        self._silent_arcs: list[list[tuple[Tag | None, int]]] = []
        self._final = self._add(vocabulary().utterance, self._new_state())

    def tags(self, words: Iterable[str]) -> tuple[Tag, ...] | None:
        """The parse with the fewest phrases: "trekker et kort igjen" is one, not two."""
        paths = self._follow_silent_arcs({0: ()})
        for word in words:
            moved = {
                target: tags
                for state, tags in paths.items()
                for label, target in self._word_arcs[state]
                if label == word
            }
            if not moved:
                return None
            paths = self._follow_silent_arcs(moved)
        return paths.get(self._final)

    @cached_property
    def word_graph(self) -> WordGraph:
        subsets = [frozenset(self._follow_silent_arcs({0: ()}))]
        numbers: dict[frozenset[int], int] = {}
        arcs = []
        for subset in subsets:
            targets: dict[str, set[int]] = {}
            for state in sorted(subset):
                for word, target in self._word_arcs[state]:
                    targets.setdefault(word, set()).add(self._past_tags(target))
            keys = {word: frozenset(states) for word, states in targets.items()}
            for key in keys.values():
                if key not in numbers:
                    numbers[key] = len(subsets)
                    subsets.append(frozenset(self._follow_silent_arcs(dict.fromkeys(key, ()))))
            arcs.append({word: numbers[key] for word, key in sorted(keys.items())})
        return _minimise(arcs, {n for n, subset in enumerate(subsets) if self._final in subset})

    def _past_tags(self, state: int) -> int:
        """Skip states with one silent way on, so that the words of a slot share their subset."""
        while not self._word_arcs[state] and len(self._silent_arcs[state]) == 1:
            state = self._silent_arcs[state][0][1]
        return state

    def _follow_silent_arcs(self, start: dict[int, tuple[Tag, ...]]) -> dict[int, tuple[Tag, ...]]:
        paths, queue = dict(start), list(start)
        for state in queue:
            for tag, target in self._silent_arcs[state]:
                tags = (*paths[state], tag) if tag else paths[state]
                if target not in paths or _phrase_count(tags) < _phrase_count(paths[target]):
                    paths[target] = tags
                    queue.append(target)
        return paths

    def _new_state(self) -> int:
        self._word_arcs.append([])
        self._silent_arcs.append([])
        return len(self._word_arcs) - 1

    def _link(self, sources: Iterable[tuple[int, Tag | None]]) -> int:
        target = self._new_state()
        for source, tag in sources:
            self._silent_arcs[source].append((tag, target))
        return target

    def _add_words(self, words: Iterable[str], state: int) -> int:
        for word in words:
            target = self._new_state()
            self._word_arcs[state].append((word, target))
            state = target
        return state

    def _add(self, pattern: patterns.Pattern, start: int) -> int:
        """Add the pattern's states after `start`, and return the state where it ends."""
        match pattern:
            case patterns.Word(text):
                return self._add_words([text], start)
            case patterns.Slot(name):
                return self._link(
                    (self._add_words(words, start), tag) for words, tag in self._fillers(name)
                )
            case patterns.Reference(name):
                end = self._add(vocabulary().pattern(name), start)
                return self._link([(end, (PHRASE, name))]) if name in vocabulary().phrases else end
            case patterns.Series(parts):
                for part in parts:
                    start = self._add(part, start)
                return start
            case patterns.Choice(options):
                return self._link((self._add(option, start), None) for option in options)
            case patterns.Repeat(part):
                again = self._link([(start, None)])
                end = self._add(part, again)
                self._silent_arcs[end].append((None, again))
                return self._link([(end, None)])

    def _fillers(self, slot: str) -> list[tuple[list[str], Tag]]:
        if slot == "name":
            return [(words, ("seat", str(seat))) for words, seat in self._seats]
        if slot == "names":
            return [(_genitive(words), ("seat", str(seat))) for words, seat in self._seats]
        return [([word], (slot, value)) for word, value in vocabulary().slots[slot].items()]


@lru_cache(maxsize=2)
def grammar_for(names: tuple[str, ...] = ()) -> Grammar:
    return Grammar(names)


def _genitive(words: list[str]) -> list[str]:
    return [*words[:-1], words[-1].removesuffix("s") + "s"]


def _phrase_count(tags: tuple[Tag, ...]) -> int:
    return sum(slot == PHRASE for slot, _ in tags)


def _minimise(arcs: list[dict[str, int]], finals: set[int]) -> WordGraph:
    groups = [int(state in finals) for state in range(len(arcs))]
    while True:
        seen: dict[object, int] = {}
        refined = [
            seen.setdefault((group, *((w, groups[to]) for w, to in out.items())), len(seen))
            for group, out in zip(groups, arcs, strict=True)
        ]
        if refined == groups:
            break
        groups = refined
    merged = {groups[n]: {w: groups[to] for w, to in out.items()} for n, out in enumerate(arcs)}
    return WordGraph(tuple(merged.values()), frozenset(groups[state] for state in finals))
