"""Whether a move with other words beside it is a move, or a part of a sentence about one."""

import re
from collections.abc import Sequence
from itertools import pairwise

from companion.events import meanings as m
from companion.language.lexicon import first_names
from companion.language.vocabulary import Words, vocabulary
from companion.rules.cards import Rank, Suit

_LIKE_A_VERB = re.compile(r".{3,}(er|es|te|et|de)")


def allows_a_move_after(before: Words, after: Words) -> bool:
    bound = any(before[-len(words) :] == words for words in vocabulary().talk["binds"])
    return _begins(after, "afresh") and not bound and not _holds(before, "elsewhen")


def is_a_move(meanings: Sequence[m.Meaning], move: Words, rest: Words) -> bool:
    if _holds(rest, "elsewhen") or _names_a_card(rest):
        return False
    moves = [meaning for meaning in meanings if not m.answers(meaning)]
    if any(isinstance(each, m.Lay) and each.card.suit for each in moves) and _names_a_card(move):
        return not rest or _holds(move, "laying") or not _goes_on(rest)
    if moves and all(map(_stands_alone, moves)):
        is_name = rest[:1] in [(name.word,) for name in first_names()]
        return not rest or (len(move) > 1 and is_name) or _begins(rest, "new-sentence")
    return False


def said_later(meanings: Sequence[m.Meaning], rest: Words) -> list[m.Meaning]:
    """The suit or the call in "spar åtte, og nå skal dere få ruter"."""
    if _holds(rest, "denies") or not isinstance(last := meanings[-1], m.Lay):
        return []
    suits = [word for word in rest if word in list(Suit)]
    later: list[m.Meaning] = []
    if last.card.rank is Rank.EIGHT and len(suits) == 1:
        later.append(m.Twist(Suit(suits[0])))
    if "olsen" in rest:
        later.append(m.Call("olsen"))
    elif "ett" in rest and "igjen" in rest:
        later.append(m.Call("ett-kort-igjen"))
    return later


def _stands_alone(meaning: m.Meaning) -> bool:
    """ "Olsen", "ferdig" and "en til" are too common in talk to be taken from inside it."""
    if isinstance(meaning, m.Draw):
        return not meaning.only_after_a_draw
    return isinstance(meaning, m.Twist) or meaning in (m.Plain.PASS, m.Plain.KNOCK)


def _goes_on(rest: Words) -> bool:
    """In Norwegian the verb comes second: "spar fem mangler", "spar fem har du"."""
    return _begins(rest, "goes-on") or bool(_LIKE_A_VERB.fullmatch(rest[0]))


def _names_a_card(words: Words) -> bool:
    slots = vocabulary().slots
    return any(suit in slots["suit"] and rank in slots["rank"] for suit, rank in pairwise(words))


def _begins(words: Words, kind: str) -> bool:
    return any(words[: len(wording)] == wording for wording in vocabulary().talk[kind])


def _holds(words: Words, kind: str) -> bool:
    return any(_begins(words[start:], kind) for start in range(len(words)))
