#!/usr/bin/env python3
"""Plots a run's thermo output, g(r), mean-square displacement, correlations, atoms and rooflines.

    scripts/plot.py --thermo log.melt -y Temp PotEng --rdf rdf.txt --msd msd.txt -o melt.png

A table is a log in either dialect, or a file of fix ave/time or fix print whose last heading names
its columns. Several files of one kind share their panels. LAMMPS's files work too.
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Table = dict[str, list[float]]
PANELS_ACROSS = 3


class InputError(Exception):
    """Something wrong with a file or an option, in words for the user."""


@dataclass
class Curve:
    label: str
    x: list[float]
    y: list[float]
    error: list[float] | None = None
    marker: str = "o"  # unless there are many points


@dataclass
class Panel:
    x_title: str
    y_title: str
    curves: list[Curve] = field(default_factory=list)
    logarithmic: bool = False
    title: str = ""
    dots: list[list[float]] = field(default_factory=list)  # x, y and a shade, from back to front
    is_wide: bool = False  # for a long legend


def read_lines(path: Path) -> list[list[str]]:
    """The words of each line that has any."""
    data = path.read_bytes()
    encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    lines = data.decode(encoding, errors="replace").splitlines()
    return [line.split() for line in lines if line.split()]


def numbers(words: list[str]) -> list[float] | None:
    try:
        return [float(word) for word in words]
    except ValueError:
        return None


def heading(words: list[str], is_log: bool) -> list[str] | None:
    """The names of the columns that start at this line: none if it ends a table."""
    if words[0] == "Step":
        return words
    if not is_log:
        return " ".join(words).lstrip("#").split() if numbers(words) is None else None
    if words[:2] == ["#", "Timestep"]:
        return words[1:]
    return [] if words[:2] in (["Loop", "time"], ["#", "Performance"]) else None


def read_table(path: Path) -> Table:
    """All runs, one after another. A column that a run lacks is NaN there."""
    lines = read_lines(path)
    is_log = any(words[0] == "Step" or words[:2] == ["#", "Timestep"] for words in lines)
    names: list[str] = []
    rows: list[dict[str, float]] = []
    for words in lines:
        new_names, values = heading(words, is_log), numbers(words)
        if new_names is not None:
            names = new_names
        elif values and len(values) == len(names):
            rows.append(dict(zip(names, values)))
    if not rows:
        raise InputError(f"{path} holds no rows of numbers under a heading that names each column")
    columns = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name, math.nan) for row in rows] for name in columns}


def column(table: Table, name: str, path: Path) -> list[float]:
    for candidate in (name, *(key for key in table if key.lower() == name.lower())):
        if candidate in table:
            return table[candidate]
    raise InputError(f"{path} has no column {name}, only {', '.join(table)}")


def read_last_block(path: Path, writer: str, least: int) -> list[list[float]]:
    """The columns, but for the row number, of the last whole block of a fix's rows."""
    lines = [values for words in read_lines(path) if (values := numbers(words))]
    block: list[list[float]] = []
    while lines and len(lines[0]) == 2 and 1 <= lines[0][1] < len(lines):
        end = 1 + int(lines[0][1])
        if len({len(row) for row in lines[1:end]}) == 1:
            block = lines[1:end]
        lines = lines[end:]
    if not block or len(block[0]) <= least:
        raise InputError(f"{path} holds no whole block of {writer}")
    return [list(values) for values in zip(*block)][1:]


def thermo_panels(paths: list[Path], x_name: str | None, y_names: list[str] | None) -> list[Panel]:
    tables = {path: read_table(path) for path in paths}
    first = tables[paths[0]]
    x_name = x_name or next(iter(first))
    varying = [name for name in first if len(set(first[name])) > 1] or list(first)
    y_names = y_names or [name for name in varying if name != x_name and name[:2] != "+-"]
    panels = [Panel(x_name, name) for name in y_names]
    for panel in panels:
        for path, table in tables.items():
            x, y = column(table, x_name, path), column(table, panel.y_title, path)
            panel.curves.append(Curve(path.name, x, y, table.get("+-" + panel.y_title)))
    return panels


def rdf_panel(paths: list[Path]) -> Panel:
    panel = Panel("r", "g(r)")
    for path in paths:
        r, *columns = read_last_block(path, "fix ave/time ... c_ID[*] mode vector", 2)
        curves = columns[::2]  # each is followed by its coordination number
        for index, g in enumerate(curves, 1):
            label = f"{path.name}, pair {index}" if len(curves) > 1 else path.name
            panel.curves.append(Curve(label, r, g))
    return panel


def msd_panel(paths: list[Path], timestep: float | None) -> Panel:
    panel = Panel("time" if timestep else "steps", "mean-square displacement", logarithmic=True)
    for path in paths:
        table = read_table(path)
        totals = [name for name in table if name.endswith("[4]")] or list(table)
        rows = zip(next(iter(table.values())), table[totals[-1]])
        known = [(step, value) for step, value in rows if not math.isnan(value)]
        points = [(step - known[0][0], value) for step, value in known]
        points = [(step, value) for step, value in points if step > 0 and value > 0]
        if not points:
            raise InputError(f"{path} shows no displacement in its column {totals[-1]}")
        x = [step * (timestep or 1) for step, _ in points]
        panel.curves.append(Curve(path.name, x, [value for _, value in points]))
    return panel


def correlation_panels(path: Path, timestep: float | None) -> list[Panel]:
    """Each correlation of the last result, and its integral by trapezoids up to each lag."""
    steps, _, *columns = read_last_block(path, "fix ave/correlate", 3)
    lags = [step * (timestep or 1) for step in steps]
    panels = [
        Panel("time" if timestep else "steps", name, title=path.name)
        for name in ("correlation", "integral")
    ]
    for index, y in enumerate(columns, 1):
        areas = ((lags[k] - lags[k - 1]) * (y[k] + y[k - 1]) / 2 for k in range(1, len(y)))
        panels[0].curves.append(Curve(f"pair {index}", lags, y))
        panels[1].curves.append(Curve(f"pair {index}", lags, [0, *itertools.accumulate(areas)]))
    return panels


def atoms_panel(path: Path) -> Panel:
    """The last frame of a custom dump: its first two columns, shaded and stacked by the third."""
    lines = read_lines(path)
    starts = [n for n, words in enumerate(lines) if words[:2] == ["ITEM:", "ATOMS"]]
    if not starts or starts[-1] < 8 or len(lines[starts[-1]]) < 4:
        raise InputError(f"{path} is not a custom dump with at least two columns")
    start = starts[-1]
    names, step, count = lines[start][2:], lines[start - 7][0], lines[start - 5][0]
    rows = [row for words in lines[start + 1 :] if len(row := numbers(words) or []) == len(names)]
    if str(len(rows)) != count or not rows:
        raise InputError(f"the last frame of {path} has numbers for {len(rows)} of {count} atoms")
    dots = sorted(([*row, 0][:3] for row in rows), key=lambda dot: dot[2])
    return Panel(names[0], names[1], title=f"step {step}", dots=dots)


def roofline_panel(path: Path) -> Panel:
    """The roofs of the hardware, and a point for each counted kernel that took 2% of its run."""
    try:
        report = json.loads(path.read_bytes())
        runs = [run for run in report["runs"] if run.get("kernels")]
        peak, settings = runs[0]["peak"], report["settings"]
        title = f"{report['machine']['device']}, {settings['ranks']} x {settings['threads']}"
    except (ValueError, LookupError, TypeError):
        raise InputError(f"{path} is not the --json file of a run with --profile") from None
    kernels = {
        f"{kernel['name']} ({run['atoms']:,} atoms)": kernel
        for run in reversed(runs)  # so that the first run with a kernel counts
        for kernel in run["kernels"]
        if kernel.get("flops") and kernel["seconds"] > 0.02 * run["seconds"]["total"]
    }
    points = [
        Curve(
            name, [kernel["flops"] / kernel["bytes"]], [kernel["flops"] / kernel["seconds"] / 1e9]
        )
        for name, kernel in kernels.items()
    ]
    intensities = [point.x[0] for point in points] + [peak["float"] / peak["bytes"]]
    least, most = min(intensities) / 4, max(intensities) * 4
    roofs = []
    for precision in ("double", "float"):
        x = sorted([least, peak[precision] / peak["bytes"], most])
        y = [min(peak[precision], intensity * peak["bytes"]) / 1e9 for intensity in x]
        label = (
            f"{peak[precision] / 1e9:,.0f} Gflop/s in {precision}, {peak['bytes'] / 1e9:,.0f} GB/s"
        )
        roofs.append(Curve(label, x, y, marker=""))
    return Panel(
        "flops for each byte",
        "Gflop/s",
        roofs + points,
        logarithmic=True,
        title=title,
        is_wide=True,
    )


def literal(text: str) -> str:
    """Keeps matplotlib from reading a name as a formula."""
    return text.replace("$", r"\$")


def draw_panel(axes: Any, panel: Panel) -> None:
    for curve in panel.curves:
        marker = curve.marker if len(curve.x) < 20 else ""
        style = {
            "marker": marker,
            "markersize": 3 if len(curve.x) > 1 else 7,
            "linewidth": 1,
            "capsize": 2,
        }
        axes.errorbar(curve.x, curve.y, curve.error, **style)
    if panel.dots:
        x, y, shade = zip(*panel.dots)
        axes.scatter(x, y, s=min(40, 4e4 / len(x)), c=shade, linewidths=0)
        axes.set_aspect("equal", adjustable="datalim")
    axes.set(
        xlabel=literal(panel.x_title), ylabel=literal(panel.y_title), title=literal(panel.title)
    )
    axes.locator_params(nbins=5)
    if panel.logarithmic:
        axes.set(xscale="log", yscale="log")
    if len(panel.curves) > 1:
        labels = [literal(curve.label) for curve in panel.curves]
        axes.legend(axes.containers, labels, fontsize="small")


def draw(panels: list[Panel], output: Path) -> None:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("plotting needs matplotlib: pip install matplotlib") from None
    down = math.ceil(len(panels) / PANELS_ACROSS)
    across = math.ceil(len(panels) / down)
    scale = 2 if any(panel.is_wide for panel in panels) else 1
    figure = Figure(figsize=(3.8 * scale * across, 3 * scale * down), layout="constrained")
    for index, panel in enumerate(panels, 1):
        draw_panel(figure.add_subplot(down, across, index), panel)
    try:
        figure.savefig(output, dpi=80)
    except ValueError as error:  # an unknown format
        raise InputError(f"{output}: {error}") from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    files: dict[str, Any] = {"nargs": "+", "action": "extend", "type": Path, "metavar": "FILE"}
    parser.add_argument("--thermo", help="tables, with a panel for each column", **files)
    parser.add_argument("--rdf", help="fix ave/time files of compute rdf", **files)
    parser.add_argument("--msd", help="tables of compute msd: c_ID[4], or the last column", **files)
    parser.add_argument("--correlation", help="fix ave/correlate files", **files)
    parser.add_argument("--atoms", help="custom dumps of two coordinates and a shade", **files)
    parser.add_argument("--roofline", help="--json files of runs with --profile", **files)
    parser.add_argument("-x", metavar="COLUMN", help="for --thermo (default: the first)")
    parser.add_argument("-y", metavar="COLUMN", nargs="+", help="(default: all that vary)")
    parser.add_argument("--timestep", type=float, help="show time, not steps, where it is a lag")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("plot.png"), help="(default: plot.png)"
    )
    arguments = parser.parse_args()
    kinds = ("thermo", "rdf", "msd", "correlation", "atoms", "roofline")
    if not any(getattr(arguments, kind) for kind in kinds):
        parser.error("name some files with one of --" + ", --".join(kinds))
    if arguments.timestep is not None and not arguments.timestep > 0:
        parser.error("the time step must be positive")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    panels: list[Panel] = []
    try:
        if arguments.thermo:
            panels += thermo_panels(arguments.thermo, arguments.x, arguments.y)
        if arguments.rdf:
            panels.append(rdf_panel(arguments.rdf))
        if arguments.msd:
            panels.append(msd_panel(arguments.msd, arguments.timestep))
        for path in arguments.correlation or []:
            panels += correlation_panels(path, arguments.timestep)
        panels += [atoms_panel(path) for path in arguments.atoms or []]
        panels += [roofline_panel(path) for path in arguments.roofline or []]
        if not panels:
            raise InputError("no column varies: choose some with -y")
        draw(panels, arguments.output)
    except (InputError, OSError) as error:
        print(f"ERROR: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
