"""Figures for people and for programs."""

from dataclasses import asdict

from rich.console import Console
from rich.table import Table

from companion.evaluation import plot
from companion.evaluation.figures import Figures
from companion.evaluation.intervals import HourlyRate, Share


def as_json(language: str, figures: Figures, second_opinion: bool) -> dict[str, object]:
    counts = {
        name: {**asdict(count), "value": count.value, "interval": count.interval}
        for name, count in figures.counts.items()
    }
    details = asdict(figures)
    del details["counts"]
    details["confusions"] = [
        {"said": said, "heard": heard, "count": count} for said, heard, count in figures.confusions
    ]
    heading = {"type": "evaluation", "language": language, "second_opinion": second_opinion}
    return {**heading, **counts, **details}


def show(language: str, figures: Figures, second_opinion: bool) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    system = "with the second opinion" if second_opinion else "Vosk alone"
    console.print(
        f"\n{language}: {figures.clips} clips ({', '.join(figures.kinds)}), "
        f"{figures.speakers} speakers, {system}",
        style="bold",
    )
    table = Table("", "Figure", "Count", "95 % interval", box=None)
    for name, count in figures.counts.items():
        table.add_row(name.replace("_", " ").capitalize(), *_cells(count))
    for name, seconds in figures.delay_s.items():
        table.add_row(f"Delay, {name}", f"{seconds * 1000:.0f} ms")
    table.add_row("CPU, share of a core", f"{figures.cpu_per_audio_second:.1%}")
    console.print(table)
    if figures.confusions:
        console.print("\nWorst confusions", style="bold")
        confusions = Table("Said", "Heard", "Times", box=None)
        for said, heard, times in figures.confusions:
            confusions.add_row("".join(filter(str.isprintable, said)), heard, str(times))
        console.print(confusions)
    if figures.trade_off:
        console.print("\n" + plot.as_text(figures.trade_off), soft_wrap=True)


def _cells(count: Share | HourlyRate) -> tuple[str, str, str]:
    low, high = count.interval
    if isinstance(count, Share):
        return f"{count.value:.1%}", f"{count.count} of {count.of}", f"{low:.1%} to {high:.1%}"
    minutes = count.hours * 60
    return f"{count.value:.1f}", f"{count.count} in {minutes:.1f} min", f"{low:.1f} to {high:.1f}"
