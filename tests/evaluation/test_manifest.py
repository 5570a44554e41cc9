import unicodedata
from pathlib import Path

import pytest

from companion.base.errors import BadInput
from companion.clips.manifest import Row, append_rows, read_manifest
from companion.evaluation.figures import HourlyRate, Share
from companion.events.labels import labels
from companion.events.meanings import Asked
from companion.language.parser import parse

# What the first release of `olsen record` writes. It must stay readable.
VERSION_1 = (
    "path\ttext\tmeaning\tspeaker\tlanguage\tkind\tsource\tlicence\tstart\tend\tversion\n"
    "a.flac\tkløver åtte, Olsen\tcard:kløver 8, call\tÅse\tnb\thuman\tolsen record\t-\t\t\t1\n"
)


@pytest.fixture
def manifest(tmp_path):
    (tmp_path / "a.flac").touch()
    return tmp_path / "manifest.tsv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ["\t", ";"])
def test_version_1_opens_however_a_spreadsheet_saved_it(manifest, encoding, delimiter):
    text = VERSION_1.replace("\t", delimiter).replace("\n", "\r\n")
    manifest.write_bytes(text.encode(encoding))
    (row,) = read_manifest(manifest)
    assert (row.expected, row.speaker) == (["card:kløver 8", "call"], "Åse")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("a.flac", "b.flac", "no recording .*b.flac"),
        ("card:", "crad:", "nearest kind is 'card'"),
        ("kløver 8", "kløver 14", "is no card"),
        ("\t\t\t1", "\t\t\t2", "version 2 is newer"),
        ("\t\t\t1", "\t1.5\t\t1", "give both or neither"),
        ("\t\t\t1", "\t1:05\t1:07\t1", "start cannot be '1:05'; write a number"),
        ("\t\t\t1", "\t1\tinf\t1", "end cannot be 'inf'"),
    ],
)
def test_a_wrong_row_is_named_by_its_line(manifest, old, new, cause):
    manifest.write_text(VERSION_1.replace(old, new), encoding="utf-8")
    with pytest.raises(BadInput, match=f"line 2: .*{cause}"):
        read_manifest(manifest)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\t\t\t1", "\tn/a\tN/A\t1"),
        ("\t\t\t1", "\t-\tNaN\t#N/A"),
        ("\t\t\t1", "\t\t\t1,0"),
        ("nb\thuman", "NB\tHuman"),
        ("card:kløver 8, call", "Card: Kløver\xa08,CALL"),
        ("Åse", unicodedata.normalize("NFD", "Åse")),
        ("a.flac", "A.FLAC"),
    ],
)
def test_a_row_reads_the_same_however_it_was_typed(manifest, old, new):
    manifest.write_text(VERSION_1, encoding="utf-8")
    clean = read_manifest(manifest)
    manifest.write_text(VERSION_1.replace(old, new), encoding="utf-8")
    assert read_manifest(manifest) == clean


@pytest.mark.parametrize(("on_disk", "typed"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_path_is_found_as_macos_spells_it(manifest, on_disk, typed):
    clip = manifest.parent / unicodedata.normalize(on_disk, "pål/spar-åtte.flac")
    clip.parent.mkdir()
    clip.touch()
    text = VERSION_1.replace("a.flac", unicodedata.normalize(typed, "pål/spar-åtte.flac"))
    manifest.write_text(text, encoding="utf-8")
    assert read_manifest(manifest)[0].path == clip


def test_a_name_is_expected_as_it_is_heard(manifest):
    manifest.write_text("path\tmeaning\na.flac\tname:INGRID")
    assert read_manifest(manifest)[0].expected == labels(parse("jeg heter ingrid").meanings)


def test_a_stray_quotation_mark_does_not_swallow_rows(manifest):
    manifest.write_text('path\tmeaning\ttext\tkind\na.flac\tcall\t"Olsen\thuman\na.flac\tpass\n')
    with pytest.raises(BadInput, match="quotation mark"):
        read_manifest(manifest)


def test_a_file_with_no_header_is_refused(manifest):
    manifest.write_text("spar fem\n")
    with pytest.raises(BadInput, match="lists no recordings"):
        read_manifest(manifest)


def test_appending_keeps_the_users_own_columns_and_comments(manifest):
    mine = "# ours\nmeaning;age;path\ncall;7;a.flac\n"
    manifest.write_text(mine)
    append_rows(manifest, [Row(manifest.parent / "a.flac", "pass", "pass")])
    assert manifest.read_text() == mine + "pass;;a.flac\n"


@pytest.mark.parametrize(
    ("text", "meaning", "expected", "asked"),
    [
        ("fem", "rank:5", ["rank:5"], Asked.RANK),
        ("ruter", "suit:ruter", ["suit:ruter"], Asked.SUIT),
        ("vrir til ruter", "suit:ruter", ["suit:ruter"], None),
        ("angre", "word:angre", ["undo"], None),
        ("en", "word:en", [], None),
        ("bil", "other", [], None),
    ],
)
def test_a_row_says_what_should_be_heard(text, meaning, expected, asked):
    row = Row(Path(), text, meaning)
    assert (row.expected, row.asked) == (expected, asked)


def test_intervals_match_the_tables():
    assert Share(10, 11).interval == pytest.approx((0.623, 0.984), abs=0.001)
    assert HourlyRate(3, 1).interval == pytest.approx((0.62, 8.77), abs=0.03)
    assert HourlyRate(0, 2).interval == pytest.approx((0, 1.84), abs=0.02)
