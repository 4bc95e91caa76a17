"""Lattices, regions, atoms and velocities: against LAMMPS, and on any number of ranks.

Labels: quick
"""

from __future__ import annotations

import itertools
import math

import setup_support
from setup_support import DataFile, lines

import harness

GEOM = "velocity all create 1.44 87287 loop geom"


def box(lattice: str, bounds: str = "0 3 0 3 0 3", types: int = 2) -> str:
    return f"lattice {lattice}; region box block {bounds}; create_box {types} box; mass * 1.5"


FCC = box("fcc 0.8442")
CRYSTAL = f"{FCC}; mass 2 7; create_atoms 1 box basis 2 2"
EMPTY = box("none 1", "-3 5 1 7.5 -9 -2")

# Velocities from "loop geom" depend on every bit of the positions, and so check those too.
HCP = box("hcp 0.9", "0 4 0 3 0 3", types=3)  # whose three spacings differ
SHAPES = (
    "region a sphere 1.1 1 1 1.23; region b block 1.7 3.1 0.2 1.9 0.3 2.2"
    "; region c cylinder z 2 2 0.93 0.1 2.7; region p plane 1.3 1.1 1.2 1 1 0.3"
)
SOLID = f"{HCP}; create_atoms 1 box; {SHAPES}; group g region c"
PAIR = "pair_style lj/cut 1; pair_coeff * * 1 1"
CASES = {
    "fcc": f"{FCC}; create_atoms 1 box; {GEOM}",
    "sc": f"{box('sc 0.7', '-2 3 -1 2 4 8')}; create_atoms 2 box; {GEOM}",
    "bcc": f"units metal; {box('bcc 2.8553', '0 5 0 2 0 3')}; create_atoms 1 box; {GEOM}",
    "hcp": f"{box('hcp 1.1', '0 4 -1 1 0 2')}; create_atoms 1 box; {GEOM}",
    "diamond": f"units real; {box('diamond 5.431', '0 2 0 2 0 2')}; create_atoms 1 box; {GEOM}",
    "origin": f"{box('fcc 0.9 origin 0.1 0.25 0.7')}; create_atoms 1 box; {GEOM}",
    "orient": box("fcc 1 orient x 1 -1 0 orient y 1 1 -2 orient z 1 1 1", "0 3 0 2 0 2")
    + f"; create_atoms 1 box; create_atoms 2 random 3 1 NULL; {GEOM}",
    "custom": box(
        "custom 0.8 a1 1 0 0 a2 0.5 0.9 0 a3 0.1 0.2 1.3 basis 0 0 0 basis 0.3 0.4 0.5 "
        "spacing 1 1.5 1.25 origin 0.5 0.1 0"
    )
    + f"; create_atoms 1 box basis 2 2; {GEOM}",
    "part_cells": f"{box('fcc 0.8', '-0.3 2.6 0.5 3.5 0.2 2.01')}; create_atoms 1 box; {GEOM}",
    "box_units": f"{box('fcc 0.8', '0 7 -2 3.3 0 4 units box')}; create_atoms 1 box; {GEOM}",
    "thin": f"{box('fcc 0.8442', '0 1 0 1 0 40')}; create_atoms 1 box; {GEOM}",
    "regions": f"{box('fcc 0.8442', '0 6 0 4 0 4')}; region ball sphere 3 2 2 1.5"
    "; region rest sphere 3 2 2 1.5 side out; create_atoms 2 region ball"
    f"; create_atoms 1 region rest; {GEOM}",
    "edges": f"{FCC}; region a block INF 1 EDGE EDGE 1 INF; create_atoms 1 region a"
    "; region a delete; region a block 3 9 -5 2 0.1 4 units box; lattice bcc 2"
    f"; create_atoms 2 region a; {GEOM}",
    "corner": f"{box('fcc 0.8442', '0 30 0 30 0 30')}; region a sphere 0 0 0 2"
    f"; create_atoms 1 region a; {GEOM}",
    "many_rows": f"{box('sc 1', '0 1 0 600 0 600')}; region a block 0 1 1 600 0 600 side out"
    "; create_atoms 1 region a; velocity all create 1 3",
    "single": f"{FCC}; create_atoms 1 single 1 2 0.5; create_atoms 2 single 4 4.5 0.1 units box"
    "; create_atoms 1 single 9 1 1; create_atoms 2 single 7 -1 1 remap yes"
    "; velocity all create 1 5",
    "random": f"{EMPTY}; create_atoms 1 random 1500 4321 NULL; {GEOM}",
    "random_regions": f"{EMPTY}; region a sphere 4 4 -5 3; region b sphere 1 4 -5 3.5 side out"
    f"; create_atoms 1 random 70 1 a; create_atoms 2 random 33 2147483646 b; {GEOM}",
    "loop_all": f"{CRYSTAL}; velocity all create 3 2147483646",
    "gaussian_all": f"{CRYSTAL}; create_atoms 1 single 0.2 0.2 0.2"
    "; velocity all create 0.7 4928459 dist gaussian",
    "gaussian_geom": f"{CRYSTAL}; velocity all create 2 1 dist gaussian loop geom mom no",
    "rot": f"{CRYSTAL}; velocity all create 2 99 rot yes mom no",
    "sum": f"{CRYSTAL}; velocity all set 1 -2 0.5; velocity all create 1 7 sum yes",
    "set": f"{CRYSTAL}; {GEOM}; variable u equal 1/4; velocity all set NULL v_u 2 units box"
    "; velocity all set v_u NULL 1 sum yes",
    "scale": f"units metal; {box('fcc 3.615')}; create_atoms 1 box; {GEOM}; velocity all scale 300",
    "zero": f"{CRYSTAL}; velocity all create 1 3 mom no; velocity all zero linear"
    "; velocity all zero angular",
    "line": f"{EMPTY}; create_atoms 1 single 0 2 -5; create_atoms 2 single 1 3 -4; mass 2 4"
    "; velocity all create 1 3; velocity all zero angular",
    "fraction": f"{CRYSTAL}; set group all type/fraction 2 0.2 12; {GEOM}",
    "set_type": box("fcc 0.8442", types=4)
    + "; create_atoms 1 box; region a block 0 1 INF INF INF INF; set region a type 2"
    "; set atom 7 type 3; set atom 100* type 3; set atom *3 type 4; set atom 40*50 type 4"
    "; set type 2*3 type/fraction 1 0.5 9",
    "cylinders": f"{HCP}; region a cylinder x 1 1.3 0.83 0.4 2.2"
    "; region b cylinder y 2.4 1 0.71 EDGE 2"
    "; region c cylinder z 3 3 1.17 INF INF side out units box; create_atoms 1 region c"
    "; set region a type 2; set region b type 3",
    "plane": f"{HCP}; region a plane 1.01 1.5 1.2 1 -2 0.7; create_atoms 1 region a"
    "; region b plane 1.1 2.3 2 0 1 1 side out units box; set region b type 2",
    "joined": f"{HCP}; {SHAPES}; region u union 3 a b c; region i intersect 2 u p side out"
    "; region v union 2 i a; create_atoms 1 region v"
    "; region j intersect 3 a p u; set region j type 2",
    "random_joined": f"{HCP}; {SHAPES}; region u union 2 a b; region i intersect 2 p c"
    "; region w union 2 a p; create_atoms 1 random 40 1 u; create_atoms 2 random 40 2 i"
    "; create_atoms 3 random 40 3 w",
    "box_of_union": f"lattice sc 1; {SHAPES}; region u union 2 a c; create_box 1 u; mass 1 1"
    "; create_atoms 1 region u",
    "set_several": f"{SOLID}; set region a vx 1 y 0.3 vz -2 type 3"
    "; set atom 5 x 5.5 z -3; set group g vy 0.4",
    "move": f"{SOLID}; variable u equal 0.3; displace_atoms g move 7 v_u -0.2"
    "; displace_atoms all move 0.1 0.2 v_u units box",
    "displace_ramp": f"{SOLID}; displace_atoms all ramp z 0.1 -0.4 y 0.5 2"
    "; displace_atoms g ramp x 0 1 x 3 1 units box",
    "displace_random": f"{SOLID}; displace_atoms g random 0.1 0.2 0.3 77",
    "rotate": f"{SOLID}; displace_atoms g move 3 0 0; displace_atoms g rotate 1 2 0.5 1 2 -1 37",
    "velocity_ramp": f"{SOLID}; {GEOM}; velocity g ramp vy -1 2 z 0.3 1.5 sum yes"
    "; velocity all ramp vx 0 3 y 1 4 units box",
    "velocity_of_groups": f"{SOLID}; group h subtract all g; velocity g create 2 5 rot yes"
    "; velocity h create 1 6 dist gaussian; velocity g create 0.5 7 loop geom sum yes"
    "; velocity h set NULL 1 0 sum yes; velocity h zero angular; velocity g scale 3",
    "velocity_thermometer": f"{SOLID}; compute t g temp; velocity all create 2 5 temp t"
    "; velocity all zero linear; velocity all scale 0.7 temp t",
    "delete": f"{SOLID}; delete_atoms region b; delete_atoms group g; velocity all create 1 4",
    "delete_and_keep_ids": f"{SOLID}; delete_atoms group g compress no; {GEOM}"
    "; create_atoms 2 single 1 1 1",
    "delete_everything": f"{SOLID}; delete_atoms group all; create_atoms 2 region a"
    "; set group g type 3",
    "overlap": f"{HCP}; create_atoms 1 random 300 5 NULL; {PAIR}; delete_atoms overlap 0.6 all all",
    "overlap_of_groups": f"{SOLID}; create_atoms 2 random 60 5 NULL; group one type 1"
    f"; group two type 2; {PAIR}; delete_atoms overlap 0.7 one two",
    "replicate_groups": f"{SOLID}; create_atoms 1 single 1 1 1; replicate 2 1 2"
    "; create_atoms 1 random 9 1 NULL; set group g type 3",
    "replicate": f"{CRYSTAL}; {GEOM}; replicate 3 1 2; velocity all create 1 5 sum yes loop geom",
}


def script(cases: dict[str, str]) -> str:
    return "".join(lines(f"clear; {text}; write_data {name}.data") for name, text in cases.items())


class States(setup_support.TestCase):
    def test_equal_those_of_lammps(self) -> None:
        expected = harness.run_lmp(script(CASES))
        for ranks in (1, 3):
            result = harness.run(script(CASES), ranks=ranks)
            for name in CASES:
                with self.subTest(name, ranks=ranks):
                    file = f"{name}.data"
                    self.assert_same_state(result.text(file), expected.text(file))

    def test_have_the_same_bits_however_they_are_shared(self) -> None:
        cases = {**CASES, "large": f"{box('fcc 1', '0 2 0 33 0 33')}; create_atoms 1 box; {GEOM}"}
        expected = harness.run(script(cases), "--reproducible", "--backend", "serial")
        for ranks, threads in ((1, 2), (4, 1)):
            result = harness.run(script(cases), "--reproducible", ranks=ranks, threads=threads)
            for name in cases:
                with self.subTest(name, ranks=ranks):
                    self.assertTrue(result.text(f"{name}.data") == expected.text(f"{name}.data"))

    def random_state(self, commands: str) -> tuple[harness.Result, DataFile]:
        """LAMMPS draws other numbers for these, so the state is only the same on any ranks."""
        one, three = (harness.run(script({"a": commands}), ranks=ranks) for ranks in (1, 3))
        self.assertTrue(one.text("a.data") == three.text("a.data"))
        return one, DataFile.parse(one.text("a.data"))

    def test_set_takes_a_variable(self) -> None:
        _, data = self.random_state(f"{CRYSTAL}; variable u equal 1/4; set atom 2 vy v_u")
        self.assertEqual(data.sections["Velocities"][2], [0, 0.25, 0])

    def test_exact_shares_of_types(self) -> None:
        shares = "set group all type/ratio 2 0.3 7; set type 1 type/subset 3 11 7"
        shares += "; set type 2 type/ratio 3 0 5; set type 3 type/ratio 1 1 5 type 3"
        _, data = self.random_state(f"{HCP}; create_atoms 1 box; {shares}")
        types = [row[0] for _, row in sorted(data.sections["Atoms"].items())]
        self.assertEqual([types.count(n) for n in (1, 2, 3)], [144 - 43 - 11, 43, 11])
        self.assertAlmostEqual(types[:72].count(2), 43 / 2, delta=9)

    def test_random_atoms_keep_their_distance(self) -> None:
        start = "region b block 0 6 0 6 0 6; create_box 2 b; mass * 1; create_atoms 2 single 3 3 3"
        for wanted, fit in ((70, True), (400, False)):
            new = f"lattice none 2; create_atoms 1 random {wanted} 5 NULL overlap 0.5 maxtry 30"
            result, data = self.random_state(f"{start}; {new}")
            atoms = data.sections["Atoms"]
            self.assertEqual(sorted(atoms), list(range(1, len(atoms) + 1)))
            self.assertEqual(atoms[1][:4], [2, 3, 3, 3])
            self.assertEqual(len(atoms) == wanted + 1, fit)
            self.assertEqual("found room" in result.stdout, not fit)
            self.assertGreater(len(atoms), 70 if fit else 110)
            for first, second in itertools.combinations(atoms.values(), 2):
                gaps = [(a - b + 3) % 6 - 3 for a, b in zip(first[1:4], second[1:4])]
                self.assertGreaterEqual(math.hypot(*gaps), 1)

    def test_velocities_have_the_temperature_and_no_collective_motion(self) -> None:
        commands = f"{CRYSTAL}; velocity all create 2.5 11 dist gaussian rot yes"
        data = DataFile.parse(harness.run(script({"a": commands})).text("a.data"))
        atoms = [
            (data.sections["Masses"][int(row[0])][0], row[1:], data.sections["Velocities"][atom])
            for atom, row in data.unwrapped().items()
        ]
        self.assertEqual(len(atoms), 108)
        twice_kinetic = sum(m * math.hypot(*v) ** 2 for m, _, v in atoms)
        self.assert_close(twice_kinetic / (3 * 108 - 3), 2.5, 1e-13)
        for k in range(3):
            self.assert_close(sum(m * v[k] for m, _, v in atoms), 0, 1e-11, "momentum")
            spin = sum(m * (x[k] * v[k - 1] - x[k - 1] * v[k]) for m, x, v in atoms)
            self.assert_close(spin, 0, 1e-11, "angular momentum")


class Runs(harness.TestCase):
    def test_other_boxes_densities_cutoffs_and_seeds_follow_lammps(self) -> None:
        systems = [
            ("fcc 0.6", "0 3 0 4 0 7", 3.0, "1.0 1 loop all"),
            ("fcc 1.1", "-2 3 0 5 -3 1", 2.2, "2.0 2147483646 loop geom"),
            ("bcc 0.85", "0 9 0 4 0 5", 2.5, "1.5 77 dist gaussian rot yes"),
            ("hcp 0.95", "0 6 0 3 0 3", 2.8, "0.8 12345 dist gaussian loop geom"),
        ]
        text = "".join(
            lines(
                f"clear; {box(lattice, bounds, 1)}; create_atoms 1 box"
                f"; velocity all create {velocity}; pair_style lj/cut {cutoff}; pair_coeff 1 1 1 1"
                "; fix 1 all nve; neigh_modify delay 0 every 20 check no"
                "; thermo_modify format float %.14g; run 100"
            )
            for lattice, bounds, cutoff, velocity in systems
        )
        # The bins of LAMMPS 29 Sep 2021 miss pairs of the perfect crystal at density 1.1.
        expected = harness.run_lmp(text.replace("run", "neighbor 0.3 nsq\nrun")).thermo
        for ranks in (1, 3):
            self.assert_thermo(harness.run(text, ranks=ranks).thermo, expected, 1e-8)


class Refusals(harness.TestCase):
    def test_too_large_a_system_is_refused_before_it_is_made(self) -> None:
        for commands in (
            f"{box('fcc 0.8442', '0 1024 0 1024 0 1024')}; create_atoms 1 box",
            f"{FCC}; create_atoms 1 random 4294967296 1 NULL",
            f"{box('fcc 1', '0 1 0 1 0 1')}; create_atoms 1 box; replicate 1024 1024 1024",
        ):
            result = harness.run(lines(commands), status=2, timeout=20)
            self.assert_error(result, "4294967296 atoms")

    def test_bad_commands_name_their_line_and_fault(self) -> None:
        faults = {
            "lattice hex 1": "needs 'dimension 2'",
            "lattice fcc 0": "scale",
            "lattice fcc 1 origin 1 0 0": "below 1",
            "lattice fcc 1 orient x 1 1 0": "right angles",
            "lattice fcc 1 orient x -1 0 0": "right-handed",
            "lattice fcc 1 basis 0 0 0": "custom",
            "lattice custom 1": "basis",
            "lattice custom 1 basis 0 0 0 a1 0 1 0": "plane",
            "region a cone z 0 0 1 2 0 1": "not supported",
            "region a cylinder z 0 0 1 1 0": "zlo lies above zhi",
            "region a plane 0 0 0 0 0 0": "normal",
            "region a plane 0 0 0 1 0 0; create_box 1 a": "no bounds",
            "region a sphere 0 0 0 1; region u union 1 a": "number of regions",
            "region a sphere 0 0 0 1; region u union 3 a a": "name of a region",
            "region a sphere 0 0 0 1; region u intersect 2 a b": "no region 'b'",
            "region r0 sphere 0 0 0 1"
            + "".join(f"; region r{n + 1} union 2 r{n} r{n}" for n in range(13)): "5000 shapes",
            "region r0 sphere 0 0 0 1"
            + "".join(f"; region r{n + 1} union 2 r0 r{n}" for n in range(64)): "64 deep",
            "region a block 0 1 0 1 0": "zhi",
            "region a block 0 1 2 1 0 1": "ylo lies above yhi",
            "region a block 0 1 0 EDGE 0 1": "no box",
            "region a sphere 0 0 0 v_r": "not supported",
            "region a sphere 0 0 0 1; region a sphere 0 0 0 2": "exists",
            "region a sphere 0 0 0 1 side out; create_box 1 a": "side out",
            "region a block 0 1 0 0 0 1; create_box 1 a": "volume",
            "create_box 1 nowhere": "nowhere",
            "create_atoms 1 box": "box",
            f"{FCC}; create_box 1 box": "box",
            f"{FCC}; create_atoms 3 box": "no atom type 3",
            f"{FCC}; create_atoms 1 box basis 5 1": "no basis atom 5",
            f"{FCC}; create_atoms 1 box overlap 1": "need the style random",
            f"{FCC}; create_atoms 1 random 9 1 NULL overlap 99": "the box only",
            f"{CRYSTAL}; delete_atoms overlap 99 all all": "the box only",
            f"{CRYSTAL}; delete_atoms group nobody": "no group 'nobody'",
            f"{CRYSTAL}; displace_atoms all rotate 0 0 0 0 0 0 9": "axis",
            f"{CRYSTAL}; displace_atoms all move 1e300 0 0": "box lengths",
            f"{CRYSTAL}; velocity all ramp vx 0 1 y 2 2": "must differ",
            f"{FCC}; region a block 8 9 0 1 0 1; create_atoms 1 random 9 1 a": "outside the box",
            f"{FCC}; region a sphere 0 0 0 99 side out; create_atoms 1 random 9 1 a": "only 0 of",
            f"{EMPTY}; create_atoms 1 box": "no lattice",
            f"{FCC}; mass 1 -1": "mass",
            f"{FCC}; {GEOM}": "no atoms",
            f"{CRYSTAL}; velocity all create 1 0": "seed",
            f"{CRYSTAL}; velocity all create 1 1 loop local": "not supported",
            f"{CRYSTAL}; velocity all scale 1": "temperature of 0",
            f"{CRYSTAL}; set group all type/fraction 2 1.5 1": "fraction",
            f"{CRYSTAL}; set atom 1*3 type/subset 2 4 1": "4 of only 3",
            f"{CRYSTAL}; set type 1 charge 1": "not supported",
            f"{CRYSTAL}; set atom 9*2 type 1": "last id",
            f"{CRYSTAL}; replicate 2 0 1": "copies",
            "region a block 0 2 0 2 0 2; create_box 1 a; lattice sc 1; create_atoms 1 box"
            f"; {GEOM}": "mass",
        }
        for commands, fault in faults.items():
            with self.subTest(commands):
                result = harness.run(lines(commands), "--backend", "serial", status=2)
                self.assert_error(result, f"in.test:{commands.count(';') + 1}:", fault)
