"""The TOML files of this folder as objects."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from companion.language.patterns import Pattern, read_pattern, wordings

Words = tuple[str, ...]


@dataclass(frozen=True)
class Paraphrase:
    plain: str
    said: str
    unless: str = ""
    early: bool = False


@dataclass(frozen=True)
class Vocabulary:
    slots: dict[str, dict[str, str]]  # slot, then word, then the word's value
    parts: dict[str, Pattern]
    phrases: dict[str, Pattern]
    talk: dict[str, tuple[Words, ...]]  # the lists that tell talk from a move
    spellings: dict[str, str]
    cues: dict[str, Pattern]  # the parts of the paraphrases
    paraphrases: tuple[Paraphrase, ...]

    def pattern(self, name: str) -> Pattern:
        return self.phrases.get(name) or self.parts[name]


@cache
def vocabulary() -> Vocabulary:
    data, talk = _read("phrases.toml"), _read("talk.toml")
    typed = _read("paraphrases.toml")
    return Vocabulary(
        slots={name: _by_word(values) for name, values in data["slots"].items()},
        parts={name: read_pattern(text) for name, text in data["parts"].items()},
        phrases={name: read_pattern(text) for name, text in data["phrases"].items()},
        talk={name: tuple(wordings(read_pattern(text))) for name, text in talk.items()},
        spellings=_by_word(_read("spellings.toml")),
        cues={name: read_pattern(text) for name, text in typed["cues"].items()},
        paraphrases=tuple(Paraphrase(**entry) for entry in typed["paraphrase"]),
    )


def _read(file: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(file).read_text(encoding="utf-8"))


def _by_word(words_by_value: dict[str, str]) -> dict[str, str]:
    return {word: value for value, words in words_by_value.items() for word in words.split()}
