"""The work of `olsen hear` and `olsen evaluate`."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from companion.app.recognition import open_recogniser
from companion.audio.recordings import check_readable, read_blocks
from companion.base.errors import BadInput
from companion.clips.manifest import read_manifest
from companion.evaluation import report
from companion.evaluation.figures import Figures, by_language
from companion.evaluation.listening import listen
from companion.evaluation.trials import run_trials
from companion.events.meanings import Asked
from companion.hearing.fusion import Decision
from companion.hearing.recogniser import Recogniser
from companion.settings import Settings
from companion.terminal.lines import print_json, print_line
from companion.terminal.notes import note, printable


def hear(
    files: Sequence[str],
    asked: Asked | None,
    settings: Settings,
    state_dir: Path | None,
    as_json: bool,
) -> bool:
    """A file that cannot be read gets its message, and the others are still heard.

    Returns whether all could be read.
    """
    recogniser: Recogniser | None = None
    all_read = True
    for name in files:
        try:
            check_readable(Path(name))
            recogniser = recogniser or open_recogniser(settings, state_dir)
            heard = listen(recogniser, read_blocks(Path(name)), [(0, asked)])
        except BadInput as error:
            note(str(error))
            all_read = False
            continue
        if as_json:
            print_json(
                {"file": name, "meaning": heard.labels, "second_opinion": recogniser.second_opinion}
            )
        else:
            unclear = any(g.decision in (Decision.UNCLEAR, Decision.TIE) for g in heard.guesses)
            nothing = "not made out" if unclear else "nothing for the game"
            print_line(f"{printable(name)}: {', '.join(heard.labels) or nothing}")
    return all_read


def evaluate(
    manifests: Sequence[Path],
    plot: Path | None,
    settings: Settings,
    state_dir: Path | None,
    as_json: bool,
) -> None:
    rows = [row for manifest in manifests for row in read_manifest(manifest)]
    if plot and not plot.parent.is_dir():
        raise BadInput(f"--plot {plot}: there is no folder {plot.parent}. Make it first.")
    recogniser = open_recogniser(settings, state_dir)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Listening", total=len(rows))
        results = by_language(
            list(run_trials(recogniser, rows, lambda n: progress.advance(task, n)))
        )
    for language, figures in results.items():
        if as_json:
            print_json(report.as_json(language, figures, recogniser.second_opinion))
        else:
            report.show(language, figures, recogniser.second_opinion)
    if plot:
        _save_plot(results.get("nb") or next(iter(results.values())), plot)


def _save_plot(figures: Figures, path: Path) -> None:
    if not figures.trade_off:
        note("no plot was made: it needs both game phrases and other talk in the manifest.")
        return
    try:
        path.write_text(report.plot_as_svg(figures.trade_off), encoding="utf-8")
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
