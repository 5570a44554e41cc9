"""What `olsen record` asks for: every card once, the other phrases, and talk that is no move."""

import random
from dataclasses import dataclass
from importlib.resources import files

from companion.evaluation.listening import labels_in_play
from companion.evaluation.manifest import TALK
from companion.events.meanings import answers
from companion.language.parser import parse


@dataclass(frozen=True)
class Prompt:
    text: str
    meaning: str


def prompts(speaker: str) -> list[Prompt]:
    """In an order of the speaker's own, so that short sittings cover different phrases."""
    lines = files(__package__).joinpath("prompts.txt").read_text(encoding="utf-8").splitlines()
    texts = [line for line in lines if line and not line.startswith("#")]
    ranks = "to tre fire fem seks sju åtte ni ti knekt dame konge ess"
    texts += [
        f"{suit} {rank}"
        for suit in ("spar", "hjerter", "ruter", "kløver")
        for rank in ranks.split()
    ]
    random.Random(speaker).shuffle(texts)
    return [Prompt(text, _meaning(text)) for text in texts]


def _meaning(text: str) -> str:
    reading = parse(text)
    return ", ".join(labels_in_play(reading, answers(reading.meanings[0]))) if reading else TALK
