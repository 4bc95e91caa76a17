"""fix langevin ... tally yes."""

import cases
from mixture import MIXTURE, columns

import harness

REGION = "region low block INF INF INF INF 0 2\ncompute low all temp/region low\n"


def script(fixes: str, runs: str = "run 20\n") -> str:
    shown = columns("temp f_a ecouple econserve", 5) + "thermo_modify norm no\n"
    return f"{MIXTURE}fix 1 all nve\n{fixes}\n{shown}{runs}"


class Tally(cases.TestCase):
    def test_the_work_of_friction_is_that_of_lammps(self) -> None:
        """At a temperature of 0 there is no noise."""
        cold = "fix a all langevin 0 0 0.5 1 tally yes"
        runs = "run 10\nrun 10\nrun 10 pre no\nrun 10 start 0 stop 40\n"
        self.assert_like_lammps(
            {
                "several runs": script(cold + " scale 2 3", runs),
                "a group": script("group g type 2\nfix a g langevin 0 0 1 1 tally yes zero yes"),
                "a bias": script(f"{REGION}{cold}\nfix_modify a temp low"),
                "two fixes": script(cold + "\nfix b all langevin 0 0 2 1 tally yes"),
                "no tally": script("fix a all langevin 0 0 0.5 1 tally no"),
            }
        )

    def test_it_makes_up_for_the_heating_and_changes_no_atom(self) -> None:
        hot = "pair_modify shift yes\ntimestep 0.002\nfix a all langevin 4 4 0.5 1 zero yes tally "
        tallied, plain = (
            harness.run(script(hot + word, "run 200\n"), "--reproducible") for word in ("yes", "no")
        )
        self.assertEqual(tallied.digests, plain.digests)
        first, last = tallied.thermo[0], tallied.thermo[-1]
        self.assertLess(last["f_a"], -500)
        self.assertLess(abs(last["Econserve"] - first["Econserve"]), -0.01 * last["f_a"])

    def test_one_digest(self) -> None:
        fixes = f"{REGION}fix a all langevin 1 2 0.5 1 tally yes zero yes\nfix_modify a temp low"
        self.assert_one_digest({"a bias": script(fixes)})
