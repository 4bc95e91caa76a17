"""The plots of tables.py."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from tables_render import COLUMNS, Case, by_size, cases
from timing import Json

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
PHASE_COLORS = ("#0072b2", "#e69f00", "#009e73", "#999999")
# The hollow squares let portable's points show through, which should lie on them.
STYLES: dict[str, Json] = {
    "tuned": {"color": "#d55e00", "marker": "o"},
    "tuned, threads": {"color": "#d55e00", "marker": "o", "linestyle": "--", "fillstyle": "none"},
    "native": {"color": "#009e73", "marker": "s", "markersize": 9, "fillstyle": "none"},
    "portable": {"color": "#0072b2", "marker": "."},
    "ref": {"color": "#555555", "marker": "^"},
}
RATE = "Million atom-steps/s"


def new_figure(data: Json, height: float) -> Figure:
    figure = Figure(figsize=(7.5, height), dpi=110, constrained_layout=True)
    setup = data["setup"]
    caption = f"{setup['Device']}; commit {data['commit'] or setup['Commit']}"
    figure.supxlabel(caption.replace("$", r"\$"), fontsize=8, color="#555555")
    return figure


def list_kind(case: Case) -> str:
    return case.lists.split(",")[0] + " lists"


def draw_bars(axes: Any, chosen: Sequence[Case]) -> None:
    variants = list(dict.fromkeys(case.variant for case in chosen))
    places = [row + 0.5 * variants.index(case.variant) for row, case in enumerate(chosen)]
    for column, (name, color) in enumerate(zip(COLUMNS, PHASE_COLORS)):
        widths = [case.columns[column] for case in chosen]
        starts = [sum(case.columns[:column]) for case in chosen]
        bars = axes.barh(places, widths, left=starts, color=color, label=name)
    axes.bar_label(bars, [f"{case.typical['seconds']:.3g}" for case in chosen], padding=3)
    labels = [f"{case.variant} ({list_kind(case)}) {case.split}" for case in chosen]
    axes.set_yticks(places, labels)
    axes.set_xlim(0, 1.1 * max(case.typical["seconds"] for case in chosen))
    axes.invert_yaxis()
    axes.set_xlabel("Seconds")
    axes.set_title(f"{chosen[0].atoms:,} atoms, {chosen[0].typical['steps']} steps")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def phases(data: Json, chosen: Sequence[Case]) -> Figure:
    groups = by_size(chosen)
    figure = new_figure(data, 0.3 * len(chosen) + 1.5 * len(groups))
    for index, group in enumerate(groups):
        draw_bars(figure.add_subplot(len(groups), 1, index + 1), group)
    return figure


def draw_curves(
    axes: Any, chosen: Sequence[Case], x: Callable[[Case], int], y: Callable[[Case], float]
) -> None:
    curves: dict[str, list[Case]] = {name: [] for name in STYLES}
    for case in sorted(chosen, key=x):
        curves[case.curve].append(case)
    if curves["tuned, threads"]:
        curves["tuned, threads"][:0] = [case for case in curves["tuned"] if case.units == 1]
    for name, curve in curves.items():
        if curve:
            label = f"{name} ({list_kind(curve[0])})"
            axes.plot(list(map(x, curve)), list(map(y, curve)), label=label, **STYLES[name])
    ticks = sorted(set(map(x, chosen)))
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.set_xticks([], minor=True)
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def units_label(data: Json) -> str:
    return "GPUs" if data["unit"] == "GPU" else "Cores: a rank on each, or threads of one rank"


def strong(data: Json, chosen: Sequence[Case]) -> Figure:
    figure = new_figure(data, 4.5)
    axes: Any = figure.add_subplot()
    best = max(chosen, key=lambda case: (-case.units, case.rate))
    ends = [best.units, max(case.units for case in chosen)]
    ideal = [best.rate * units / best.units for units in ends]
    axes.plot(ends, ideal, ":", color="black", linewidth=1, label="ideal")
    draw_curves(axes, chosen, lambda case: case.units, lambda case: case.rate)
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:,g}")
    axes.yaxis.set_minor_formatter("")
    axes.set(title=f"Strong scaling: {best.atoms:,} atoms", xlabel=units_label(data), ylabel=RATE)
    return figure


def weak(data: Json, chosen: Sequence[Case]) -> Figure:
    figure = new_figure(data, 4.5)
    axes = figure.add_subplot()
    draw_curves(axes, chosen, lambda case: case.units, lambda case: case.rate / case.units)
    share = f"about {chosen[0].atoms // chosen[0].units:,} atoms for each {data['unit']}"
    axes.set(title=f"Weak scaling: {share}", xlabel=units_label(data))
    axes.set(ylabel=f"{RATE} for each {data['unit']}", ylim=(0, None))
    return figure


def size(data: Json, chosen: Sequence[Case]) -> Figure:
    figure = new_figure(data, 4.5)
    axes = figure.add_subplot()
    draw_curves(axes, chosen, lambda case: case.atoms, lambda case: case.rate)
    units = chosen[0].units
    title = f"Rate against size: {units} {data['unit']}{'s' * (units > 1)}"
    axes.set(title=title, xlabel="Atoms", ylabel=RATE, ylim=(0, None))
    return figure


def draw_all(data: Json, folder: Path) -> list[tuple[str, str]]:
    """Returns each file's name and title."""
    drawn = []
    for study, draw, title in (
        ("splits", phases, "Time in each phase"),
        ("strong", strong, "Strong scaling"),
        ("weak", weak, "Weak scaling"),
        ("size", size, "Rate against size"),
    ):
        if chosen := cases(data, study):
            draw(data, chosen).savefig(folder / f"{study}.png")
            drawn.append((f"{study}.png", title))
    return drawn
