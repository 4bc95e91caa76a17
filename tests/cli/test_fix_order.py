"""Fixes act where LAMMPS's manual says, in the order of their definitions, and give its outputs."""

from mixture import MIXTURE, columns, read_rows

import harness
from systems import EAM_FILES, eam_melt

NVE = "fix 1 all nve\n"
FRICTION = "fix bath all langevin 0 0 0.05 1\n"


class AgainstLammps(harness.TestCase):
    def compare(self, script: str, tolerance: float = 1e-8) -> None:
        """Checks the thermo rows, and the file `out` if the script writes one."""
        expected = harness.run_lmp(script, files=EAM_FILES)
        for ranks in (1, 2):
            result = harness.run(script, files=EAM_FILES, ranks=ranks)
            self.assert_thermo(result.thermo, expected.thermo, tolerance)
            if " out" not in script:
                continue
            rows, expected_rows = (read_rows(run, "out") for run in (result, expected))
            self.assert_thermo(
                [dict(enumerate(row)) for row in rows],
                [dict(enumerate(row)) for row in expected_rows],
                tolerance,
            )

    def test_langevin_without_noise_is_a_force(self) -> None:
        cases = [
            MIXTURE + NVE + FRICTION,
            MIXTURE + FRICTION + NVE,
            MIXTURE + FRICTION,
            MIXTURE + NVE + FRICTION + "fix more all langevin 0 0 0.2 2 scale 2 3 zero yes\n",
            MIXTURE + NVE + "fix t all temp/rescale 3 2 2 0 1\n" + FRICTION,
            MIXTURE + FRICTION + "fix 1 all nvt temp 1 1 0.2\n",
            MIXTURE + "fix 1 all npt temp 1 1 0.2 iso 1 1 2\n" + FRICTION,
            eam_melt((4, 4, 4)) + FRICTION,
        ]
        runs = columns("temp pe press fnorm fmax", 10) + "run 20\nrun 15\nrun 5 pre no\nclear\n"
        self.compare("".join(case + runs for case in cases))

    def test_samplers_see_the_fixes_before_them_and_not_those_after(self) -> None:
        sample = '"$(step) $(time) $(temp:%.15g) $(press:%.15g) $(fnorm:%.15g)"'
        printer = f"fix p all print 5 {sample} append out screen no\n"
        average = "fix a all ave/time 5 1 5 c_thermo_temp\n"
        rescale = "fix t all temp/rescale 5 3 3 0 1\n"
        runs = columns("temp press f_a", 5) + "run 5\nrun 5 pre no\nrun 5\nclear\n"
        orders = [
            printer + average + rescale + FRICTION,
            FRICTION + rescale + average + printer,
            printer + average + rescale + printer + average,  # each keeps its place
        ]
        self.compare("".join(MIXTURE + NVE + order + runs for order in orders))

    def test_output_commands_do_not_undo_pre_no(self) -> None:
        commands = ["thermo 5", "log l", "write_dump all atom d", "compute k all ke", "restart 0"]
        runs = "".join(f"{command}\nrun 5 pre no\n" for command in commands)
        printer = 'fix p all print 5 "$(step)" file out screen no\n'
        self.compare(f"{MIXTURE}{NVE}{FRICTION}{printer}{columns('temp', 5)}run 5\n{runs}")

    def test_a_first_run_prints_its_first_step_despite_pre_no(self) -> None:
        printer = 'fix p all print 5 "$(step)" append out screen no\n'
        runs = "run 5 pre no\nrun 5 pre no\nclear\n"
        self.compare(2 * (MIXTURE + NVE + printer + columns("temp", 5) + runs))

    def test_a_barostat_sees_rescaled_velocities(self) -> None:
        start = MIXTURE + "fix 1 all npt temp 1 1 0.5 iso 1 1 2\n" + columns("temp vol", 10)
        fixes = ["temp/rescale 5 2 2 0 1", "temp/berendsen 2 2 0.1", "momentum 3 angular"]
        self.compare("".join(f"{start}fix 2 all {fix}\nrun 30\nclear\n" for fix in fixes))

    def test_vectors_of_temp_nvt_and_npt(self) -> None:
        cases = [
            MIXTURE + "fix 1 all nvt temp 1 2 0.2 tchain 4\n",
            MIXTURE + "fix 1 all npt temp 1 1 0.2 iso 1 2 1\n",
            MIXTURE + "fix 1 all npt temp 1 1 0.2 iso 1 1 1 tchain 1 pchain 0\n",
            eam_melt((4, 4, 4)) + "unfix 1\nfix 1 all npt temp 900 900 0.1 iso 9 9 1 pchain 2\n",
        ]
        runs = "compute t all temp\n" + columns("c_t c_t[*] c_thermo_temp[4] f_1[*]", 10)
        self.compare("".join(f"{case}{runs}run 20\nclear\n" for case in cases))

    def test_minimize_takes_no_time_and_feels_no_friction(self) -> None:
        ending = columns("fnorm", 0) + "minimize 0 0 7 100\nprint 'time $(time:%.9g)'\n"
        start = f"{MIXTURE}{NVE}run 10\n"
        result = harness.run(f"{start}{FRICTION}{ending}run 2\nprint 'time $(time:%.9g)'\n")
        self.assertRegex(result.stdout, r"(?s)time 0.05\n.*time 0.06\n")
        self.assertEqual(result.tables[1], harness.run(start + ending).tables[1])


class Noise(harness.TestCase):
    START = MIXTURE + NVE + "fix bath all langevin 1 1 0.5 5\nrun 10\n"

    def test_renumbering_the_steps_changes_no_bit(self) -> None:
        def digests(between: str) -> list[str]:
            return harness.run(self.START + f"{between}run 10\n" * 3, "--reproducible").digests

        expected = digests("")
        self.assertEqual(digests("reset_timestep 0\n"), expected)
        self.assertEqual(digests("reset_timestep 7\nfix bath all langevin 1 1 0.5 5\n"), expected)

    def test_a_restart_file_remembers_the_steps_taken(self) -> None:
        runs = "reset_timestep 0\nrun 5\n"
        whole = harness.run(f"{self.START}{runs}write_restart r\n{runs}", "--reproducible")
        again = f"read_restart r\n{NVE}fix bath all langevin 1 1 0.5 5\n{runs}"
        resumed = harness.run(again, "--reproducible", ranks=2, folder=whole.folder)
        self.assertEqual(resumed.digests, whole.digests[-1:])

    def test_asking_for_the_stress_between_runs_keeps_the_forces(self) -> None:
        first, second = (
            harness.run(f"{self.START}{line}run 5 pre no\n", "--reproducible").digests
            for line in ("", "print $(pxy)\n")
        )
        self.assertEqual(first, second)

    def test_a_run_that_goes_on_can_add_the_stress_to_its_columns(self) -> None:
        first, second = (
            harness.run(f"{self.START}{columns('pxy', 0)}run 0 pre {word}\n").thermo[-1]
            for word in ("no", "yes")
        )
        self.assert_thermo([first], [second], 1e-12)
