"""The shortcuts in a GPU's walk along its lists change no result. Without a GPU, the simt target
takes them on a CPU."""

from test_run_ahead import AHEAD

import harness
import systems

ON_CPU = ("--backend", "serial")


class NarrowLists(harness.TestCase):
    """Mixed precision packs the entries into 12 bits, unless something needs all 16."""

    def check(self, script):
        script += systems.DIGITS + "thermo 10\nrun 30\n"
        mixed = harness.run(script, "--precision", "mixed", *AHEAD)
        self.assert_thermo(mixed.thermo, harness.run(script, *ON_CPU).thermo, 2e-5)

    def test_liquid(self):
        self.check(systems.lj_melt((7, 7, 7)))

    def test_tiles_with_up_to_4096_slots_and_with_more(self):
        for cutoff in (4.5, 7):
            with self.subTest(cutoff=cutoff):
                self.check(systems.lj_melt((7, 7, 7), cutoff=cutoff))

    def test_two_types_keep_their_tags(self):
        melt = systems.lj_melt((7, 7, 7)).replace("create_box 1", "create_box 2")
        melt = melt.replace("velocity", "mass 2 2\nvelocity")
        self.check(melt + "set type 1 type/fraction 2 0.3 5\npair_coeff 2 2 0.5 0.9\n")

    def test_tiles_too_wide_for_floats_fall_back_on_double(self):
        self.check(systems.lj_melt((7, 7, 7), density=0.02, temperature=40))


class ExactSums(harness.TestCase):
    def test_forces_near_the_limit_pass_or_fail_as_on_a_cpu(self):
        """A GPU first bounds a force by the cutoff, which in these hot liquids is some
        seven times the distance."""
        statuses = []
        for speed in (40, 60, 80, 160, 320):
            script = systems.lj_melt((7, 7, 7), cutoff=5) + (
                f"timestep {0.02 / (speed + 10)}\nvelocity all create {speed**2 / 30 + 1} 5\n"
                "thermo 0\nrun 40\n"
            )
            with self.subTest(speed=speed):
                gpu, cpu = (
                    harness.run(script, "--reproducible", *where, status=None)
                    for where in (AHEAD, ON_CPU)
                )
                self.assertEqual((gpu.digests, gpu.errors), (cpu.digests, cpu.errors))
                statuses.append(gpu.status)
        self.assertEqual(set(statuses), {0, 1})
