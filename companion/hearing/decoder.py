"""A segment's sound to its posterior, for one set of names and one taught layer."""

from copy import copy
from dataclasses import replace
from itertools import chain

from companion.events.meanings import Call
from companion.hearing import fusion
from companion.hearing.adaptation import TaughtLayer
from companion.hearing.decoding.ctc import Frames
from companion.hearing.decoding.nbest import NBest, NBests, Words
from companion.hearing.decoding.phrases import PhraseList
from companion.hearing.decoding.search import WIDTH, Search
from companion.hearing.decoding.templates import Templates
from companion.hearing.features import Hypotheses
from companion.hearing.fusion import Context, FusionWeights, Posterior
from companion.hearing.lexicon import Lexicon
from companion.language.grammar import Grammar
from companion.language.parser import reading_of, with_names_alike
from companion.language.usage import card_words
from companion.rules.cards import DECK

_TAUGHT_SHARE = 0.375  # of the beam's width; the taught units are sharper than the shipped ones


class Decoder:
    """It searches the second opinion's frames, and fuses the n-best lists."""

    def __init__(
        self,
        grammar: Grammar,
        lexicon: Lexicon,
        weights: FusionWeights,
        layer: TaughtLayer | None,
        width: int = WIDTH,
    ) -> None:
        self.grammar = grammar
        self.layer = layer
        self._lexicon, self._weights, self._width = lexicon, weights, width
        self._hypotheses = Hypotheses(grammar, lexicon)
        self._search = Search(grammar, lexicon.sounds, width)
        self._taught = self._searches_for(layer)

    def with_layer(self, layer: TaughtLayer | None) -> "Decoder":
        """The two share what they can, so only one thread may use both."""
        other = copy(self)
        other.layer, other._taught = layer, self._searches_for(layer)
        return other

    def _searches_for(
        self, layer: TaughtLayer | None
    ) -> tuple[Search, PhraseList, Templates] | None:
        if not layer:
            return None
        sounds = layer.sounds(self._lexicon)
        return (
            Search(self.grammar, sounds, round(self._width * _TAUGHT_SHARE)),
            PhraseList(_practised(layer, self.grammar), sounds),
            Templates(list(layer.takes()), layer.centre),
        )

    def search(
        self, vosk: NBest, frames: Frames, *, roll_call: bool = False, after_talk: bool = False
    ) -> NBests:
        """The shipped units are searched by themselves, so that nothing taught can spoil them."""
        shipped = self._search.nbest(frames.log_probs, roll_call=roll_call, after_talk=after_talk)
        nbests = NBests(vosk, shipped, voiced=None if after_talk else frames.voiced)
        return self.taught(nbests, frames, after_talk=after_talk)

    def taught(self, nbests: NBests, frames: Frames, *, after_talk: bool = False) -> NBests:
        """With the taught layer's list too, if there is a layer."""
        if not (self.layer and self._taught):
            return nbests
        (search, phrases, templates), (log_probs, lift) = self._taught, self.layer.apply(frames)
        taught = search.nbest(log_probs, after_talk=after_talk)
        if not after_talk:
            taught = taught.with_margins(phrases.margins(log_probs))
        likenesses = templates.likenesses(frames.embeddings)
        onsets = {} if after_talk else self.layer.onsets(log_probs)
        return replace(nbests, taught=taught, lift=lift, likenesses=likenesses, onsets=onsets)

    def posterior(self, nbests: NBests, context: Context) -> Posterior:
        hypotheses, weights = self._hypotheses, self._weights
        if nbests.ctc:
            examples = self.layer.examples if self.layer else {}
            practised, taught = hypotheses.by_taught(nbests, examples)
            wordings = chain(
                fusion.scored(hypotheses.by_ctc(nbests), weights.ctc, context),
                fusion.scored(practised, weights.practised, context),
                fusion.scored(taught, weights.taught, context),
            )
        else:
            wordings = chain(fusion.scored(hypotheses.by_vosk(nbests.vosk), weights.vosk, context))
        posterior = fusion.posterior(wordings)
        if not posterior.readings or len(self.grammar.seats) < 2:
            return posterior
        best, *others = posterior.readings
        return replace(posterior, readings=(*with_names_alike(best, self.grammar), *others))


def _practised(layer: TaughtLayer, grammar: Grammar) -> list[Words]:
    """Each phrase and word that it was taught, and the cards with them, also with a call."""
    said = {example.words for example in layer.rehearsal if example.words}
    readings = ((words, reading_of(words, grammar)) for words in said)
    calls = [w for w, r in readings if r and all(isinstance(x, Call) for x in r.meanings)]
    cards = [w for w in map(card_words, DECK) if not layer.phones.keys().isdisjoint(w)]
    called = (card + call for card in cards for call in calls)
    return sorted({*said, *((word,) for word in layer.phones), *cards, *called})
