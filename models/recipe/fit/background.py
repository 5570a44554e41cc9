"""Frames of other speech and noise, which a taught layer learns to leave alone."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from companion.hearing.decoding.ctc import CtcNetwork
from companion.language.phones import SILENCE
from companion.practice.prompts import PRACTISED_WORDS
from models.recipe.augment.scenes import Scenes
from models.recipe.data.clips import Clip
from models.recipe.data.norwegian import LONGEST_TALK

_CLIPS = 500  # of each kind
_SPEECH_FRAMES = 2600
_NOISE_FRAMES = 400


def write(network: CtcNetwork, scenes: Scenes, lines: Sequence[Clip], path: Path) -> None:
    """`lines` are synthetic, each with its text after the first slash of its source."""
    rng, rooms = random.Random(0), np.random.default_rng(0)
    human = [clip for clip in scenes.clips if len(clip.samples) < LONGEST_TALK]
    unpractised = [c for c in lines if PRACTISED_WORDS.isdisjoint(c.text.split())]
    heard = [
        network.frames(scenes.alone(clip, rooms).wave / np.float32(32768))
        for clips in (human, unpractised)
        for clip in rng.sample(clips, min(_CLIPS, len(clips)))
    ]
    log_probs = np.concatenate([each.log_probs for each in heard])
    embeddings = np.concatenate([each.embeddings for each in heard])
    is_speech = log_probs[:, SILENCE] < np.log(0.5)
    speech, noise = (rooms.permutation(np.flatnonzero(mask)) for mask in (is_speech, ~is_speech))
    kept = np.concatenate([speech[:_SPEECH_FRAMES], noise[:_NOISE_FRAMES]])
    np.savez_compressed(
        path, log_probs=log_probs[kept].astype(np.float16), embeddings=embeddings[kept]
    )
