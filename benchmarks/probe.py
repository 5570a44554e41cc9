"""A quick score of a network on human Norwegian, for choosing between networks.

Eleven rank clips cannot rank two models, so the calibration half of the other words is also
scored, each word against the 24 next to it in the alphabet.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from benchmarks.sets.kitchen import Kitchen, levelled, with_pauses
from companion.audio.recordings import read_whole
from companion.clips.manifest import TALK, read_manifest
from companion.hearing.decoding.ctc import CtcNetwork
from companion.hearing.models import CTC_NETWORK, SHIPPED, VOSK
from companion.language.lexicon import entries
from companion.language.phones import BLANK, PHONES, phones_of
from models.recipe.augment import features
from models.recipe.data.clips import Wave, trim
from models.recipe.data.norwegian import HALVES, half_of
from models.recipe.data.phonemiser import to_ipa
from models.recipe.export import vosk_folder

_GROUP = 25
_KITCHEN_DRAWS = 5
Network = Callable[[Wave], Tensor]


def networks(models: Path) -> dict[str, Network]:
    tdnn, second = vosk_folder.read(models / VOSK).eval(), CtcNetwork(models / CTC_NETWORK)
    return {
        "Vosk": lambda wave: tdnn(features.kaldi_fbank(torch.from_numpy(wave)[None] * 32768))[0],
        "second opinion": lambda wave: torch.from_numpy(second.run(wave)[0]),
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="the folder of human test speech and noise")
    parser.add_argument("--models", type=Path, default=SHIPPED)
    args = parser.parse_args()
    for name, network in networks(args.models).items():
        print(f"{name}: {probe(network, args.speech)}", flush=True)


if __name__ == "__main__":
    main()
