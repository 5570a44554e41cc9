"""The recipe's steps. Each keeps its results in the work folder and goes on where it stopped."""

import argparse
import sys
from pathlib import Path

import torch

from companion.base.errors import OlsenError
from companion.hearing import graph
from companion.hearing.speech_model import SpeechModel
from models.recipe import corpus, demo, export, probe, runs, sources, trials
from models.recipe.kitchen import HALVES

_PROJECT = Path(__file__).resolve().parents[2]
# (corpus, shards, lines in each)
_SHARDS = [
    ("human", 1, 0),
    ("espeak", 1, 4000),
    ("piper", 1, 3000),
    ("kokoro", 8, 500),
    ("announced", 3, 300),
]
_STEPS = {
    "all": "fetch the sources, make the speech, train both networks and export them",
    "graph": "rebuild the decoding graph after a change to the phrases or the lexicon",
    "demo": "speak the demo game and the clips of the tests",
    "trials": "build the recordings that hearing is measured on (needs --speech)",
    "probe": "score the work folder's checkpoints on human words (needs --speech)",
}


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m models.recipe",
        epilog="\n".join(f"{name:8}{summary}" for name, summary in _STEPS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("step", nargs="?", choices=_STEPS, default="all")
    parser.add_argument("--work", type=Path, default=_PROJECT / "build/recipe")
    parser.add_argument("--out", type=Path, default=_PROJECT / "models")
    parser.add_argument("--speech", type=Path, help="the folder of human test speech and noise")
    parser.add_argument(
        "--recordings", type=Path, action="append", default=[], help="a manifest to train on too"
    )
    parser.add_argument("--vosk-steps", type=int, default=17000)
    parser.add_argument("--head-steps", type=int, default=9600)
    parser.add_argument("--encoder", choices=sources.WHISPER_REVISIONS, default="base")
    args = parser.parse_args()
    if args.step in ("trials", "probe") and not args.speech:
        parser.error(f"{args.step} needs --speech FOLDER")
    return args


def _rebuild(args: argparse.Namespace) -> None:
    torch.set_flush_denormal(True)  # arithmetic on them is many times slower
    for manifest in args.recordings:
        corpus.add_recordings(args.work, manifest)
    for name, shards, lines in _SHARDS:
        for number in range(shards):
            print(corpus.make_shard(args.work, name, number, lines), flush=True)
    runs.train_tdnn(args.work, args.vosk_steps)
    export.export_vosk(args.work / "tdnn.pt", args.out / "vosk-nb")
    runs.train_head(args.work, args.head_steps, args.encoder)
    if args.encoder == "base":  # the only one that the device loads
        export.export_head(args.work / "head-base.pt", args.out / "second-opinion/head.onnx")


def main() -> None:
    args = _arguments()
    match args.step:
        case "all":
            _rebuild(args)
        case "graph":
            graph.write_graph(SpeechModel(), args.out / "vosk-nb/graph")
        case "demo":
            demo.speak_game(args.work, _PROJECT / "companion/demo/game.txt")
            demo.speak_test_clips(args.work, _PROJECT / "tests/hearing/clips/clips.txt")
        case "trials":
            for half in HALVES:
                print(trials.build(args.work, args.speech, half), flush=True)
        case "probe":
            for checkpoint in sorted(args.work.glob("*.pt")):
                print(checkpoint.stem, probe.probe(probe.load(checkpoint), args.speech), flush=True)


if __name__ == "__main__":
    try:
        main()
    except OlsenError as error:
        sys.exit(str(error))
