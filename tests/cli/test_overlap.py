"""A rank's first thread exchanges the ghosts while its others compute the atoms that need none."""

import functools

from pair_cases import POTENTIALS, covalent
from test_run_ahead import NPT, NVT

import harness
import systems

# In two slabs, every tile of these is split. Along the rod, whole tiles are interior.
LIQUID = systems.lj_melt((6, 6, 14)) + "neigh_modify every 1 check yes\nthermo 7\n"
ROD = systems.lj_melt((6, 6, 80)) + "thermo 7\n"
COMPUTES = "compute g all rdf 10\nfix g all ave/time 5 1 5 c_g[*] mode vector file g\n"
HYBRID = """pair_style hybrid/overlay lj/cut 2.5 soft 2
pair_coeff 1 1 lj/cut 1 1
pair_coeff 1 1 soft 0.3
group some id 1:2016:3
compute between some group/group all
thermo_style custom step pe press c_between
"""
FLAT = """dimension 2
lattice hex 0.8
region box block 0 40 0 40 -0.1 0.1
create_box 1 box
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
velocity all create 1 4711 loop geom
fix 1 all nve
fix 2 all enforce2d
"""
SCRIPTS = [
    LIQUID + COMPUTES,
    LIQUID + "unfix 1\n" + NVT,
    LIQUID + "unfix 1\n" + NPT,
    LIQUID + "pair_style zero 2.5\npair_coeff * *\n",
    LIQUID + "neighbor 1.2 bin\nrun 70\n",  # whose lists are refreshed
    LIQUID + HYBRID,
    LIQUID + "run 10\nminimize 0 0 10 20\n",
    LIQUID + "fix 2 all deform 1 z erate -0.3\n",
    "boundary p p s\n" + LIQUID,
    FLAT,
    ROD + "unfix 1\n" + NVT,
    systems.eam_melt((5, 5, 16)),
]
SCRIPT = "".join(f"{script}run 25\nclear\n" for script in SCRIPTS)


@functools.cache
def run(script, *args, ranks=1, threads=1):
    args = ("--backend", "pthreads", "--json", "out.json", *args)
    return harness.run(script, *args, ranks=ranks, threads=threads, files=systems.EAM_FILES)


def overlapping(result):
    return {run["overlapping_ranks"] for run in result.json()["runs"]}


class Errand(harness.TestCase):
    def assert_same_bits(self, script, *args, ranks=2, threads=2, division=""):
        alone = run(script, "--reproducible")
        result = run(division + script, "--reproducible", *args, ranks=ranks, threads=threads)
        self.assertEqual((overlapping(alone), overlapping(result)), ({0}, {ranks}))
        self.assertEqual(len(result.digests), len(alone.json()["runs"]))
        self.assertEqual(result.digests, alone.digests)
        self.assertEqual(result.tables, alone.tables)

    def test_bits_are_those_of_one_thread(self):
        self.assert_same_bits(SCRIPT, threads=3)

    def test_other_channels(self):
        harness.need_mpi()
        self.assert_same_bits(SCRIPT, "--halo", "window")
        self.assert_same_bits(systems.lj_melt((12, 12, 12)) + "run 25\n", "--loopback", ranks=1)

    def test_cuts_along_x_and_y(self):
        melt = systems.lj_melt((16, 16, 4)) + "run 25\n"
        self.assert_same_bits(melt, ranks=4, division="processors 2 2 1\n")

    def test_three_bodies(self):
        harness.need_file(f"{POTENTIALS}/Si.tersoff")
        self.assert_same_bits(covalent("tersoff", "Si.tersoff", "Si", cells="3 3 10"))

    def test_other_arithmetics(self):
        script = LIQUID + "unfix 1\n" + NPT + "run 25\n"
        self.assert_thermo(run(script, ranks=2, threads=2).thermo, run(script).thermo, 1e-11)
        mixed = run(script, "--precision", "mixed", ranks=2, threads=2)
        self.assert_thermo(mixed.thermo, run(script).thermo, 1e-4)

    def test_timing_and_profiles_change_no_bit(self):
        """They finish the exchange before the forces, whose sums are here not exact."""
        script = LIQUID + "unfix 1\n" + NVT + "run 25\n"
        plain = run(script, ranks=2, threads=2).thermo
        synced = run("timer sync\n" + script, ranks=2, threads=2)
        for result in synced, run(script, "--profile", ranks=2, threads=2):
            self.assertEqual(result.thermo, plain)
            self.assertEqual(overlapping(result), {0})

    def test_one_thread_overlaps_messages_but_not_the_window(self):
        harness.need_mpi()
        script = systems.lj_melt((24, 24, 60)) + "run 2\n"
        self.assertEqual(overlapping(run(script, "--loopback", "--halo", "messages")), {1})
        self.assertEqual(overlapping(run(script, "--loopback", "--halo", "window")), {0})

    def test_ranks_that_choose_differently(self):
        """The thin rank waits for its ghosts at once, and the other first sums up the output."""
        result = run(LIQUID + "balance 0 z 0.15\nrun 25\n", ranks=2, threads=2)
        self.assertEqual(overlapping(result), {1})
        self.assert_thermo(result.thermo, run(LIQUID + "run 25\n").thermo, 1e-11)
