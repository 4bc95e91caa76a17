"""Scripts for the tests of pair styles. Each ends with a short run, in which the atoms vibrate."""

from mixture import columns

from systems import DIGITS

POTENTIALS = "/usr/share/lammps/potentials"
SHOWN = "temp pe press pxx pyy pzz pxy pxz pyz fmax fnorm"


def lines(text):
    return text.replace("; ", "\n") + "\n"


def system(pairs, types=2, units="lj", lattice="fcc 0.8442", cells="3 4 5", heat=1.44, then=""):
    """The types take turns along the lattice's basis, and then the atoms are shaken."""
    sites = 8 if lattice.startswith("diamond") else 4
    basis = " ".join(f"basis {k + 1} {k * types // sites + 1}" for k in range(sites))
    x, y, z = cells.split()
    start = (
        f"units {units}; lattice {lattice}; region box block 0 {x} 0 {y} 0 {z}; "
        f"create_box {types} box; create_atoms 1 box {basis}; {pairs}; mass * 28; mass 1 20; "
        f"velocity all create {heat} 87287 loop geom; "
        "displace_atoms all random 0.05 0.05 0.05 711; "
        "neigh_modify every 1 delay 0 check yes; fix 1 all nve"
    )
    return lines(start) + lines(then) + columns(SHOWN, 10) + DIGITS + "run 20\n"


def metal(pairs, types=2, lattice="fcc 3.6", **options):
    return system(pairs, types, **{"units": "metal", "heat": 2000, **options}, lattice=lattice)


def covalent(style, file, elements, size=5.43, **options):
    pairs = f"pair_style {style}; pair_coeff * * {POTENTIALS}/{file} {elements}"
    types = len(elements.split())
    return metal(pairs, types, f"diamond {size}", **{"cells": "2 3 4", **options})


def named(scripts):
    return {
        f"{n}: " + text[text.index("pair_style") :][:150]: text for n, text in enumerate(scripts)
    }
