"""The scripts of everyday runs: thermostats, mixtures, metals, surfaces and frequent output.

Each has the variables s, its cells a side, and n, the steps of the run that is timed. That run
follows one of 200 steps, in which the crystal melts or warms up. docs/tables.md lists them.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

POTENTIALS = Path(os.environ.get("LAMMPS_POTENTIALS", "/usr/share/lammps/potentials"))
CUBE = "region box block 0 $s 0 $s 0 $s"


@dataclass(frozen=True)
class Workload:
    """By default, the melt's liquid under a thermostat, with the default neighbor settings."""

    units: str = "lj"
    space: str = ""  # the dimension and the boundaries
    crystal: str = "fcc"
    lattice: float = 0.8442
    regions: str = CUBE
    filled: str = "box"
    types: int = 1
    potential: str = "mass 1 1\npair_style lj/cut 2.5\npair_coeff 1 1 1 1"
    file: Path | None = None  # that the potential reads
    heat: float = 1.44
    fixes: str = "fix 1 all nvt temp 0.9 0.9 0.5"
    settings: str = ""
    lammps_runs: bool = True
    lammps_agrees: bool = True  # on the energies along the run

    def script(self) -> str:
        return f"""units {self.units}
{self.space}
lattice {self.crystal} {self.lattice}
{self.regions}
create_box {self.types} box
create_atoms 1 {self.filled}
{self.potential}
velocity all create {self.heat} 87287 loop geom
neigh_modify every 1 delay 0 check yes
{self.fixes}
thermo 1000
{self.settings}
run 200
run $n
"""


def at_temperature(temperature: float) -> Workload:
    return Workload(heat=temperature, fixes=f"fix 1 all nvt temp {temperature} {temperature} 0.5")


def with_cutoff(cutoff: float) -> Workload:
    return Workload(potential=Workload.potential.replace("2.5", str(cutoff)))


def five_types() -> Workload:
    """Each `set` takes its share of the atoms that are still of type 1."""
    lines = [f"set type 1 type/fraction {n} {1 / (7 - n)} {n}" for n in range(2, 6)]
    lines += ["mass * 1", "pair_style lj/cut 2.5"]
    lines += [f"pair_coeff {n} {n} {0.85 + 0.05 * n:g} {0.94 + 0.02 * n:g}" for n in range(1, 6)]
    return Workload(types=5, potential="\n".join(lines))


def droplet(widths: int) -> Workload:
    """A sphere with the cube's volume, a third of the way across a box of so many widths."""
    side, center = f"$({widths}*v_s)", f"$({widths}*v_s/3)"
    regions = f"region box block 0 {side} 0 {side} 0 {side}\n"
    regions += f"region drop sphere {center} {center} {center} $(v_s*(0.75/PI)^(1/3))"
    return replace(at_temperature(0.7), regions=regions, filled="region drop")


def metal(lattice: float, style: str, name: str, elements: str = "", types: str = "") -> Workload:
    file = POTENTIALS / name
    return Workload(
        units="metal",
        lattice=lattice,
        types=2 if types else 1,
        potential=f'{types}\npair_style {style}\npair_coeff * * "{file}" {elements}',
        file=file,
        heat=1200,
        fixes="fix 1 all nvt temp 900 900 0.1",
        settings="timestep 0.002",
    )


def silicon(style: str, name: str, elements: str = "Si", types: str = "") -> Workload:
    """The diamond lattice has twice the atoms in a cell, so the box has half the cells."""
    regions = "region box block 0 $s 0 $s 0 $(ceil(v_s/2))"
    crystal = metal(4.36 if types else 5.431, style, name, elements, types + "\nmass * 28.0855")
    return replace(crystal, crystal="diamond", regions=regions, types=len(elements.split()))


def with_pairs(*commands: str) -> Workload:
    return Workload(potential="\n".join(("mass 1 1", *commands)))


def with_cores() -> Workload:
    """Copper for a collision cascade."""
    copper = metal(3.615, "hybrid/overlay eam zbl 1 2", "Cu_u3.eam")
    potential = copper.potential.replace("* *", "* * eam") + "\npair_coeff * * zbl 29 29"
    return replace(copper, potential=potential)


def sheared_slab() -> Workload:
    """Two layers of atoms at each end of z are rigid walls, and the upper one slides along x."""
    fixes = """region lower block INF INF INF INF INF 0.75
region upper block INF INF INF INF $(v_s-1.25) INF
group lower region lower
group upper region upper
group walls union lower upper
group liquid subtract all walls
velocity lower set 0 0 0
velocity upper set 1 0 0 units box
fix 1 walls nve
fix 2 walls setforce 0 0 0
compute across liquid temp/partial 0 1 1
fix 3 liquid nvt temp 0.9 0.9 0.5
fix_modify 3 temp across
thermo_modify temp across"""
    regions = "region box block 0 $s 0 $s 0 $(v_s-0.25)"
    return Workload(space="boundary p p s", regions=regions, fixes=fixes)


def nanowire() -> Workload:
    """A copper cylinder with the cube's volume and four times its length, stretched along z."""
    copper = metal(3.615, "eam", "Cu_u3.eam")
    regions = "region box block -$s $s -$s $s 0 $(4*v_s)\n"
    regions += "region wire cylinder z 0 0 $(v_s/sqrt(4*PI)) 0 $(4*v_s)"
    fixes = copper.fixes + "\nfix 2 all deform 1 z erate 0.005"
    return replace(
        copper, space="boundary s s p", regions=regions, filled="region wire", fixes=fixes
    )


def flat_liquid() -> Workload:
    """A square with about as many atoms as the cube."""
    across, down = "$(round(sqrt(2*sqrt(3)*v_s^3)))", "$(round(sqrt(2/sqrt(3)*v_s^3)))"
    return Workload(
        space="dimension 2",
        crystal="hex",
        lattice=0.75,
        regions=f"region box block 0 {across} 0 {down} -0.25 0.25",
        fixes=Workload.fixes + "\nfix 2 all enforce2d",
    )


def analysed_copper(compute: str) -> Workload:
    copper = metal(3.615, "eam", "Cu_u3.eam")
    lines = [f"compute each all {compute}", "compute mean all reduce ave c_each"]
    lines += ["fix 2 all ave/time 100 1 100 c_mean", copper.settings]
    return replace(copper, settings="\n".join(lines))


HEAT_FLUX = """compute ke all ke/atom
compute pe all pe/atom
compute stress all stress/atom NULL virial
compute flux all heat/flux ke pe stress
fix 2 all ave/time 10 10 100 c_flux[1] c_flux[2] c_flux[3]"""

PROFILE = """compute layers all chunk/atom bin/1d z lower 0.05 units reduced
fix 2 all ave/chunk 10 10 100 layers vx density/mass temp"""

ZINCBLENDE = "create_atoms 1 box basis 5 2 basis 6 2 basis 7 2 basis 8 2"
KOB_ANDERSEN = """set type 1 type/fraction 2 0.2 4711
mass * 1
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0 2.5
pair_coeff 1 2 1.5 0.8 2.0
pair_coeff 2 2 0.5 0.88 2.2"""

WORKLOADS = {
    "melt": Workload(fixes="fix 1 all nve", settings="neigh_modify every 20 check no\nthermo 100"),
    "checked": Workload(fixes="fix 1 all nve"),
    "nvt": Workload(),
    "langevin": Workload(
        fixes="fix 1 all nve\nfix 2 all langevin 0.9 0.9 1 4711", lammps_agrees=False
    ),
    "npt": Workload(fixes=Workload.fixes.replace("nvt", "npt") + " iso 1 1 5"),
    "glass": replace(at_temperature(0.6), lattice=1.2, types=2, potential=KOB_ANDERSEN),
    "five-types": five_types(),
    "wca": with_cutoff(1.122462),
    "cutoff-5": with_cutoff(5),
    "lj-sf": with_pairs("pair_style lj/smooth/linear 2.5", "pair_coeff 1 1 1 1"),
    "soft": with_pairs("pair_style soft 2.5", "pair_coeff 1 1 2"),
    "zbl": with_pairs("pair_style zbl 2 2.5", "pair_coeff 1 1 6 6"),
    "table": with_pairs(
        "pair_style lj/cut 2.6",
        "pair_coeff 1 1 1 1",
        "pair_write 1 1 2000 r 0.6 2.5 lj.table LJ",
        "pair_style table linear 2000",
        "pair_coeff 1 1 lj.table LJ",
    ),
    "gas": replace(at_temperature(1.5), lattice=0.02),
    "slab": Workload(
        regions="region box block 0 $s 0 $s 0 $(4*v_s)\nregion slab block 0 $s 0 $s 0 $(v_s-0.25)",
        filled="region slab",
    ),
    "droplet": droplet(4),
    # LAMMPS would cover this box with bins, which takes gigabytes.
    "vacuum": replace(droplet(40), lammps_runs=False),
    "shear": sheared_slab(),
    "liquid-2d": flat_liquid(),
    "thermo-10": Workload(settings="thermo 10"),
    "stress-each-step": Workload(settings="fix 2 all ave/time 1 100 100 c_thermo_press[4]"),
    "msd-10": Workload(settings="compute m all msd\nfix 2 all ave/time 10 1 10 c_m[4]"),
    "rdf-100": Workload(
        settings="compute g all rdf 100\nfix 2 all ave/time 100 1 100 c_g[*] mode vector"
    ),
    "heat-flux-10": Workload(settings=HEAT_FLUX),
    "profile-10": Workload(settings=PROFILE),
    "correlate": Workload(settings="fix 2 all ave/correlate 1 1000 1000 c_thermo_press[4*6]"),
    "field": Workload(settings="variable f atom 0.1*sin(2*PI*y/ly)\nfix 2 all addforce v_f 0 0"),
    "centro-100": analysed_copper("centro/atom fcc"),
    "cna-100": analysed_copper("cna/atom 3.086"),
    "dump-100": Workload(settings="dump 1 all custom 100 atoms.dump id type x y z"),
    "eam": metal(3.615, "eam", "Cu_u3.eam"),
    "nanowire": nanowire(),
    "eam-alloy": metal(3.615, "eam/alloy", "Cu_mishin1.eam.alloy", "Cu"),
    "eam-zbl": with_cores(),
    "sw": silicon("sw", "Si.sw"),
    "tersoff": silicon("tersoff", "Si.tersoff"),
    "tersoff-zbl-binary": silicon(
        "tersoff/zbl", "SiC.tersoff.zbl", "Si C", "delete_atoms group all\n" + ZINCBLENDE
    ),
    "eam-fs-binary": metal(
        4.05, "eam/fs", "CuZr_mm.eam.fs", "Cu Zr", "set type 1 type/fraction 2 0.4 4711"
    ),
}
