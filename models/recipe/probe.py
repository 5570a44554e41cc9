"""A quick score of a network on human Norwegian, for choosing between networks.

Eleven rank clips cannot rank two models, so the calibration half of the other words is also
scored, each word against the 24 next to it in the alphabet.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from companion.audio.recordings import read_whole
from companion.evaluation.manifest import TALK, read_manifest
from companion.hearing.interpreter import Models
from companion.hearing.second_opinion import SecondOpinion
from companion.language.lexicon import entries
from companion.language.phones import BLANK, PHONES, phones_of
from models.recipe import features, vosk_folder
from models.recipe.clips import Wave, trim
from models.recipe.kitchen import HALVES, Kitchen, half_of, levelled, with_pauses
from models.recipe.phonemiser import to_ipa

_GROUP = 25
_KITCHEN_DRAWS = 5
Network = Callable[[Wave], Tensor]


def networks(models: Models) -> dict[str, Network]:
    tdnn, second = vosk_folder.read(models.vosk).eval(), SecondOpinion(models.second_opinion)
    return {
        "Vosk": lambda wave: tdnn(features.kaldi_fbank(torch.from_numpy(wave)[None] * 32768))[0],
        "second opinion": lambda wave: torch.from_numpy(second.log_probs(wave)),
    }


@torch.no_grad()
def probe(network: Network, speech: Path) -> str:
    torch.set_num_threads(1)
    rows = [row for row in read_manifest(speech / "manifest.tsv") if row.language == "nb"]
    ranks = [row for row in rows if row.meaning.startswith("rank:")]
    others = [
        row
        for row in sorted(rows, key=lambda row: row.text)
        if row.meaning == TALK and half_of(row) == HALVES[0] and row.text.isalpha()
        if len(row.text) < 8
    ]
    groups = [others[start : start + _GROUP] for start in range(0, len(others), _GROUP)]
    kitchen = Kitchen(speech, HALVES[0])
    report = []
    for name, sets, draws in (("ranks", [ranks], _KITCHEN_DRAWS), ("words", groups, 1)):
        quiet, noisy = [], []
        for group in sets:
            choices = sorted({row.text for row in group})
            for row in group:
                wave = with_pauses([levelled(trim(read_whole(row.path)))], 0.25)
                quiet.append(_best(network(wave), choices) == row.text)
                noisy += [
                    _best(network(kitchen.heard(wave)), choices) == row.text for _ in range(draws)
                ]
        report.append(f"{name} quiet {sum(quiet)}/{len(quiet)} kitchen {sum(noisy)}/{len(noisy)}")
    return ", ".join(report)


def _best(log_probs: Tensor, words: Sequence[str]) -> str:
    spelt = [phones_of(entries()[w].ipa[0] if w in entries() else to_ipa(w, "nb")) for w in words]
    blank = log_probs[:, : PHONES.start].logsumexp(1, keepdim=True)
    frames = torch.cat([blank, log_probs[:, PHONES.start :]], 1)[:, None].expand(-1, len(words), -1)
    targets = torch.tensor([unit - BLANK for phones in spelt for unit in phones])
    lengths = torch.tensor([len(phones) for phones in spelt])
    durations = torch.full_like(lengths, len(frames))
    costs = functional.ctc_loss(frames, targets, durations, lengths, 0, "none")
    return words[int(np.argmin(costs.numpy()))]
