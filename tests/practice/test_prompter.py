import numpy as np
import pytest
import soxr

from companion.base.samples import RATE
from companion.language.parser import parse
from companion.practice.prompter import Prompter
from companion.voice import espeak
from tests.hearing.sounds import needs_espeak, new_recogniser
from tests.practice.families import VOICES, take


@needs_espeak
@pytest.mark.parametrize("text", ["spar fem", "trekker"])
def test_an_answer_that_sounds_like_the_prompt_is_kept_whole(text):
    """The loudspeaker cancels its own sound, so the only match for the prompt is the answer."""
    recogniser, sentence = new_recogniser(), f"Ola, si {text}."
    sound = espeak.synthesise(sentence, "nb")
    own = soxr.resample(sound.pcm / np.float32(32768), sound.rate, RATE)
    recogniser.echo.speaks(0, len(own) / RATE, sentence, own)
    answer = take(text, VOICES[0], 2 if text == "trekker" else 6)
    heard = np.pad(answer, (len(own) + RATE // 2, 10 * RATE))
    blocks = ((at / RATE, heard[at : at + 480]) for at in range(0, len(heard), 480))
    kept = Prompter(recogniser, blocks).take(parse(text))
    assert kept and kept.span.seconds > len(answer) / RATE - 1.1
    assert kept.span.start < len(own) / RATE + 1
