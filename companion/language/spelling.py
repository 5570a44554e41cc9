"""Typed text to the words that the grammar knows."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

from companion.language.lexicon import entries, first_names, game_words
from companion.language.vocabulary import vocabulary

_NUMERALS = (
    "null en to tre fire fem seks sju åtte ni ti elleve tolv tretten fjorten femten seksten "
    "sytten atten nitten tjue"
).split()
_TOKEN = re.compile(r"[0-9]+(?:[-'’]?er(?:e|en)?\b)?|[^\W\d_]+")
# Nynorsk and the west: "passar", "femmaren", "firarar", "trekka".
_ENDINGS = (
    ("arar", "ere"),
    ("aren", "eren"),
    ("ern", "eren"),
    ("ane", "ene"),
    ("an", "ene"),
    ("ar", "er"),
    ("a", "e"),
)
_SHORTEST_STEM = 3


def words_of(text: str) -> list[str]:
    """Lower case Bokmål, without punctuation, with "5" spelt out and "spardame" in two."""
    tokens = _TOKEN.findall(visible(text).lower())
    verbs = vocabulary().slots["verb"]
    words = [
        word
        for token, following in pairwise([*tokens, ""])
        for word in _respelt("jeg" if token in ("i", "e") and following in verbs else token)
    ]
    return [
        _present_tense(word) if "jeg" in words[max(n - 1, 0) : n + 2] else word
        for n, word in enumerate(words)
    ]


def visible(text: str) -> str:
    return unicodedata.normalize(
        "NFKC", "".join(c for c in text if unicodedata.category(c) != "Cf")
    )


def _spell_out(token: str) -> str:
    match = re.fullmatch(r"([0-9]{1,2})\W?(er(?:e|en)?)?", token)
    if not match or int(match[1]) >= len(_NUMERALS):
        return token
    numeral = _NUMERALS[int(match[1])]
    if not match[2]:
        return numeral
    return {"fem": "femm", "fire": "fir", "åtte": "ått"}.get(numeral, numeral) + match[2]


def _respelt(token: str) -> list[str]:
    token = _spell_out(token)
    if known := _known(token):
        return known
    slots = vocabulary().slots
    for suit in (*slots["suit"], "hjerte", "hjarter", "rute"):
        rank = _known(token[len(suit) :]) if token.startswith(suit) else []
        if rank and rank[0] in slots["rank"]:
            return [*_known(suit), *rank]
    return [token]


def _known(token: str) -> list[str]:
    """The token as words of the lexicon, or nothing."""
    # "Færdig" and "trække" are written as they are said; "oiii" and "neeei" as they are shouted.
    plain = [token, token.replace("æ", "e"), re.sub(r"(.)\1{2,}", r"\1", token)]
    inflected = [
        form.removesuffix(theirs) + ours
        for form in plain
        for theirs, ours in _ENDINGS
        if form.endswith(theirs) and len(form) - len(theirs) >= _SHORTEST_STEM
    ]
    for form in (*plain, *inflected):
        if form in _spellings():
            return _spellings()[form].split()
        if form in entries():
            return [form]
    return []


def _present_tense(word: str) -> str:
    """Many dialects clip it: "æ kjør", "eg kaste". Away from "jeg" such a form is an order."""
    if word in entries():
        return word
    forms = (word.replace("æ", "e").removesuffix("e") + "er", word.removesuffix("e") + "er")
    return next((form for form in forms if form in game_words()), word)


@cache
def _spellings() -> dict[str, str]:
    names = {other.lower(): name.word for name in first_names() for other in name.spellings[1:]}
    return names | vocabulary().spellings
