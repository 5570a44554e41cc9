"""Builds the decoders anew when the names or the teaching change. That takes seconds on a Pi, so
the old ones serve meanwhile."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import Self

from companion.base import heap
from companion.base.samples import Samples
from companion.base.worker import Worker
from companion.hearing import adaptation
from companion.hearing.adaptation import Example, TaughtLayer
from companion.hearing.decoder import Decoder
from companion.hearing.decoding.ctc import CtcNetwork
from companion.hearing.decoding.nbest import Words
from companion.hearing.decoding.vosk import VoskDecoder
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import BACKGROUND, CTC_NETWORK, SHIPPED, VOSK, ModelFolder
from companion.language.automaton import WordGraph
from companion.language.grammar import Grammar

RETRY_S = 20.0
_MOST_CORRECTIONS = 40


@dataclass(frozen=True, eq=False)
class _Correction:
    words: Words
    samples: Samples
    network: CtcNetwork

    @cached_property
    def example(self) -> Example:
        """Worked out once, by the thread that builds."""
        return Example(self.words, self.network.frames(self.samples))


@dataclass(frozen=True, eq=False)
class _Wanted:
    names: tuple[str, ...]
    practised: TaughtLayer | None = None
    corrections: dict[int, _Correction] = field(default_factory=dict)  # by utterance


class Builder:
    def __init__(
        self,
        models: ModelFolder,
        lexicon: Lexicon,
        second_opinion: bool,
        names: tuple[str, ...],
    ) -> None:
        self.models = models
        self.lexicon = lexicon
        self.network = CtcNetwork(models.path / CTC_NETWORK) if second_opinion else None
        self.fault: str | None = None  # why the decoders are not those that are wanted
        self._worker: Worker | None = None
        self._lock = Lock()
        self._wanted = self._built = _Wanted(names)
        grammar = Grammar(names, roll_call=True)
        self._graph = self._graph_for(grammar)
        vosk = VoskDecoder(models.path / VOSK, self._graph, lexicon)
        self.newest = vosk, Decoder(grammar, lexicon, models.weights, None)

    def __enter__(self) -> Self:
        self._worker = Worker("decoders", self._catch_up).__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = None

    def listen_for(self, names: tuple[str, ...]) -> None:
        if names != self._wanted.names:
            self._want(names=names)

    def teach(self, practised: TaughtLayer | None) -> None:
        """In place of all that was practised and corrected."""
        self._want(practised=practised, corrections={})

    def correct(self, utterance: int, words: Words, samples: Samples) -> None:
        if self.network:
            latest = {utterance: _Correction(words, samples, self.network)}
            corrections = [*(self._wanted.corrections | latest).items()]
            self._want(corrections=dict(corrections[-_MOST_CORRECTIONS:]))

    def forget_corrections(self) -> None:
        if self._wanted.corrections:
            self._want(corrections={})

    def _want(self, **changes: object) -> None:
        with self._lock:
            self._wanted = replace(self._wanted, **changes)  # type: ignore[arg-type]
        if self._worker:
            self._worker.wake()
        else:
            self._build(self._wanted)

    def _catch_up(self) -> float | None:
        try:
            while (wanted := self._wanted) is not self._built:
                self._build(wanted)
        except Exception as error:  # such as too little memory, which may pass
            self.fault = f"the recogniser could not be rebuilt, and will try again: {error!r}."
            return RETRY_S
        self.fault = None
        return None

    def _build(self, wanted: _Wanted) -> None:
        (vosk, decoder), built = self.newest, self._built
        grammar = Grammar(wanted.names, roll_call=True)
        is_same = wanted.practised is built.practised and wanted.corrections is built.corrections
        layer = decoder.layer if is_same else self._layer(wanted)
        graph = self._graph if wanted.names == built.names else self._graph_for(grammar)
        if graph != self._graph:
            vosk = VoskDecoder(self.models.path / VOSK, graph, self.lexicon)
        self.newest = vosk, Decoder(grammar, self.lexicon, self.models.weights, layer)
        self._graph, self._built = graph, wanted
        heap.give_back()

    def _graph_for(self, grammar: Grammar) -> WordGraph | None:
        """None where the folder's own will do. The second opinion hears the names by itself."""
        is_other = self.lexicon.own or self.models.path != SHIPPED
        return grammar.word_graph if is_other or (grammar.seats and not self.network) else None

    def _layer(self, wanted: _Wanted) -> TaughtLayer | None:
        if not wanted.corrections:
            return wanted.practised
        examples = [*(wanted.practised.rehearsal if wanted.practised else ())]
        examples += (each.example for each in wanted.corrections.values())
        background = adaptation.read_background(self.models.path / BACKGROUND)
        return adaptation.fit(examples, background, self.lexicon)
