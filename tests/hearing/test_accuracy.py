"""A quick, seeded part of the evaluation. The floors are a little under today's figures."""

import zlib

import numpy as np
import pytest

from companion.audio.recordings import read_whole
from companion.clips.manifest import NOISE, TALK, read_manifest
from companion.events.meanings import Asked
from companion.rules.cards import Suit
from tests.hearing.sounds import (
    CLIPS,
    SHARED_SPEECH,
    in_kitchen,
    levelled,
    meanings,
    needs_shared_speech,
    said,
    timeline,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def rows():
    return [row for row in read_manifest(SHARED_SPEECH / "manifest.tsv") if row.language != "sv"]


def ranks(rows):
    return [row for row in rows if row.meaning.startswith("rank:")]


def report_half(rows, meaning):
    return [r for r in rows if r.meaning == meaning and zlib.crc32(r.path.name.encode()) % 2]


def test_synthetic_announcements_that_nothing_was_tuned_on(recogniser):
    """Ten voices in a loud kitchen, with one line in five worded loosely."""
    rng, rows = np.random.default_rng(1), read_manifest(CLIPS.with_name("untuned") / "manifest.tsv")
    waves = (in_kitchen(timeline(levelled(read_whole(row.path))), rng) for row in rows)
    right = sum(
        meanings(recogniser, wave) == row.expected for row, wave in zip(rows, waves, strict=True)
    )
    assert len(rows) == 100
    assert right >= (86 if recogniser.second_opinion else 65)


@needs_shared_speech
def test_human_ranks_when_asked(recogniser, rows):
    right = [
        meanings(recogniser, read_whole(r.path), Asked.RANK) == [r.meaning] for r in ranks(rows)
    ]
    assert len(right) == 11
    assert sum(right) >= 10


@needs_shared_speech
def test_cards_with_a_human_rank_in_the_kitchen(recogniser, rows):
    rng = np.random.default_rng(2)
    dishes = read_whole(SHARED_SPEECH / "noise/doing-the-dishes.opus")
    right = wrong = 0
    for row in ranks(rows):
        for suit, voice in zip(Suit, ["af_bella", "im_nicola"] * 2, strict=True):
            wave = timeline(said(suit, voice), 0.05, levelled(read_whole(row.path)))
            heard = meanings(recogniser, in_kitchen(wave, rng, dishes))
            wanted = [f"card:{suit} {row.meaning.removeprefix('rank:')}"]
            right += heard == wanted
            wrong += heard not in (wanted, [])
    assert right >= (33 if recogniser.second_opinion else 25)
    assert wrong <= (2 if recogniser.second_opinion else 5)


@needs_shared_speech
def test_other_norwegian_words_are_seldom_moves(recogniser, rows):
    words = report_half(rows, TALK)[::3]
    taken = [row.text for row in words if meanings(recogniser, read_whole(row.path))]
    assert len(taken) <= 0.02 * len(words), taken


@needs_shared_speech
def test_noise_is_never_a_move(recogniser, rows):
    noises = report_half(rows, NOISE)
    assert [row.text for row in noises if meanings(recogniser, read_whole(row.path))] == []
