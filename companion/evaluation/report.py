"""Figures as JSON, as a table, and as a plot of misses against false moves."""

from collections.abc import Sequence
from dataclasses import asdict
from math import ceil, log10

from rich.console import Console
from rich.table import Table

from companion.evaluation.figures import Figures, HourlyRate, Share, TradeOff
from companion.terminal.notes import printable

_COLUMNS, _ROWS = 56, 11
_LEFT, _TOP, _WIDTH, _HEIGHT = 70, 20, 520, 300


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
        f"\n{printable(language)}: {figures.clips} clips ({printable(', '.join(figures.kinds))}), "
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
            confusions.add_row(printable(said), heard, str(times))
        console.print(confusions)
    if figures.trade_off:
        console.print("\n" + _plot_as_text(figures.trade_off), soft_wrap=True)


def _cells(count: Share | HourlyRate) -> tuple[str, str, str]:
    low, high = count.interval
    if isinstance(count, Share):
        return f"{count.value:.1%}", f"{count.count} of {count.of}", f"{low:.1%} to {high:.1%}"
    minutes = count.hours * 60
    return f"{count.value:.1f}", f"{count.count} in {minutes:.1f} min", f"{low:.1f} to {high:.1f}"


class _Axes:
    """Both run from 0 to 1. False moves are on a log scale that starts at none."""

    def __init__(self, curve: Sequence[TradeOff]) -> None:
        self._decades = max(1, ceil(log10(1 + max(p.false_moves_an_hour for p in curve))))
        self.most_missed = max(0.1, ceil(max(point.missed for point in curve) * 10) / 10)
        self.ticks = [0, *(10**n for n in range(self._decades + 1))]

    def across(self, false_moves: float) -> float:
        return log10(1 + false_moves) / log10(1 + 10**self._decades)

    def down(self, missed: float) -> float:
        return 1 - missed / self.most_missed


def _plot_as_text(curve: Sequence[TradeOff]) -> str:
    axes = _Axes(curve)
    grid = [[" "] * (_COLUMNS + 1) for _ in range(_ROWS)]
    for point in sorted(curve, key=lambda point: point.stricter_by == 0):
        row = grid[round(axes.down(point.missed) * (_ROWS - 1))]
        row[round(axes.across(point.false_moves_an_hour) * _COLUMNS)] = "*O"[point.stricter_by == 0]
    lines = [
        f"{axes.most_missed * (1 - n / (_ROWS - 1)):5.0%} |{''.join(row)}".rstrip()
        for n, row in enumerate(grid)
    ]
    ticks = ""
    for tick in axes.ticks:
        ticks = ticks.ljust(7 + round(axes.across(tick) * _COLUMNS)) + str(tick)
    title = "Misses (up) against false moves an hour (right); O is the thresholds in use"
    return "\n".join([title, *lines, "      +" + "-" * (_COLUMNS + 1), ticks])


def plot_as_svg(curve: Sequence[TradeOff]) -> str:
    axes = _Axes(curve)
    right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT

    def x(false_moves: float) -> float:
        return round(_LEFT + _WIDTH * axes.across(false_moves), 1)

    def y(missed: float) -> float:
        return round(_TOP + _HEIGHT * axes.down(missed), 1)

    parts = ['<rect width="620" height="375" fill="white"/>']
    for tick in axes.ticks:
        parts.append(f'<path d="M{x(tick)} {_TOP}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x(tick)}" y="{bottom + 18}">{tick}</text>')
    for missed in (axes.most_missed * n / 5 for n in range(6)):
        parts.append(f'<path d="M{_LEFT} {y(missed)}H{right}" stroke="#ddd"/>')
        parts.append(f'<text x="{_LEFT - 22}" y="{y(missed) + 4}">{missed:.0%}</text>')
    points = " ".join(f"{x(p.false_moves_an_hour)},{y(p.missed)}" for p in curve)
    parts.append(f'<polyline points="{points}" fill="none" stroke="#1b5e8c" stroke-width="2.5"/>')
    for point in (point for point in curve if point.stricter_by == 0):
        across, down = x(point.false_moves_an_hour), y(point.missed)
        parts.append(f'<circle cx="{across}" cy="{down}" r="6" fill="#b3261e"/>')
        parts.append(f'<text x="{across + 28}" y="{down - 10}" fill="#b3261e">in use</text>')
    parts.append(f'<text x="330" y="{bottom + 42}">False moves an hour</text>')
    parts.append('<text transform="translate(16 170) rotate(-90)">Missed or wrong</text>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 620 375" font-family="sans-serif" '
        'font-size="13" text-anchor="middle">\n' + "\n".join(parts) + "\n</svg>\n"
    )
