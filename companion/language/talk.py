"""Whether a move with other words beside it is a move, or a part of a sentence about one.

The lists of words are in talk.toml.
"""

import re
from collections.abc import Container, Sequence
from functools import cache
from itertools import groupby, pairwise

from companion.events import meanings as m
from companion.language.lexicon import first_names, game_words
from companion.language.vocabulary import Words, vocabulary
from companion.rules.cards import Rank, Suit

_NEAR = 5  # the words before a card that it is judged by
_CALLS = (("olsen",), ("ett", "kort", "igjen"))
_FINITE_VERB = re.compile(r"(?!.*(mor|far|bror)$)(.{3,}r|.{3,}(es|te|et|de))")


def without_hesitation(words: Words) -> Words:
    """Without stammers, and without the small words inside: "jeg legger, eh, spar, spar fem"."""
    text = " ".join(word for word, _ in groupby(words))
    for hesitation in vocabulary().talk["hesitations"]:
        text = text.replace(f" {' '.join(hesitation)} ", " ")
    return tuple(text.split())


def is_a_move(
    meanings: Sequence[m.Meaning], before: Words, move: Words, after: Words, names: Container[str]
) -> bool:
    if _holds(before + move[-1:] + after, "elsewhen") or _names_a_card(after):
        return False
    afresh = not before or (_begins(move, "afresh") and not _ends(before, "binds"))
    has_subject = any(word in names or word in _first_names() for word in before[-_NEAR:])
    if _names_a_card(move) and any(isinstance(meaning, m.Lay) for meaning in meanings):
        leads_in = afresh or (not has_subject and _leads_to_a_card(before))
        return leads_in and (not after or _holds(move, "laying") or not _goes_on(after))
    moves = [meaning for meaning in meanings if not m.answers(meaning)]
    if not moves or not all(map(_stands_alone, moves)):
        return False
    leads_in = afresh or (not _ends(before, "binds") and _gives_cause(before, move, has_subject))
    to_someone = len(move) > 1 and len(after) == 1 and after[0] in _first_names()
    return leads_in and (not after or to_someone or _begins(after, "new-sentence"))


def said_later(meanings: Sequence[m.Meaning], after: Words) -> Words:
    """The suit or the call in "spar åtte, og nå skal dere få ruter", in its plain words."""
    if _holds(after, "denies") or not isinstance(last := meanings[-1], m.Lay):
        return ()
    suits = tuple(word for word in after if word in list(Suit))
    twist = suits if last.card.rank is Rank.EIGHT and len(suits) == 1 else ()
    calls = [call for call in _CALLS if set(call) - {"kort"} <= set(after)]
    return twist + (calls[0] if calls and not _holds(after, "others") else ())


def _leads_to_a_card(before: Words) -> bool:
    if _names_a_card(before):
        return False
    if _ends(before, "breaks"):
        return True
    if _holds(before[-_NEAR:], "about") or not _ends(before, "between"):
        return False
    while _ends(before, "between"):
        before = before[:-1]
    match before:
        case [*_, "jeg" | "vi", verb] | [*_, "da" | "nå" | "så", verb, "jeg" | "vi"]:
            return verb.endswith("r") and verb != "har"
    return False


def _gives_cause(before: Words, move: Words, has_subject: bool) -> bool:
    """As in "ikke noe spar her, trekker" and "du glemte det, bank i bordet"."""
    if "bordet" in move:
        return True
    return _holds(before, "denies") and not has_subject and not _holds(before, "others")


def _stands_alone(meaning: m.Meaning) -> bool:
    """Calls, "ferdig" and "en til" are too common in talk to be taken from inside it."""
    if isinstance(meaning, m.Draw):
        return not meaning.only_after_a_draw
    return isinstance(meaning, m.Twist) or meaning in (m.Plain.PASS, m.Plain.KNOCK)


def _goes_on(after: Words) -> bool:
    """In Norwegian the verb comes second: "spar fem mangler", "spar fem har du"."""
    return _begins(after, "goes-on") or bool(_FINITE_VERB.fullmatch(after[0]))


def _names_a_card(words: Words) -> bool:
    slots = vocabulary().slots
    return any(suit in slots["suit"] and rank in slots["rank"] for suit, rank in pairwise(words))


@cache
def _first_names() -> frozenset[str]:
    return frozenset(name.word for name in first_names()) - game_words().keys()


def _begins(words: Words, kind: str) -> bool:
    return any(words[: len(wording)] == wording for wording in vocabulary().talk[kind])


def _ends(words: Words, kind: str) -> bool:
    return any(words[-len(wording) :] == wording for wording in vocabulary().talk[kind])


def _holds(words: Words, kind: str) -> bool:
    return any(_begins(words[start:], kind) for start in range(len(words)))
