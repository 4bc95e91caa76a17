#!/usr/bin/env python3
"""Times minimd beside LAMMPS and GROMACS, and its options beside its defaults.

  lj            the standard melt, against lmp -sf opt
  isa           each instruction set, against lmp -sf opt
  mixed         --precision mixed, against GROMACS in single precision
  morse         pair_style morse, against lmp -sf opt
  eam           copper, against lmp -sf opt
  ref           --kernels ref, against lmp -sf opt
  large         three times the size along each axis, and the memory that takes
  parallel      two threads and two ranks, against one core
  splits        every ranks x threads that fills the cores, against one core
  mixture, reproducible, nvt, langevin
                each against the plain melt
  workloads     the everyday runs of workloads.py at each of --sizes, against lmp -sf opt;
                --only chooses among them
  analyses      one sample of each compute for each atom, against lmp -sf opt
  python        the melt through the Python package, against the program
  ase           a force call through minimd.ase, against ASE's lammpsrun with minimd and lmp
  partitions    many small systems at once, against one
  all           every case

See docs/tables.md.
"""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import analyses
import interfaces
import peers
import timing
from timing import Failure, Json, positive
from workloads import POTENTIALS, WORKLOADS

CASES = (
    "lj isa mixed morse eam ref large parallel splits mixture reproducible nvt langevin workloads "
    "analyses python ase partitions"
)
DEFAULT_CASES = "lj morse mixed workloads analyses python ase partitions"
OWN_TABLES = {
    "analyses": analyses.print_analyses,
    "ase": interfaces.print_ase,
    "partitions": interfaces.print_partitions,
}
CPU_CASES = ("isa", "ref", "parallel", "splits")


@dataclass(frozen=True)
class Entry:
    """One program on one problem."""

    label: str
    size: int
    steps: int
    program: str = "minimd"
    problem: str = "melt"
    arguments: tuple[str, ...] = ()
    ranks: int = 1
    threads: int = 1
    workload: str | None = None  # takes the place of the problem
    through_python: bool = False


def script_of(problem: str, options: argparse.Namespace) -> str:
    if problem == "copper":
        return timing.copper(options.potential)
    return {
        "melt": timing.melt(),
        "morse": timing.morse(),
        "mixture": timing.mixture(),
        "nvt": timing.melt(fix="fix 1 all nvt temp 0.72 0.72 0.5"),
        "langevin": timing.melt(fix="fix 1 all nve\nfix 2 all langevin 0.72 0.72 1.0 4711"),
    }[problem]


def instruction_sets(minimd: Path) -> list[str]:
    """Those that the binary holds and this CPU has."""

    def accepts(isa: str) -> bool:
        command = [str(minimd), "--backend", "serial", "--isa", isa]
        return subprocess.run(command, input=b"units lj\n", capture_output=True).returncode == 0

    return list(filter(accepts, ("avx512", "avx2", "neon", "scalar")))


def workload_entry(name: str, size: int, program: str, options: argparse.Namespace) -> Entry:
    label = f"{program}, {name}, size {size}"
    return Entry(label, size, options.workload_steps, program, workload=name, ranks=options.ranks)


def comparisons(case: str, options: argparse.Namespace) -> list[tuple[Entry, Entry]]:
    """Pairs of an entry and the one that it is measured against."""
    melt = Entry("minimd", options.size, options.steps)
    lammps = replace(melt, label="lmp -sf opt", program="lmp")

    def given(*arguments: str) -> Entry:
        return replace(melt, label=" ".join(["minimd", *arguments]), arguments=arguments)

    def solving(problem: str, entry: Entry = melt) -> Entry:
        return replace(entry, label=f"{entry.label}, {problem}", problem=problem)

    if case in OWN_TABLES:
        return []
    if case == "workloads":
        return [
            (
                workload_entry(name, size, "minimd", options),
                workload_entry(name, size, "lmp", options),
            )
            for size in options.sizes
            for name in options.only
        ]
    if case == "isa":
        return [(given("--isa", isa), lammps) for isa in instruction_sets(options.minimd.resolve())]
    if case == "splits":
        cores = timing.usable_cpus()[1]
        splits = [(cores // each, each) for each in range(1, cores + 1) if cores % each == 0]
        return [
            (replace(melt, label=f"minimd, {ranks}x{threads}", ranks=ranks, threads=threads), melt)
            for ranks, threads in splits
        ]
    large = Entry("minimd, large", 3 * options.size, options.large_steps)
    return {
        "lj": [(melt, lammps)],
        "mixed": [(given("--precision", "mixed"), replace(melt, label="GROMACS", program="gmx"))],
        "morse": [(solving("morse"), solving("morse", lammps))],
        "eam": [(solving("copper"), solving("copper", lammps))],
        "ref": [(given("--kernels", "ref"), lammps)],
        "large": [(large, replace(melt, label="minimd, as many steps", steps=large.steps))],
        "parallel": [
            (replace(melt, label="minimd, 2 threads", threads=2), melt),
            (replace(melt, label="minimd, 2 ranks", ranks=2), melt),
        ],
        "python": [(replace(melt, label="minimd from Python", through_python=True), melt)],
        "reproducible": [(given("--reproducible"), melt)],
    }.get(case, [(solving(case), melt)])


def obstacle(entry: Entry, options: argparse.Namespace) -> str | None:
    if entry.program != "minimd" and not shutil.which(getattr(options, entry.program)):
        return f"{getattr(options, entry.program)} is not installed"
    if entry.through_python and not interfaces.can_import("minimd"):
        return "the package minimd is not installed"
    if entry.workload:
        workload = WORKLOADS[entry.workload]
        if workload.file and not workload.file.exists():
            return f"there is no {workload.file}"
        if entry.program == "lmp" and not workload.lammps_runs:
            return "it would need too much memory"
    if entry.ranks * entry.threads > len(timing.usable_cpus()[0]) and not options.launcher:
        return "there is only one core"
    return None


def time_entry(entry: Entry, launcher: timing.Launcher, options: argparse.Namespace) -> Json:
    script = (
        WORKLOADS[entry.workload].script() if entry.workload else script_of(entry.problem, options)
    )
    if entry.program != "minimd":
        program = os.path.abspath(shutil.which(getattr(options, entry.program)) or "")
        if entry.program == "gmx":
            return peers.run_gromacs(launcher, program, entry.size, entry.steps)
        return peers.run_lammps(launcher, program, script, entry.size, entry.steps)
    arguments = [*shlex.split(options.args), "--backend", options.backend, *entry.arguments]
    wrapper = interfaces.THROUGH_PYTHON if entry.through_python else ()
    sample = timing.run_minimd(
        launcher, script, entry.size, entry.steps, arguments, entry.ranks, entry.threads, wrapper
    )
    if entry.problem == "melt" and not entry.workload:
        timing.check_known_energies(sample, "melt", entry.size)
    return sample


def must_agree(entry: Entry, sample: Json) -> bool:
    """Whether its energies are to be those of the other runs of the same script."""
    if entry.workload and entry.program == "lmp":
        return WORKLOADS[entry.workload].lammps_agrees
    return "energies" in sample and sample.get("precision", "double") == "double"


def measure(entries: list[Entry], options: argparse.Namespace) -> dict[Entry, list[Json]]:
    """Takes the entries in turn, so that a drift of the machine's speed hits all alike."""
    launcher = timing.Launcher.from_options(options)
    progress = timing.Progress(len(entries) * options.repeats)
    samples: dict[Entry, list[Json]] = {entry: [] for entry in entries}
    first_of: dict[tuple[str, str | None, int], Json] = {}
    for entry in entries * options.repeats:
        try:
            sample = time_entry(entry, launcher, options)
            if must_agree(entry, sample):
                first = first_of.setdefault((entry.problem, entry.workload, entry.size), sample)
                timing.check_agreement(sample, first, 1e-7)  # lmp prints eight digits
        except Failure as failure:
            sample = {"error": str(failure)}
        samples[entry].append(sample)
        progress.report(entry.label, sample)
        if options.json:
            runs = {entry.label: repeats for entry, repeats in samples.items()}
            timing.save(options.json, {"host": timing.describe_host(), "runs": runs})
    return samples


def rates_of(samples: list[Json]) -> list[float]:
    """None if any repeat failed."""
    return [] if any("error" in sample for sample in samples) else list(map(timing.rate, samples))


def print_setup(samples: dict[Entry, list[Json]], options: argparse.Namespace) -> None:
    firsts = [repeats[0] for repeats in samples.values()]
    setup: Json = next((sample["setup"] for sample in firsts if "setup" in sample), {})
    for name, value in setup.items():
        print(f"- {name}: {value}")
    for version in dict.fromkeys(sample["version"] for sample in firsts if "version" in sample):
        print(f"- Peer: {version}")
    if "eam" in options.cases:
        print(f"- Potential: {options.potential.name}")
    print(f"- Medians of {options.repeats}\n")


def print_table(pairs: list[tuple[str, Entry, Entry]], samples: dict[Entry, list[Json]]) -> None:
    def cells(entry: Entry) -> list[str]:
        if entry not in samples:
            return [entry.label, "skipped", "-"]
        if not (rates := rates_of(samples[entry])):
            return [entry.label, "FAILED", "-"]
        return [entry.label, f"{statistics.median(rates):.2f}", timing.spread(rates)]

    def ratio(entry: Entry, baseline: Entry) -> str:
        ours, theirs = (rates_of(samples.get(each, [])) for each in (entry, baseline))
        if not ours or not theirs:
            return "-"
        return f"{statistics.median(ours) / statistics.median(theirs):.2f}"

    header = ["Case", "Run", "Rate", "Spread", "Against", "Rate", "Spread", "Ratio"]
    rows = [[case, *cells(entry), *cells(base), ratio(entry, base)] for case, entry, base in pairs]
    print(timing.markdown_table(header, rows, left=2))
    splits = [rates_of(samples.get(entry, [])) for case, entry, _ in pairs if case == "splits"]
    if splits and all(splits):
        medians = [statistics.median(rates) for rates in splits]
        print(f"The worst split against the best: {min(medians) / max(medians):.2f}")
    for case, entry, _ in pairs:
        if case == "large" and rates_of(samples[entry]):
            atoms = samples[entry][0]["atoms"]
            peak = max(sample["peak_bytes"] for sample in samples[entry])
            print(f"Peak host memory at {atoms:,} atoms: {peak / atoms:.0f} bytes an atom")


def print_workloads(samples: dict[Entry, list[Json]], options: argparse.Namespace) -> None:
    def microseconds(name: str, size: int, program: str) -> float | None:
        runs = samples.get(workload_entry(name, size, program, options), [])
        if not rates_of(runs):
            return None
        return float(statistics.median(1e6 * run["seconds"] / run["steps"] for run in runs))

    def cells(name: str, size: int) -> list[str]:
        ours, theirs = microseconds(name, size, "minimd"), microseconds(name, size, "lmp")
        times = [f"{time:,.1f}" if time else "-" for time in (ours, theirs)]
        return [*times, f"{theirs / ours:.2f}" if ours and theirs else "-"]

    header = ["Workload"]
    for size in options.sizes:
        header += [f"{4 * size**3:,} atoms", "lmp -sf opt", "Ratio"]
    rows = [
        [name, *(cell for size in options.sizes for cell in cells(name, size))]
        for name in options.only
    ]
    print(f"Microseconds a step, over {options.workload_steps} steps:\n")
    print(timing.markdown_table(header, rows))


def find_potential() -> Path:
    published = POTENTIALS / "Cu_u6.eam"
    return published if published.exists() else timing.OWN_POTENTIAL


def parse_options() -> argparse.Namespace:
    style = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=style)
    add = parser.add_argument
    add("cases", nargs="*", default=DEFAULT_CASES.split(), help=f"default: {DEFAULT_CASES}")
    add("--size", type=positive, default=20, help="cells a side (default: 20)")
    add("--steps", type=positive, default=1000, help="default: 1000")
    add("--large-steps", type=positive, default=100, help="of the case `large` (default: 100)")
    add("--sizes", type=positive, nargs="+", default=[10, 20], help="of workloads (default: 10 20)")
    add("--ranks", type=positive, default=1, help="of workloads (default: 1)")
    add("--workload-steps", type=positive, default=300, help="default: 300")
    add("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS), metavar="WORKLOAD")
    add("--calls", type=positive, default=50, help="of the case `ase` (default: 50)")
    add("--partitions", type=positive, nargs="+", default=[32], help="how many (default: 32)")
    add("--repeats", type=positive, default=3, help="default: 3")
    add("--backend", default="openmp", help="minimd's (default: openmp)")
    add("--args", default="", help="more options for minimd, as in --args='--device 1'")
    add("--lmp", default="lmp", help="the LAMMPS binary (default: lmp)")
    add("--gmx", default="gmx", help="the GROMACS binary (default: gmx)")
    add("--potential", type=Path, default=find_potential(), help="for eam (Cu_u6.eam, else ours)")
    add("--json", type=Path, help="keep every run's figures in this file")
    timing.Launcher.add_options(parser)
    options = parser.parse_args()
    if "all" in options.cases:
        on_gpu = options.backend in timing.GPU_BACKENDS
        options.cases = [case for case in CASES.split() if not (on_gpu and case in CPU_CASES)]
    for case in set(options.cases) - set(CASES.split()):
        parser.error(f"there is no case {case!r}; choose from {CASES}")
    options.potential = options.potential.resolve(strict=True)
    return options


def main() -> bool:
    options = parse_options()
    pairs = [(case, *pair) for case in options.cases for pair in comparisons(case, options)]
    entries = []
    for entry in dict.fromkeys(entry for pair in pairs for entry in pair[1:]):
        if reason := obstacle(entry, options):
            print(f"Skipping {entry.label}: {reason}.", file=sys.stderr)
        else:
            entries.append(entry)
    samples = measure(entries, options)
    print_setup(samples, options)
    if others := [pair for pair in pairs if pair[0] != "workloads"]:
        print(
            f"Million atom-steps/s, for {4 * options.size**3:,} atoms and {options.steps} steps:\n"
        )
        print_table(others, samples)
    if "workloads" in options.cases:
        print_workloads(samples, options)
    for case in filter(OWN_TABLES.__contains__, options.cases):
        OWN_TABLES[case](options)
    return all(map(rates_of, samples.values()))


if __name__ == "__main__":
    timing.main(main)
