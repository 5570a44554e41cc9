import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.events import meanings as m
from companion.language.grammar import grammar_for
from companion.language.lexicon import first_names, pronunciations
from companion.language.names import (
    BadName,
    Unusable,
    checked_names,
    entry_for,
    sound_alike,
    unusable,
)
from companion.language.parser import UNKNOWN, parse, reading_of, with_names_alike


def introduced(text, names=()):
    return [meaning.name for meaning in parse(text, names).meanings]


def test_each_of_some_300_first_names_can_be_said_in_any_of_its_spellings():
    assert len(first_names()) >= 300
    for name in (spelling for known in first_names() for spelling in known.spellings):
        assert parse(f"jeg heter {name}").meanings == (m.Introduces(name),)
        assert not unusable(name)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("jeg er mormor", ["Mormor"]),
        ("hei, æ heite OLA", ["Ola"]),
        ("og jeg heter Anne-Marie", ["Anne-Marie"]),
        ("jeg heter Zlatan", ["Zlatan"]),
        ("hei Olsen, mitt navn er Zlatan", ["Zlatan"]),
        ("jeg heter Ingrid og jeg er sju år", ["Ingrid"]),
        ("jeg heter Ingrid, og dette er Ola", ["Ingrid", "Ola"]),
        ("vi er Ingrid, Ola og pappa", ["Ingrid", "Ola", "Pappa"]),
    ],
)
def test_people_introduce_themselves(text, names):
    assert parse(text).meanings == tuple(map(m.Introduces, names))


@pytest.mark.parametrize("text", ["jeg er sulten", "jeg heter ikke det", "hun heter Kari"])
def test_other_talk_of_oneself_is_no_introduction(text):
    assert parse(text) is None


def test_a_name_alone_is_only_an_answer():
    assert parse("Kari").is_bare_answer


def test_jo_is_kept_as_a_name_and_not_listened_for():
    assert parse("jeg heter Jo").meanings == (m.Introduces("Jo"),)
    assert parse("jo", ["Jo", "Ola"]).meanings == (m.Plain.YES,)
    assert list(grammar_for(("Jo", "Ola")).seats) == [2]


def test_a_name_from_the_settings_keeps_its_spelling_and_needs_no_list():
    assert introduced("jeg heter kristian", ["Christian"]) == ["Christian"]
    assert introduced("jeg er mcfly", ["McFly"]) == ["McFly"]


def test_a_name_that_was_not_made_out_is_an_introduction_with_no_name():
    reading = reading_of(["jeg", "heter", UNKNOWN], grammar_for((), roll_call=True))
    assert (reading.text, reading.meanings) == ("jeg heter", (m.Introduces(""),))


@pytest.mark.parametrize(
    ("name", "why"),
    [
        *((name, Unusable.GAME_WORD) for name in ("Olsen", "PASS", "Spar Dame", "Trekker")),
        *((name, Unusable.SEAT_NUMBER) for name in ("Spiller 2", "spiller to", "Spiller 99")),
        *((name, Unusable.NO_SOUND) for name in ("🦄", "123", "...", "李明")),
        *((name, None) for name in ("", "Ingrid Olsen", "Tom", "Jo", "Zoë", "Ola 2", "Ola 🦄")),
    ],
)
def test_a_name_is_usable_or_has_a_reason(name, why):
    assert unusable(name) is why


def test_names_are_kept_composed_and_without_unseen_marks():
    typed = [" A\u030ase\u200e", "Anne\xa0\tMarie", "", "", "Per 👨\u200d🍳"]
    assert checked_names(typed) == ("Åse", "Anne Marie", "", "", "Per 👨\u200d🍳")


@pytest.mark.parametrize(
    "other",
    ["ÅSE", "A\u030ase", "Å\u200dse", "a\u202eb", "\u2067Per", "\x1b[2J", "\ud800", "x" * 31],
)
def test_a_name_that_is_taken_too_long_or_steers_the_page_is_refused(other):
    with pytest.raises(BadName):
        checked_names(["Åse", other])


@pytest.mark.parametrize("name", ["Olsen", "Spiller 2", "spar dame", "Pause"])
def test_an_unusable_name_is_refused_when_said(name):
    (meaning,) = parse(f"jeg heter {name}").meanings
    assert isinstance(meaning, m.UnusableName)
    assert unusable(meaning.name) is unusable(name)


def test_an_unusable_name_is_not_listened_for():
    names = ("Pass", "Spiller 1", "Ola")
    assert parse("pass", names).meanings == (m.Plain.PASS,)
    assert parse("Pass begynner", names) is None
    assert parse("spiller 1 begynner", names).meanings == (m.Starts(1),)
    assert parse("Ola begynner", names).meanings == (m.Starts(3),)


@pytest.mark.parametrize(
    ("pair", "alike"),
    [
        *((pair, True) for pair in ("Ola Olav", "Anne Hanne", "Emma Ella", "Carina Karina")),
        *((pair, False) for pair in ("Ola Ingrid", "Mormor Morfar", "Mamma Pappa", "Per Pål")),
    ],
)
def test_names_one_sound_apart_are_alike(pair, alike):
    one, other = pair.split()
    assert sound_alike(one, other) == sound_alike(other, one) == alike


@pytest.mark.parametrize(
    ("said", "seats"),
    [
        ("det er ola sin tur", [1, 3]),
        ("olavs tur", [3, 1]),
        ("ingrid sin tur", [2]),
        ("spiller en sin tur", [1]),
    ],
)
def test_a_spoken_name_also_stands_for_one_that_sounds_like_it(said, seats):
    grammar = grammar_for(("Ola", "Ingrid", "Olav"))
    readings = with_names_alike(reading_of(said.split(), grammar), grammar)
    assert [reading.meanings for reading in readings] == [(m.SetTurn(seat),) for seat in seats]


def test_two_spellings_of_one_name_are_told_apart_when_typed_and_not_when_spoken():
    names = ("Kristian", "Christian")
    assert [parse(f"{name} vant", names).meanings for name in names] == [(m.Won(1),), (m.Won(2),)]
    readings = with_names_alike(parse("Kristian vant", names), grammar_for(names))
    assert [reading.meanings for reading in readings] == [(m.Won(1),), (m.Won(2),)]


def test_a_name_as_a_tail_leaves_one_reading():
    grammar = grammar_for(("Ola", "Olav"))
    assert len(with_names_alike(reading_of(["spar", "fem", "ola"], grammar), grammar)) == 1


@pytest.mark.slow
@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(st.text("aeiorsåNØé2 -'🦄李", max_size=12))
def test_any_name_is_refused_or_can_be_heard_and_leaves_the_cards_alone(name):
    assert [str(meaning.card) for meaning in parse("spar fem", [name]).meanings] == ["spar 5"]
    if name.strip() and not unusable(name):
        assert parse(f"{name} begynner", [name]).meanings == (m.Starts(1),)
        assert all(pronunciations(entry_for(word)) for word in grammar_for((name,)).seats[1])
