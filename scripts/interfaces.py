"""The benchmarks of the Python package, of the calculator for ASE, and of partitions.

As a program, it runs the timed script of timing.py through the package.
"""

from __future__ import annotations

import argparse
import json
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import timing
from timing import Failure, Json
from workloads import POTENTIALS, WORKLOADS

# In place of the program, with the options that timing.run_minimd gives it.
THROUGH_PYTHON = (sys.executable, __file__)
# These override --args, since other precisions and kernels have no digest.
FOR_DIGESTS = ("--reproducible", "--precision", "double", "--kernels", "tuned")


def can_import(*modules: str) -> bool:
    command = [sys.executable, "-c", f"import {', '.join(modules)}"]
    return subprocess.run(command, capture_output=True).returncode == 0


def run_script() -> None:
    import minimd

    parser = argparse.ArgumentParser()
    parser.add_argument("program")
    parser.add_argument("-in", dest="script")
    parser.add_argument("-var", nargs=2, action="append", dest="variables")
    parser.add_argument("-t", dest="threads")
    for name in ("backend", "json", "device", "isa", "precision"):
        parser.add_argument(f"--{name}")
    options = vars(parser.parse_args())
    del options["program"]
    script = options.pop("script")
    with minimd.Simulation(variables=dict(options.pop("variables")), **options) as simulation:
        simulation.file(script)


def seconds_of_a_call(calculator: Any, atoms: Any, calls: int) -> tuple[float, float]:
    """The mean over a random walk that is the same for all, and the energy at its end."""
    atoms = atoms.copy()
    atoms.calc = calculator
    seconds = []
    for call in range(calls + 1):
        atoms.rattle(0.01, seed=call)
        start = time.perf_counter()
        atoms.get_forces()
        seconds.append(time.perf_counter() - start)
    return statistics.mean(seconds[1:]), atoms.get_potential_energy()


def print_ase(options: argparse.Namespace) -> None:
    file = POTENTIALS / "Cu_u3.eam"
    if not can_import("minimd.ase") or not file.exists():
        print(f"Skipping ase: it needs ASE, the package minimd and {file}.", file=sys.stderr)
        return
    from ase.build import bulk
    from ase.calculators.lammpsrun import LAMMPS
    from minimd.ase import Minimd

    atoms = bulk("Cu", a=3.615, cubic=True).repeat(options.sizes[0])
    ours = Minimd(f'pair_style eam\npair_coeff * * "{file}"', threads=1, backend=options.backend)
    results = {"minimd.ase.Minimd": seconds_of_a_call(ours, atoms, options.calls)}
    program = shlex.join([str(options.minimd.resolve()), "-t", "1", "--backend", options.backend])
    commands = {"minimd": program, **({"lmp": options.lmp} if shutil.which(options.lmp) else {})}
    for name, command in commands.items():
        with LAMMPS(command=command, pair_style="eam", pair_coeff=[f'* * "{file}"']) as theirs:
            results[f"lammpsrun with {name}"] = seconds_of_a_call(theirs, atoms, options.calls)
    best, energy = results["minimd.ase.Minimd"]
    if any(abs(other / energy - 1) > 1e-6 for _, other in results.values()):
        raise Failure(f"the calculators' energies differ: {results}")
    print(f"A force call of ASE on {len(atoms):,} copper atoms, over {options.calls} calls:\n")
    rows = [
        [name, f"{1e3 * each:.2f}", f"{each / best:.1f}"] for name, (each, _) in results.items()
    ]
    print(timing.markdown_table(["Calculator", "Milliseconds", "Times as long"], rows))


def run_partitions(count: int, steps: int, options: argparse.Namespace, *more: str) -> list[Json]:
    """Each partition's report."""
    with timing.scratch_folder() as name:
        folder = Path(name).resolve()
        (folder / "in.timing").write_text(WORKLOADS["nvt"].script())
        program = [str(options.minimd.resolve()), *timing.script_arguments(options.sizes[0], steps)]
        program += [*shlex.split(options.args), "--backend", options.backend, "-t", "1"]
        program += ["--json", "report", "-partition", f"{count}x1", *more]
        timing.Launcher(options.minimd, bind=False, timeout=options.timeout).run(program, folder)
        return [json.loads((folder / f"report.{k}").read_text()) for k in range(count)]


def print_partitions(options: argparse.Namespace) -> None:
    """Their loops need not overlap, so this times the whole job, less one without steps."""
    steps = options.steps * (50 if options.backend in timing.GPU_BACKENDS else 1)
    rows, digests = [], set()
    for count in dict.fromkeys((1, *options.partitions)):
        exact = run_partitions(count, options.steps, options, *FOR_DIGESTS)
        digests |= {report["runs"][-1]["digest"] for report in exact}
        if len(digests) > 1:
            raise Failure(f"one of {count} partitions has another digest than it has alone")
        start_up = max(report["wall_seconds"] for report in run_partitions(count, 0, options))
        reports = run_partitions(count, steps, options)
        runs = [report["runs"][-1] for report in reports]
        seconds = max(report["wall_seconds"] for report in reports) - start_up
        seconds = max(seconds, *(run["seconds"]["total"] for run in runs))
        rows.append([count, f"{count * runs[0]['atoms'] * steps / seconds / 1e6:,.1f}"])
    print(f"Partitions of {4 * options.sizes[0] ** 3:,} atoms under fix nvt, as threads:\n")
    print(timing.markdown_table(["Partitions", "Million atom-steps/s in all"], rows, left=0))


if __name__ == "__main__":
    run_script()
