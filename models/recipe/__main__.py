"""The recipe's steps. Each keeps its results in the work folder and goes on where it stopped."""

import argparse
import sys
from pathlib import Path

from companion.base.errors import OlsenError
from companion.hearing import graph, shipped
from companion.hearing.interpreter import Models
from companion.language.grammar import Grammar
from models.recipe import building, demo, probe, trials, voice_print
from models.recipe.kitchen import HALVES

_PROJECT = Path(__file__).resolve().parents[2]
_STEPS = {
    "all": "fetch the sources, make the speech, train the networks and fit the thresholds",
    "graph": "rebuild the decoding graph after a change to the phrases or the lexicon",
    "demo": "speak the demo game and the clips of the tests",
    "trials": "build the recordings that hearing is measured on (needs --speech)",
    "probe": "score the networks in --out on human words (needs --speech)",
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
    parser.add_argument(
        "--corpus", type=Path, action="append", default=[], help="a folder of open speech"
    )
    parser.add_argument(
        "--encoder", type=Path, help="a folder with a Whisper model (default: most of base)"
    )
    parser.add_argument("--start", type=Path, help="a folder of models to go on training")
    parser.add_argument("--vosk-steps", type=int, default=18000)
    parser.add_argument("--head-steps", type=int, default=7000, help="for the second opinion")
    parser.add_argument(
        "--voice-steps", type=int, default=voice_print.STEPS, help="for the voice print"
    )
    args = parser.parse_args()
    if args.step in ("trials", "probe") and not args.speech:
        parser.error(f"{args.step} needs --speech FOLDER")
    return args


def _plan(args: argparse.Namespace) -> building.Plan:
    return building.Plan(
        args.work,
        args.out,
        args.corpus,
        args.recordings,
        args.speech,
        args.start,
        args.encoder,
        args.vosk_steps,
        args.head_steps,
        args.voice_steps,
    )


def main() -> None:
    args = _arguments()
    vosk = args.out / shipped.VOSK_MODEL.name
    match args.step:
        case "all":
            building.build(_plan(args))
        case "graph":
            graph.write_graph(Grammar().word_graph, vosk / "graph")
        case "demo":
            demo.speak_game(args.work, _PROJECT / "companion/demo/game.txt")
            demo.speak_test_clips(args.work, _PROJECT / "tests/hearing/clips/clips.txt")
            demo.speak_accuracy_clips(args.work, _PROJECT / "tests/hearing/untuned/manifest.tsv")
        case "trials":
            for half in HALVES:
                print(trials.build(args.work, args.speech, half), flush=True)
        case "probe":
            for name, network in probe.networks(Models.around(vosk)).items():
                print(f"{name}: {probe.probe(network, args.speech)}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except OlsenError as error:
        sys.exit(str(error))
