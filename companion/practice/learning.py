"""From labelled clips to a taught layer, and how much it helps on clips that it has not had."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from companion.base.samples import Samples
from companion.events.inputs import Reading
from companion.events.meanings import answers
from companion.hearing import adaptation
from companion.hearing.adaptation import Example, TaughtLayer
from companion.hearing.decoder import Decoder
from companion.hearing.decoding.ctc import CtcNetwork, Frames
from companion.hearing.decoding.nbest import NBest, Words
from companion.hearing.fusion import Context, Posterior, cards_in
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import BACKGROUND, ModelFolder
from companion.language.grammar import Grammar

_FOLDS = 4
_THINNED = 4  # a fold's layer gets every fourth frame of the background, which halves its time
_BEAM_WIDTH = 32  # a clip is one plain phrase
_LEAST_SHARE = 0.25  # of a sitting that must be heard right afterwards, or it is nonsense
_PLAINLY = 3.0  # log odds against talk
_NO_VOSK = NBest({}, 0.0)  # it neither helps nor hinders


@dataclass(frozen=True, eq=False)
class Label:
    """What a clip holds."""

    reading: Reading | None  # None for talk and noise
    sitting: str

    @property
    def words(self) -> Words:
        return tuple(self.reading.text.split()) if self.reading else ()


@dataclass(frozen=True)
class Score:
    """How many were heard right: of the cards, or of all phrases if there are none."""

    before: int
    after: int
    of: int


@dataclass(frozen=True)
class Lesson:
    layer: TaughtLayer | None
    score: Score
    other_phrases: dict[Label, str]  # left out, with what each was heard as
    useless_sittings: set[str]  # left out, since it would hear worse with them


def is_right(posterior: Posterior, reading: Reading) -> bool:
    return posterior.log_odds >= 0 and posterior.readings[0].meanings == reading.meanings


def is_plainly_another(posterior: Posterior, reading: Reading) -> bool:
    """What has more or less in it, as a card with a call, is not another."""
    said = set(reading.meanings)
    is_offered = any(said & set(each.meanings) for each in posterior.readings)
    return posterior.log_odds > _PLAINLY and not is_offered


class Learner:
    def __init__(self, models: ModelFolder, lexicon: Lexicon, network: CtcNetwork) -> None:
        self._lexicon, self._network = lexicon, network
        self._background = adaptation.read_background(models.path / BACKGROUND)
        self._decoder = Decoder(Grammar(roll_call=True), lexicon, models.weights, None, _BEAM_WIDTH)

    def learn(
        self,
        clips: Iterable[tuple[Label, Samples]],
        unjudged: Collection[Label],
        earlier: TaughtLayer | None,
    ) -> Lesson:
        """The unjudged clips are judged first, and `earlier` has had none of them."""
        examples = {label: Example(label.words, self._network.frames(x)) for label, x in clips}
        new = [label for label in examples if label in unjudged]
        spoken = {label: label.reading for label in new if label.reading}
        before, after, others = set[Label](), set[Label](), dict[Label, str]()
        formerly = self._decoder.with_layer(earlier)
        for fold in _folds(list(spoken)):
            rest = [example for label, example in examples.items() if label not in fold]
            now = self._decoder.with_layer(self._fit(adaptation.rehearsal(rest), _THINNED))
            for label in fold:
                frames, reading = examples[label].frames, spoken[label]
                context = Context(asked=answers(reading.meanings[0]))
                shipped = self._decoder.search(_NO_VOSK, frames)
                old, taught = (
                    d.posterior(d.taught(shipped, frames), context) for d in (formerly, now)
                )
                before |= {label} if is_right(old, reading) else set()
                after |= {label} if is_right(taught, reading) else set()
                if is_plainly_another(taught, reading):
                    others[label] = taught.readings[0].text
        sizes, was, became = (Counter(x.sitting for x in some) for some in (spoken, before, after))
        useless = {s for s in sizes if became[s] < max(was[s], _LEAST_SHARE * sizes[s])}
        left_out = {label for label in new if label in others or label.sitting in useless}
        layer = earlier
        if not left_out.issuperset(new) or not earlier:
            layer = self._fit([e for label, e in examples.items() if label not in left_out])
        counted = {label for label in spoken if cards_in(spoken[label])} or set(spoken)
        score = Score(len(before & counted), len(after & counted), len(counted))
        return Lesson(layer, score, others, useless)

    def _fit(self, examples: Sequence[Example], every: int = 1) -> TaughtLayer | None:
        if not any(example.words for example in examples):
            return None
        whole = self._background
        frames = Frames(whole.frames.log_probs[::every], whole.frames.embeddings[::every])
        return adaptation.fit(examples, Example((), frames, every * whole.weight), self._lexicon)


def _folds(labels: Sequence[Label]) -> list[list[Label]]:
    """Each word's clips are spread over them, so that the others can teach it."""
    counts = Counter(word for label in labels for word in label.words)
    folds: dict[int, list[Label]] = {}
    turns = {word: number for number, word in enumerate(counts)}
    for label in labels:
        rarest = min(label.words, key=counts.__getitem__)
        turns[rarest] += 1
        folds.setdefault(turns[rarest] % _FOLDS, []).append(label)
    return list(folds.values())
