"""The pattern language of phrases.toml, read into a tree."""

import re
from dataclasses import dataclass
from itertools import chain, product


@dataclass(frozen=True)
class Word:
    text: str


@dataclass(frozen=True)
class Slot:
    name: str


@dataclass(frozen=True)
class Reference:
    name: str


@dataclass(frozen=True)
class Series:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Choice:
    options: tuple["Pattern", ...]
    loose: int = 0  # how many of the last options are loose


@dataclass(frozen=True)
class Repeat:
    part: "Pattern"


Pattern = Word | Slot | Reference | Series | Choice | Repeat
NOTHING = Series(())

_TOKEN = re.compile(r"<[\w-]+>|\{\w+\}|\w+|\|\||\S")


def read_pattern(text: str) -> Pattern:
    tokens = _TOKEN.findall(text)[::-1]
    pattern = _read_choice(tokens)
    if tokens:
        raise ValueError(f"unexpected {tokens[-1]!r} in the pattern {text!r}")
    return pattern


def _read_choice(tokens: list[str]) -> Pattern:
    options = [] if tokens[-1:] == ["||"] else [_read_series(tokens)]
    loose = 0
    while tokens and tokens[-1] in ("|", "||"):
        loose += tokens.pop() == "||" or loose > 0
        options.append(_read_series(tokens))
    return options[0] if len(options) == 1 and not loose else Choice(tuple(options), loose)


def _read_series(tokens: list[str]) -> Pattern:
    parts: list[Pattern] = []
    while tokens and tokens[-1] not in ("|", "||", ")", "]"):
        token = tokens.pop()
        if token == "+":
            parts[-1] = Repeat(parts[-1])
        elif token in "([":
            inner = _read_choice(tokens)
            if not tokens or token + tokens.pop() not in ("()", "[]"):
                raise ValueError(f"a {token!r} in a pattern is not closed")
            parts.append(inner if token == "(" else Choice((NOTHING, inner)))
        elif token.startswith("<"):
            parts.append(Reference(token[1:-1]))
        elif token.startswith("{"):
            parts.append(Slot(token[1:-1]))
        else:
            parts.append(Word(token))
    return Series(tuple(parts))


def wordings(pattern: Pattern) -> list[tuple[str, ...]]:
    """Every word sequence of a pattern that has only words, choices and options."""
    match pattern:
        case Word(text):
            return [(text,)]
        case Choice(options):
            return [words for option in options for words in wordings(option)]
        case Series(parts):
            return [tuple(chain(*pieces)) for pieces in product(*map(wordings, parts))]
    raise ValueError(f"the pattern {pattern} cannot be listed")
