from math import inf

import numpy as np

from companion.base.span import Span
from companion.hearing import segmentation
from companion.hearing.decoding.nbest import NBest, NBests
from companion.hearing.frontend.buffer import SoundBuffer
from companion.hearing.frontend.echo import EchoCanceller
from companion.hearing.fusion import TALK, Decision, Posterior
from companion.hearing.segmentation import Recognition, Segment, Segmenter
from companion.language.parser import parse

VOSK = NBest({}, -8)


def read_as(text, log_odds):
    decision = Decision.TAKE if log_odds >= 0 else Decision.UNCLEAR
    return Posterior(decision, (parse(text),), log_odds)


def heard(start, end, posterior, **more):
    return Recognition(Segment(0, Span(start, end)), posterior, **more)


def test_the_next_utterance_in_the_context_of_a_noise_is_left_to_its_own_turn():
    noise, draw = Segment(0, Span(1.0, 1.4), offset=0.8), read_as("trekker", 3)
    assert segmentation.recognition(noise, draw, NBests(VOSK, voiced=Span(0.9, 1.3))).is_talk
    assert not segmentation.recognition(noise, draw, NBests(VOSK, voiced=Span(0.2, 0.6))).is_talk


def test_a_cry_before_a_taught_word_is_not_its_start():
    nbests = NBests(VOSK, voiced=Span(0, 2), onsets={"trekker": 1.2, "pass": 0.5})
    found = segmentation.recognition(Segment(0, Span(0, 2)), read_as("trekker", 3), nbests)
    assert found.span == (1.2, 2)


def test_a_lone_suit_is_read_again_with_what_follows_it():
    sound = SoundBuffer()
    segmenter = Segmenter(sound, EchoCanceller(sound), None)
    suit = Posterior(Decision.IGNORE, (parse("ruter"),), -1)
    segment, nbests = Segment(0, Span(0.3, 0.8), streamed=VOSK), NBests(VOSK, voiced=Span(0.3, 0.8))
    assert not list(segmenter.settle((segmentation.recognition(segment, suit, nbests),)))
    sound.add(np.zeros(32000, np.float32))
    ((again,),) = segmenter.endpoint(None, is_in_speech=False).proposals
    assert again.offset + len(again.samples) / 16000 > 1.7


def test_a_card_is_not_lost_to_an_unclear_join_with_what_follows():
    sound = SoundBuffer()
    segmenter = Segmenter(sound, EchoCanceller(sound), None)
    card = heard(0, 1, read_as("kløver ti", 2), is_cut_short=True)
    joined = heard(0, 2, Posterior(Decision.UNCLEAR, (parse("kløver ti olsen"),), -inf, True))
    told = [*segmenter.settle((card,)), *segmenter.settle((joined,)), *segmenter.release()]
    assert [(x.span, x.posterior.maybe_call) for x in told] == [((0, 1), False), ((1, 2), True)]


def test_a_clatter_is_split_from_a_move_only_where_the_whole_nearly_was_that_move():
    parts = heard(0, 0.3, TALK), heard(0.3, 1, read_as("spar dame", 4))
    nearly, other = ((heard(0, 1, read_as(text, -1)),) for text in ("spar dame", "spar ni"))
    assert segmentation.better(nearly, parts) is parts
    assert segmentation.better(other, parts) is other
    assert segmentation.better(talk := (heard(0, 1, TALK),), parts) is talk
