"""Typed text to the words that the grammar knows."""

import re
import unicodedata

from companion.language.vocabulary import vocabulary

_NUMERALS = (
    "null en to tre fire fem seks sju åtte ni ti elleve tolv tretten fjorten femten seksten "
    "sytten atten nitten tjue"
).split()
_TOKEN = re.compile(r"[0-9]+(?:[-'’]?er(?:e|en)?\b)?|[^\W\d_]+")


def words_of(text: str) -> list[str]:
    """Lower case, without punctuation, with "5" spelt out and "spardame" in two."""
    text = "".join(c for c in text if unicodedata.category(c) != "Cf")
    tokens = _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())
    spellings = vocabulary().spellings
    return [spellings.get(word, word) for token in tokens for word in _split(_spell_out(token))]


def _spell_out(token: str) -> str:
    match = re.fullmatch(r"([0-9]{1,2})\W?(er(?:e|en)?)?", token)
    if not match or int(match[1]) >= len(_NUMERALS):
        return token
    numeral = _NUMERALS[int(match[1])]
    if not match[2]:
        return numeral
    return {"fem": "femm", "fire": "fir", "åtte": "ått"}.get(numeral, numeral) + match[2]


def _split(word: str) -> list[str]:
    slots = vocabulary().slots
    for suit in (*slots["suit"], "hjerte", "rute"):
        if word.startswith(suit) and word[len(suit) :] in slots["rank"]:
            return ["ruter" if suit == "rute" else suit, word[len(suit) :]]
    return [word]
