"""The device's own sentences, as a microphone hears them: at once, late, in a room or never."""

import numpy as np
import pytest

from benchmarks import quick_answers
from companion.base.samples import RATE
from companion.events.inputs import Heard
from tests.hearing.sounds import (
    events,
    in_kitchen,
    meanings,
    needs_espeak,
    new_recogniser,
    said,
    timeline,
)

pytestmark = pytest.mark.slow

BEGINS = 0.6
SENTENCE = "hvem la hjerter dame, ruter ti"


def sentence():
    pause = np.zeros(RATE // 3, np.float32)
    return np.r_[said("hvem la hjerter dame", "im_nicola"), pause, said("ruter ti", "im_nicola")]


def sound(recogniser, own, text, delay, gain=0.7):
    recogniser.echo.speaks(BEGINS, BEGINS + len(own) / RATE, text, own)
    return timeline(delay, own * gain, 2.5)


@pytest.mark.parametrize("delay", [0.0, 0.3, 0.9])
@pytest.mark.parametrize("text", ["spar fem", "olsen", "ruter ti"])
def test_its_own_words_are_never_heard(recogniser, text, delay):
    assert events(recogniser, sound(recogniser, said(text), text, delay), Heard) == []


@pytest.mark.parametrize("delay", [0.05, 0.9])
def test_nor_is_the_end_of_its_sentence_through_a_room_and_a_poor_loudspeaker(recogniser, delay):
    distorted = np.tanh(sound(recogniser, sentence(), SENTENCE, delay) * 20) / 15
    assert events(recogniser, in_kitchen(distorted, np.random.default_rng(0)), Heard) == []


@pytest.mark.parametrize(("delay", "gain"), [(0.0, 0.7), (0.9, 0.7), (0.0, 0.0)])
@pytest.mark.parametrize("after", [-0.25, 0.2])
def test_a_card_on_the_heels_of_its_sentence_is_heard(recogniser, after, delay, gain):
    own, card = sentence(), said("spar fem")
    wave = sound(recogniser, own, SENTENCE, delay, gain)
    wave[int((BEGINS + after) * RATE) + len(own) :][: len(card)] += card
    assert meanings(recogniser, wave) == ["card:spar 5"]


def test_a_player_may_repeat_the_card_that_it_named(recogniser):
    own, card = sentence(), said("ruter ti")
    wave = sound(recogniser, own, SENTENCE, 0.05)
    wave[int((BEGINS + 0.4) * RATE) + len(own) :][: len(card)] += card
    assert [heard.readings[0].text for heard in events(recogniser, wave, Heard)] == ["ruter ti"]


def test_a_sentence_that_was_cut_short_no_longer_explains_anything(recogniser):
    own = sentence()
    recogniser.echo.speaks(0, len(own) / RATE, SENTENCE, own)
    recogniser.echo.stops(0.1)
    assert meanings(recogniser, timeline(1.0, said("ruter ti"))) == ["card:ruter 10"]


@needs_espeak
@pytest.mark.parametrize("loudspeaker", quick_answers.LOUDSPEAKERS)
@pytest.mark.parametrize("after", [-0.3, 0.1])
@pytest.mark.parametrize("robots", ["spar seks", "ruter fem"])
def test_a_card_that_shares_a_word_with_the_robots_is_heard_alone(robots, after, loudspeaker):
    text, random = f"Jeg legger {robots}.", np.random.default_rng(0)
    heard = quick_answers.heard(
        new_recogniser(), text, loudspeaker, random, said("spar fem"), after
    )
    assert heard == ["card:spar 5"]


@needs_espeak
@pytest.mark.parametrize("loudspeaker", ["clean", "distorted"])
def test_the_twin_of_the_robots_card_is_heard_once_and_only_from_a_player(loudspeaker):
    def heard(*answer):
        text, random = "Jeg legger spar fem.", np.random.default_rng(0)
        return quick_answers.heard(new_recogniser(), text, loudspeaker, random, *answer)

    assert heard() == []
    assert heard(said("spar fem"), 0.1) == ["card:spar 5"]
    assert heard(said("har du spar fem"), -0.5) == []
