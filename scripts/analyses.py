"""The benchmark of what one sample of each analysis costs, in minimd and in LAMMPS."""

from __future__ import annotations

import argparse
import re
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import timing
from workloads import HEAT_FLUX, PROFILE, WORKLOADS

STEPS = 20


def summed(definition: str, name: str = "c_a") -> str:
    return f"{definition}\ncompute r all reduce sum {name}\nfix 2 all ave/time 1 1 1 c_r"


# Each samples on every step, through a fix 2.
ANALYSES = {
    "ke/atom": summed("compute a all ke/atom"),
    "pe/atom": summed("compute a all pe/atom"),
    "stress/atom": summed("compute a all stress/atom NULL", "c_a[1]"),
    "displace/atom": summed("compute a all displace/atom", "c_a[4]"),
    "coord/atom": summed("compute a all coord/atom cutoff 3.1"),
    "centro/atom": summed("compute a all centro/atom fcc"),
    "cna/atom": summed("compute a all cna/atom 3.086"),
    "atom-style variable": summed("variable a atom 0.1*sin(2*PI*y/ly)", "v_a"),
    "vacf": "compute a all vacf\nfix 2 all ave/time 1 1 1 c_a[4]",
    "heat/flux": HEAT_FLUX.replace("10 10 100", "1 1 1"),
    "ave/chunk": PROFILE.replace("10 10 100", "1 10 10"),
}


def script(repeats: int) -> str:
    """Warm copper that then hardly moves, so that every run does the same work."""
    text = replace(WORKLOADS["eam"], fixes="fix 1 all nve").script().split("run 200")[0]
    text += f"run {STEPS}\ntimestep 1e-7\nneigh_modify delay 1000 check no\n"
    passes = f"run {STEPS}\n"
    for commands in ANALYSES.values():
        computes = reversed(re.findall(r"compute (\w+)", commands))
        passes += f"{commands}\nrun {STEPS}\nunfix 2\n"
        passes += "".join(f"uncompute {name}\n" for name in computes)
    return text + passes * repeats


def nanoseconds(program: list[str], options: argparse.Namespace) -> list[float]:
    """For each analysis: its fastest run less the fastest without any, for one atom and step."""
    with timing.scratch_folder() as name:
        Path(name, "in.timing").write_text(script(options.repeats))
        command = [*program, *timing.script_arguments(options.size, STEPS)]
        output = timing.Launcher.from_options(options).run(command, Path(name)).output
    seconds = [float(word) for word in re.findall(r"Loop time of (\S+)", output)[1:]]
    plain, *others = (min(seconds[k :: len(ANALYSES) + 1]) for k in range(len(ANALYSES) + 1))
    return [1e9 * (each - plain) / (STEPS * 4 * options.size**3) for each in others]


def print_analyses(options: argparse.Namespace) -> None:
    file, lmp = WORKLOADS["eam"].file, shutil.which(options.lmp)
    if not (file and file.exists()):
        print(f"Skipping analyses: there is no {file}.", file=sys.stderr)
        return
    ours = [str(options.minimd.resolve()), *shlex.split(options.args), "--backend", options.backend]
    programs = {"minimd": ours}
    if lmp:
        programs["lmp -sf opt"] = [str(Path(lmp).absolute()), "-sf", "opt"]
    columns = [nanoseconds(program, options) for program in programs.values()]
    rows = [[name, *(f"{each:.1f}" for each in times)] for name, *times in zip(ANALYSES, *columns)]
    print("Nanoseconds that one sample adds for each atom:\n")
    print(timing.markdown_table(["Analysis", *programs], rows))
