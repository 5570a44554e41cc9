"""What can be said and how it sounds: the part that both opinions search through."""

import shutil
import subprocess
from collections.abc import Sequence

from companion.language.grammar import grammar_for
from companion.language.lexicon import Entry, entries, pronunciations

Words = tuple[str, ...]
# How much better each reading fits the sound than any other talk would, in nats.
Margins = dict[Words, float]

UNKNOWN = "[unk]"  # other talk, alone or beside a move
WORD_COST = 0.7  # keeps short optional words from being read into noise
ANOTHER_MOVE_COST = 3.0  # most utterances hold one move
BESIDE_COST = 1.0  # for reading a move as only a part of what was said
TALK_COST = 1.0  # for each frame with a phone in it, when the sound is read as other talk

_SOUND_OF_LETTER = str.maketrans({"o": "u", "u": "ʉ", "å": "o", "c": "k", "x": "ks", "é": "e"})


class SpeechModel:
    def __init__(self, names: Sequence[str] = ()) -> None:
        self.grammar = grammar_for(tuple(names))
        self.word_graph = self.grammar.word_graph
        words = {word for arcs in self.word_graph.arcs for word in arcs}
        self.has_own_words = self.word_graph != grammar_for(()).word_graph
        self.after_a_move = {n for n in self.word_graph.finals if "og" in self.word_graph.arcs[n]}
        self.before_a_move = self.word_graph.arcs[min(self.after_a_move)]["og"]
        self.sounds = {
            word: {
                phones: cost + WORD_COST for phones, cost in pronunciations(_entry(word)).items()
            }
            for word in sorted(words)
        }

    def cost_of_going_on(self, state: int) -> float:
        return ANOTHER_MOVE_COST if state in self.after_a_move else 0.0


def _entry(word: str) -> Entry:
    return entries().get(word) or _guess_name(word)


def _guess_name(name: str) -> Entry:
    """espeak-ng's reading and a letter-for-letter one, each with and without a silent last d."""
    forms = [name.replace("ng", "ŋ").replace("th", "t").translate(_SOUND_OF_LETTER)]
    if shutil.which("espeak-ng"):
        command = ["espeak-ng", "-v", "nb", "-q", "--ipa"]
        read = subprocess.run(command, input=name, capture_output=True, encoding="utf-8").stdout
        if read.strip() and "(" not in read:
            forms.append("".join(read.split()))
    for ending in ("d", "ds"):
        forms += [form.removesuffix(ending) + ending[1:] for form in forms if form.endswith(ending)]
    return Entry(tuple(forms))
