"""`olsen evaluate`: accuracy, false moves and cost on a manifest."""

import argparse
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from companion.app.ear import open_ear
from companion.base.errors import BadInput
from companion.cli import options
from companion.evaluation import plot, report
from companion.evaluation.figures import Figures, by_language
from companion.evaluation.manifest import read_manifest
from companion.evaluation.trials import run_trials
from companion.terminal.lines import print_json
from companion.terminal.notes import note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("manifests", type=Path, nargs="+", metavar="MANIFEST")
    parser.add_argument("--vosk-alone", action="store_true", help="leave out the second opinion")
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help="save misses against false moves as SVG"
    )
    options.add_json(parser)
    options.add_config(parser)


def run(args: argparse.Namespace) -> int:
    rows = [row for manifest in args.manifests for row in read_manifest(manifest)]
    if args.plot and not args.plot.parent.is_dir():
        raise BadInput(f"--plot {args.plot}: there is no folder {args.plot.parent}. Make it first.")
    settings = options.settings_from(args)
    ear = open_ear(replace(settings, second_opinion="off") if args.vosk_alone else settings)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Listening", total=len(rows))
        results = by_language(list(run_trials(ear, rows, lambda n: progress.advance(task, n))))
    for language, figures in results.items():
        if args.json:
            line = report.as_json(language, figures, ear.second_opinion)
            print_json(line)
        else:
            report.show(language, figures, ear.second_opinion)
    if args.plot:
        _save_plot(results.get("nb") or next(iter(results.values())), args.plot)
    return 0


def _save_plot(figures: Figures, path: Path) -> None:
    if not figures.trade_off:
        note("no plot was made: it needs both game phrases and other talk in the manifest.")
        return
    try:
        path.write_text(plot.as_svg(figures.trade_off), encoding="utf-8")
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
