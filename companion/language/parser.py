"""Words to meanings. An utterance is a game phrase as a whole, or it is table talk."""

from collections.abc import Callable, Sequence

from companion.events import meanings as m
from companion.events.inputs import Reading
from companion.language.grammar import PHRASE, Grammar, grammar_for
from companion.language.spelling import words_of
from companion.language.vocabulary import vocabulary
from companion.rules.cards import Card, Rank, Suit

MOST_WORDS = 60  # more than anyone says in one breath

Slots = dict[str, str]


def parse(text: str, names: Sequence[str] = ()) -> Reading | None:
    words = words_of(text)
    meanings = meanings_of(words, grammar_for(tuple(names)))
    if not meanings and len(words) == 3 and _introduces(*words):
        meanings = (m.Introduces(words[2].title()),)
    return Reading(" ".join(words), meanings, continues=words[0] == "og") if meanings else None


def meanings_of(words: Sequence[str], grammar: Grammar) -> tuple[m.Meaning, ...]:
    tags = grammar.tags(words) if len(words) <= MOST_WORDS else None
    meanings: list[m.Meaning] = []
    slots: Slots = {}
    for slot, value in tags or ():
        if slot == PHRASE:
            meanings.append(_MEANINGS[value](slots) if value in _MEANINGS else m.Plain(value))
            slots = {}
        else:
            slots[slot] = value
    match meanings:
        case [m.BareRank() | m.BareNumber()]:
            return _rank_and_number(words[-1])
    return tuple(meanings)


def _introduces(pronoun: str, verb: str, name: str) -> bool:
    family = ("mamma", "pappa", "mormor", "morfar", "farmor", "farfar", "bestemor", "bestefar")
    return pronoun == "jeg" and (verb == "heter" or (verb == "er" and name in family))


def _rank_and_number(word: str) -> tuple[m.Meaning, ...]:
    slots = vocabulary().slots
    rank, number = slots["rank"].get(word), (slots["number"] | slots["many"]).get(word)
    return (
        *([m.BareRank(Rank(rank))] if rank else []),
        *([m.BareNumber(int(number))] if number else []),
    )


def _card(slots: Slots) -> Card:
    return Card(Suit(slots["suit"]), Rank(slots["rank"]))


def _number(slots: Slots) -> int:
    return int(slots.get("number") or slots["many"])


def _allowed(slots: Slots) -> bool:
    return (slots["allowed"] == "true") != ("not" in slots)


# A phrase that is not listed here means the Plain meaning of the same name.
_MEANINGS: dict[str, Callable[[Slots], m.Meaning]] = {
    "lay": lambda s: m.Lay(_card(s)),
    "lay-eight": lambda s: m.Lay(Card(Suit(s["suit"]), Rank.EIGHT)),
    "any-eight": lambda s: m.Lay(Card(None, Rank.EIGHT)),
    "the-eight": lambda s: m.Lay(Card(None, Rank.EIGHT)),
    "several": lambda s: m.LaySeveral(
        Rank(s["ranks"]), int(s["few"]), Suit(s["suit"]) if "suit" in s else None
    ),
    "name-suit": lambda s: m.Twist(Suit(s["suit"])),
    "twist": lambda s: m.Twist(Suit(s["suit"])),
    "draw": lambda s: m.Draw(int(s.get("number", 1))),
    "olsen": lambda s: m.Call("olsen"),
    "one-card-left": lambda s: m.Call("ett-kort-igjen"),
    "correct": lambda s: m.Plain.NO,
    "leave": lambda s: m.Leaves(int(s["seat"])),
    "players": lambda s: m.Players(_number(s)),
    "cards-each": lambda s: m.CardsEach(_number(s)),
    "starts": lambda s: m.Starts(int(s["seat"])),
    "set-top": lambda s: m.SetTop(_card(s)),
    "set-suit": lambda s: m.SetSuit(Suit(s["suit"])),
    "set-turn": lambda s: m.SetTurn(int(s["seat"])),
    "set-count": lambda s: m.SetCount(int(s["seat"]), _number(s)),
    "won": lambda s: m.Won(int(s["seat"])),
    "is-out": lambda s: m.IsOut(int(s["seat"])),
    "not-out": lambda s: m.NotOut(int(s["seat"])),
    "bare-player": lambda s: m.BarePlayer(int(s["seat"])),
    "ask-laid": lambda s: m.AskLaid(Suit(s["suit"])),
    "rule-call-olsen": lambda s: m.SetRule("call", "olsen"),
    "rule-call-one-card": lambda s: m.SetRule("call", "ett-kort-igjen"),
    "rule-call-either": lambda s: m.SetRule("call", "either"),
    "rule-call-none": lambda s: m.SetRule("call", "none"),
    "rule-several": lambda s: m.SetRule("several_of_a_rank", _allowed(s)),
    "rule-first-round": lambda s: m.SetRule("first_round_eights", _allowed(s)),
    "rule-draw-limit": lambda s: m.SetRule("draw_limit", _number(s)),
    "rule-penalty": lambda s: m.SetRule("knock_penalty", _number(s)),
    "rule-out-on-eight": lambda s: m.SetRule("out_on_eight", _allowed(s)),
    "rule-first-out": lambda s: m.SetRule("ends", "first-out"),
    "rule-last-player": lambda s: m.SetRule("ends", "last-player"),
    "rule-coach": lambda s: m.SetRule("coach", s["with"] == "true"),
    "bare-suit": lambda s: m.BareSuit(Suit(s["suit"])),
    "bare-rank": lambda s: m.BareRank(Rank(s["rank"])),
    "bare-number": lambda s: m.BareNumber(_number(s)),
}
