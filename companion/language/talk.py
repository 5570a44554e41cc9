"""Whether a move with other words beside it is a move, or a part of a sentence about one.

The lists of words are in talk.toml.
"""

import re
from collections.abc import Container, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from companion.events import meanings as m
from companion.language.lexicon import first_names, game_words
from companion.language.vocabulary import Words, vocabulary
from companion.rules.cards import Rank, Suit
from companion.rules.game import HAND_SIZES

_NEAR = 5  # the words before a card that it is judged by
_CALLS = (("olsen",), ("ett", "kort", "igjen"))
_COMMANDS = (
    *(m.Plain.NEW_GAME, m.Plain.PAUSE, m.Plain.RESUME, m.Plain.SAID_CALL, m.Plain.TEACH),
    *(m.Plain.KNOWS_RULES, m.Plain.UNKNOWN_RULE, m.Plain.OTHER_WAY),
)
_MAY_BE_ASKED = (m.Plain.AGAIN, m.Plain.NEW_GAME, m.Plain.PAUSE, m.Plain.UNDO)
_A_COUNT = re.compile(r"\b(jeg|han|hun) har (to|tre|fire|fem|seks) kort\b")
_FINITE_VERB = re.compile(r"(?!.*(mor|far|bror)$)(.{3,}r|.{3,}(es|te|et|de))")


class Clause(NamedTuple):
    words: Words
    asks: bool  # it ends in a question mark


def without_hesitation(words: Words) -> Words:
    """Without stammers, and without the small words inside: "jeg legger, eh, spar, spar fem"."""
    text = " ".join(word for word, _ in groupby(words))
    for hesitation in vocabulary().talk["hesitations"]:
        text = text.replace(f" {' '.join(hesitation)} ", " ")
    return tuple(text.split())


def is_a_move(
    meanings: Sequence[m.Meaning], before: Words, move: Words, after: Words, names: Container[str]
) -> bool:
    if (
        _holds(after, "joking")
        or _holds(before + move[-1:] + after, "elsewhen")
        or _names_a_card(after)
        or _begins(before[-1:] + move, "saw")
    ):
        return False
    afresh = not before or (_begins(move, "afresh") and not _ends(before, "binds"))
    named = [word in names or word in _first_names() for word in before[-_NEAR:]]
    has_subject = any(named) and not _ends(before, "breaks") and not named[-1]
    if _names_a_card(move) and any(isinstance(meaning, m.Lay) for meaning in meanings):
        leads_in = afresh or (not has_subject and _leads_to_a_card(before))
        return leads_in and (not after or _holds(move, "laying") or not _goes_on(after))
    if any(isinstance(meaning, m.Accuses) and meaning.blames for meaning in meanings):
        is_about_more = _begins(after, "prepositions")  # "hun sa ikke noe om det"
        return not (_ends(before, "binds") or _begins(before, "asks-or-orders") or is_about_more)
    moves = [meaning for meaning in meanings if not m.answers(meaning)]
    if not moves or not all(map(_stands_alone, moves)):
        return False
    leads_in = afresh or (not _ends(before, "binds") and _gives_cause(before, move, has_subject))
    to_someone = len(move) > 1 and len(after) == 1 and after[0] in _first_names()
    return leads_in and (not after or to_someone or _begins(after, "new-sentence"))


def is_a_command(
    meanings: Sequence[m.Meaning], before: Words, command: Words, after: Words
) -> bool:
    """Whether a question, a repair or a word of the set-up is a sentence of its own."""
    kept = [meaning for meaning in meanings if not m.answers(meaning)]
    if not kept or len(command) < 2 or not all(map(_may_stand_among_words, kept)):
        return False
    is_a_question = all(map(m.is_a_question, kept))
    if _holds(after, "joking") or (_holds(before + after, "elsewhen") and not is_a_question):
        return False
    if not is_a_question and (_holds(before, "denies") or _begins(before, "asks-or-orders")):
        return False
    is_led_to = _ends(before, "binds") or _ends(before, "prepositions") or _holds(before, "reports")
    while after and _begins(after, "idle") and not _begins(after, "new-sentence"):
        after = after[1:]
    return not is_led_to and (not after or _begins(after, "new-sentence"))


def may_be_a_clause(meaning: m.Meaning) -> bool:
    """Not the call, which has its own way among words."""
    moves = (
        m.Plain.PASS,
        m.Plain.OUT,
        m.Plain.CANNOT_LAY,
        m.Plain.UNDO,
        m.Plain.AGAIN,
        m.Plain.YES,
    )
    kinds = (m.Lay, m.LaySeveral, m.Twist, m.Accuses, m.BareSuit)
    is_a_move = meaning in moves or isinstance(meaning, kinds) or _stands_alone(meaning)
    return is_a_move or meaning is m.Plain.VOUCHES or _may_stand_among_words(meaning)


def is_apart(meanings: Sequence[m.Meaning], clauses: Sequence[Clause], at: int) -> bool:
    """Whether the other clauses leave this one to mean what it does alone."""
    before, after = (
        sum((one.words for one in part), ()) for part in (clauses[:at], clauses[at + 1 :])
    )
    if all(map(m.is_a_question, meanings)):
        return not _holds(before, "reports")
    own = clauses[at].words
    is_at_an_edge = (not before and len(after) <= 2) or (not after and m.Plain.OUT not in meanings)
    is_a_stray_word = len(own) == 1 and not (is_at_an_edge or _ends(before, "breaks"))
    if _begins(own, "orders") or is_a_stray_word:
        return False
    is_asked = clauses[at].asks and not any(
        one in _MAY_BE_ASKED or m.answers(one) for one in meanings
    )
    has_a_rival = _names_a_card(before + after) or (
        m.Plain.VOUCHES in meanings and "olsen" in before
    )
    if is_asked or has_a_rival or _holds(after, "joking"):
        return False
    if _holds(before, "elsewhen") or _holds(before, "reports") or _ends(before, "leads-on"):
        return False
    if _begins(before, "asks-or-orders") and not _ends(before, "breaks"):
        return False
    return not (_begins(after, "about-it") or _begins(after, "elsewhen"))


def is_to_the_referee(words: Words) -> bool:
    if _begins(words, "referee"):
        return True
    return _ends(words, "referee") and not (_holds(words, "courtesy") or _ends(words, "a-referee"))


def hands_the_turn_on(words: Words) -> bool:
    is_last = _ends(words, "hands-on") or _ends(words[:-1], "hands-on")
    return is_last and not (
        _begins(words, "asks-or-orders") or _holds(words, "elsewhen") or _holds(words, "not-yours")
    )


def said_later(meanings: Sequence[m.Meaning], after: Words) -> Words:
    """The suit or the call in "spar åtte, og nå skal dere få ruter", in its plain words."""
    if _holds(after, "denies") or not isinstance(last := meanings[-1], m.Lay):
        return ()
    suits = tuple(word for word in after if word in list(Suit))
    twist = suits if last.card.rank is Rank.EIGHT and len(suits) == 1 else ()
    calls = [call for call in _CALLS if set(call) - {"kort"} <= set(after)]
    return twist + (calls[0] if calls and not _holds(after, "others") else ())


def word_among(words: Words) -> Words:
    """A game word in other talk. The referee takes it only when, and from whom, it is awaited."""
    text = " ".join(words)
    is_talk = _begins(words, "asks-or-orders") or _holds(words, "elsewhen")
    if not is_talk and (count := _A_COUNT.search(text)):
        return tuple(count[0].split())
    for call in _CALLS:
        before, found, after = f" {text} ".partition(f" {' '.join(call)} ")
        if found:
            return call if _is_a_call(tuple(before.split()), tuple(after.split())) else ()
    if not is_talk and _holds(words, "protest"):
        return ("juks",)
    if not (is_talk or _holds(words, "denies") or _names_a_card(words)):
        if _holds(words, "only-joking") and not _holds(words, "joked-by-another"):
            return ("bare", "tuller")
        if _holds(words, "go-on") and not _holds(words, "go-on-with"):
            return ("fortsett",)
    is_an_answer = words[:1] in (("ja",), ("jo",), ("nei",)) and not _names_a_card(words)
    return words[:1] if is_an_answer and not _begins(words, "no-answer") else ()


def _is_a_call(before: Words, after: Words) -> bool:
    is_led_to = _begins(before, "asks-or-orders") or _holds(before[-2:], "denies")
    if is_led_to or _holds(before, "elsewhen") or _holds(before[-_NEAR:], "no-call"):
        return False
    return not after or not (_goes_on(after) or _begins(after, "no-call-after"))


def _leads_to_a_card(before: Words) -> bool:
    if _names_a_card(before):
        return False
    if _ends(before, "breaks"):
        return True
    has_a_doer = "jeg" in before or "vi" in before
    if _begins(before, "asks-or-orders") or (_ends(before, "prepositions") and not has_a_doer):
        return False
    text = f" {' '.join(before[-_NEAR:])} "
    for wording in vocabulary().talk["own-act"]:
        text = text.replace(f" {' '.join(wording)} ", " ")
    return not _holds(tuple(text.split()), "about") and not _ends(before, "leads-in-talk")


def _gives_cause(before: Words, move: Words, has_subject: bool) -> bool:
    """As in "ikke noe spar her, trekker" and "du glemte det, bank i bordet"."""
    if "bordet" in move:
        return True
    return _holds(before, "denies") and not has_subject and not _holds(before, "others")


def _stands_alone(meaning: m.Meaning) -> bool:
    """Calls, "ferdig" and "en til" are too common in talk to be taken from inside it."""
    if isinstance(meaning, m.Draw):
        return not meaning.only_after_a_draw
    return isinstance(meaning, m.Twist | m.Accuses) or meaning in (m.Plain.PASS, m.Plain.KNOCK)


def _may_stand_among_words(meaning: m.Meaning) -> bool:
    """Not "høyere", "hjelp" or "si det igjen", which are as often said to one another."""
    if isinstance(meaning, m.CardsEach):  # "tre kort" is a penalty, and "ett kort" a call
        return meaning.count in HAND_SIZES
    kinds = (
        m.SetTop,
        m.SetSuit,
        m.SetTurn,
        m.SetRule,
        m.SetRobot,
        m.Players,
        m.Starts,
    )
    people = (m.Leaves, m.StepsOut, m.IsBack, m.Introduces, m.Joins, m.Sits, m.NotOut)
    return isinstance(meaning, kinds + people) or m.is_a_question(meaning) or meaning in _COMMANDS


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
