import re

import pytest

from companion.events.labels import labels
from companion.language.grammar import grammar_for
from companion.language.parser import parse, reading_of
from companion.language.spelling import words_of
from companion.language.vocabulary import vocabulary

NAMES = ("Ingrid", "Ola", "Anne Marie")
FILLED = {
    "suit": "spar",
    "rank": "fem",
    "noun": "femmer",
    "number": "fem",
    "name": "ola",
    "not": "",
    "first_name": "sara",
}


def test_every_plain_wording_is_a_phrase():
    for one in vocabulary().paraphrases:
        plain = re.sub(r"\{([a-z_]+)2?\}", lambda slot: FILLED[slot[1]], one.plain)
        plain = plain.replace("spar fem og spar", "spar fem og ruter")
        assert reading_of(plain.split(), grammar_for(NAMES, True)), one.plain


def test_no_pattern_waits_for_a_spelling_that_has_already_been_changed():
    text = " ".join(f"{one.said} {one.unless}" for one in vocabulary().paraphrases)
    words = set(re.findall(r"\w+", re.sub(r"<.*?>|\{.*?\}", " ", text)))
    assert {word for word in words if "_" not in word and words_of(word) != [word]} == set()


@pytest.mark.parametrize(
    ("said", "plain", "meaning"),
    [
        ("jeg legger firern med hjerter på", "hjerter fire", "card:hjerter 4"),
        ("haha, åtter, alle må legge kløver", "åtter kløver", "card:? 8, suit:kløver"),
        ("ikke spar i hvert fall, ruter", "ruter", "suit:ruter"),
        ("oi, det var visst en sekser", "nei en sekser", "no, card:? 6"),
        ("Anne Marie får lov til å starte", "anne marie begynner", "starts:3"),
        ("hos oss får man ikke avslutte med åtter", None, "rule:out_on_eight=false"),
        ("spar sju, hva sier du til det?", "spar sju", "card:spar 7"),
        ("Ola begynner, for han er yngst", "ola begynner", "starts:2"),
        ("dommer, hvor bor du?", "dommer", "ask-other"),
    ],
)
def test_only_the_plain_words_are_passed_on(said, plain, meaning):
    reading = parse(said, NAMES)
    assert ", ".join(labels(reading.meanings)) == meaning
    assert plain in (None, reading.text)


@pytest.mark.parametrize(
    "said",
    [
        "jeg må plukke opp Emil på trening",
        "Ola må på do",
        "Ola står over",
        "hos oss spiser vi taco på fredager",
        "kløver to, den har jeg aldri likt",
        "trekk et kort, Ola",
        "takk, dommer",
        "mamma!",
    ],
)
def test_talk_with_a_cue_in_it_stays_talk(said):
    assert parse(said, NAMES) is None


@pytest.mark.parametrize(
    "text",
    [
        "Nå er det like før jeg vinner, altså",
        "like før jeg er ferdig",
        "det var etter at jeg vant",
        "vent til jeg er ferdig",
        "rett før jeg legger spar fem",
    ],
)
def test_a_clause_of_time_is_no_move(text):
    assert parse(text) is None
