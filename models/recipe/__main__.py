"""The recipe's stages. Each keeps its results in the work folder and goes on where it stopped."""

import argparse
import sys
from pathlib import Path

from companion.base.errors import OlsenError
from companion.hearing.decoding.graph import write_graph
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import VOSK
from companion.language.grammar import Grammar

_PROJECT = Path(__file__).resolve().parents[2]
_VAD_STEPS = 5000
_STAGES = {
    "all": "the next four, in order",
    "prepare": "fetch the sources, and make the speech",
    "train": "train the four networks",
    "export": "write them to --out as the device loads them",
    "fit": "fit the fusion's weights, and write the manifest",
    "graph": "rebuild only the decoding graph, after a change to the phrases or the lexicon",
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m models.recipe",
        epilog="\n".join(f"{name:9}{summary}" for name, summary in _STAGES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("stage", nargs="?", choices=_STAGES, default="all")
    add("--work", type=Path, default=_PROJECT / "build/recipe")
    add("--out", type=Path, default=_PROJECT / "models")
    add("--corpus", dest="corpora", type=Path, action="append", default=[], help="open speech")
    add("--recordings", type=Path, action="append", default=[], help="a manifest to train on too")
    add("--speech", type=Path, help="the folder of human test speech and noise")
    add("--families", type=Path, help="a folder of people who say the same words many times")
    add("--encoder", type=Path, help="a folder with a Whisper model (default: most of base)")
    add("--start", type=Path, help="a folder of models to go on training")
    add("--vosk-steps", type=int, default=18000)
    add("--head-steps", type=int, default=7000, help="for the second opinion")
    add("--voice-steps", type=int, default=6000, help="for the voice print")
    add("--vad-steps", type=int, help=f"default: {_VAD_STEPS}, or none with --start")
    arguments = parser.parse_args()
    if arguments.vad_steps is None:
        arguments.vad_steps = 0 if arguments.start else _VAD_STEPS
    return arguments


def main() -> None:
    options = vars(_arguments())
    if (wanted := options.pop("stage")) == "graph":
        write_graph(Grammar().word_graph, Lexicon(), options["out"] / VOSK / "graph")
        return
    from models.recipe import stages  # these need torch, which the graph does not

    for stage in stages.STAGES:
        # `train` prepares what it needs, which may be nothing.
        if wanted == stage.__name__ or (wanted == "all" and stage is not stages.prepare):
            stage(stages.Plan(**options))


if __name__ == "__main__":
    try:
        main()
    except OlsenError as error:
        sys.exit(str(error))
