"""Under `every 1 delay 0 check yes` the engine chooses its own skin, and still misses no pair."""

import harness
import systems

SIMT = [] if harness.ON_GPU or "simt" not in harness.TARGETS else [("--isa", "simt")]
# With any delay the skin is the input's. No list here is used up within one step, so this delay
# holds no rebuild back.
FIXED = "neigh_modify delay 2\n"

GAS = (
    systems.lj_melt((6, 6, 6), density=0.02, temperature=3)
    + "neigh_modify every 1 check yes\nthermo 20\n"
)
METAL = (
    systems.eam_melt((5, 5, 5))
    + "velocity all scale 600\ntimestep 0.002\nneighbor 2.0 bin\nthermo 20\n"
)
# Its atoms wander far from the cells that they were sorted into, and its force jumps at the cutoff.
LIQUID = systems.lj_melt((6, 6, 6)) + "neigh_modify every 1 check yes\nneighbor 2.0 bin\n"
NPT = "unfix 1\nfix 1 all npt temp {0} {0} 0.2 iso {1} {2} 1\n"
COUNTS_BUILDS = "thermo_style custom step nbuild\n"


def run(script, *args, **options):
    return harness.run(script, "--json", "out.json", *args, files=systems.EAM_FILES, **options)


def last_run(result):
    return result.json()["runs"][-1]


class OwnSkin(harness.TestCase):
    def run_both(self, system, *args, **options):
        """With a skin that adapts, and with one that cannot."""
        own, fixed = (run(f"{system}{delay}run 300\n", *args, **options) for delay in ("", FIXED))
        self.assertEqual(last_run(fixed)["dangerous_builds"], 0)
        self.assertEqual(last_run(fixed)["refreshes"], 0)
        self.assertNotIn("Skin =", fixed.stdout)
        self.assert_thermo(own.thermo, fixed.thermo, 1e-9)
        self.assertEqual(own.digests, fixed.digests)
        return own, fixed

    def check_longer(self, system, *args, **options):
        own, fixed = self.run_both(system, *args, **options)
        skin = last_run(own)["skin"]
        self.assertGreater(skin, 0.3)
        self.assertIn(f"Skin = {skin:.3g}, chosen in place of 0.3\n", own.stdout)
        self.assertLess(last_run(own)["builds"], last_run(fixed)["builds"])

    def check_shorter(self, system, *args, **options):
        own, fixed = self.run_both(system, *args, **options)
        skin, refreshes = last_run(own)["skin"], last_run(own)["refreshes"]
        self.assertLess(skin, 2)
        self.assertIn(f"Skin = {skin:.3g}, chosen in place of 2\n", own.stdout)
        self.assertIn(f"Neighbor list refreshes = {refreshes}\n", own.stdout)
        self.assertEqual(last_run(own)["builds"], last_run(fixed)["builds"])

    def test_a_gas_takes_a_longer_skin(self):
        for args in [(), *SIMT]:
            for fix in ("", NPT.format(3, 0.06, 0.2)):
                with self.subTest(fix, args=args):
                    self.check_longer(GAS + fix, *args)

    def test_a_metal_takes_a_shorter_skin(self):
        for fix in ("", NPT.format(300, 0, 2e5)):
            for args in ((), ("--reproducible",)):
                with self.subTest(fix, args=args):
                    self.check_shorter(METAL + fix, *args)

    def test_refreshes_find_atoms_that_have_left_their_cells(self):
        for fix in ("", NPT.format(1.5, 1, 10)):
            with self.subTest(fix):
                self.check_shorter(LIQUID + fix, "--reproducible")

    def test_refreshes_while_the_host_is_ahead(self):
        for args in SIMT or [()]:
            self.check_shorter(LIQUID + NPT.format(1.5, 1, 10), "--reproducible", *args)

    def test_two_ranks(self):
        self.check_longer(GAS, ranks=2)
        self.check_shorter(LIQUID + NPT.format(1.5, 1, 10), "--reproducible", ranks=2)

    def test_what_shows_the_rebuilds_keeps_those_of_the_input(self):
        dump = "dump 1 all custom 100 frames id ix iy iz\ndump_modify 1 sort id\n"
        for output, args in ((dump, ()), (COUNTS_BUILDS, ()), ("", ("--reproducible",))):
            with self.subTest(output, args=args):
                own, fixed = self.run_both(GAS + output, *args)
                self.assertEqual(last_run(own)["builds"], last_run(fixed)["builds"])
                if output == dump:
                    self.assertEqual(own.text("frames"), fixed.text("frames"))

    def test_a_later_run_that_shows_the_rebuilds_gives_up_the_longer_skin(self):
        # The keyword is put together from a variable, so look-ahead does not see it.
        script = GAS + "run 200\nvariable end string build\nthermo_style custom step n${end}\n"
        own, fixed = (run(f"{script}{delay}run 100\n") for delay in ("", FIXED))
        self.assertGreater(own.json()["runs"][0]["skin"], 0.3)
        self.assert_thermo(own.tables[1], fixed.tables[1], 0)

    def test_a_dump_in_a_run_without_set_up_gives_up_the_longer_skin(self):
        script = GAS + "run 200\ndump 1 all atom 100 frames\nrun 10 pre no\n"
        self.assertEqual(last_run(run(script))["skin"], 0.3)

    def test_what_shows_the_rebuilds_counts_after_clear_too(self):
        script = f"{GAS}run 9\nclear\n{GAS}run 300\nprint $(nbuild)\n"
        self.assertEqual(last_run(run(script))["skin"], 0.3)

    def test_choosing_atoms_before_a_run_leaves_it_its_skin(self):
        script = f"{GAS}group g region box\nrun 300\nclear\n" * 2
        self.assertGreater(last_run(run(script))["skin"], 0.3)

    def test_a_region_in_a_formula_shows_the_rebuilds(self):
        for user in ("thermo_style custom step v_n", "fix 2 all ave/time 7 1 7 v_n"):
            script = f"{GAS}variable n equal count(all,box)\n{user}\nrun 300\n"
            self.assertEqual(last_run(run(script))["skin"], 0.3)

    def test_a_fix_or_a_compute_that_goes_by_the_positions_shows_the_rebuilds(self):
        for user in ("fix 2 all addforce 0.1 0 0 region box", "compute t all temp/region box"):
            self.assertEqual(last_run(run(f"{GAS}{user}\nrun 300\n"))["skin"], 0.3)

    def test_what_shows_the_rebuilds_after_the_run_keeps_those_of_the_input(self):
        half = "region half block INF INF INF INF 3 INF\n"
        for line in (
            "print $(nbuild) file out\n",
            "write_dump all custom out id ix iy iz modify sort id\n",
            f"{half}delete_atoms region half\nprint $(count(all)) file out\n",
            f"{half}group g region half\nprint $(count(g)) file out\n",
            f"{half}print $(count(all,half)) file out\n",
            f"{half}variable n equal mass(all,half)\nprint $n file out\n",
            "velocity all ramp vx 0 9 z 0 6\nprint $(vcm(all,x):%.9f) file out\n",
            "displace_atoms all ramp x 0 1 z 0 6\nprint $(xcm(all,x):%.9f) file out\n",
        ):
            with self.subTest(line):
                own, fixed = (run(f"{GAS}{delay}run 300\n{line}") for delay in ("", FIXED))
                self.assertEqual(last_run(own)["skin"], 0.3)
                self.assertEqual(own.text("out"), fixed.text("out"))
