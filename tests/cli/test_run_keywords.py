"""The keywords of `run`, and the thermo styles and schedules that loops of runs use."""

import re

import harness
import systems

MELT = systems.lj_melt((4, 4, 4), temperature=3)  # hot enough that a late rebuild misses pairs
COLUMNS = "variable r equal ramp(2,5)\nthermo_style custom step elaplong temp pe press vol v_r\n"
FIVE_TIMES = "variable i loop 5\nlabel top\n{}\nnext i\njump SELF top\n"


def lines_of(result: harness.Result, pattern: str) -> list[str]:
    return re.findall(pattern, result.stdout, re.MULTILINE)


class Runs(harness.TestCase):
    def compare(self, script: str) -> tuple[harness.Result, harness.Result]:
        ours, theirs = harness.run(script), harness.run_lmp(script)
        self.assert_thermo(ours.thermo, theirs.thermo, 1e-8)
        return ours, theirs

    def test_ramps_span_runs(self) -> None:
        for fix in ("nvt temp 3 1 0.2", "npt temp 3 1 0.2 iso 1 4 1"):
            with self.subTest(fix):
                self.compare(
                    f"{MELT}unfix 1\nfix 1 all {fix}\nneigh_modify every 1 check yes\n"
                    + COLUMNS
                    + systems.DIGITS
                    + "run 7 stop 100\nrun 20 upto start 0 stop 100\nrun 9 start 3\n"
                    + "run 20 start 0 stop 100 pre no every 8 NULL\nrun 10 every 5 NULL\n"
                )

    def test_pre_no_keeps_the_schedule_of_rebuilds(self) -> None:
        start = MELT + systems.DIGITS
        ours, _ = self.compare(start + FIVE_TIMES.format("run 13 pre no post no"))
        whole, rebuilt = (
            harness.run(start + runs).thermo[-1] for runs in ("run 65", FIVE_TIMES.format("run 13"))
        )
        self.assertEqual(ours.thermo[-1], whole)
        self.assertNotEqual(rebuilt, whole)

    def test_pieces_of_a_ramp_have_the_bits_of_the_whole(self) -> None:
        fixes = (
            "nvt temp 3 1 0.2",
            "npt temp 3 1 0.2 iso 1 4 1",
            "langevin 3 1 1 7\nfix 2 all nve",
        )

        def last_digests(run: str, pieces: int, ranks: int) -> list[str]:
            script = "".join(f"clear\n{MELT}unfix 1\nfix 1 all {fix}\n{run}\n" for fix in fixes)
            return harness.run(script, "--reproducible", ranks=ranks).digests[pieces - 1 :: pieces]

        whole = last_digests("run 45", 1, 1)
        self.assertEqual(len(whole), len(fixes))
        in_pieces = "run 45 start 0 stop 45 pre no every 13 'print $(pxx)'"
        self.assertEqual(last_digests(in_pieces, 4, 2 if harness.MPIRUN else 1), whole)

    def test_pre_no_sets_up_after_a_change(self) -> None:
        script = MELT + "run 5\npair_coeff 1 1 2 0.9\nrun 5 pre "
        self.assertEqual(harness.run(script + "no").thermo, harness.run(script + "yes").thermo)

    def test_commands_between_pieces(self) -> None:
        ours, theirs = self.compare(
            MELT
            + systems.DIGITS
            + """run 25 post no every 10 "print '> $(step)'" "velocity all scale 2"\n"""
            + """run 4 every 2 "variable late equal $(step)"\nrun 1\nprint "> ${late}"\n"""
        )
        self.assertEqual(lines_of(ours, "^> .*"), ["> 10", "> 20", "> 25", "> 29"])
        for line in ("^> .*", "^Total # of neighbors"):
            self.assertEqual(lines_of(ours, line), lines_of(theirs, line))
        ended = harness.run(MELT + """run 50 every 5 "if '$(step) > 7' then 'quit 4'" """, status=4)
        self.assertEqual(ended.thermo[-1]["Step"], 10)

    def test_start_and_stop_must_enclose_the_run(self) -> None:
        for words in ("start 1", "stop 9"):
            self.assert_error(harness.run(f"{MELT}run 10 {words}", status=2), "from step 0 to 10")

    def test_a_variable_names_the_rows(self) -> None:
        schedule = "variable s equal logfreq(2,3,5)\nthermo v_s\n"
        ours, _ = self.compare(MELT + systems.DIGITS + schedule + "run 25\nrun 30\n")
        self.assertEqual([row["Step"] for row in ours.tables[0]], [0, 2, 4, 6, 10, 20, 25])
        stuck = harness.run(MELT + "variable s equal 3\nthermo v_s\nrun 9", status=2)
        self.assert_error(stuck, "on step 3, v_s gives 3")

    def test_multi_and_the_volume_of_a_changing_box(self) -> None:
        both = "thermo_style multi\nrun 3\nthermo_style one\nrun 3\n"
        script = (
            f"{MELT}unfix 1\nfix 1 all npt temp 3 3 1 iso 1 1 1\n{both}unfix 1\nrun 0\n{both}"
            "thermo_style custom step temp atoms lx\nthermo_modify line multi\nrun 2\n"
        )
        pattern = r"^-+ Step +\d+ -+ CPU =|^\w+ += +\S+ (?:\w+ += .*)?$|^Step Temp.*"
        ours = lines_of(harness.run(script), pattern)
        self.assertEqual(ours, lines_of(harness.run_lmp(script), pattern))
        self.assertEqual(sum("Volume" in line for line in ours), 3)

    def test_naming_a_compute_changes_nothing_in_either_program(self) -> None:
        start = f"{MELT}unfix 1\ncompute t all temp\ncompute p all pressure t\n{systems.DIGITS}"
        start += "fix 1 all npt temp 3 3 1 iso 1 1 1\n"
        self.compare(
            start + "velocity all scale 2 temp t\nfix_modify 1 temp t press p\n"
            "thermo_modify temp t press p\ncomm_modify cutoff 4 vel yes\nrun 15\n"
        )
        for line, part in {
            "thermo_modify temp p": "'p' does not give 'temp'",
            "velocity all scale 1 temp q": "no compute 'q'",
            "fix_modify 2 temp t": "no fix '2'",
            "fix_modify 1 energy yes": "has no potential energy",
        }.items():
            self.assert_error(harness.run(start + line, status=2), part)

    def test_a_run_that_cannot_move_the_atoms_says_so(self) -> None:
        result = harness.run(MELT + "run 1\nunfix 1\nrun 0\nrun 1\n")
        self.assertEqual((result.stdout + result.stderr).count("will not move"), 1)
