import random

import pytest

pytest.importorskip("torch", reason="the recipe extra is not installed")

from companion.hearing.fusion import cards_in
from companion.hearing.lexicon import Lexicon
from companion.language.parser import parse
from companion.language.phones import phones_of
from models.recipe.data import stand_ins
from models.recipe.data.clips import Clip, to_pcm
from models.recipe.data.phonemiser import to_ipa
from tests.hearing.sounds import needs_espeak, said

pytestmark = needs_espeak
WORDS = """bil båt hus sol måne katt hund fisk brød melk skole vindu sommer blomst
    tog fjell skog eple stol lampe gaffel genser elv strand kake pølse sykkel vinter gris hest
    ball nese spar fem""".split()


def clips(words):
    return [Clip(to_pcm(said("fem")), (), f"norwegian/{word}") for word in words]


def test_each_word_gets_a_stand_in_of_its_own_that_is_no_game_word():
    chosen = stand_ins.choose(clips(WORDS), random.Random(0))
    sources = {clip.source for clip in chosen.values()}
    assert len(sources) == len(chosen) > 4 + 13
    assert not sources & {"norwegian/spar", "norwegian/fem"}


def test_announcements_hold_every_rank_and_the_talk_beside_them_means_nothing():
    words, rng = clips(WORDS), random.Random(0)
    chosen = stand_ins.choose(words, rng)
    readings = [parse(c.source.partition("/")[2]) for c in stand_ins.announcements(chosen, rng)]
    assert len({lay.card.rank for reading in readings for lay in cards_in(reading)}) == 13
    talk = [parse(c.source.partition("/")[2]) for c in stand_ins.talk(words, chosen, rng)]
    assert talk == [None] * 13


def test_too_few_words_give_no_stand_ins():
    assert stand_ins.choose(clips(WORDS[:5]), random.Random(0)) == {}


def test_a_word_sounds_like_its_stand_in_alone():
    (clip,) = clips(["katt"])
    sounds = stand_ins.lexicon({"spar": clip}).sounds("spar")
    assert phones_of(to_ipa("katt", "nb")) in sounds
    assert sounds.keys().isdisjoint(Lexicon().sounds("spar"))
