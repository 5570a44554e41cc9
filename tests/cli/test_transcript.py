import codecs
import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.base.errors import BadInput
from companion.events.inputs import Button, Heard, Ignored, Unclear
from companion.language.transcript import read_transcript

GAME = (
    "# Første spill\nkløver åtte\n\n@14.2 Spar fem, Olsen!  # på tide\n[knapp]\nhar du spar to?\n"
)


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return list(read_transcript(io.BufferedReader(io.BytesIO(data)), "game.txt", **options))


def test_lines_become_timed_events():
    events = read(GAME + "[ Uklart ].")
    assert [type(event) for event in events] == [Heard, Heard, Button, Ignored, Unclear]
    assert [event.t for event in events] == [0, 14.2, 17.2, 20.2, 23.2]
    assert [event.readings[0].text for event in events[:2]] == ["kløver åtte", "spar fem olsen"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", b""),
        ("utf-8", codecs.BOM_UTF8),
        ("utf-16-le", codecs.BOM_UTF16_LE),
        ("utf-16-be", codecs.BOM_UTF16_BE),
        ("utf-32-le", codecs.BOM_UTF32_LE),
        ("cp1252", b""),
    ],
)
def test_it_reads_the_same_however_it_was_saved(encoding, mark, line_end):
    assert read(mark + GAME.replace("\n", line_end).encode(encoding)) == read(GAME)


@pytest.mark.parametrize(
    "retyped",
    [
        unicodedata.normalize("NFD", GAME),
        GAME.upper(),
        GAME.replace(" ", "\u00a0"),
        GAME.replace("\n\n", "\n\u2003\u200b\n"),
        GAME.replace("\n", "\u2028"),
        GAME.replace("\n", "\n\t "),
        GAME.replace("@14.2 ", "@ 14,2: "),
        GAME.replace("@14.2 ", "@14.2s "),
        GAME + "\x1a",
        GAME.replace("åtte", "\x1b[1;31måtte\x1b[0m"),
        "#" * 50_000 + GAME,
    ],
    ids=range(11),
)
def test_it_reads_the_same_however_it_was_typed(retyped):
    assert read(retyped) == read(GAME)


@pytest.mark.parametrize(
    "time", ["@", "@snart", "@-3", "@nan", "@1:23", "@1e9", "@1.2.3", "@" + "9" * 20]
)
def test_a_wrong_time_is_refused_with_its_line(time):
    with pytest.raises(BadInput, match=r"game\.txt, line 2: .* is not a time"):
        read(f"spar ni\n{time} spar to")


def test_a_time_that_goes_backwards_is_kept_with_a_warning():
    warnings = []
    assert [event.t for event in read("@9 spar ni\n@4 spar to", warn=warnings.append)] == [9, 4]
    assert warnings == ["game.txt, line 2: @4 is before the line above, at 9 s."]


def test_a_voice_tag_labels_words_and_unclear_speech():
    events = read("@2 [stemme A] spar ni\n[Stemme a] [uklart]\n[stemme mor]: og spar to\nspar tre")
    assert [event.voice for event in events] == [(("A", 1),), (("A", 1),), (("MOR", 1),), ()]
    assert [event.readings[0].continues for event in events[2:]] == [True, False]


def test_names_are_understood():
    (event,) = read("det er Ingrid sin tur", names=lambda: ("Ola", "Ingrid"))
    assert event.readings[0].meanings[0].player == 2


@pytest.mark.parametrize("data", [b"RIFF$\0\0\0WAVEfmt \x10\0\0\0", GAME.encode("utf-16")[:-1]])
def test_what_is_not_whole_text_is_refused(data):
    with pytest.raises(BadInput, match=r"game\.txt: .*Save"):
        read(data)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.binary(max_size=40) | st.text("@0123.,e#[]\n\r sparniå", max_size=30))
def test_any_input_is_read_or_refused_by_name(data):
    try:
        assert all(0 <= event.t < 1e10 for event in read(data))
    except BadInput as error:
        assert str(error).startswith("game.txt")
