"""Energy minimisation."""

import random
import re

from mixture import MIXTURE, columns

import harness
from systems import EAM_FILES, lj_melt

FCC = ((0, 0, 0), (0.5, 0.5, 0), (0.5, 0, 0.5), (0, 0.5, 0.5))


def jittered_crystal(spacing: float, cells: int = 4) -> str:
    draw = random.Random(1).uniform
    corners = [(x, y, z) for x in range(cells) for y in range(cells) for z in range(cells)]
    atoms = [
        " ".join(f"{(c + b + draw(-0.06, 0.06)) * spacing:.12f}" for c, b in zip(corner, basis))
        for corner in corners
        for basis in FCC
    ]
    box = "".join(f"0 {cells * spacing} {axis}lo {axis}hi\n" for axis in "xyz")
    lines = "".join(f"{index} 1 {atom}\n" for index, atom in enumerate(atoms, 1))
    return f"Jittered\n\n{len(atoms)} atoms\n1 atom types\n{box}\nAtoms\n\n{lines}"


FILES = {"lj.data": jittered_crystal(1.6), "metal.data": jittered_crystal(3.6), **EAM_FILES}
LJ = "read_data lj.data\nmass 1 1\npair_style lj/cut 2.5\npair_coeff 1 1 1 1\n" + columns("pe", 1)
METAL = (
    "units metal\nread_data metal.data\npair_style eam/alloy\npair_coeff * * metal.eam.alloy X\n"
    + columns("pe", 1)
)


def statistic(result: harness.Result, name: str) -> list[list[str]]:
    """The words after `name =` in each minimisation's statistics."""
    return [found.split() for found in re.findall(name + r" =\s+(.*)", result.stdout)]


def criteria(result: harness.Result) -> list[str]:
    return [" ".join(words) for words in statistic(result, "Stopping criterion")]


class Minimize(harness.TestCase):
    def assert_never_rises(self, rows: list[harness.Row]) -> None:
        for before, after in zip(rows, rows[1:]):
            self.assertLessEqual(after["PotEng"], before["PotEng"] + 1e-12 * abs(before["PotEng"]))

    def test_jittered_crystals_reach_the_energy_of_lammps(self) -> None:
        cases = (LJ, METAL, LJ + "min_style sd\nmin_modify dmax 0.05 norm inf\n")
        script = "".join(case + "minimize 0 1e-7 2000 20000\nclear\n" for case in cases)
        expected = harness.run_lmp(script, files=FILES).tables
        for ranks in (1, 3):
            result = harness.run(script, files=FILES, ranks=ranks)
            self.assertEqual(criteria(result), 3 * ["force tolerance"])
            for rows, expected_rows in zip(result.tables, expected):
                self.assert_close(rows[-1]["PotEng"], expected_rows[-1]["PotEng"], 1e-10)
                self.assertLess(len(rows), 1.5 * len(expected_rows))
                self.assert_never_rises(rows)

    def test_random_start_is_untangled(self) -> None:
        script = f"""
            region box block 0 7 0 7 0 7
            create_box 1 box
            create_atoms 1 random 300 4711 NULL
            mass 1 1
            pair_style lj/cut 2.5
            pair_coeff 1 1 1 1
            {columns("pe etotal", 10)}
            minimize 1e-6 1e-6 1000 10000
            velocity all create 1.0 1
            fix 1 all nve
            run 100
        """
        for args in ((), ("--precision", "mixed")):
            minimized, run = harness.run(script, *args).tables
            self.assertGreater(minimized[0]["PotEng"], 1e4)
            self.assertLess(minimized[-1]["PotEng"], -6)
            self.assert_close(run[-1]["TotEng"], run[0]["TotEng"], 5e-3)

    def test_criteria_and_limits(self) -> None:
        commands = {
            "0 0 3 1000": "max iterations",
            "0 0 0 1000": "max iterations",
            "0 0 1000 4": "max force evaluations",
            "1e-3 0 1000 1000": "energy tolerance",
            "0 1e3 1000 1000": "force tolerance",
            "0 0 10000 100000": "linesearch alpha is zero",
        }
        script = "".join(f"{LJ}minimize {words}\nclear\n" for words in commands)
        script += f"{LJ}pair_coeff 1 1 0 1\nminimize 0 0 10 10\n"
        result = harness.run(script, files=FILES)
        self.assertEqual(criteria(result), [*commands.values(), "forces are zero"])
        self.assertEqual([row["Step"] for row in result.tables[0]], [0, 1, 2, 3])
        energies = statistic(result, "Energy initial, next-to-last, final")[0]
        for energy, step in zip(energies, (0, 2, 3)):
            self.assert_close(float(energy), result.tables[0][step]["PotEng"], 1e-13)

    def test_only_the_positions_change_and_by_at_most_dmax(self) -> None:
        result = harness.run(
            f"{MIXTURE}fix 1 all nvt temp 1 1 0.5\nrun 30\ncompute m all msd\n"
            f"fix 2 all print 1 unwanted\nmin_modify dmax 0.001\n{columns('temp c_m[1]', 1)}"
            "minimize 0 0 1 100\n"
        )
        before, after = result.tables[1]
        self.assertEqual(before["Temp"], after["Temp"])
        self.assertTrue(0 < after["c_m[1]"] < 0.001**2)
        self.assert_close(float(statistic(result, "max atom move")[0][1]), 0.001, 1e-10)
        self.assertNotIn("unwanted", result.stdout)


class RoundsLaunchedAhead(harness.TestCase):
    """One GPU or simt decides in a kernel, and the host learns late of rebuilds and outputs."""

    SIMT = ("--backend", "serial", "--isa", "simt")
    CPU = ("--backend", "serial")

    def setUp(self) -> None:
        self.ahead = [self.SIMT] if "simt" in harness.instruction_sets() else []
        self.ahead += [("--backend", harness.GPU_BACKEND)] if harness.has_gpu() else []
        if not self.ahead:
            self.skipTest("needs a GPU or the simt target")

    def minimize(self, every: int, args: tuple[str, ...]) -> harness.Result:
        cases = (
            f"{LJ}neighbor 0.02 bin\ndump 1 all atom 4 d\nminimize 0 1e-3 100 1000",
            f"{LJ}neighbor 0 bin\nmin_style sd\nminimize 0 0 100 20",
            f"{LJ}pair_modify tail yes\nmin_modify norm max\nminimize 1e-6 1e-3 100 1000",
            f"{METAL}neighbor 0.05 bin\nreset_timestep 5\nminimize 0 0 11 1000",
        )
        script = "\nclear\n".join(cases).replace("\nminimize", f"\nthermo {every}\nminimize")
        return harness.run(script + "\n", *args, files=FILES)

    def counts(self, result: harness.Result) -> list[object]:
        names = ("Stopping criterion", "force evaluations", "list builds")
        frames = re.findall(r"TIMESTEP\n(\d+)", result.text("d"))
        return [frames, *(statistic(result, name) for name in names)]

    def test_they_agree_with_the_rounds_of_a_cpu(self) -> None:
        expected = self.minimize(3, self.CPU)
        self.assertGreater(int(statistic(expected, "list builds")[0][0]), 2)
        for args in self.ahead:
            result = self.minimize(3, args)
            self.assertEqual(self.counts(result), self.counts(expected))
            self.assert_thermo(sum(result.tables, []), sum(expected.tables, []), 1e-10)

    def test_pauses_for_output_change_no_bit(self) -> None:
        for args in self.ahead:
            paused, unpaused = self.minimize(1, args), self.minimize(0, args)
            self.assertEqual(self.counts(paused), self.counts(unpaused))
            self.assertEqual(paused.text("d"), unpaused.text("d"))
            self.assertEqual([t[-1] for t in paused.tables], [t[-1] for t in unpaused.tables])

    def test_a_blow_up_names_its_step(self) -> None:
        """Two atoms that only attract each other meet at one point in the third iteration."""
        script = """
            region box block 0 8 0 8 0 8
            create_box 1 box
            create_atoms 1 single 3.25 4 4
            create_atoms 1 single 4.75 4 4
            mass 1 1
            pair_style lj/cut 2.5
            pair_coeff 1 1 -1 2
            neighbor $s bin
            min_style sd
            min_modify dmax 0.25
            minimize 0 0 100 1000
        """
        for args in (self.CPU, *self.ahead):
            for skin in (0.1, 2):
                result = harness.run(script, "-var", "s", skin, *args, status=1)
                self.assert_error(result, "step 3: atom 1 is lost")


class LastStep(harness.TestCase):
    START = lj_melt((3, 3, 3)) + "run 10\nreset_timestep 0\n"

    def outputs(self, run, lines):
        """The steps of the frames and of the restart files, with the last step as "last"."""
        result = run(self.START + lines.replace(";", "\n") + "\n")
        last = str(int(result.thermo[-1]["Step"]))
        frames = re.findall(r"TIMESTEP\n(\d+)", result.text("d"))
        restarts = sorted(path.suffix[1:] for path in result.folder.glob("r.*"))
        return [
            ["last" if step == last else step for step in steps] for steps in (frames, restarts)
        ]

    def test_it_is_written_as_in_lammps(self):
        for lines in (
            "dump 1 all atom 1000 d;restart 1000 r;minimize 1e-4 0 500 5000",
            "dump 1 all atom 1000 d;dump_modify 1 delay 99;restart 1000 r;minimize 1e-4 0 90 5000",
            "dump 1 all atom 1000 d;restart 1000 r;minimize 0 0 500 5",
            "dump 1 all atom 1 d;restart 1 r;minimize 0.9 0 500 5000",
            "dump 1 all atom 2 d;restart 2 r;minimize 0 0 4 5000",
            "dump 1 all atom 2 d;restart 2 r;minimize 0 0 5 5000",
            "dump 1 all atom 2 d;restart 2 r;minimize 0 0 0 5000",
            "variable n equal step+3;dump 1 all atom 1 d;dump_modify 1 every v_n;minimize 0 0 8 99",
            "reset_timestep 3;dump 1 all atom 1000 d;restart 1000 r;minimize 0 1e9 500 5000",
        ):
            with self.subTest(lines):
                expected = self.outputs(harness.run_lmp, lines)
                self.assertEqual(self.outputs(harness.run, lines), expected)

    def test_the_restart_file_holds_the_minimum(self):
        script = self.START + "restart 1000 a b\nminimize 1e-8 0 500 5000\nclear\nread_restart a\n"
        tables = harness.run(script + "run 0\n", ranks=2 if harness.MPIRUN else 1).tables
        self.assertLess(tables[1][-1]["E_pair"], tables[1][0]["E_pair"] - 0.1)
        self.assert_close(tables[2][0]["E_pair"], tables[1][-1]["E_pair"], 1e-7)
