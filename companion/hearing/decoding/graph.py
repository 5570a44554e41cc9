"""Vosk's decoding graph: a plain wording, other talk as the word [unk], or a move inside talk.

Kaldi sees two "phones", silence and word. The real phones are HMM states of the word, with no
self-loops. That gives exact word times, and keeps the lattice small although talk may be any
string of phones. Words share their first phones, so that few paths are alive at a time.
"""

import struct
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from companion.hearing.decoding.nbest import BESIDE_COST, STOPS, TALK_COST
from companion.hearing.lexicon import Lexicon
from companion.language.automaton import WordGraph
from companion.language.parser import UNKNOWN
from companion.language.phones import BLANK, PHONES, SILENCE, UNITS

SILENCE_PHONE = 1
WORD_PHONE = 2
# (Kaldi phone, network output), in the order that numbers the transitions.
TRANSITION_STATES = [(SILENCE_PHONE, SILENCE), *((WORD_PHONE, unit) for unit in range(len(UNITS)))]
# Vosk scales a finished lattice's graph costs by this.
_VOSK_GRAPH_SCALE = 0.9
# For each frame of silence before a stop. In a slow "åtte" it lasts a quarter of a second.
_CLOSURE_COST = 0.15
# Silence within talk is dearer than after it, so that a pause still ends the utterance. Talk that
# is too short to end must soon lose to the reading without it, or the next utterance is joined on.
_PAUSE_IN_TALK_COST = 0.05
_PAUSE_IN_A_STRAY_SOUND_COST = 1.0
# If talk were free to begin, it would tie with silence, and Vosk would report speech in a pause.
_TIE_BREAK = 0.02
_GOING_ON_COST = 2.0  # most utterances end with their first move


def _goes_on(unit: int) -> int:
    return 2 * TRANSITION_STATES.index((WORD_PHONE, unit)) + 1


def _ends_word(unit: int) -> int:
    return _goes_on(unit) + 1


_SILENT_FRAME = 2


class _Tail(NamedTuple):
    """What is left of one pronunciation."""

    phones: tuple[int, ...]
    after: int  # the state that it leads to
    label: int  # of its word, or 0 once that is given
    cost: float  # that is still owed


def write_graph(graph: WordGraph, lexicon: Lexicon, folder: Path) -> None:
    words = ["<eps>", UNKNOWN, *sorted({word for arcs in graph.arcs for word in arcs})]
    (folder / "phones").mkdir(parents=True, exist_ok=True)
    (folder / "phones/word_boundary.int").write_text(
        f"{SILENCE_PHONE} nonword\n{WORD_PHONE} singleton\n"
    )
    table = "".join(f"{word} {number}\n" for number, word in enumerate(words))
    (folder / "words.txt").write_text(table, encoding="utf-8")
    builder = _Builder(graph, lexicon, {word: number for number, word in enumerate(words)})
    (folder / "HCLG.fst").write_bytes(builder.build())


def _openfst_file(arcs: dict[int, list[bytes]], finals: set[int]) -> bytes:
    """OpenFst's vector format. kaldifst writes it too, but deadlocks in a process with Vosk."""
    names = b"".join(struct.pack("<i", len(name)) + name for name in (b"vector", b"standard"))
    magic, version, flags, expanded_and_mutable, start = 2125659606, 2, 0, 3, 0
    counts = struct.pack("<iiQqqq", version, flags, expanded_and_mutable, start, len(arcs), 0)
    states = (
        struct.pack("<fq", 0 if state in finals else float("inf"), len(out)) + b"".join(out)
        for state, out in sorted(arcs.items())
    )
    return struct.pack("<i", magic) + names + counts + b"".join(states)


class _Builder:
    def __init__(self, graph: WordGraph, lexicon: Lexicon, labels: dict[str, int]) -> None:
        self._lexicon = lexicon
        self._graph = graph
        self._labels = labels
        self._arcs: dict[int, list[bytes]] = defaultdict(list)
        self._states: dict[object, int] = {n: n for n in range(len(graph.arcs))}

    def build(self) -> bytes:
        for between, arcs in enumerate(self._graph.arcs):
            start = self._state(("start", between))
            self._arc(between, between, _SILENT_FRAME)
            self._arc(between, start, 0)
            self._arc(start, start, _goes_on(BLANK))
            extra = _GOING_ON_COST * (between in self._graph.after_a_move)
            words = [self._tails(word, after, extra) for word, after in arcs.items()]
            # A first word is labelled at once, since that is how Vosk shows that speech has begun.
            for tails in [[t for word in words for t in word]] if between else words:
                self._enter(start, tails)
        self._add_talk()
        return _openfst_file(self._arcs, {0, self._state("talked"), *self._graph.finals})

    def _state(self, key: object) -> int:
        return self._states.setdefault(key, len(self._states))

    def _arc(self, source: int, target: int, frame: int, word: int = 0, cost: float = 0) -> None:
        self._arcs[source].append(
            struct.pack("<iifi", frame, word, cost / _VOSK_GRAPH_SCALE, target)
        )

    def _tails(self, word: str, after: int, extra: float) -> list[_Tail]:
        sounds = self._lexicon.sounds(word).items()
        return [_Tail(phones, after, self._labels[word], cost + extra) for phones, cost in sounds]

    def _enter(self, source: int, tails: Sequence[_Tail]) -> None:
        """Each next phone pays for the cheapest word beyond it, and labels the only one."""
        by_phone: dict[int, list[_Tail]] = defaultdict(list)
        for tail in tails:
            if tail.phones:
                by_phone[tail.phones[0]].append(tail._replace(phones=tail.phones[1:]))
        for phone, rests in by_phone.items():
            least = min(rest.cost for rest in rests)
            label = rests[0].label if all(rest.label == rests[0].label for rest in rests) else 0
            left = (_Tail(p, after, own - label, round(x - least, 2)) for p, after, own, x in rests)
            self._arc(source, self._inside(phone, tuple(left)), _goes_on(phone), label, least)
            self._end(source, phone, rests)

    def _end(self, source: int, unit: int, tails: Sequence[_Tail]) -> None:
        for tail in tails:
            if not tail.phones:
                self._arc(source, tail.after, _ends_word(unit), tail.label, tail.cost)

    def _inside(self, phone: int, tails: tuple[_Tail, ...]) -> int:
        """The state in this phone, or blank. Words that end alike share their states."""
        if (phone, tails) not in self._states:
            here = self._state((phone, tails))
            self._arc(here, here, _goes_on(phone))
            self._end(here, phone, tails)
            self._enter(here, tails)
            if phone != BLANK:
                self._arc(here, self._inside(BLANK, tails), _goes_on(BLANK))
                self._end(here, BLANK, tails)
            elif stops := tuple(t for t in tails if t.phones and t.phones[0] in STOPS):
                self._arc(here, self._inside(BLANK, stops), _goes_on(SILENCE), cost=_CLOSURE_COST)
        return self._states[phone, tails]

    def _add_talk(self) -> None:
        start, talked, graph = self._state(("start", 0)), self._state("talked"), self._graph
        self._arc(talked, talked, _SILENT_FRAME)
        self._arc(start, self._talk(talked, 0), 0, self._labels[UNKNOWN], _TIE_BREAK)
        self._arc(start, self._talk(graph.before_a_move, 2), 0, self._labels[UNKNOWN], BESIDE_COST)
        for state in sorted(graph.after_a_move):
            after = self._state(("start", state))
            self._arc(after, self._talk(talked, 2), 0, self._labels[UNKNOWN], BESIDE_COST)

    def _talk(self, after: int, phones_to_go: int) -> int:
        """A state in talk that goes on for at least so many more phone frames."""
        key = ("talk", after, phones_to_go)
        if key not in self._states:
            here = self._state(key)
            further = self._talk(after, phones_to_go - 1) if phones_to_go else here
            self._arc(here, here, _goes_on(BLANK))
            pause_cost = _PAUSE_IN_A_STRAY_SOUND_COST if phones_to_go else _PAUSE_IN_TALK_COST
            self._arc(here, here, _goes_on(SILENCE), cost=pause_cost)
            for phone in PHONES:
                self._arc(here, further, _goes_on(phone), cost=TALK_COST)
            for unit in () if phones_to_go else (BLANK, *PHONES):
                self._arc(here, after, _ends_word(unit), cost=TALK_COST * (unit != BLANK))
        return self._states[key]
