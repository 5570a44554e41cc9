"""The words that may come next, as a tree of their phones that is built where a search goes.

A place knows only what can still be reached from it, so the grammar's states share most places.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import exp

from companion.hearing.lexicon import Sounds
from companion.language.phones import BLANK

_UNIT = 0.02  # of cost. Whole numbers let equal places be found, where sums of floats would differ.


@dataclass(frozen=True, eq=False, slots=True)
class _Tail:
    """What is left of one pronunciation. At its end there is no `rest`."""

    word: str
    phone: int = BLANK
    rest: "_Tail | None" = None


@dataclass(eq=False, slots=True)
class Place:
    phone: int
    tails: tuple[_Tail, ...]
    costs: tuple[int, ...]  # of each tail, beyond what is paid on the way here
    is_open: bool = False  # until then it lacks these two, which give the odds to pay for each
    onward: Sequence[tuple[int, "Place", float]] = ()  # by the next phone
    ends: Sequence[tuple[str, float]] = ()  # the words that are whole


class PhoneTree:
    def __init__(self, sounds: Callable[[str], Sounds]) -> None:
        self._sounds = sounds
        self._starts: dict[str, list[tuple[_Tail, int]]] = {}
        self._places: dict[object, Place] = {}

    def __len__(self) -> int:
        return len(self._places)

    def forget(self) -> None:
        self._places.clear()

    def root(self, costs: Mapping[str, float]) -> Place:
        """Before these words, each of which costs so much besides its sound."""
        tails, totals = [], []
        for word in sorted(costs):
            if word not in self._starts:
                each = self._sounds(word).items()
                self._starts[word] = [(_tail(word, units), round(x / _UNIT)) for units, x in each]
            paid = round(costs[word] / _UNIT)
            for tail, cost in self._starts[word]:
                tails.append(tail)
                totals.append(paid + cost)
        return self._place(BLANK, tuple(tails), tuple(totals))

    def open(self, place: Place) -> None:
        """A step pays for the cheapest word beyond it, so that pruning sees that early."""
        by_phone: dict[int, tuple[list[_Tail], list[int]]] = defaultdict(lambda: ([], []))
        ends, onward = [], []
        for tail, cost in zip(place.tails, place.costs, strict=True):
            if tail.rest:
                tails, costs = by_phone[tail.phone]
                tails.append(tail.rest)
                costs.append(cost)
            else:
                ends.append((tail.word, exp(-cost * _UNIT)))
        for phone, (tails, costs) in by_phone.items():
            least = min(costs)
            child = self._place(phone, tuple(tails), tuple([cost - least for cost in costs]))
            onward.append((phone, child, exp(-least * _UNIT)))
        place.is_open, place.onward, place.ends = True, tuple(onward), tuple(ends)

    def _place(self, phone: int, tails: tuple[_Tail, ...], costs: tuple[int, ...]) -> Place:
        if (place := self._places.get((tails, costs))) is None:
            place = self._places[tails, costs] = Place(phone, tails, costs)
        return place


def _tail(word: str, phones: Sequence[int]) -> _Tail:
    return _Tail(word, phones[0], _tail(word, phones[1:])) if phones else _Tail(word)
