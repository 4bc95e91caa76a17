"""min_style fire, and every method under --reproducible."""

import cases
from mixture import MIXTURE, columns
from test_lammps_examples import EXAMPLES
from test_minimize import FILES, LJ, METAL, criteria, statistic

import harness

HOT = MIXTURE + "pair_modify shift yes\nfix 1 all nve\nrun 30\nreset_timestep 0\nmin_style fire\n"
HOLD = "group g id 1:40\nfix h g setforce 0 0 NULL\n"
TIP = "fix t all indent 10 sphere 2 2 2 1 units box\nfix_modify t energy yes\n"


def fire(settings: str, limits: str = "0 0 90 1", start: str = HOT) -> str:
    return f"{start}min_modify {settings}\n{columns('temp pe fnorm', 6)}minimize {limits}\n"


class Fire(cases.TestCase):
    def test_its_iterations_are_those_of_lammps(self) -> None:
        """The quick settings make the atoms stop several times."""
        quick = "tmax 7 tmin 0.9 delaystep 3 dtgrow 1.3 dtshrink 0.3 alpha0 0.1 alphashrink 0.9"
        scripts = {
            name: fire(f"{quick} integrator {name} initialdelay {delay}")
            for name, delay in (("verlet", "yes"), ("leapfrog", "no"), ("eulerexplicit", "no"))
        }
        scripts |= {
            "defaults": fire("integrator eulerimplicit"),
            "no step back": fire(quick + " halfstepback no"),
            "dmax": fire("dmax 0.002", "0 0 30 1"),
            "force tolerance": fire("norm max", "0 5 500 1"),
            "energy tolerance": fire("norm inf", "1e-3 0 500 1"),
            "fixes": fire(quick, "0 0 40 1", HOT + HOLD + TIP),
            "metal units": fire(
                quick,
                "0 0 30 1",
                HOT.replace("lattice", "units metal\nlattice").replace("fcc 0.8442", "fcc 1.68"),
            ),
        }
        self.assert_like_lammps(scripts)

    def test_the_example_of_lammps(self) -> None:
        """Its start is a chaotic run, so it ends in another minimum than LAMMPS's -2.895."""
        result = harness.run(harness.need_file(f"{EXAMPLES}/fire/in.fire").read_text())
        self.assertEqual(criteria(result), ["force tolerance"])
        self.assert_close(result.thermo[-1]["E_pair"], -2.895, 0.02)

    def test_it_gives_up_when_it_only_runs_uphill(self) -> None:
        result = harness.run(fire("vdfmax 1 tmax 40 tmin 20", "0 0 1000 1"))
        self.assertEqual(criteria(result), ["max iterations with v.f negative"])

    def test_errors(self) -> None:
        for lines, message in {
            "min_modify dtgrow 0.9": "dtgrow must be at least 1",
            "min_modify alpha0 2": "alpha0 must be at most 1",
            "min_modify abcfire yes": "'abcfire' is not supported",
            "min_modify tmin 11": "tmax is less than its tmin",
            "fix b all box/relax iso 0": "needs min_style cg or sd",
        }.items():
            script = f"{MIXTURE}min_style fire\n{lines}\nminimize 0 0 1 1\n"
            with self.subTest(lines):
                self.assert_error(harness.run(script, status=2), message)


class Reproducible(harness.TestCase):
    def test_every_method_gives_the_same_bits_anywhere(self) -> None:
        scripts = (
            f"{LJ}neighbor 0.05 bin\nminimize 0 1e-8 200 2000",
            f"{LJ}{HOLD}{TIP}pair_modify tail yes\nmin_modify norm max\nminimize 0 0 15 99",
            f"{METAL}min_style sd\nminimize 0 0 5 99",
            f"{LJ}fix b all box/relax x 1 y 2 z 0 vmax 0.01 nreset 4\nminimize 0 0 10 99",
            f"{LJ}{TIP}min_style fire\nmin_modify integrator verlet delaystep 2\nminimize 0 0 30 1",
            # The first trial brings atoms so close that their forces do not fit the sums.
            f"{LJ}min_modify dmax 1.1\nminimize 0 0 4 99",
        )
        script = "\nclear\n".join(scripts) + "\n"
        expected = harness.run(script, "--reproducible", files=FILES)
        self.assertEqual(criteria(expected), ["force tolerance"] + 5 * ["max iterations"])
        self.assertEqual(len(expected.digests), len(scripts))
        plain = harness.run(scripts[0], files=FILES)
        self.assert_close(expected.tables[0][-1]["PotEng"], plain.thermo[-1]["PotEng"], 1e-11)

        layouts: list[tuple[int, int, tuple[str, ...]]] = [(3, 1, ()), (1, 2, ())]
        layouts += [(1, 1, ("--isa", isa)) for isa in harness.instruction_sets()]
        for ranks, threads, args in layouts:
            with self.subTest(ranks=ranks, threads=threads, args=args):
                result = harness.run(
                    script, "--reproducible", *args, files=FILES, ranks=ranks, threads=threads
                )
                self.assertEqual(result.digests, expected.digests)
                self.assertEqual(result.thermo, expected.thermo)
                for name in ("next-to-last, final", "two-norm initial, final", "evaluations"):
                    self.assertEqual(statistic(result, name), statistic(expected, name))

    def test_a_start_that_does_not_fit_is_refused(self) -> None:
        script = MIXTURE + "create_atoms 1 single 0.01 0 0\nminimize 0 0 10 100\n"
        result = harness.run(script, "--reproducible", status=1)
        self.assert_error(result, "overflow a reproducible sum", "overlapping atoms")
