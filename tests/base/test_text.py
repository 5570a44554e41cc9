import io
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.base.errors import BadInput
from companion.base.text import LONGEST_PIECE, decode, read_lines

SAVED = [
    *((name, mark) for name in ("utf-8", "utf-16-le", "utf-16-be") for mark in ("", "\ufeff")),
    *((name, mark) for name in ("utf-32-le", "utf-32-be") for mark in ("", "\ufeff")),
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
    "data", [b"RIFF$\0\0\0WAVEfmt \x10\0\0\0", "spar åtte\n".encode("utf-16")[:-1]]
)
def test_what_is_not_whole_text_is_refused(data):
    with pytest.raises(BadInput, match=r"a\.txt: this is not text"):
        decode(data, "a.txt")


def test_an_endless_line_is_refused():
    with pytest.raises(BadInput, match="over 20 MB"):
        list(read_lines(io.BytesIO(b"a" * (LONGEST_PIECE + 1)), "a.txt"))
