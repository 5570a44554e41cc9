"""The phrases as an automaton over words, for the parser and for the recogniser's search."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from weakref import WeakValueDictionary

from companion.events.public import ROBOT_NAME
from companion.language import patterns
from companion.language.automaton import (
    PHRASE,
    Arc,
    Automaton,
    Landmarks,
    LazyGraph,
    Tags,
    WordGraph,
    WordTable,
    minimal,
)
from companion.language.lexicon import first_names
from companion.language.names import is_listened_for
from companion.language.spelling import words_of
from companion.language.vocabulary import Words, vocabulary

# Like the lexicon's costs: how much better the words must fit the sound than plain ones.
LOOSE_COST = 1.5
FIRST_NAME_COST = 2.0  # there are hundreds, so one of them fits almost any sound
_TAKEN_NAME_COST = 3.0  # "jeg heter Olsen" is a rarer thing to say than "jeg heter Åse"

# An automaton takes 5 MB and is never changed, so equal grammars share one.
_IN_USE: "WeakValueDictionary[object, _Builder]" = WeakValueDictionary()


class Grammar:
    def __init__(self, names: Sequence[str] = (), roll_call: bool = False) -> None:
        """With `roll_call` it also takes introductions, by any of the common first names."""
        self.names = tuple(names)
        self.roll_call = roll_call
        self.seats = {
            seat: tuple(words_of(name))
            for seat, name in enumerate(names, 1)
            if name == ROBOT_NAME or is_listened_for(name)
        }
        key = (*self.seats.items(), roll_call)
        self._whole = _IN_USE.get(key) or _IN_USE.setdefault(
            key, _Builder(self.seats, roll_call, loose=True)
        )

    def parses(self, words: Iterable[str], moves_only: bool = False) -> Iterator[Tags | None]:
        """The best parse of the first word, of the first two, and so on while one may follow."""
        marks = self._whole.marks
        start = marks.before_a_move if moves_only else marks.start
        return self._whole.automaton.parses(words, start, marks.final)

    @cached_property
    def full_graph(self) -> LazyGraph:
        return LazyGraph(self._whole.automaton, self._whole.marks)

    @cached_property
    def word_graph(self) -> WordGraph:
        """The plain wordings alone, with no roll call: few enough to compile for Vosk."""
        plain = _Builder(self.seats, roll_call=False, loose=False)
        return minimal(LazyGraph(plain.automaton, plain.marks))

    @cached_property
    def words(self) -> frozenset[str]:
        arcs = self._whole.automaton.word_arcs
        return frozenset(word for out in arcs for table, _ in out for word in table)


@lru_cache(maxsize=4)
def grammar_for(names: tuple[str, ...] = (), roll_call: bool = False) -> Grammar:
    return Grammar(names, roll_call)


def _genitive(words: Sequence[str]) -> Words:
    return (*words[:-1], words[-1].removesuffix("s") + "s")


@cache
def _word_table(word: str) -> WordTable:
    return {word: (0.0, None)}


@cache
def _slot_table(slot: str) -> WordTable:
    if slot == "first_name":
        return {name.word: (FIRST_NAME_COST, (slot, name.spellings[0])) for name in first_names()}
    cost = _TAKEN_NAME_COST if slot in ("taken", "namesake") else 0.0
    return {word: (cost, (slot, value)) for word, value in vocabulary().slots[slot].items()}


class _Builder:
    def __init__(self, seats: dict[int, Words], roll_call: bool, loose: bool) -> None:
        self.automaton = Automaton()
        self._seats = seats
        self._loose = loose
        self._before_a_name: set[int] = set()
        start, final, before_a_move = (self.automaton.new_state() for _ in range(3))
        after_a_move = self._add(patterns.Reference("announcement"), before_a_move)
        self._link(start, Arc(before_a_move))
        self._link(after_a_move, Arc(final))
        for whole in ("command", "roll-call") if roll_call else ("command",):
            self._add(patterns.Reference(whole), start, final)
        self._drop_dead_ends(final)
        names = frozenset(self._before_a_name)
        self.marks = Landmarks(start, final, before_a_move, after_a_move, names)

    def _link(self, source: int, arc: Arc) -> None:
        self.automaton.silent_arcs[source].append(arc)

    def _add(self, pattern: patterns.Pattern, start: int, end: int | None = None) -> int:
        """Add the pattern's states from `start` to `end`, or to a new state, and return that."""
        end = self.automaton.new_state() if end is None else end
        match pattern:
            case patterns.Word(text):
                self.automaton.word_arcs[start].append((_word_table(text), end))
            case patterns.Slot("name" | "names" as slot):
                self._add_names(start, end, _genitive if slot == "names" else tuple)
            case patterns.Slot(name):
                self.automaton.word_arcs[start].append((_slot_table(name), end))
            case patterns.Reference(name) if name in vocabulary().phrases:
                done = self._add(vocabulary().phrases[name], start)
                self._link(done, Arc(end, tag=(PHRASE, name)))
            case patterns.Reference(name):
                self._add(vocabulary().parts[name], start, end)
                if name == "i-am-called":
                    self._before_a_name.add(end)
            case patterns.Series(()):
                self._link(start, Arc(end))
            case patterns.Series(parts):
                for part in parts[:-1]:
                    start = self._add(part, start)
                self._add(parts[-1], start, end)
            case patterns.Choice():
                self._add_choice(pattern, start, end)
            case patterns.Repeat(part):
                again = self._add(patterns.NOTHING, start)
                done = self._add(part, again)
                self._link(done, Arc(again, LOOSE_COST))
                self._link(done, Arc(end))
        return end

    def _add_choice(self, choice: patterns.Choice, start: int, end: int) -> None:
        plain = len(choice.options) - choice.loose
        for option in choice.options[:plain]:
            self._add(option, start, end)
        if choice.loose and self._loose:
            paid = self.automaton.new_state()
            self._link(start, Arc(paid, LOOSE_COST))
            for option in choice.options[plain:]:
                self._add(option, paid, end)

    def _add_names(self, start: int, end: int, inflect: Callable[[Words], Words]) -> None:
        for seat, words in self._seats.items():
            said = self._add(patterns.Series(tuple(map(patterns.Word, inflect(words)))), start)
            self._link(said, Arc(end, tag=("seat", str(seat))))

    def _drop_dead_ends(self, final: int) -> None:
        """A pattern leads nowhere if it needs a name and there is none, or a loose way on."""
        word_arcs, silent_arcs = self.automaton.word_arcs, self.automaton.silent_arcs
        sources: list[list[int]] = [[] for _ in word_arcs]
        for state, (spoken, silent) in enumerate(zip(word_arcs, silent_arcs, strict=True)):
            for target in {target for _, target in spoken} | {arc.target for arc in silent}:
                sources[target].append(state)
        alive, queue = {final}, [final]
        for state in queue:
            queue += set(sources[state]) - alive
            alive.update(sources[state])
        for arcs in word_arcs:
            arcs[:] = [(table, target) for table, target in arcs if target in alive]
