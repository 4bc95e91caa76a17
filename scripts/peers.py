"""Runs LAMMPS and GROMACS on the work that minimd is timed on."""

from __future__ import annotations

import itertools
import re
from pathlib import Path

import timing
from timing import Failure, Json

# GROMACS has no reduced units, but with 1 nm, 1 kJ/mol and 1 u its picosecond is the LJ time.
BOLTZMANN = 0.0083144626  # kJ / (mol K)
TIMESTEP = 0.005

TOPOLOGY = """[ defaults ]
1 2
[ atomtypes ]
LJ 1.0 0.0 A 1.0 1.0
[ moleculetype ]
LJ 0
[ atoms ]
1 LJ 1 LJ LJ 1 0.0
[ system ]
melt
[ molecules ]
LJ {atoms}
"""

# A negative tolerance makes GROMACS keep this list radius and schedule, and not prune.
PARAMETERS = f"""integrator = md
dt = {TIMESTEP}
nsteps = {{steps}}
cutoff-scheme = Verlet
verlet-buffer-tolerance = -1
nstlist = 20
rlist = 2.8
rvdw = 2.5
rcoulomb = 2.5
vdw-modifier = None
nstcalcenergy = 100
nstenergy = 100
nstlog = 100
gen-vel = yes
gen-temp = {1.44 / BOLTZMANN}
gen-seed = 87287
"""


def find(pattern: str, text: str, what: str, which: int = 0) -> re.Match[str]:
    matches = list(re.finditer(pattern, text, re.MULTILINE))
    if not matches:
        raise Failure(f"the log does not give {what}")
    return matches[which]


def run_lammps(launcher: timing.Launcher, lmp: str, script: str, size: int, steps: int) -> Json:
    """Sums up the script's last run."""
    with timing.scratch_folder() as name:
        folder = Path(name).resolve()
        (folder / "in.timing").write_text(script)
        program = [lmp, "-sf", "opt", "-log", "none", *timing.script_arguments(size, steps)]
        finished = launcher.run(program, folder)
    loop = r"^Loop time of (\S+) on 1 procs for (\d+) steps with (\d+) atoms"
    seconds, steps_run, atoms = find(loop, finished.output, "the loop time", -1).groups()
    table = find(r"^ *Step .*\n(.*\n)*?(?=Loop time)", finished.output, "thermo rows", -1)
    header, *lines = (line.split() for line in table.group().splitlines())
    rows = [dict(zip(header, words)) for words in lines if words and words[0].isdigit()]
    return {
        "atoms": int(atoms),
        "steps": int(steps_run),
        "seconds": float(seconds),
        "energies": {row["Step"]: float(row["TotEng"]) for row in rows},
        "peak_bytes": finished.peak_bytes,
        "version": find(r"^LAMMPS \(.*\)", finished.output, "a version").group(),
    }


def crystal(size: int) -> str:
    """The melt's fcc crystal as a .gro file, whose decimals are as many as it shows."""
    spacing = (4 / 0.8442) ** (1 / 3)
    sites = [site for site in itertools.product(range(2 * size), repeat=3) if sum(site) % 2 == 0]
    lines = ["melt", str(len(sites))]
    for index, site in enumerate(sites, 1):
        position = "".join(f"{half * spacing / 2:11.6f}" for half in site)
        lines.append(f"{index % 100000:5}LJ      LJ{index % 100000:5}{position}")
    return "\n".join([*lines, f"{size * spacing:.6f} " * 3, ""])


def run_gromacs(launcher: timing.Launcher, gmx: str, size: int, steps: int) -> Json:
    """Its velocities are its own, so only its starting energy can be checked."""
    atoms = 4 * size**3
    with timing.scratch_folder() as name:
        folder = Path(name).resolve()
        (folder / "conf.gro").write_text(crystal(size))
        (folder / "topol.top").write_text(TOPOLOGY.format(atoms=atoms))
        (folder / "grompp.mdp").write_text(PARAMETERS.format(steps=steps))
        launcher.run([gmx, "grompp"], folder)
        options = ["-nt", "1", "-nb", "cpu", "-pin", "off", "-noconfout"]
        finished = launcher.run([gmx, "mdrun", *options], folder)
        log = (folder / "md.log").read_text(errors="replace")
    energy = float(find(r"^ +LJ \(SR\).*\n *(\S+)", log, "an energy").group(1)) / atoms
    if not abs(energy / timing.LATTICE_ENERGY - 1) < 1e-3:
        raise Failure(f"GROMACS starts at an energy of {energy}, not {timing.LATTICE_ENERGY}")
    nanoseconds_a_day = float(find(r"^Performance: +(\S+)", log, "a rate").group(1))
    facts = ("GROMACS version", "Precision", "SIMD instructions")
    version = ", ".join(find(rf"^{fact}: +(.*)", log, fact).group(1) for fact in facts)
    return {
        "atoms": atoms,
        "steps": steps,
        "seconds": steps * TIMESTEP / 1000 / nanoseconds_a_day * 86400,
        "peak_bytes": finished.peak_bytes,
        "version": f"GROMACS {version}",
    }
