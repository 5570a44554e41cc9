"""Builds the recordings that hearing is measured on. It needs the recipe extra."""

import argparse
from pathlib import Path

from benchmarks.sets import demo, trials
from models.recipe.data.norwegian import HALVES

_PROJECT = Path(__file__).resolve().parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sets", description=__doc__)
    parser.add_argument("set", choices=[*HALVES, "demo"], help="demo speaks the tests' clips too")
    parser.add_argument("--speech", type=Path, help="the folder of human test speech and noise")
    parser.add_argument("--work", type=Path, default=_PROJECT / "build/recipe")
    args = parser.parse_args()
    if args.set == "demo":
        demo.speak_game(args.work, _PROJECT / "companion/demo/game.txt")
        demo.speak_test_clips(args.work, _PROJECT / "tests/hearing/clips/clips.txt")
        demo.speak_accuracy_clips(args.work, _PROJECT / "tests/hearing/untuned/manifest.tsv")
    elif args.speech:
        print(trials.build(args.work, args.speech, args.set))
    else:
        parser.error(f"{args.set} needs --speech FOLDER")


if __name__ == "__main__":
    main()
