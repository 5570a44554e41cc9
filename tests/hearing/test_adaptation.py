import itertools

import numpy as np
import pytest

from companion.events.inputs import Heard, Unclear
from companion.hearing import adaptation
from tests.hearing.sounds import events, meanings, needs_espeak, new_recogniser, said, timeline
from tests.practice.families import VOICES, take


@pytest.mark.parametrize("seed", range(5))
def test_the_occupancy_is_that_of_every_path_counted_one_by_one(seed):
    rng, spelt, frames = np.random.default_rng(seed), [[0, 1], [2]], (5, 3)
    chances = rng.dirichlet(np.ones(5), sum(frames)).astype(np.float32)
    is_frame = np.arange(5) < np.array(frames)[:, None]
    found = np.split(adaptation._occupancy(chances, is_frame, spelt), [5])
    for units, own, shares in zip(spelt, np.split(chances, [5]), found, strict=True):
        expected = np.zeros_like(own)
        for path in itertools.product(range(5), repeat=len(own)):
            runs = [column for column, _ in itertools.groupby(path)]
            inner = runs[runs[0] == 4 : len(runs) - (runs[-1] == 4)]
            if [column for column in inner if column != 3] == units and 3 not in (
                inner[0],
                inner[-1],
            ):
                expected[range(len(own)), path] += own[range(len(own)), path].prod()
        assert shares == pytest.approx(expected / expected.sum(1, keepdims=True), abs=1e-4)


@pytest.mark.slow
@needs_espeak
def test_it_learns_from_corrections_alone_and_only_for_the_evening():
    recogniser = new_recogniser()
    for _ in range(3):
        assert meanings(recogniser, timeline(said("spar fem"))) == ["card:spar 5"]
    assert recogniser.builder.newest[1].layer is None

    def heard_right():
        takes = (take("spar åtte", VOICES[n % 4], 50 + n) for n in range(8))
        return sum(meanings(recogniser, wave) == ["card:spar 8"] for wave in takes)

    before = heard_right()
    for number in range(4):
        for event in events(recogniser, take("spar åtte", VOICES[number], number), Heard | Unclear):
            recogniser.learn(event.utterance, ("spar", "åtte"))
    assert heard_right() >= before + 3
    assert meanings(recogniser, timeline(said("spar fem"))) == ["card:spar 5"]
    recogniser.feed(timeline(), 4 * 3600)
    assert recogniser.builder.newest[1].layer is None


def test_a_correction_is_run_through_the_network_only_once(monkeypatch):
    builder, runs = new_recogniser().builder, []
    frames = builder.network.frames
    monkeypatch.setattr(builder.network, "frames", lambda x: runs.append(x) or frames(x))
    for number, text in enumerate(["spar fem", "ruter ti", "spar åtte"]):
        builder.correct(number, tuple(text.split()), timeline(said(text)))
    assert len(runs) == 3
    assert builder.newest[1].layer.examples.keys() == {"spar", "fem", "ruter", "ti", "åtte"}
