"""The host launches steps ahead of a GPU, and writes rows and samples later from records. Neither
changes a digit of the results, or the step at which a failure is reported.

The simt target takes a GPU's path on a CPU, and learns of a rebuild as late as a GPU may.
"""

import re
import signal

from test_dump_background import run_with_size_limit
from test_interrupt import FOREVER, started

import harness
import systems

AHEAD = () if harness.ON_GPU or "simt" not in harness.TARGETS else ("--isa", "simt")
# This engine takes the plain step, and writes all output at once.
PLAIN = ("--kernels", "portable")
# Rows that are flushed are written on their own step.
AT_ONCE = "thermo_modify flush yes\n"

LIQUID = systems.lj_melt((4, 4, 4)) + "neigh_modify every 1 check yes\nunfix 1\n"
NVE = "fix 1 all nve\n"
NVT = "fix 1 all nvt temp 1 2 0.2\n"
NPT = "fix 1 all npt temp 1 2 0.2 iso 1 3 1\n"
LANGEVIN = "fix 2 all langevin 1 2 0.5 7 zero yes\n"
ENSEMBLES = [
    NVE,
    NVT,
    NPT,
    NVE + LANGEVIN,
    NPT + LANGEVIN,
    NVE + "fix 2 all temp/berendsen 1 2 0.2\n",
    NPT + "fix 2 all temp/rescale 7 1 2 0 0.5\n",
    NVT + "fix 2 all momentum 11 linear 1 1 1\n",
    "group odd id 1:256:2\ngroup even subtract all odd\n"
    + "fix 1 odd nvt temp 1 2 0.2\nfix 2 even nve\n",
    "group odd id 1:256:2\nfix 1 odd nph aniso 1 3 1\n",
    NVT + "fix 2 all deform 1 x trate 0.5 remap v\n",
    NVE + "fix 2 all deform 3 x erate -0.3 y volume\n",
    "fix 1 all npt temp 1 2 0.2 y 0 0 1 z 0 0 1\nfix 2 all deform 1 x erate 0.3\n",
]


def rows(every):
    columns = "step time temp pe press pxy lx v_t"
    return f"variable t equal temp\nthermo_style custom {columns}\n{systems.DIGITS}thermo {every}\n"


def samples(also="step"):
    """They are deferred, unless `also` needs the atoms. Its value is not used."""
    return f"""
variable also equal {also}
variable volume equal vol+0*v_also
fix stress all ave/time 1 3 4 c_thermo_press[4] c_thermo_temp v_volume file stress format %.17g
fix mean all ave/time 4 2 8 f_stress[1] v_volume ave running file mean format %.17g
fix line all print 5 "$(step) $(pe:%.17g) $(f_mean[1]:%.17g) ${{volume}}" file line screen no
"""


def sampled(result):
    return [result.text(name) for name in ("stress", "mean", "line")]


class SameDigits(harness.TestCase):
    def check_any_output(self, system, *args, steps=60, **options):
        """Returns the run that defers all of its output."""

        def run(output):
            return harness.run(f"{system}{output}run {steps}\n", *args, **options)

        late, at_once = run(samples() + rows(1)), run(samples("fmax") + rows(1) + AT_ONCE)
        quiet = run(rows(0))
        self.assertEqual(len(late.thermo), steps + 1)
        self.assert_thermo(late.thermo, at_once.thermo, 0)
        self.assertEqual(sampled(late), sampled(at_once))
        self.assert_thermo(quiet.thermo, late.thermo[::steps], 0)
        self.assertEqual([quiet.digests, at_once.digests], [late.digests] * 2)
        return late

    def assert_like_plain(self, script):
        expected = harness.run(script, *PLAIN).thermo
        for args in {(), AHEAD}:
            self.assert_thermo(harness.run(script, *args).thermo, expected, 1e-8)

    def test_reproducible_runs_equal_the_plain_step(self):
        for fixes in ENSEMBLES:
            with self.subTest(fixes):
                late = self.check_any_output(LIQUID + fixes, "--reproducible", *AHEAD)
                script = f"{LIQUID}{fixes}{samples()}{rows(1)}run 60\n"
                on_cpu = harness.run(script, "--reproducible", "--backend", "serial")
                self.assertEqual((len(late.digests), late.digests), (1, on_cpu.digests))
                self.assert_thermo(late.thermo, on_cpu.thermo, 0)
                self.assertEqual(sampled(late), sampled(on_cpu))
                self.assert_thermo(late.thermo, harness.run(script, *PLAIN).thermo, 1e-8)

    def test_ordinary_runs(self):
        for fixes in ENSEMBLES:
            with self.subTest(fixes):
                self.check_any_output(LIQUID + fixes, *AHEAD)

    def test_partitions_which_launch_steps_in_batches(self):
        count = len(ENSEMBLES)
        files = {
            f"{k}/in": f"{LIQUID}{fixes}{samples()}{rows(1)}run 90\nminimize 0 0 5 50\n"
            for k, fixes in enumerate(ENSEMBLES)
        }

        def run(*args):
            layout = ("-partition", f"{count}x1")
            result = harness.run("shell cd $(part)\ninclude in\n", *args, *layout, files=files)
            logs = (result.text(f"log.lammps.{k}") for k in range(count))
            return [
                harness.Result([], 0, log, "", result.folder / str(k)) for k, log in enumerate(logs)
            ]

        on_cpu = run("--reproducible", "--backend", "serial")
        for exact, ordinary, expected in zip(run("--reproducible", *AHEAD), run(*AHEAD), on_cpu):
            with self.subTest(exact.text("in")):
                self.assertEqual((len(exact.digests), exact.digests), (2, expected.digests))
                self.assert_thermo(exact.thermo, expected.thermo, 0)
                self.assertEqual(sampled(exact), sampled(expected))
                self.assert_thermo(ordinary.tables[0], expected.tables[0], 1e-8)

    def test_samples_that_need_only_a_part_of_the_tally(self):
        formulas = ["c_thermo_press[4]+pxz+pyz", "c_thermo_press[3]", "pyy", "pxy+press"]
        cases = [(NVE, formula) for formula in (*formulas, "pxy+c_thermo_press", "pxy+pe")]
        for fixes, formula in [*cases, (NVT, "pxy"), (NPT, "pxy")]:
            script = (
                f"{LIQUID}{fixes}variable x equal {formula}+0*{{}}\n"
                "fix s all ave/time 1 1 1 v_x file stress format %.17g\nrun 9\n"
            )
            with self.subTest(fixes=fixes, formula=formula):
                late, at_once = (harness.run(script.format(also)) for also in ("step", "fmax"))
                self.assertEqual(late.text("stress"), at_once.text("stress"))

    def test_a_force_that_depends_on_the_box(self):
        field = "variable f atom sin(2*PI*y/ly)*vol/300\nfix 3 all addforce v_f 0 0\n"
        wrapped = "change_box all boundary p s p\n" + NVE
        for fixes in (NVT, wrapped, NPT, ENSEMBLES[-2]):
            with self.subTest(fixes):
                self.assert_like_plain(f"{LIQUID}{fixes}{rows(20)}{field}run 60\n")

    def test_a_fix_that_acts_on_what_another_has_sampled(self):
        sampler = "fix a all ave/time 1 1 1 c_thermo_temp\nrun 0\nvariable f equal f_a\n"
        for fix in ("addforce v_f 0 0", "deform 1 x variable v_f v_f"):
            script = f"{LIQUID}{NVE}{rows(25)}{sampler}fix 3 all {fix}\nrun 50\n"
            with self.subTest(fix):
                self.assert_like_plain(script)

    def test_a_variable_that_a_fix_first_meets_within_a_run(self):
        start = LIQUID + NPT.replace("iso", "z") + rows(25) + "variable f equal 0\n"
        for formula in ("1/elapsed", "pe/30", "lz/70"):
            for fix in ("addforce v_f 0 0", "deform 7 x variable v_f v_f"):
                script = f"{start}fix 3 all {fix}\nrun 5\nvariable f equal {formula}\n"
                script += "run 30 pre no\n"
                with self.subTest(formula=formula, fix=fix):
                    self.assert_like_plain(script)

    def test_mixed_precision(self):
        for fixes in (NVE, NPT):
            with self.subTest(fixes):
                self.check_any_output(LIQUID + fixes, "--precision", "mixed", *AHEAD)

    def test_more_rows_than_there_is_room_for_records(self):
        self.check_any_output(LIQUID + NPT, *AHEAD, steps=700)

    def test_three_ranks(self):
        # MPI may add up a long message in another order than a short one.
        self.check_any_output(LIQUID + NVE, steps=300, ranks=3)

    def test_a_variable_that_changes_before_a_run_without_set_up(self):
        script = (
            f'{LIQUID}{NVE}variable x equal press\nfix p all print 7 "$(v_x:%.17g)" file line\n'
            "run 20\nvariable x equal {}\nrun 20 pre no\n"
        )
        for formula in ("fmax", "pe"):
            with self.subTest(formula):
                results = (harness.run(script.format(formula), *args) for args in (AHEAD, PLAIN))
                lines, expected = (result.text("line").splitlines()[1:] for result in results)
                self.assertEqual(len(lines), 6)
                for line, expected_line in zip(lines, expected):
                    self.assert_close(float(line), float(expected_line), 1e-10)


class Failures(harness.TestCase):
    def check_failure(self, script, *parts):
        """The run fails as the plain step does, after the rows of all the steps before."""
        script += rows(1) + "run 200\n"
        result, plain = (harness.run(script, *args, status=1) for args in (AHEAD, PLAIN))
        step = int(re.findall(r"step (\d+): ", plain.errors[0])[0])
        self.assertGreater(step, 3)
        self.assert_error(result, f"step {step}: ", *parts)
        self.assertEqual([row["Step"] for row in result.thermo], list(range(step)))
        self.assert_thermo(result.thermo, plain.thermo, 1e-6)

    def test_a_blow_up(self):
        for schedule in ("every 1 check yes", "every 50 check no"):
            for fixes in (NVE, NVE + LANGEVIN):
                with self.subTest(schedule + fixes):
                    self.check_failure(f"{LIQUID}{fixes}neigh_modify {schedule}\ntimestep 0.04\n")

    def test_an_unstable_barostat(self):
        for schedule in ("every 1 check yes", "every 50 check no"):
            with self.subTest(schedule):
                fix = "fix 1 all npt temp 1 1 0.2 iso -5 -300 0.2\n"
                self.check_failure(f"{LIQUID}neigh_modify {schedule}\n{fix}", "change the box")

    def test_a_box_that_collapses(self):
        """The host meets this failure by itself, on or just after a step that is to rebuild."""
        for step in range(8, 15):
            with self.subTest(step):
                fix = (
                    f"variable a equal -10*(step>={step})\nfix 2 all deform 1 x variable v_a v_a\n"
                )
                self.check_failure(LIQUID + NVT + fix, f"step {step}: fix 2 (deform)")

    def test_boxes_that_collapse_within_a_batch(self):
        fix = "variable a equal -10*(step>=part+8)\nfix 2 all deform 1 x variable v_a v_a\n"
        script = f"{LIQUID}{NVT}{fix}{rows(1)}run 200\n"
        result = harness.run(script, *AHEAD, "-partition", "16x1", status=1)
        for k in range(16):
            self.assertRegex(result.stderr, rf"partition {k}: .*step {k + 8}: fix 2 \(deform\)")
            (table,) = harness.thermo_tables(result.text(f"log.lammps.{k}"))
            self.assertEqual([row["Step"] for row in table], list(range(k + 8)))

    def test_a_temperature_of_zero(self):
        still = systems.lj_crystal((4, 4, 4), cutoff=1) + "fix 2 all temp/rescale 17 1 1 0 1\n"
        for schedule in ("every 1 check yes", "every 50 check no"):
            with self.subTest(schedule):
                script = f"{still}neigh_modify delay 0 {schedule}\n"
                self.check_failure(script, "step 17: fix 2 cannot scale a temperature of 0")

    def test_a_signal(self):
        folder = harness.make_folder()
        script = LIQUID + NVT.replace("1 2", "1 1") + samples() + rows(1)
        with started(script + FOREVER, folder, *AHEAD) as process:
            self.assertTrue(any(line.split()[:1] == ["20"] for line in process.stdout))
            process.send_signal(signal.SIGTERM)
            stdout, stderr = process.stdout.read(), process.stderr.read()
        last = int(re.findall(r"step (\d+): stopped by SIGTERM", stderr)[0])
        (table,) = harness.thermo_tables("Step Time Temp PotEng Press Pxy Lx v_t\n" + stdout)
        self.assertEqual([row["Step"] for row in table], list(range(21, last + 1)))
        lines = (folder / "line").read_text().splitlines()[1:]
        self.assertEqual([int(line.split()[0]) for line in lines], list(range(0, last + 1, 5)))

    def test_a_full_disk(self):
        harness.need_program("prlimit")
        # The title and the lines of the steps 0 to 39 take 1,001 bytes.
        fix = 'fix p all print 1 "$(step:%24.0f)" file line screen no title ""\n'
        result = run_with_size_limit(LIQUID + NVT + fix + rows(1) + FOREVER, 1001, *AHEAD)
        self.assert_error(result, "cannot write 'line'")
        self.assertEqual([row["Step"] for row in result.thermo], list(range(40)))
        self.assertEqual(result.text("line").split(), [str(step) for step in range(40)])
