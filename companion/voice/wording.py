"""A sentence made safe for a synthesiser, and cut into pieces that can be cached."""

import re
import unicodedata

from companion.events import remarks
from companion.events.actions import Remark, SayKind
from companion.events.state import Preferences
from companion.language.sentences import common_sentences, sentence
from companion.rules.cards import DECK

LONGEST_PIECE = 200  # characters


def pieces(text: str, kind: SayKind) -> list[str]:
    """A ruling is cut at its commas too: it starts with a name, which is ready in the cache, and
    the card is synthesised meanwhile."""
    split = re.split(r"(?<=[.?!,]) " if kind is SayKind.RULING else r"(?<=[.?!]) ", plain(text))
    return [piece[:LONGEST_PIECE] for piece in split if any(map(str.isalnum, piece))]


def likely_pieces(preferences: Preferences, players: int) -> list[str]:
    """What is worth having ready, the rulings first."""
    rules, names = preferences.rules, preferences.names
    rulings: list[Remark] = [remarks.Fixed.NO_CAUSE]
    for seat in range(1, players + 1):
        who = remarks.Named(seat, DECK[0])
        rulings += [remarks.Penalty((who,), rules.knock_penalty), remarks.Safe(who, rules.call)]
    likely = [pieces(sentence(ruling, names), SayKind.RULING) for ruling in rulings]
    likely += [pieces(text, SayKind.INFO) for text in common_sentences(names)]
    return [piece for some in likely for piece in some]


def plain(text: str) -> str:
    """Only words and stops are left, for espeak-ng obeys [[...]] and control characters."""
    composed = unicodedata.normalize("NFC", text)
    return " ".join("".join(c if c.isalnum() or c in ".,?!:" else " " for c in composed).split())
