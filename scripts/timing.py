"""What the timing scripts share: starting minimd on chosen cores, and reading its --json."""

from __future__ import annotations

import argparse
import json
import os
import platform
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OWN_POTENTIAL = ROOT / "inputs" / "Cu_smatb.eam"
GPU_BACKENDS = ("cuda", "hip")
ERROR_MARKS = ("ERROR", "=========")  # of minimd and LAMMPS, and of compute-sanitizer
PHASES = ("force", "neigh", "comm", "modify", "output", "other")

# For each atom of inputs/in.lj and inputs/in.eam, as LAMMPS prints them: the pair energy of the
# starting crystal at any size, and the total energy at step 100 with 20 cells a side.
LATTICE_ENERGY = -6.7733681
KNOWN_ENERGIES = {"melt": (LATTICE_ENERGY, -4.6223613), "eam": (-3.5088215, -3.3013029)}

# How far an energy may be off if pair terms are computed in float. It is the limit of --verify.
FLOAT_TOLERANCE = 1e-4

# Open MPI is to allow root, leave the binding to taskset, and take our word for the core count.
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "0",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
}

Json = dict[str, Any]


class Failure(Exception):
    """A run that failed or gave wrong results, or a request that cannot be met."""


def positive(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def usable_cpus() -> tuple[list[int], int]:
    """The CPUs that we may use, one of each core first, and the number of those cores."""
    cores: dict[str, int] = {}
    siblings = []
    for cpu in sorted(os.sched_getaffinity(0)):
        listing = Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        core = listing.read_text() if listing.exists() else str(cpu)
        if cores.setdefault(core, cpu) != cpu:
            siblings.append(cpu)
    return [*cores.values(), *siblings], len(cores)


@dataclass
class Finished:
    output: str
    peak_bytes: int  # of the largest process


@dataclass
class Launcher:
    """Starts programs with each rank and thread on a core of its own."""

    minimd: Path
    mpirun: str = "mpirun"
    template: str | None = None  # a launcher that binds by itself
    bind: bool = True
    timeout: int = 3600
    nodes: int = 1  # for the template
    cpus: list[int] = field(default_factory=lambda: usable_cpus()[0])

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument_group("starting programs").add_argument
        add("--minimd", type=Path, default=ROOT / "minimd", help="the binary (default: ./minimd)")
        add("--mpirun", default="mpirun", help="the MPI launcher; taskset binds its ranks")
        add(
            "--launcher",
            metavar="TEMPLATE",
            help="one that binds by itself, such as 'srun -N {nodes} -n {ranks} -c {threads}'",
        )
        add("--no-bind", action="store_true", help="let ranks and threads move between cores")
        add("--timeout", type=positive, default=3600, help="seconds for one run (default: 3600)")

    @staticmethod
    def from_options(options: argparse.Namespace) -> Launcher:
        if options.launcher and "{ranks}" not in options.launcher:
            raise Failure("--launcher needs {ranks} where the number of ranks goes")
        minimd = options.minimd.resolve()
        if not os.access(minimd, os.X_OK):
            raise Failure(f"there is no program {minimd}: run make, or give --minimd")
        # A GPU's driver has threads of its own, which one core would hold up.
        bind = not options.no_bind and options.backend not in GPU_BACKENDS
        return Launcher(minimd, options.mpirun, options.launcher, bind, options.timeout)

    def command(self, program: Sequence[str], ranks: int, threads: int) -> list[str]:
        if self.template:
            text = self.template.replace("{ranks}", str(ranks)).replace("{threads}", str(threads))
            text = text.replace("{nodes}", str(self.nodes))
            return [*shlex.split(text), *program]
        if not self.bind:
            return [*([*shlex.split(self.mpirun), "-np", str(ranks)] * (ranks > 1)), *program]
        if ranks * threads > len(self.cpus):
            raise Failure(f"{ranks} x {threads} needs more than the {len(self.cpus)} CPUs here")
        shares = [self.cpus[rank * threads : (rank + 1) * threads] for rank in range(ranks)]
        bound = [["taskset", "-c", ",".join(map(str, share)), *program] for share in shares]
        if ranks == 1:
            return bound[0]
        words = [word for rank in bound for word in (":", "-np", "1", *rank)]
        return [*shlex.split(self.mpirun), *words[1:]]

    def run(
        self, program: Sequence[str], folder: Path, ranks: int = 1, threads: int = 1
    ) -> Finished:
        binding = {"OMP_PLACES": "threads", "OMP_PROC_BIND": "close"}
        if self.template:
            binding["OMP_PLACES"] = "cores"
        environment = {
            **MPI_ENVIRONMENT,
            **(binding if self.bind else {}),
            **os.environ,
            "OMP_NUM_THREADS": str(threads),
        }
        return execute(self.command(program, ranks, threads), folder, environment, self.timeout)


def execute(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], timeout: int
) -> Finished:
    with subprocess.Popen(
        ["timeout", "--foreground", "--kill-after=10", str(timeout), *command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        output = process.stdout.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode == 124:
        raise Failure(f"no result within {timeout} s")
    if process.returncode != 0:
        lines = output.strip().splitlines()
        errors = [line for line in lines if line.startswith(ERROR_MARKS)][:20] or lines[-10:]
        raise Failure(f"status {process.returncode}: " + "\n".join(errors))
    return Finished(output, usage.ru_maxrss * 1024)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """In the working directory, which the other nodes of a cluster can see too."""
    return tempfile.TemporaryDirectory(prefix=".timing-", dir=Path.cwd())


def edited_input(name: str, **lines: str) -> str:
    """A script of inputs/, with the line of each command named replaced by the text given."""
    script = (ROOT / "inputs" / name).read_text()
    for command, text in lines.items():
        script, count = re.subn(rf"(?m)^{command}\s.*$", text.replace("\\", r"\\"), script)
        assert count == 1, f"inputs/{name} has {count} lines that start with {command}"
    return script


def melt(**lines: str) -> str:
    return edited_input("in.lj", **lines)


def eam(**lines: str) -> str:
    return edited_input("in.eam", pair_coeff=f'pair_coeff 1 1 "{OWN_POTENTIAL}"', **lines)


def mixture() -> str:
    """Two types that differ a little and share the cutoff, so that the pairs are as many."""
    return melt(
        create_box="create_box 2 box",
        mass="mass * 1.0\nset group all type/fraction 2 0.5 4711",
        pair_coeff="pair_coeff 1 1 1.0 1.0\npair_coeff 2 2 0.9 0.98",
    )


def morse() -> str:
    """A well as deep as the melt's, in the same place and with the same curvature."""
    return melt(pair_style="pair_style morse 2.5", pair_coeff="pair_coeff 1 1 1.0 5.345 1.1225")


def copper(potential: Path) -> str:
    """The density, temperature, skin and time step of miniMD's EAM benchmark."""
    alloy = potential.suffix == ".alloy"
    table = f'* * "{potential}" Cu' if alloy else f'1 1 "{potential}"'
    return melt(
        units="units metal",
        lattice="lattice fcc 3.8443",
        mass="",
        velocity="",
        pair_style=f"pair_style {'eam/alloy' if alloy else 'eam'}",
        pair_coeff=f"pair_coeff {table}\nvelocity all create 600 87287 loop geom",
        neighbor="neighbor 1.0 bin",
        timestep="timestep 0.001",
    )


def script_arguments(size: int, steps: int) -> list[str]:
    return ["-in", "in.timing", "-var", "s", str(size), "-var", "n", str(steps)]


def run_minimd(
    launcher: Launcher,
    script: str,
    size: int,
    steps: int,
    arguments: Sequence[str] = (),
    ranks: int = 1,
    threads: int = 1,
    wrapper: Sequence[str] = (),
) -> Json:
    """Runs a script that has the variables s and n, and times its last run."""
    with scratch_folder() as name:
        folder = Path(name).resolve()
        (folder / "in.timing").write_text(script)
        program = [*wrapper, str(launcher.minimd), *script_arguments(size, steps), *arguments]
        program += ["-t", str(threads), "--json", "report.json"]
        finished = launcher.run(program, folder, ranks, threads)
        sample = summarize(json.loads((folder / "report.json").read_text()))
    if (sample["ranks"], sample["threads"]) != (ranks, threads):
        ran = f"{sample['ranks']} x {sample['threads']}"
        raise Failure(f"asked for {ranks} ranks x {threads} threads, but {ran} ran")
    return {**sample, "peak_bytes": finished.peak_bytes}


def precision_of(report: Json) -> str:
    """minimd's --precision, or the number types of a build in which some are float."""
    floats = re.findall(r"MD_(\w+)_TYPE=\W*float", report["build"]["flags"])
    return f"float {', '.join(floats).lower()}" if floats else str(report["settings"]["precision"])


def summarize(report: Json) -> Json:
    """The times of the last run and the energies of all. The settings are those that minimd says
    it ran with, which need not be those that were asked for."""
    run, build, settings = report["runs"][-1], report["build"], report["settings"]
    tables = [each["thermo"] for each in report["runs"]]
    rows = [dict(zip(table["columns"], row)) for table in tables for row in table["rows"]]
    on_gpu = settings["backend"] in GPU_BACKENDS
    return {
        "variant": settings["kernels"],
        "lists": run["lists"],
        "precision": precision_of(report),
        "halo": settings["halo"],
        "loopback": settings.get("loopback", False),
        "atoms": run["atoms"],
        "steps": run["steps"],
        "ranks": settings["ranks"],
        "threads": settings["threads"],
        "grid": run["grid"],
        "ghosts": run["per_rank"]["ghosts"][1],
        "seconds": run["seconds"]["total"],
        "phases": {phase: run["seconds"][phase] for phase in PHASES},
        "lattice_energy": rows[0]["E_pair"],
        "energies": {str(int(row["Step"])): row["TotEng"] for row in rows},
        "setup": {
            "Device": report["machine"]["device"],
            "Back end": f"{settings['backend']}, {settings['isa']}",
            "Commit": build["commit"],
            "Compiler": build["compiler"],
            "Flags": f"`{build['flags']}`",
            **({"GPU flags": f"`{build['gpu_flags']}`"} if on_gpu else {}),
            "MPI": build["mpi"],
        },
    }


def check_known_energies(sample: Json, problem: str, size: int, tolerance: float = 1e-7) -> None:
    """Compares a run of a standard benchmark with the energies that are known beforehand."""
    if sample["precision"] != "double":
        tolerance = FLOAT_TOLERANCE
    at_start, at_step_100 = KNOWN_ENERGIES[problem]
    known = [("pair energy at step 0", sample["lattice_energy"], at_start)]
    # The velocities are seeded from the bits of the positions, which differ in float.
    if size == 20 and "100" in sample["energies"] and "position" not in sample["precision"]:
        known.append(("total energy at step 100", sample["energies"]["100"], at_step_100))
    for what, value, expected in known:
        value /= sample["atoms"] if problem == "eam" else 1  # Metal units print totals.
        if not abs(value - expected) <= tolerance:
            raise Failure(f"the {what} is {value:.9f}, not {expected}")


def check_agreement(sample: Json, other: Json, tolerance: float = 1e-8) -> None:
    """Compares two runs of one system. Chaos magnifies rounding, so later steps get leeway."""
    early, late = tolerance, 1000 * tolerance
    if any(each.get("precision", "double") != "double" for each in (sample, other)):
        early, late = FLOAT_TOLERANCE, 100 * FLOAT_TOLERANCE
    for step in sorted(sample["energies"].keys() & other["energies"].keys(), key=int):
        value, expected = sample["energies"][step], other["energies"][step]
        allowed = (early if int(step) <= 100 else late) * abs(expected)
        if int(step) <= 1000 and not abs(value - expected) <= allowed:
            raise Failure(f"the energy at step {step} is {value:.10f}, but was {expected:.10f}")


def rate(sample: Json) -> float:
    """In million atom-steps a second."""
    return float(sample["atoms"] * sample["steps"] / sample["seconds"] / 1e6)


def spread(values: Sequence[float]) -> str:
    """The range of repeats, relative to their median."""
    if len(values) < 2:
        return "-"
    return f"{(max(values) - min(values)) / statistics.median(values):.1%}"


def describe_host() -> Json:
    return {
        "date": time.strftime("%Y-%m-%d"),
        "system": f"{platform.system()} {platform.machine()}",
        "cores": usable_cpus()[1],
        "cpus": len(usable_cpus()[0]),
    }


def save(path: Path, data: Json) -> None:
    """A job that is cut off leaves the last whole file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    partial.write_text(json.dumps(data, separators=(",", ":")) + "\n")
    partial.replace(path)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> str:
    """The first `left` columns are text, and the others numbers."""
    cells = [[str(cell).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * (w - 1) + ("-" if k < left else ":") for k, w in enumerate(widths)])
    aligned = (
        [c.ljust(w) if k < left else c.rjust(w) for k, (c, w) in enumerate(zip(row, widths))]
        for row in cells
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in aligned)


class Progress:
    """One line on standard error for each run."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.done = 0
        self.start = time.monotonic()
        print(f"{total} runs are planned.", file=sys.stderr, flush=True)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.start

    def report(self, label: str, sample: Json) -> None:
        self.done += 1
        outcome = f"FAILED: {sample['error']}" if "error" in sample else f"{rate(sample):.4g} M/s"
        count = f"{self.done:{len(str(self.total))}}/{self.total}"
        print(f"[{count} {self.seconds:4.0f} s] {label}: {outcome}", file=sys.stderr, flush=True)


def main(body: Callable[[], bool]) -> None:
    """Exits with 0 if `body` says that all went well, 1 if not, and 2 if it could not work."""
    try:
        sys.exit(0 if body() else 1)
    except (Failure, OSError) as failure:
        print(f"ERROR: {failure}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
