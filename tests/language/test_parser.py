import unicodedata

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from companion.events.labels import labels
from companion.language.grammar import grammar_for
from companion.language.lexicon import game_words
from companion.language.parser import MOST_WORDS, parse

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
LOOSE_FORMS = {
    "card:spar 5": "ok, da legger jeg spar fem, din tur|æ hiv på en spar fem, æ|i legg spar fem"
    "|fem spar|eg kastar sparfemmaren|jeg legger, eh, spar, spar fem|oiii, spar fem, mamma",
    "card:? 5": "en femmer|da tar jeg femmeren",
    "card:? 8": "en åtter",
    "card:ruter 6, card:hjerter 6": "ruter og hjerter seks|to seksere, ruter og hjerter",
    "card:spar 8, suit:ruter": "spar åtte, jeg vil ha ruter|jeg vrir til ruter med spar åtte",
    "card:spar 5, out": "spar fem, og der vant jeg|jeg går ut med spar fem",
    "draw": "nei, jeg må trekke|å nei, æ må trekk|har ikke spar, så jeg tar et kort|ett til",
    "pass": "pass, din tur|nei, pass|jeg har trukket tre, pass|pass, pass",
    "call": "oi, Olsen|siste kort|nei, Olsen|Olsen, Olsen!",
    "knock": "bank|jeg banker|bank, bank, bank|du sa ikke Olsen|hun har bare ett kort",
    "knock, accuses:2": "bank i bordet, spiller to|spiller to glemte å si Olsen"
    "|spiller to har bare ett kort|spiller to, du sa ikke Olsen|spiller to, bank i bordet",
    "holds:2": "jeg har to kort|jeg har to|hun har jo to kort igjen",
    "protest": "det er juks|nei, det gjorde hun ikke",
    "joking": "bare tuller|jeg tulla",
    "ask-first": "hvem var først?",
    "no, draw": "nei, jeg mente trekker",
    "no, card:spar 6": "oi, nei, spar seks|unnskyld, spar seks|ikke spar fem, spar seks",
    "said-call": "jeg sa Olsen|nei, jeg sa jo ett kort igjen",
    "again": "en gang til|kan vi ta en runde til?",
    "ask-top": "Olsen, hva ligger?|ka e det som ligg på?",
    "say-turns": "si hvem sin tur det er",
    "hide-turns": "du trenger ikke si hvem sin tur det er",
    "rule:several_of_a_rank=false": "det er ikke lov å legge flere like|bare ett kort om gangen",
    "rule:several_of_a_rank=true": "hos oss kan man legge flere kort på en gang",
    "rule:first_round_eights=true": "det er lov å vri i første runde",
    "rule:out_on_eight=false": "man får ikke lov til å gå ut på en åtter",
    "rule:draw_limit=5": "man kan trekke opptil fem kort",
    "rule:knock_penalty=2": "to kort i straff|den som glemmer å si Olsen må trekke to",
    "rule:ends=first-out": "førstemann ut vinner",
    "rule:call=none": "man trenger ikke si Olsen",
}
TALK = [
    "har du spar fem?",
    "hvem la hjerter dame",
    "pass på koppen",
    "du må trekke",
    "trekk et kort, Ola",
    "legg spar fem, da",
    "takk, Olsen",
    "å nei, spar fem",
    "jeg har tre spar",
    "kan du sende saltet",
    "spar 11",
    "sparegris",
    "",
    "spar fem " * 40,
]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [(text, m) for m, texts in (*FORMS.items(), *LOOSE_FORMS.items()) for text in texts.split("|")],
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


@st.composite
def phrases(draw):
    """A walk through the grammar."""
    graph, state, words = grammar_for((), roll_call=True).full_graph, 0, []
    rng = draw(st.randoms(use_true_random=True))
    while graph.final_cost(state) is None or (graph.costs(state) and rng.random() < 0.5):
        words.append(rng.choice(sorted(graph.costs(state))))
        state = graph.after(state, words[-1])
    assume(len(words) <= MOST_WORDS)
    return words


@pytest.mark.slow
@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    phrases(),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.sampled_from([" ", ", ", "\xa0", "! ", " \u200e"]),
    st.sampled_from(["NFC", "NFD"]),
)
def test_a_phrase_has_a_meaning_that_holds_however_it_is_typed(words, case, gap, form):
    reading = parse(" ".join(words))
    assert reading.meanings
    assert parse(reading.text) == reading
    assert parse(unicodedata.normalize(form, case(gap.join(words)))).meanings == reading.meanings


STRAY_WORDS = st.lists(st.sampled_from(sorted(game_words())) | st.text(max_size=6), max_size=2)


@pytest.mark.slow
@settings(
    derandomize=True,
    max_examples=200,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.filter_too_much],
)
@given(STRAY_WORDS, phrases(), STRAY_WORDS)
def test_a_reading_from_among_other_words_means_the_same_when_read_again(before, words, after):
    reading = parse(" ".join([*before, *words, *after]))
    assume(reading)  # so that all the examples that count have been parsed
    assert parse(reading.text).meanings == reading.meanings
