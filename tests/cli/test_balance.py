"""Load balancing gives every rank its share of the atoms, and changes no bit of a run."""

import re

from test_run_ahead import AHEAD

import harness
import systems

LIQUID = """mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
velocity all create 0.7 4711 loop geom
fix 1 all nvt temp 0.7 0.7 0.5
"""


def filled(box, *regions):
    script = f"lattice fcc 0.8442\nregion box block {box}\ncreate_box 1 box\n"
    for number, region in enumerate(regions):
        script += f"region {number} {region}\ncreate_atoms 1 region {number}\n"
    return script + LIQUID


CUBE = "0 24 0 24 0 24"
SLAB = filled("0 6 0 6 0 24", "block 0 6 0 6 0 5.75")
CORNER = filled(CUBE, "sphere 4.5 4.5 4.5 4")
DIAGONAL = filled(CUBE, *(f"sphere {at} {at} {at} 2.5" for at in (3, 9, 15, 21)))
# It crosses several subdomains, and then the periodic boundary.
MOVING = filled("0 10 0 10 0 10", "sphere 6 6 6 3") + (
    "unfix 1\nfix 1 all nve\nvelocity all set 12 8 0 sum yes units box\n"
)


def imbalances(result):
    owned = [run["per_rank"]["owned"] for run in result.json()["runs"]]
    return [most / mean for _, mean, most in owned]


def rebalances(result):
    return [run["rebalances"] for run in result.json()["runs"]]


class Balancing(harness.TestCase):
    def run_as_on_one_rank(self, script, ranks, *args, first=""):
        """`first` goes before the script, on the several ranks only."""
        options = ("--reproducible", "--json", "out.json")
        result = harness.run(first + script, *options, *args, ranks=ranks)
        alone = harness.run(re.sub(r"(?m)^balance .*", "", script), *options)
        self.assertEqual(result.digests, alone.digests)
        self.assertEqual(len(result.digests), len(re.findall(r"(?m)^run ", script)))
        return result


class ByDefault(Balancing):
    def test_no_rank_is_overloaded(self):
        script = "".join(f"{shape}run 0\nrun 30\nclear\n" for shape in (SLAB, CORNER, DIAGONAL))
        for ranks in 3, 7 if harness.ON_GPU else 16:
            with self.subTest(ranks=ranks):
                loads = imbalances(self.run_as_on_one_rank(script, ranks))
                self.assertLess(max(loads[::2]), 1.05)  # even where a cut must divide a plane
                self.assertLess(max(loads), 1.15)

    def test_the_cuts_follow_a_droplet(self):
        for options in AHEAD, ("--halo", "window", "--backend", "serial"):
            with self.subTest(options):
                result = self.run_as_on_one_rank(MOVING + "run 40\n" * 4, 5, *options)
                self.assertLess(max(imbalances(result)), 1.15)
                self.assertGreater(min(rebalances(result)), 1)

    def test_a_uniform_system_keeps_its_grid(self):
        """Planes of its lattice lie on the cuts."""
        script = "processors 1 1 5\n" + systems.lj_melt((6, 6, 10)) + "run 0\nrun 60\n"
        result = harness.run(script, "--json", "out.json", ranks=5)
        self.assertEqual((imbalances(result)[0], rebalances(result)), (1, [0, 0]))

    def test_a_given_grid_is_kept(self):
        """Bisection would cut this rod along its length, and so make far fewer ghosts."""
        rod = filled("0 40 0 8 0 8", "block 1 30 1 3.75 1 3.75") + "run 0\n"
        free, given = (
            self.run_as_on_one_rank(rod, 3, first=first) for first in ("", "processors 1 3 1\n")
        )
        self.assertLess(max(imbalances(free) + imbalances(given)), 1.05)
        ghosts = [result.json()["runs"][0]["per_rank"]["ghosts"][1] for result in (free, given)]
        self.assertLess(4 * ghosts[0], ghosts[1])
        staggered = self.run_as_on_one_rank(DIAGONAL + "run 0\n", 4, first="processors 2 2 1\n")
        self.assertLess(imbalances(staggered)[0], 1.05)
        self.assertEqual(staggered.json()["runs"][0]["grid"], [2, 2, 1])
        # Planes that cross the whole box leave two of the four ranks without a droplet.
        bricks = self.run_as_on_one_rank(
            DIAGONAL + "run 0\n", 4, first="processors 2 2 1\ncomm_style brick\n"
        )
        self.assertAlmostEqual(imbalances(bricks)[0], 2, delta=0.02)

    def test_a_few_atoms_and_one_plane(self):
        pair = filled(CUBE, "block 1 1.6 1 1.6 1 1.1") + "run 5\nclear\n"
        plane = filled(CUBE, "block 0 12 0 12 1 1.1") + "run 5\n"
        self.run_as_on_one_rank(pair + plane, 4, *AHEAD, first="processors 1 1 4\n")

    def test_other_kernels_and_analysis(self):
        script = (
            CORNER + "compute g all rdf 10\nfix g all ave/time 10 1 10 c_g[*] mode vector file g\n"
        )
        script += systems.DIGITS + "run 20\nminimize 0 0 5 50\n"
        for options in (), ("--kernels", "portable", "--half_neigh", "1"):
            with self.subTest(options):
                alone, shared = (harness.run(script, *options, ranks=ranks) for ranks in (1, 3))
                self.assertEqual(shared.text("g"), alone.text("g"))
                energies = [
                    harness.thermo_tables(r.stdout)[-1][-1]["E_pair"] for r in (alone, shared)
                ]
                self.assertAlmostEqual(*energies, delta=1e-9)


class Commands(Balancing):
    def test_planes_go_where_they_are_told(self):
        script = SLAB + "balance 1.0 x uniform z 0.1 0.15\nrun 0\n"
        result = self.run_as_on_one_rank(script, 3)
        self.assertIn("z cuts: 0 0.1 0.15 1\n", result.stdout)
        # Of the 12 planes of 72 atoms, the ranks get 5, 3 and 4.
        self.assertIn("initial/final maximal load/proc = 864 360\n", result.stdout)
        self.assertEqual(result.json()["runs"][0]["per_rank"]["owned"], [216, 288, 360])

    def test_planes_are_those_of_the_grid_of_lammps(self):
        script = systems.lj_crystal((6, 6, 6)) + "run 0\nbalance 0.9 y 0.3 z 0.3\nrun 0\n"
        result = self.run_as_on_one_rank(script, 4)
        self.assertEqual([run["grid"] for run in result.json()["runs"]], [[1, 1, 4], [1, 2, 2]])
        self.assertEqual(result.json()["runs"][1]["per_rank"]["owned"], [96, 216, 384])

    def test_shift_and_rcb(self):
        for command in "1.1 shift zx 10 1.05 weight time 1", "1.1 rcb":
            with self.subTest(command):
                result = self.run_as_on_one_rank(f"{SLAB}balance {command}\nrun 10\n", 4)
                self.assertIn("initial/final imbalance factor  = 4 1", result.stdout)
                self.assertEqual(rebalances(result), [0])

    def test_a_divided_plane_stays_divided(self):
        crystal = systems.lj_crystal((5, 5, 5)).replace("0.8442", "0.8442 origin 0.25 0.25 0.25")
        script = crystal + "neigh_modify every 5 check no\nrun 20\nrun 5 pre no\n"
        result = self.run_as_on_one_rank(script + "balance 1 rcb\nrun 0\n", 7)
        self.assertEqual(rebalances(result), [1, 0, 0])
        self.assertLess(max(imbalances(result)), 1.05)

    def test_an_even_load_reaches_a_threshold_of_1(self):
        script = systems.lj_crystal((5, 5, 5)) + "balance 1.0 z 0.25\nrun 0\nreplicate 1 1 2\n"
        result = harness.run(script + "balance 1 z 1e-9\n", "--json", "out.json", ranks=2, status=2)
        self.assertEqual(imbalances(result), [1.4])
        self.assert_error(result, "thinner than the limit of 0.003")

    def test_a_new_box_follows_the_atoms_again(self):
        result = self.run_as_on_one_rank(f"{CORNER}balance 9 rcb\nreplicate 1 1 2\nrun 0\n", 4)
        self.assertLess(imbalances(result)[0], 1.05)

    def test_a_threshold_that_is_not_reached(self):
        """Either command takes the place of the default."""
        script = f"{SLAB}fix b all balance 10 5 rcb\nrun 0\nunfix b\nrun 0\nclear\n"
        result = self.run_as_on_one_rank(script + f"{SLAB}balance 5 rcb\nrun 0\n", 4)
        self.assertEqual([round(load, 1) for load in imbalances(result)], [4, 1, 4])

    def test_the_fix_and_its_values(self):
        script = "comm_style tiled\n" + MOVING + "fix b all balance 20 0.9 rcb\n"
        script += "thermo_style custom step atoms f_b f_b[1] f_b[3]\nthermo 30\nrun 70\n"
        result = self.run_as_on_one_rank(script, 4)
        self.assertEqual(rebalances(result), [4])
        for row in harness.thermo_tables(result.stdout)[0]:
            self.assertAlmostEqual(row["f_b"], 4 * row["f_b[1]"] / row["Atoms"], places=6)
            self.assertLess(row["f_b"], 1.02)
            self.assertGreater(row["f_b[3]"], 1.1)

    def test_bad_input(self):
        for command, message in [
            ("balance 1 x 0.5", "has 1 rank along x, which takes 0 fractions and not 1"),
            ("balance 1 z 0.5 0.4", "must ascend"),
            ("balance 1 z 1", "between 0 and 1"),
            ("balance 1 shift xx 5 1.1", "each at most once"),
            ('balance 1 shift "" 5 1.1', "the axes are missing"),
            ("balance 1 shift xy", "the number of iterations"),
            ("balance 1 rcb out mesh", "not supported"),
            ("comm_style brick\nfix b all balance 10 1 rcb", "needs comm_style tiled"),
            ("fix b all balance -1 1 rcb", "the interval"),
        ]:
            with self.subTest(command):
                self.assert_error(harness.run(f"{SLAB}{command}\n", status=2), message)
        self.assert_error(harness.run("balance 1 rcb\n", status=2), "there is no box yet")
