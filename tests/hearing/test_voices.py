import itertools
from collections import Counter, defaultdict

import numpy as np
import pytest

from companion.audio.recordings import read_whole
from companion.base.samples import RATE
from companion.hearing.models import SHIPPED, SPEAKER_NETWORK
from companion.hearing.speakers.diarisation import MOST_LABELS, Clusters, Diariser
from companion.hearing.speakers.embeddings import SIZE, SpeakerEncoder
from tests.hearing.sounds import CLIPS, in_kitchen, levelled, said

FAMILY = ("bf_emma", "am_michael", "af_sky", "hf_beta")
ENCODER = SpeakerEncoder(SHIPPED / SPEAKER_NETWORK)


def rounds(voices, count, rng):
    clips = {voice: sorted((CLIPS / voice).glob("*.opus")) for voice in voices}
    for number, voice in itertools.product(range(count), voices):
        clip = clips[voice][number % len(clips[voice])]
        yield voice, in_kitchen(levelled(read_whole(clip)), rng)


def strangers(rng, count):
    prints = rng.standard_normal((count, SIZE)).astype(np.float32)
    return prints / np.linalg.norm(prints, axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(3))
def test_a_family_in_a_loud_kitchen_is_learned_with_no_enrolment(seed):
    voices, speakers = Diariser(ENCODER), defaultdict(Counter)
    for speaker, sound in rounds(FAMILY, 8, np.random.default_rng(seed)):
        speakers[voices.identify(sound)[0][0]][speaker] += 1
    assert sum(max(counts.values()) for counts in speakers.values()) >= 26  # of 32
    assert len(speakers) <= 2 * len(FAMILY)


def test_a_print_tells_the_voice_whatever_the_words_and_the_microphones_gain():
    prints = {
        voice: [
            ENCODER.embed(read_whole(clip) * gain)
            for clip, gain in zip(sorted((CLIPS / voice).glob("*.opus")), [0.01, 10], strict=False)
        ]
        for voice in FAMILY
    }
    for voice, (faint, _) in prints.items():
        assert max(prints, key=lambda other: faint @ prints[other][1]) == voice


@pytest.mark.parametrize(
    "sound",
    [np.zeros(0), np.arange(100), np.zeros(RATE), np.ones(RATE), np.full(RATE, np.nan)],
    ids=["nothing", "a click", "silence", "a stuck microphone", "not numbers"],
)
def test_what_is_no_voice_gets_no_label_and_is_not_learned(sound):
    voices = Diariser(ENCODER)
    assert voices.identify(sound.astype(np.float32)) == ()
    assert voices.identify(said("spar fem")) == Diariser(ENCODER).identify(said("spar fem"))


def test_a_forgotten_voice_is_new_again_under_another_label():
    voices = Diariser(ENCODER)
    before = voices.identify(said("spar fem"))[0][0]
    assert voices.identify(said("jeg trekker") / 2)[0][0] == before
    voices.forget()
    ((after, chance),) = voices.identify(said("spar fem"))
    assert after != before
    assert chance == 1


def test_a_stream_of_strangers_does_not_push_out_those_who_play():
    rng, clusters = np.random.default_rng(0), Clusters()
    players, labels = strangers(rng, 3), defaultdict(set)
    for stranger in strangers(rng, 150):
        for seat, voice_print in enumerate([*players, stranger]):
            voice = clusters.add(voice_print, 1.0)
            chances = [chance for _, chance in voice]
            assert chances == sorted(chances, reverse=True)
            assert 0 < sum(chances) <= 1 + 1e-6
            assert len(voice) <= MOST_LABELS
            labels[seat].add(voice[0][0])
    assert [len(labels[seat]) for seat in range(3)] == [1, 1, 1]
    assert len(labels[3]) > MOST_LABELS
