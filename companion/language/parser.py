"""Words to meanings. An utterance is a game phrase, a move with other words beside it, or talk."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import takewhile

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.language import talk
from companion.language.grammar import Grammar, grammar_for
from companion.language.lexicon import first_names, game_words
from companion.language.names import LONGEST_NAME, checked_name, sound_alike, unusable
from companion.language.paraphrases import plain_wordings
from companion.language.patterns import wordings
from companion.language.phrase_meanings import meanings_in
from companion.language.spelling import visible, words_of
from companion.language.vocabulary import Words, vocabulary

MOST_WORDS = 60  # more than anyone says in one breath
UNKNOWN = "[unk]"  # the recogniser's word for speech that is none of ours

_CLAUSE = re.compile(r"([^,.;:!?…–—]+)(\W*)")
_WORDS_IN_A_NAME = 3
_WORDS_IN_A_GREETING = 2


def parse(text: str, names: Sequence[str] = ()) -> Reading | None:
    """Typed text. Introductions are always offered, and the referee takes them in set-up."""
    words = tuple(words_of(text))
    if len(words) > MOST_WORDS:
        return None
    grammar = grammar_for(tuple(names), roll_call=True)
    fluent = talk.without_hesitation(words)
    reading = (
        reading_of(words, grammar)
        or reading_of(fluent, grammar)
        or _among_other_words(fluent, grammar, _clauses(text))
    )
    if talk.is_to_the_referee(words):
        reading = replace(reading or Reading("dommer", (m.Plain.ASK_OTHER,)), is_addressed=True)
    return reading and _seat_as_typed(_names_as_typed(reading, text, names), text, grammar)


def reading_of(words: Sequence[str], grammar: Grammar) -> Reading | None:
    """Words that are a game phrase as a whole, or "jeg heter" with any name or UNKNOWN."""
    meanings = meanings_of(words, grammar)
    if not meanings and grammar.roll_call:
        return _introduction(tuple(words))
    return _reading(words, meanings) if meanings else None


def meanings_of(words: Sequence[str], grammar: Grammar) -> tuple[m.Meaning, ...]:
    parses = list(grammar.parses(words))
    tags = parses[-1] if words and len(parses) == len(words) else None
    return meanings_in(tags, grammar.names) if tags else ()


def with_names_alike(reading: Reading, grammar: Grammar) -> tuple[Reading, ...]:
    """A spoken reading, then its equals for each player whose name sounds like the one heard."""
    if not (seat := _seat_named(reading)):
        return (reading,)
    heard = grammar.names[seat - 1]
    alike = (n for n in grammar.seats if n != seat and sound_alike(heard, grammar.names[n - 1]))
    return reading, *(_about(reading, other, grammar) for other in alike)


def _seat_named(reading: Reading) -> int | None:
    """The player that a reading is about, if that was by name and not by number."""
    last = reading.meanings[-1]
    is_by_name = "spiller" not in reading.text.split()
    return last.player if isinstance(last, m.AboutAPlayer) and is_by_name else None


def _about(reading: Reading, seat: int, grammar: Grammar) -> Reading:
    *before, last = reading.meanings
    assert isinstance(last, m.AboutAPlayer)
    assert last.player
    heard, meant = (" ".join(grammar.seats[n]) for n in (last.player, seat))
    text = re.sub(rf"\b{re.escape(heard)}(?=s?\b)", meant, reading.text)
    return replace(reading, text=text, meanings=(*before, replace(last, player=seat)))


def _reading(words: Sequence[str], meanings: tuple[m.Meaning, ...]) -> Reading:
    text, is_addressed = " ".join(words), talk.is_to_the_referee(tuple(words))
    return Reading(text, meanings, continues=words[0] == "og", is_addressed=is_addressed)


def _clauses(text: str) -> list[talk.Clause]:
    parts = (part for part in _CLAUSE.finditer(visible(text)) if words_of(part[1]))
    return [
        talk.Clause(talk.without_hesitation(tuple(words_of(part[1]))), "?" in part[2])
        for part in parts
    ]


def _among_other_words(
    words: Words, grammar: Grammar, clauses: list[talk.Clause]
) -> Reading | None:
    """The reading's text is the game's words alone, since table talk is never printed."""
    reading = (
        _paraphrased(words, grammar, early=True)
        or _move_among(words, grammar)
        or _clause_among(clauses, grammar, _is_a_card)
        or _command_among(words, grammar)
        or _paraphrased(words, grammar, early=False)
        or _clause_among(clauses, grammar, talk.may_be_a_clause)
        or _handed_on(words)
        or _names_alone(words, grammar)
        or reading_of(talk.word_among(words), grammar)
    )
    return reading and replace(reading, among_words=True)


def _paraphrased(words: Words, grammar: Grammar, early: bool) -> Reading | None:
    readings = (reading_of(one, grammar) for one in plain_wordings(words, grammar.seats, early))
    return next(filter(None, readings), None)


def _clause_among(
    clauses: list[talk.Clause], grammar: Grammar, is_wanted: Callable[[m.Meaning], bool]
) -> Reading | None:
    """Punctuation is never needed, but like a pause it can set a phrase apart from talk."""
    for at, (words, _) in enumerate(clauses if clauses[1:] else ()):
        reading = (
            reading_of(words, grammar)
            or _paraphrased(words, grammar, early=True)
            or _move_among(words, grammar)
            or _paraphrased(words, grammar, early=False)
        )
        if (
            reading
            and any(map(is_wanted, reading.meanings))
            and talk.is_apart(reading.meanings, clauses, at)
        ):
            later = talk.said_later(
                reading.meanings, sum((one.words for one in clauses[at + 1 :]), ())
            )
            return reading_of((*reading.text.split(), *later), grammar) or reading
    return None


def _is_a_card(meaning: m.Meaning) -> bool:
    return isinstance(meaning, m.Lay) and meaning.card.suit is not None


def _command_among(words: Words, grammar: Grammar) -> Reading | None:
    """The longest of those that begin first."""
    for start in range(len(words)):
        for end, tags in reversed(list(enumerate(grammar.parses(words[start:]), start + 1))):
            meanings = meanings_in(tags, grammar.names) if tags else ()
            if meanings and talk.is_a_command(
                meanings, words[:start], words[start:end], words[end:]
            ):
                return _reading(words[start:end], meanings)
    return None


def _handed_on(words: Words) -> Reading | None:
    """Too common in talk to be listened for."""
    is_all = talk.hands_the_turn_on(words) and talk.word_among(words) in ((), ("nei",))
    return Reading("din tur", (m.Plain.HANDS_ON,)) if is_all else None


def _move_among(words: Words, grammar: Grammar) -> Reading | None:
    names = {word for name in grammar.seats.values() for word in name}
    for start in range(len(words)):
        parses = list(enumerate(grammar.parses(words[start:], moves_only=True), start + 1))
        for end, tags in reversed(parses):
            move, rest = words[start:end], words[end:]
            meanings = meanings_in(tags, grammar.names) if tags else ()
            if not meanings or not talk.is_a_move(meanings, words[:start], move, rest, names):
                continue
            # If a tail ends `move`, a shorter one takes what was said later.
            if reading := reading_of(move + talk.said_later(meanings, rest), grammar):
                return reading
    return None


def _names_alone(words: Words, grammar: Grammar) -> Reading | None:
    """Nor are these listened for, since one of the hundreds fits almost any sound."""
    known = {name.word: name.spellings[0] for name in first_names()}
    known |= {said[0]: grammar.names[seat - 1] for seat, said in grammar.seats.items()}
    said = [word for word in words if (word,) not in vocabulary().talk["between-names"]]
    is_a_shout = words in vocabulary().talk["shouted-for"]
    if not said or is_a_shout or not all(word in known for word in said):
        return None
    return Reading(" ".join(said), tuple(m.BareName(known[word]) for word in said))


def _introduction(words: Words) -> Reading | None:
    after = _after_i_am_called(words)
    name = tuple(takewhile(lambda word: word not in game_words(), after))[:_WORDS_IN_A_NAME]
    if not after or (not name and (len(after) > 2 or "ikke" in after)):  # "jeg heter ikke det"
        return None
    if UNKNOWN in name:
        return Reading("jeg heter", (m.Introduces(""),))
    said = checked_name(" ".join(name or after)[:LONGEST_NAME])
    meaning = m.UnusableName(said.capitalize()) if unusable(said) else m.Introduces(said.title())
    return Reading(f"jeg heter {said}", (meaning,))


@cache
def _i_am_called() -> list[Words]:
    return wordings(vocabulary().parts["i-am-called"])


def _after_i_am_called(words: Words) -> Words:
    for start in range(_WORDS_IN_A_GREETING + 1):
        for wording in _i_am_called():
            if words[start : start + len(wording)] == wording:
                return words[start + len(wording) :]
    return ()


def _names_as_typed(reading: Reading, text: str, names: Sequence[str]) -> Reading:
    """Christian and Anne-Marie keep their spelling, unless the table has one already."""
    typed = re.findall(r"[^\W\d_]+(?:['’-][^\W\d_]+)*", visible(text))
    sizes = range(1, _WORDS_IN_A_NAME + 1)
    spans = [" ".join(typed[n : n + size]).title() for n in range(len(typed)) for size in sizes]

    def respelt(meaning: m.Meaning) -> m.Meaning:
        if (
            not isinstance(meaning, m.BareName | m.Introduces | m.Joins | m.Sits)
            or not meaning.name
        ):
            return meaning
        words = words_of(meaning.name)
        spellings = (s for s in (*names, *spans) if words_of(s) == words)
        return replace(meaning, name=next(spellings, meaning.name))

    return replace(reading, meanings=tuple(map(respelt, reading.meanings)))


def _seat_as_typed(reading: Reading, text: str, grammar: Grammar) -> Reading:
    """Kristian and Christian are one word to the grammar, and may sit at one table."""
    if seat := _seat_named(reading):
        for other, words in grammar.seats.items():
            spelt = rf"\b{re.escape(grammar.names[other - 1])}s?\b"
            if words == grammar.seats[seat] and re.search(spelt, visible(text), re.IGNORECASE):
                return _about(reading, other, grammar)
    return reading
