import io
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.base.errors import BadInput
from companion.base.text import LONGEST_PIECE, decode, read_lines

SAVED = [
    *((f"utf-{kind}", "\ufeff") for kind in ("8", "16-le", "16-be", "32-le", "32-be")),
    ("utf-8", ""),
    ("cp1252", ""),
]
LINES = [
    "kløver åtte",
    "SPAR ÅTTE",
    "æ tar hjerter to",
    'names = [“Åse”, «Bjørn», "Máret"]',
    "spar\xa0ni – vær så god…",
    "ja",
    "",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.lists(st.sampled_from(LINES), min_size=1, max_size=6),
    st.sampled_from(SAVED),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_it_reads_the_same_however_it_was_saved(more, saved, end):
    encoding, mark = saved
    lines = ["spar ni", *more]
    text = end.join(lines) + end
    data = (mark + text).encode(encoding)
    assert decode(data, "a.txt") == text
    assert list(read_lines(io.BytesIO(data), "a.txt")) == lines


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.sampled_from(["Åse", "kløver ni", '<?xml version="1.0" encoding="koi8-r"?>ø']),
    st.text(st.characters(codec="utf-8", min_codepoint=1), max_size=4) | st.sampled_from("♠\u200e"),
)
def test_valid_utf_8_is_always_read_as_utf_8(words, signs):
    assert decode(f"{words}{signs}".encode(), "a.txt") == words + signs


@pytest.mark.parametrize(("encoding", "mark"), SAVED)
def test_an_empty_file_is_no_text(encoding, mark):
    assert decode(mark.encode(encoding), "a.txt") == ""


@pytest.mark.parametrize(("encoding", "mark"), SAVED)
def test_a_pipe_is_read_as_it_comes(encoding, mark):
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as source, os.fdopen(writer, "wb", 0) as sink:
        lines = read_lines(source, "the pipe")
        for line in LINES:
            sink.write(f"{mark}{line}\n".encode(encoding))
            assert next(lines) == line
            mark = ""


@pytest.mark.parametrize(
    "data",
    [
        b"RIFF$\0\0\0WAVEfmt \x10\0\0\0",
        bytes(range(1, 256)),
        "spar åtte\n".encode("utf-16")[:-1],
        "spar åtte\n".encode("utf-16-le"),
        "kløver å".encode("utf-8-sig")[:-1],
        "SPAR ÅTTE, KLØVER TO".encode("cp850"),
    ],
    ids=range(6),
)
def test_what_is_not_whole_text_in_a_known_encoding_is_refused(data, caplog):
    with pytest.raises(BadInput, match=r"a\.txt: this is not text"):
        decode(data, "a.txt")
    assert not caplog.records


def test_an_endless_line_is_refused():
    with pytest.raises(BadInput, match="over 20 MB"):
        list(read_lines(io.BytesIO(b"a" * (LONGEST_PIECE + 1)), "a.txt"))
