"""What the networks are trained on: a GPU if there is one, and half precision where it is fast."""

import torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Half precision doubles the speed where the processor has it, and crawls elsewhere.
_FAST_BFLOAT16 = bool(
    torch.cuda.is_bf16_supported() if DEVICE == "cuda" else torch.cpu._is_avx512_bf16_supported()
)


def fastest_precision() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=_FAST_BFLOAT16)
