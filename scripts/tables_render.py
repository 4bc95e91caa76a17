"""Turns the measurements of tables.py into Markdown, CSV and plots."""

from __future__ import annotations

import csv
import importlib.util
import json
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import timing
from timing import Failure, Json

FORMAT = "minimd tables 2"
VARIANT_ORDER = ("ref", "native", "portable", "tuned")
COLUMNS = ("Force", "Neigh", "Comm", "Other")
PROBLEMS = {"melt": "The melt", "eam": "EAM copper"}
JOB_HEADER = ("Variant", "Lists", "Ranks x threads", "Channel")
RATE_HEADER = ("M atom-steps/s", "Runs", "Spread")
KERNELS = {"force": "Force", "neigh": "List build", "modify": "Integration"}


@dataclass
class Case:
    """The repeats of one job."""

    runs: list[Json]

    @property
    def typical(self) -> Json:
        """The run with the median total. Unlike medians of the phases, its phases add up."""
        return sorted(self.runs, key=lambda run: float(run["seconds"]))[(len(self.runs) - 1) // 2]

    @property
    def variant(self) -> str:
        return str(self.typical["variant"])

    @property
    def lists(self) -> str:
        return str(self.typical["lists"])

    @property
    def channel(self) -> str:
        """A lone rank uses its halo channel only under --loopback."""
        run = self.typical
        return str(run["halo"]) if run["ranks"] > 1 or run["loopback"] else "-"

    @property
    def curve(self) -> str:
        """The name of the scaling curve that it lies on."""
        return f"{self.variant}, threads" if self.typical["threads"] > 1 else self.variant

    @property
    def atoms(self) -> int:
        return int(self.typical["atoms"])

    @property
    def split(self) -> str:
        return f"{self.typical['ranks']}x{self.typical['threads']}"

    @property
    def units(self) -> int:
        return int(self.typical["ranks"] * self.typical["threads"])

    @property
    def rate(self) -> float:
        return timing.rate(self.typical)

    @property
    def columns(self) -> list[float]:
        named = [float(self.typical["phases"][name.lower()]) for name in COLUMNS[:-1]]
        return [*named, self.typical["seconds"] - sum(named)]

    @property
    def job_cells(self) -> list[object]:
        """The columns JOB_HEADER of a table."""
        return [self.variant, self.lists, self.split, self.channel]

    @property
    def rate_cells(self) -> list[object]:
        """The columns RATE_HEADER of a table."""
        spread = timing.spread([run["seconds"] for run in self.runs])
        return [f"{self.rate:,.1f}", len(self.runs), spread]

    def seconds(self, phase: str) -> dict[int, float]:
        """By the number of the repeat."""
        return {run["repeat"]: float(run["phases"][phase]) for run in self.runs}


def load(path: Path) -> Json:
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise Failure(f"{path} is not JSON: {error}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Failure(f"{path} was not written by this version of `tables.py measure`")
    return data


def cases(data: Json, *studies: str) -> list[Case]:
    """The jobs with a run that passed, of the studies named or of all."""

    def order(case: Case) -> tuple[object, ...]:
        run = case.typical
        job = VARIANT_ORDER.index(case.variant), case.lists, run["threads"], run["ranks"]
        return run["problem"] != "melt", case.atoms, *job, run["loopback"]

    jobs: dict[str, Case] = {}
    for run in data["runs"]:
        if "error" not in run and (not studies or set(studies) & set(run["studies"])):
            jobs.setdefault(run["job"], Case([])).runs.append(run)
    return sorted(jobs.values(), key=order)


def by_size(chosen: Sequence[Case]) -> list[list[Case]]:
    sizes = sorted({case.atoms for case in chosen})
    return [[case for case in chosen if case.atoms == atoms] for atoms in sizes]


def provenance(data: Json) -> str:
    host = data["host"]
    facts = {
        **data["setup"],
        **({"Commit": data["commit"]} if data["commit"] else {}),
        "Precision": cases(data)[0].typical["precision"],
        "Host": f"{host['system']}, {host['cores']} cores, {host['cpus']} hardware threads",
        "Date": host["date"],
        "Command": f"`{data['command']}`",
    }
    return "".join(f"- {name}: {value}\n" for name, value in facts.items())


def verdict(data: Json) -> str:
    failed = [run for run in data["runs"] if "error" in run]
    passed = len(data["runs"]) - len(failed)
    text = (
        f"Of {data['planned']} planned runs, {passed} ran and gave the right energies. Each is "
        f"timed after {data['warm_up_steps']} steps of warm-up.\n"
    )
    notes = [("Left out", reason) for reason in data["left_out"]]
    notes += [(f"**Failed**: {run['job']}", run["error"]) for run in failed]
    lines = (f"- {what}: `{' '.join(why.replace('`', ' ').split())}`\n" for what, why in notes)
    return text + "\n" * bool(notes) + "".join(lines)


def phases_table(chosen: Sequence[Case]) -> str:
    header = [*JOB_HEADER, "Total", *COLUMNS, *RATE_HEADER]
    rows = (
        [
            *case.job_cells,
            *(f"{seconds:.4f}" for seconds in (case.typical["seconds"], *case.columns)),
            *case.rate_cells,
        ]
        for case in chosen
    )
    run = chosen[0].typical
    return (
        f"## {PROBLEMS[run['problem']]}: {run['atoms']:,} atoms, {run['steps']} steps\n\n"
        "Seconds in the run with the median total. Other includes the integration.\n\n"
        f"{timing.markdown_table(header, rows, left=len(JOB_HEADER))}\n"
    )


def scaling_table(title: str, chosen: Sequence[Case]) -> str:
    def efficiency(case: Case) -> float:
        same_variant = (other for other in chosen if other.variant == case.variant)
        base = min(same_variant, key=lambda other: other.units)
        return (case.rate / case.units) / (base.rate / base.units)

    if not chosen:
        return ""
    header = [*JOB_HEADER, "Atoms", "Steps", *RATE_HEADER, "Efficiency"]
    rows = (
        [
            *case.job_cells,
            f"{case.atoms:,}",
            case.typical["steps"],
            *case.rate_cells,
            f"{efficiency(case):.2f}",
        ]
        for case in sorted(chosen, key=lambda case: (VARIANT_ORDER.index(case.variant), case.curve))
    )
    return (
        f"## {title}\n\nEfficiency is the rate for each core or GPU, against that of the same "
        "variant on the fewest.\n\n"
        f"{timing.markdown_table(header, rows, left=len(JOB_HEADER))}\n"
    )


def loopback_table(chosen: Sequence[Case]) -> str:
    plain = {case.atoms: case.rate for case in chosen if not case.typical["loopback"]}
    rows = [
        [
            f"{case.atoms:,}",
            case.channel if case.typical["loopback"] else "none",
            *case.rate_cells,
            f"{case.rate / plain[case.atoms]:.2f}" if case.atoms in plain else "-",
        ]
        for case in chosen
    ]
    if not rows:
        return ""
    header = ["Atoms", "Loopback channel", *RATE_HEADER, "Against none"]
    return (
        "## Loopback\n\nOne rank runs the melt for "
        f"{chosen[0].typical['steps']} steps. Under `--loopback` it sends its own periodic images "
        "through a channel, as it would send them to other ranks.\n\n"
        f"{timing.markdown_table(header, rows, left=2)}\n"
    )


def portability_table(chosen: Sequence[Case]) -> str:
    def key(case: Case) -> tuple[str, str, str]:
        return f"{case.atoms:,}", case.lists, case.split

    def compare(portable: Case, native: Case, phase: str) -> str:
        ours, theirs = portable.seconds(phase), native.seconds(phase)
        ratios = [ours[repeat] / theirs[repeat] for repeat in ours if theirs.get(repeat)]
        if not ratios:
            return "-"
        return f"{statistics.median(ratios):.3f} ({min(ratios):.2f} to {max(ratios):.2f})"

    def row(portable: Case, native: Case) -> list[object]:
        pairs = len(portable.seconds("force").keys() & native.seconds("force").keys())
        return [*key(portable), pairs, *(compare(portable, native, phase) for phase in KERNELS)]

    natives = {key(case): case for case in chosen if case.variant == "native"}
    rows = [
        row(case, natives[key(case)])
        for case in chosen
        if case.variant == "portable" and key(case) in natives
    ]
    if not rows:
        return ""
    header = ["Atoms", "Lists", "Ranks x threads", "Pairs", *KERNELS.values()]
    return (
        "## Portable against native\n\nThe median and the range of the ratio of their seconds, "
        f"over pairs of runs of {chosen[0].typical['steps']} steps. The list build includes the "
        "sort, which they share.\n\n"
        f"{timing.markdown_table(header, rows, left=3)}\n"
    )


def write_csv(data: Json, path: Path) -> None:
    """A row for each job of every study."""
    job = ["variant", "half", "ranks", "threads", "atoms", "steps", "seconds"]
    settings = ["problem", "lists", "precision", "halo", "loopback"]
    header = [*job, *timing.PHASES, "million_atom_steps_per_s", "runs", "studies", *settings]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, header, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        for case in cases(data):
            run = case.typical
            figures = {**run["phases"], "million_atom_steps_per_s": case.rate}
            row = {**run, **{name: f"{figure:.6g}" for name, figure in figures.items()}}
            row |= {"half": case.lists.startswith("half"), "runs": len(case.runs)}
            writer.writerow({**row, "studies": " ".join(run["studies"])})


def draw_plots(data: Json, folder: Path) -> str:
    if not importlib.util.find_spec("matplotlib"):
        print("matplotlib is not installed, so there are no plots.", file=sys.stderr)
        return ""
    import tables_plots

    plots = tables_plots.draw_all(data, folder)
    return "## Plots\n\n" * bool(plots) + "".join(f"![{t}]({name})\n\n" for name, t in plots)


def render(data: Json, folder: Path) -> bool:
    """Returns whether every run passed."""
    if not cases(data):
        raise Failure("no run has passed, so there is nothing to show")
    timing.save(folder / "measurements.json", data)
    write_csv(data, folder / "tables.csv")
    groups = by_size(cases(data, "splits")) + by_size(cases(data, "eam"))
    tables = "".join(map(phases_table, groups))
    tables += portability_table(cases(data, "portability"))
    tables += scaling_table("Strong scaling", cases(data, "strong"))
    tables += scaling_table("Weak scaling", cases(data, "weak"))
    tables += loopback_table(cases(data, "loopback"))
    head = f"# Timing tables\n\n{provenance(data)}\n{verdict(data)}\n"
    text = head + tables + draw_plots(data, folder)
    (folder / "README.md").write_text(text.rstrip() + "\n", encoding="utf-8")
    print(f"{head}{tables}Written to {folder}")
    return not any("error" in run for run in data["runs"])
