"""--reproducible gives the same bits anywhere, and the default mode repeats on one machine."""

import re

import harness
import systems

TENSOR = "thermo_style custom step temp pe ke press pxx pxy pyz\n" + systems.DIGITS
MIXTURE = """
lattice fcc 1.0
region box block -2 3 0 6 1 5
create_box 2 box
create_atoms 1 box
set type 1 type/fraction 2 0.3 4711
mass 1 1.0
mass 2 1.7
velocity all create 2.0 5 dist gaussian rot yes
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
pair_coeff 1 2 1.5 0.8 2.0
pair_coeff 2 2 0.5 0.88 2.2
pair_modify tail yes
fix 1 all nve
"""
SYSTEMS = [systems.lj_melt((7, 6, 5)), MIXTURE, systems.eam_melt((5, 4, 6))]
# A digest after the set-up, and one after many rebuilds, for each system.
SCRIPT = "clear\n".join(f"{system}{TENSOR}thermo 40\nrun 0\nrun 120\n" for system in SYSTEMS)


def run(*args: str, ranks: int = 1, threads: int = 1, script: str = SCRIPT) -> harness.Result:
    return harness.run(script, *args, ranks=ranks, threads=threads, files=systems.EAM_FILES)


class SameBits(harness.TestCase):
    expected: harness.Result

    @classmethod
    def setUpClass(cls) -> None:
        cls.expected = run("--reproducible", "--backend", "serial")

    def check(self, *args: str, ranks: int = 1, threads: int = 1, script: str = SCRIPT) -> None:
        with self.subTest(args=args, ranks=ranks, threads=threads):
            result = run("--reproducible", *args, ranks=ranks, threads=threads, script=script)
            self.assertEqual(result.digests, self.expected.digests)
            self.assertEqual(result.thermo, self.expected.thermo)

    def test_the_energy_of_a_crystal_is_right_to_twelve_digits(self) -> None:
        script = systems.lj_crystal((4, 4, 4)) + "run 0\n"
        exact = run("--reproducible", script=script).thermo
        self.assert_close(exact[0]["E_pair"], run(script=script).thermo[0]["E_pair"], 1e-12)

    def test_each_state_has_its_own_digest(self) -> None:
        self.assertEqual(len(set(self.expected.digests)), 2 * len(SYSTEMS))

    def test_ranks_and_threads(self) -> None:
        for ranks, threads in [(1, 2), (2, 1), (3, 2), (8, 1)]:
            self.check(ranks=ranks, threads=threads)

    def test_instruction_sets(self) -> None:
        for isa in harness.instruction_sets():
            self.check("--isa", isa, threads=2)

    def test_pthreads(self) -> None:
        self.check("--backend", "pthreads", threads=3)

    def test_thin_slabs(self) -> None:
        self.check(ranks=5, script=SCRIPT.replace("lattice", "processors 1 5 1\nlattice"))

    def test_thermo_interval_changes_no_bit(self) -> None:
        result = run("--reproducible", script=SCRIPT.replace("thermo 40", "thermo 7"))
        self.assertEqual(result.digests, self.expected.digests)

    def test_physics_is_the_default_mode_s(self) -> None:
        self.assert_thermo(run().thermo, self.expected.thermo, 1e-8)


class RebuildSteps(harness.TestCase):
    def test_only_real_atoms_call_for_a_rebuild(self) -> None:
        """A few atoms leave most of a SIMD vector empty, and those lanes must not count."""
        script = "clear\n".join(
            f"lattice sc 0.8\nregion box block 0 {cells} 0 3 0 3\ncreate_box 1 box\n"
            "create_atoms 1 box\nmass 1 1\nvelocity all create 3 7\n"
            "pair_style lj/cut 2.5\npair_coeff 1 1 1 1\nneighbor 0.3 bin\nfix 1 all nve\n"
            "thermo_style custom step nbuild\nthermo $t\nrun 3000\n"
            for cells in (1, 2, 3)
        )
        plain, fused = (run("--reproducible", "-var", "t", t, script=script) for t in "10")
        self.assertEqual(fused.digests, plain.digests)


class StepsLaunchedAhead(harness.TestCase):
    def test_steps_that_are_undone_change_no_bit(self) -> None:
        """Under `check yes`, one GPU or simt launches steps ahead of the displacement check.

        Printing nbuild on every step prevents that, and so gives the reference.
        """
        schedules = [(0.3, 1, 0), (0.05, 1, 0), (0, 1, 0), (0.3, 2, 6), (0.8, 5, 0)]
        script = "clear\n".join(
            f"{systems.lj_melt((3, 4, 4), temperature=4)}neighbor {skin} bin\n"
            f"neigh_modify every {every} delay {delay} check yes\n"
            "thermo_style custom step nbuild\nthermo $t\nrun 2\nrun 70\n"
            for skin, every, delay in schedules
        )

        def outcome(interval: str, *args: str) -> list[str]:
            result = run("--reproducible", "-var", "t", interval, *args, script=script)
            return result.digests + re.findall(r"builds = \d+", result.stdout)

        expected = outcome("1")
        self.assertEqual(len(expected), 6 * len(schedules))
        self.assertEqual(outcome("0"), expected)
        if "simt" in harness.instruction_sets():
            self.assertEqual(outcome("0", "--backend", "serial", "--isa", "simt"), expected)


class DefaultMode(harness.TestCase):
    def test_the_same_command_repeats_exactly(self) -> None:
        for precision, ranks, threads in [("double", 1, 3), ("double", 3, 2), ("mixed", 1, 3)]:
            with self.subTest(precision=precision, ranks=ranks):
                first, second = (
                    run("--precision", precision, ranks=ranks, threads=threads) for _ in range(2)
                )
                self.assertEqual(len(first.tables), 2 * len(SYSTEMS))
                self.assertEqual(first.thermo, second.thermo)


class Accuracy(harness.TestCase):
    """Fixed-point sums must be neither too coarse nor too narrow."""

    def assert_like_the_default_mode(self, script: str) -> None:
        self.assert_thermo(
            run("--reproducible", script=script).thermo, run(script=script).thermo, 1e-8
        )

    def test_published_tables_in_a_very_hot_metal(self) -> None:
        """The first has huge values where no atom goes; the others have long, faint tails."""
        folder = harness.need_file("/usr/share/lammps/potentials")
        tables = [("fs", "Al_mm", "Al"), ("alloy", "Al_zhou", "Al"), ("alloy", "Cu_mishin1", "Cu")]
        self.assert_like_the_default_mode(
            "clear\n".join(
                f"{systems.eam_melt((3, 3, 3))}pair_style eam/{style}\n"
                f"pair_coeff * * {folder}/{name}.eam.{style} {element}\n"
                "velocity all create 60000 5 loop geom\ntimestep 0.0003\nrun 150\n"
                for style, name, element in tables
            )
        )

    def test_atoms_that_pass_through_each_other(self) -> None:
        self.assert_like_the_default_mode(
            systems.lj_melt((4, 4, 4)) + "pair_coeff 1 1 0 1\nrun 200\n"
        )


class Refusals(harness.TestCase):
    def test_units_too_small_for_the_sums(self) -> None:
        for line, cause in [
            ("mass 1 6.6e-26", "mass"),
            ("pair_coeff 1 1 1.65e-21 1", "depth"),
            ("pair_coeff 1 1 1 3.4e-10", "size"),
        ]:
            result = harness.run(f"{SYSTEMS[0]}{line}\nrun 1\n", "--reproducible", status=2)
            self.assert_error(result, "reproducible", cause)

    def test_other_precisions_and_kernels(self) -> None:
        for option, value in [("--precision", "mixed"), ("--kernels", "portable")]:
            result = harness.run(SYSTEMS[0] + "run 1\n", "--reproducible", option, value, status=2)
            self.assert_error(result, "reproducible")

    def test_a_sum_that_would_overflow_is_an_error(self) -> None:
        """Or the answer is right: whatever the limit is, nothing wraps around below or above it."""
        refused = 0
        for power in (3, 6, 9, 12, 15, 30):
            script = SYSTEMS[0] + f"pair_coeff 1 1 1e{power} 1.0\ntimestep 1e-{power}\nrun 2\n"
            with self.subTest(epsilon=10**power):
                result = harness.run(script, "--reproducible", status=None)
                if result.status == 0:
                    self.assert_thermo(result.thermo, harness.run(script).thermo, 1e-9)
                    continue
                refused += 1
                self.assertEqual(result.status, 1, result)
                self.assert_error(result, "reproducible")
                self.assertEqual(result.digests, [])
        self.assertIn(refused, range(1, 6))
