"""Typed text that is no game phrase, put into the plain words of one by paraphrases.toml."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import count

from companion.language import patterns
from companion.language.lexicon import first_names
from companion.language.vocabulary import Paraphrase, Words, vocabulary

_SIGNS = {"^": "(?<=^ )", "$": "$", "?": r"\S+ ", "*": r"(?:\S+ ){0,3}?"}
_RANK_SLOTS = ("rank", "ranks", "numeral", "noun", "definite", "eight", "all")
_PLACEHOLDER = re.compile(r"\{([a-z_]+)(2?)\}")


def plain_wordings(words: Words, seats: Mapping[int, Words], early: bool) -> Iterator[Words]:
    """Those that may be meant, the likeliest first. `early` ones outrank a move among the words."""
    text = f" {' '.join(words)} "
    for seat, name in sorted(seats.items(), key=lambda seated: -len(seated[1])):
        text = re.sub(rf"(?<= ){re.escape(' '.join(name))}s?(?= )", f"@{seat}", text)
    for one in vocabulary().paraphrases:
        found = _compiled(one.said).search(text) if one.early is early else None
        if found and not (one.unless and _compiled(one.unless).search(text)):
            yield _filled(one, found, seats)


def _filled(paraphrase: Paraphrase, found: re.Match[str], seats: Mapping[int, Words]) -> Words:
    said: dict[str, list[str]] = {}
    for group, word in found.groupdict().items():
        slot = group.rstrip("0123456789")
        if word and slot == "name":
            said.setdefault(slot, []).append(" ".join(seats[int(word[1:])]))
        elif word and slot in _RANK_SLOTS:
            said.setdefault("rank", []).append(_plainest(vocabulary().slots[slot][word]))
            said.setdefault("noun", []).append(_as_a_noun(vocabulary().slots[slot][word]))
        elif word:
            said.setdefault(slot, []).append(word)

    def word_for(placeholder: re.Match[str]) -> str:
        return "".join(said.get(placeholder[1], [])[bool(placeholder[2]) :][:1])

    return tuple(_PLACEHOLDER.sub(word_for, paraphrase.plain).split())


def _plainest(rank: str) -> str:
    return next(word for word, value in vocabulary().slots["rank"].items() if value == rank)


def _as_a_noun(rank: str) -> str:
    nouns = (word for word, value in vocabulary().slots["noun"].items() if value == rank)
    return next(nouns, "åtter")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile("(?<= )" + _regex(patterns.read_pattern(pattern), count()))


def _regex(pattern: patterns.Pattern, groups: Iterator[int]) -> str:
    """For words that each have a space after them."""
    match pattern:
        case patterns.Word(text) if text in _SIGNS:
            return _SIGNS[text]
        case patterns.Word(text):
            return text.replace("_", r"\w*") + " "
        case patterns.Slot(slot):
            return f"(?P<{slot}{next(groups)}>{'|'.join(_words_of(slot))}) "
        case patterns.Reference(name):
            return _regex(vocabulary().cues.get(name) or vocabulary().pattern(name), groups)
        case patterns.Choice(options):
            return f"(?:{'|'.join(_regex(option, groups) for option in options)})"
        case patterns.Repeat(part):
            return f"(?:{_regex(part, groups)}){{1,4}}"
    return _in_series(pattern.parts, groups)


def _in_series(parts: Sequence[patterns.Pattern], groups: Iterator[int]) -> str:
    match parts:
        case [patterns.Word("!"), unwanted, *rest]:
            return f"(?!{_regex(unwanted, groups)}){_in_series(rest, groups)}"
        case [first, *rest]:
            return _regex(first, groups) + _in_series(rest, groups)
    return ""


def _words_of(slot: str) -> list[str]:
    if slot == "first_name":
        return [name.word for name in first_names()]
    return [r"@\d"] if slot in ("name", "names") else list(vocabulary().slots[slot])
