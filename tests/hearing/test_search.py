"""The search on made-up phone probabilities."""

import numpy as np
import pytest

from companion.hearing.decoding import search as search_module
from companion.hearing.decoding.ctc import smoothed
from companion.hearing.decoding.search import Search
from companion.hearing.lexicon import Lexicon
from companion.language.grammar import Grammar
from companion.language.phones import BLANK, UNITS


def heard(*frames, stray=1e-5):
    """Each frame holds phones that are equally likely, and has a blank after it."""
    odds = np.full((2 * len(frames), len(UNITS)), stray, np.float32)
    odds[1::2, BLANK] = 1
    for row, phones in zip(odds[::2], frames, strict=True):
        row[[UNITS.index(phone) for phone in phones]] = 1
    return smoothed(np.log(odds / odds.sum(axis=1, keepdims=True)))


@pytest.fixture
def search():
    return Search(Grammar(), Lexicon().sounds)


def test_of_two_phones_that_fit_alike_the_rarer_is_believed(search):
    margins = search.nbest(heard(*"spart", "iu")).margins
    assert margins["spar", "to"] > margins["spar", "ti"] + 0.3


def test_entropy_rises_as_the_phones_drown(search):
    entropies = [search.nbest(heard(*"sparfem", stray=x)).entropy for x in (1e-5, 1e-3, 3e-2)]
    assert entropies == sorted(set(entropies))


def test_forgetting_its_places_changes_no_result(search, monkeypatch):
    sound = heard(*"jelegersparfem", stray=1e-3)
    first, remembered = search.nbest(sound), search.nbest(sound)
    monkeypatch.setattr(search_module, "_MOST_PLACES", 0)
    assert ("jeg", "legger", "spar", "fem") in first.margins
    assert first == remembered == search.nbest(sound)


@pytest.mark.parametrize(
    ("phones", "goes_on"), [("sparo", True), ("sparote", False), ("sparsek", False)]
)
def test_speech_goes_on_after_the_first_half_of_another_word(search, phones, goes_on):
    """A "seks" that lost its end is no reason to wait, since it would still be "seks"."""
    sound, pause = heard(*phones, stray=1e-3), heard(*[["<silence>"]] * 4)
    assert search.nbest(np.concatenate([sound, pause])).goes_on is goes_on


def test_a_roll_call_and_play_leave_no_trace_in_each_other():
    search, name = (
        Search(Grammar(roll_call=True), Lexicon().sounds),
        heard(*"jeheteriŋri", stray=1e-3),
    )
    in_play, at_roll_call = search.nbest(name), search.nbest(name, roll_call=True)
    assert ("jeg", "heter", "ingrid") in at_roll_call.margins.keys() - in_play.margins.keys()
    assert search.nbest(name) == in_play


def test_the_length_of_a_pause_changes_neither_a_margin_nor_the_work(search, monkeypatch):
    advance, frames = search._advance, []
    monkeypatch.setattr(search, "_advance", lambda *given: frames.append(1) or advance(*given))

    def searched(pause_frames):
        pause, frames[:] = heard(*[["<silence>"]] * pause_frames), []
        sound = np.concatenate([pause, heard(*"spar"), pause, heard(*"fem"), pause])
        return search.nbest(sound).margins, len(frames)

    (short, short_work), (long, long_work) = searched(2), searched(20)
    assert max(short, key=short.get) == ("spar", "fem")
    assert long == pytest.approx(short)
    assert long_work == short_work
