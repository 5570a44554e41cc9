"""Multiply-adds for one card in each network, beside the whole of Whisper-base's encoder."""

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from companion.base.samples import RATE
from companion.hearing.frontend import vad
from companion.hearing.frontend.mel import log_mel
from companion.hearing.models import CTC_NETWORK, SHIPPED
from companion.hearing.speakers import embeddings
from models.recipe.augment.features import KALDI_BANDS
from models.recipe.export import whisper_onnx
from models.recipe.networks import speaker_network, vad_network, whisper
from models.recipe.networks.tdnn import Tdnn

_CARD_S = 1.5  # with the sound just before and after it
_BASE_WIDTH, _BASE_DEPTH = 512, 6


def multiply_adds(network: torch.nn.Module, *given: torch.Tensor) -> int:
    with torch.no_grad(), FlopCounterMode(display=False) as counter:
        network.eval()(*(each[None] for each in given))
    return int(counter.get_total_flops()) // 2


def whisper_base(mel: torch.Tensor) -> int:
    """Ours halves the frames after its first layer, and Whisper's own does not."""
    first = whisper.Encoder(mel.shape[1], _BASE_WIDTH, 1)
    a_layer = multiply_adds(first.layers[0], torch.zeros(len(mel) // 2, _BASE_WIDTH))
    return multiply_adds(first, mel) + (_BASE_DEPTH - 1) * a_layer


def main() -> None:
    card = np.sin(np.arange(int(_CARD_S * RATE), dtype=np.float32))
    second = whisper.PhoneWhisper(whisper_onnx.read(SHIPPED / CTC_NETWORK))
    mel = torch.tensor(log_mel(card, second.bands))
    voice = torch.tensor(embeddings.features(card))
    chunks = torch.zeros(len(card) // vad.CHUNK, vad.FRAMES, vad.BANDS)
    counts = {
        "The VAD": multiply_adds(vad_network.Network(), chunks, torch.zeros(vad.STATE + 1)),
        "Vosk's network": multiply_adds(Tdnn(), torch.zeros(len(mel), KALDI_BANDS)),
        "The second opinion": multiply_adds(second, mel),
        "The voice print": multiply_adds(speaker_network.Network(), voice),
    }
    peer = whisper_base(mel)
    for name, count in counts.items():
        print(f"{name:24}{count / 1e6:6.0f} million, {count / peer:.2f} of Whisper-base's")
    print(f"{'Whisper-base':24}{peer / 1e6:6.0f} million")


if __name__ == "__main__":
    main()
