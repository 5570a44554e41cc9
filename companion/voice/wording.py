"""A sentence made safe for a synthesiser, and cut into pieces and parts that can be cached."""

import re
import unicodedata

from companion.events.state import Preferences
from companion.language import practice
from companion.language.sentences import common_sentences
from companion.rules.cards import Suit

LONGEST_PIECE = 200  # characters
MOST_URGENT = 12  # pieces

_RANKS = "ess to tre fire fem seks sju åtte ni ti knekt dame konge".split()
_CARD = rf"(?:{'|'.join(Suit)}) (?:{'|'.join(_RANKS)})"
_PLAYERS = [f"spiller {number}" for number in "én to tre fire fem seks".split()]


def pieces(text: str) -> list[str]:
    split = re.split(r"(?<=[.?!]) ", plain(text))
    return [piece[:LONGEST_PIECE] for piece in split if words(piece)]


def likely_pieces(preferences: Preferences) -> list[str]:
    """What is worth having ready, the most urgent first: whole pieces that name no card, and then
    the parts from which the others can be joined, whatever the cards and the players."""
    sentences = common_sentences(preferences.names, preferences.rules)
    sentences.append(practice.prompt(_PLAYERS[0], f"{Suit.SPADES} {_RANKS[0]}"))
    common = [piece for text in sentences for piece in pieces(text)]
    players = [*filter(None, map(plain, preferences.names)), *_PLAYERS]
    varying = "|".join([_CARD, *Suit, *map(re.escape, players)])
    whole = [piece for piece in common if not re.search(rf"\b{_CARD}\b", piece, re.IGNORECASE)]
    frames = [re.split(rf"\b(?:{varying})\b", piece, flags=re.IGNORECASE) for piece in common]
    parts = [part.strip(" ,") for frame in frames if len(frame) > 1 for part in frame]
    cards = [f"{suit} {rank}" for suit in Suit for rank in _RANKS]
    likely = [*whole[:MOST_URGENT], *parts, *cards, *map(str, Suit), *players, *whole[MOST_URGENT:]]
    return [text for text in dict.fromkeys(likely) if words(text)]


def words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))


def plain(text: str) -> str:
    """Only words and stops are left, for espeak-ng obeys [[...]] and control characters."""
    composed = unicodedata.normalize("NFC", text)
    return " ".join("".join(c if c.isalnum() or c in ".,?!:" else " " for c in composed).split())
