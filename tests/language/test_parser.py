import random
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.events.labels import labels
from companion.language.grammar import grammar_for
from companion.language.lexicon import entries, pronunciations
from companion.language.parser import meanings_of, parse
from companion.language.patterns import read_pattern
from companion.language.vocabulary import vocabulary

FORMS = {
    "card:spar 5": "spar fem|spar 5|Spar5!|jeg legger spar fem|eg legg spar fem|dommer spar 5-er",
    "card:spar dame": "spardame|spardama|spar dronning|dame i spar",
    "card:spar ess": "sparess|ess i spar",
    "card:ruter 2": "ruter toer|ruter 2-er",
    "card:hjerter 8": "hjerteråtter|hjerter åtte|HJERTER ÅTTE|hjerter 8'er",
    "card:kløver 7": "kløver sju|kløver syv",
    "card:spar 4, card:ruter 4": "spar fire og ruter fire|spar fire, ruter fire",
    "card:? 4, card:ruter 4": "to firere, ruter øverst|2 firere med ruter på toppen",
    "card:? konge, card:? konge, card:? konge": "tre konger",
    "card:spar 8, suit:ruter": "spar åtte, vrir til ruter|spar åtte, ruter",
    "card:? 8, suit:ruter": "åtter, ruter|jeg legger en åtter, vrir til ruter",
    "suit:ruter": "vrir til ruter|jeg vrir til ruter|ruter",
    "draw": "trekker|jeg trekker|eg trekk|æ trekk|trekker ett kort|trekker et kort igjen",
    "draw, draw, draw, pass": "trekker tre, pass",
    "pass": "pass|jeg melder pass",
    "call": "Olsen|ett kort igjen|eitt kort att",
    "card:spar 5, call": "spar fem, Olsen|spar fem, ett kort igjen",
    "call, card:spar 5": "Olsen, spar fem",
    "knock": "bank i bordet",
    "out": "ferdig|jeg er ferdig|jeg er ute",
    "leaves:2": "spiller to gir seg",
    "players:3": "tre spillere|vi er tre",
    "cards-each:5": "fem kort|fem kort hver",
    "starts:2": "spiller to begynner",
    "no, card:spar 6": "nei, spar seks",
    "set-top:spar 6": "det ligger spar seks",
    "set-suit:ruter": "fargen er ruter",
    "set-turn:2": "det er spiller to sin tur",
    "set-count:2 13": "spiller to har 13 kort",
    "ask-top": "hva ligger?|hva ligger øverst?|ka ligg øverst",
    "ask-laid:spar": "hvor mange spar er lagt?",
    "rank:5, number:5": "fem|5",
    "rule:several_of_a_rank=false": "flere like er ikke lov|flere like er forbudt",
    "rule:coach=true": "vi spiller med trener",
}
TALK = [
    "har du spar fem?",
    "hvem la hjerter dame",
    "du sa ikke Olsen",
    "pass på koppen",
    "kan du sende saltet",
    "spar 11",
    "sparegris",
    "",
    "spar fem " * 40,
]


@pytest.mark.parametrize(
    ("text", "meaning"), [(text, m) for m, texts in FORMS.items() for text in texts.split("|")]
)
def test_a_spoken_form_has_its_meaning(text, meaning):
    assert ", ".join(labels(parse(text).meanings)) == meaning


@pytest.mark.parametrize("text", TALK)
def test_a_phrase_inside_a_sentence_is_table_talk(text):
    assert parse(text) is None


def test_decomposed_letters_and_odd_spaces_are_read():
    text = unicodedata.normalize("NFD", "\ufeffspar\u00a0åtte")
    assert labels(parse(text).meanings) == ["card:spar 8"]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("det er Ingrid sin tur", "set-turn:1"),
        ("Anne-Maries tur", "set-turn:3"),
        ("Olsen", "call"),
    ],
)
def test_names_stand_for_their_seats(text, meaning):
    assert labels(parse(text, ["Ingrid", "", "Anne Marie", "Olsen"]).meanings) == [meaning]


def test_every_word_has_a_pronunciation_and_every_pronunciation_a_use():
    rivals = (*vocabulary().talk["before"], *vocabulary().talk["after"])
    words = grammar_for((), roll_call=True).words.union(*rivals)
    assert words == set(entries())
    assert all(pronunciations(entry) for entry in entries().values())


def test_whatever_the_recogniser_can_propose_has_a_meaning():
    grammar, rng = grammar_for(()), random.Random(1)
    graph = grammar.word_graph
    for _ in range(500):
        state, words = 0, []
        while state not in graph.finals or (graph.arcs[state] and rng.random() < 0.5):
            word, state = rng.choice(list(graph.arcs[state].items()))
            words.append(word)
        assert labels(meanings_of(words, grammar)), words


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(sorted(entries())) | st.text(max_size=6), max_size=5))
def test_a_reading_means_the_same_when_read_again(words):
    reading = parse(" ".join(words))
    assert reading is None or parse(reading.text) == reading


@pytest.mark.parametrize("pattern", ["(spar", "[spar)", "spar]"])
def test_a_broken_pattern_is_refused(pattern):
    with pytest.raises(ValueError, match="pattern"):
        read_pattern(pattern)
