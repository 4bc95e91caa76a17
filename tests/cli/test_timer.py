"""The command `timer`: what each level prints, and the limit on the wall time."""

import re

import harness
import systems

MELT = systems.lj_melt((4, 4, 4))
RANKS = 2 if harness.MPIRUN else 1
FOREVER = 10**9
RAMP = MELT.replace("fix 1 all nve\n", "") + "fix 1 all nvt temp 1 1000 0.5\n"


def timing_lines(log):
    """For each run, which of the summary's lines it printed."""
    pattern = r"(?m)^(Loop time|Performance:|Total # of|(?:Pair|Sync|Other)(?= +\|))"
    return [re.findall(pattern, run) for run in log.split("\nStep ")[1:]]


class Levels(harness.TestCase):
    def test_each_prints_the_lines_that_lammps_does(self):
        settings = ("full sync", "loop", "off", "normal", "loop nosync normal", "sync off\nclear")
        script = MELT + "".join(f"timer {words}\nrun 5\n" for words in settings[:-1])
        script += f"timer {settings[-1]}\n{MELT}run 5\n"
        ours = harness.run(script, "--json", "out.json")
        self.assertEqual(timing_lines(ours.stdout), timing_lines(harness.run_lmp(script).stdout))
        self.assertEqual(len(re.findall(r"(?m)^[.\d]+% CPU use with 1 MPI tasks", ours.stdout)), 1)
        self.assertEqual(ours.stdout.count("PERF_SUMMARY"), 4)
        runs = ours.json()["runs"]
        self.assertEqual([len(run["seconds"]) for run in runs], [8, 1, 1, 8, 7, 7])
        self.assertEqual([len(run["slowest"]) for run in runs], [7, 0, 0, 7, 6, 6])

    def test_none_changes_the_result(self):
        script = systems.eam_melt((6, 4, 4)) + "timer ${words}\nrun 30\n"
        options = {"files": systems.EAM_FILES, "ranks": RANKS}
        digests = [
            harness.run(script, "--reproducible", "-var", "words", words, **options).digests
            for words in ("nosync", "sync", "off")
        ]
        self.assertEqual([len(found) for found in digests], [1, 1, 1])
        self.assertEqual(digests[1:], [digests[0]] * 2)

    def test_bad_words(self):
        for words in ("fast", "every 0", "timeout", "timeout -1", "timeout 1:", "timeout 1:2:3:4"):
            with self.subTest(words):
                self.assert_error(harness.run(f"timer {words}\n", status=2), "timer: ")


class Timeout(harness.TestCase):
    def test_the_time_that_remains(self):
        ask = 'print "left $(timeremain) $(is_timeout())"\n'
        limits = ("1000", "20:30", "2:03:04", "off", "0", "unlimited")
        log = harness.run(ask + "".join(f"timer timeout {limit}\n{ask}" for limit in limits)).stdout
        left, expired = zip(*re.findall(r"(?m)^left (\S+) (\S+)", log))
        self.assertEqual("".join(expired), "0000010")
        self.assertEqual((left[0], left[4], left[6]), ("0", "0", "0"))
        self.assertLess(float(left[5]), 0)
        for found, limit in zip(left[1:], (1000, 1230, 7384)):
            self.assertTrue(limit - 29 < float(found) < limit, found)

    def test_later_runs_are_skipped_as_in_lammps(self):
        script = (
            MELT + "run 5\ntimer timeout 0\nrun 5\nminimize 0 0 5 5\ntimer timeout off\nrun 5\n"
        )
        self.assert_thermo(harness.run(script).thermo, harness.run_lmp(script).thermo, 1e-10)

    def test_a_run_ends_as_one_of_that_length_does_and_can_be_resumed(self):
        """The thermostat's ramp must keep its slope in the last steps."""
        ramp = f"start 0 stop {FOREVER}"
        resume = "write_restart r\nclear\nread_restart r\nfix 1 all nvt temp 1 1000 0.5\n"
        resume += f"neigh_modify delay 0 every 20 check no\nrun 30 {ramp}\n"
        script = RAMP + f"run 3 {ramp}\ntimer timeout 1 every 7\nrun {FOREVER} upto {ramp}\nrun 9\n"
        cut = harness.run(script + resume, "--reproducible", "--json", "out.json", ranks=RANKS)
        runs = cut.json()["runs"]
        self.assertEqual([run["timed_out"] for run in runs], [False, True, False])
        steps = runs[1]["steps"]
        self.assertEqual(steps % 7, 0)
        self.assertEqual(cut.tables[1][-1]["Step"], 3 + steps)
        self.assertIn("WARNING: Wall time limit reached\nLoop time", cut.stdout)
        whole = RAMP + f"run 3 {ramp}\nrun {steps} {ramp}\nrun 30 {ramp}\n"
        self.assertEqual(cut.digests, harness.run(whole, "--reproducible").digests)

    def test_a_run_in_pieces_ends(self):
        script = MELT + f'timer timeout 1\nrun {FOREVER} post no every 500 "print piece"\n'
        result = harness.run(script + 'if "$(is_timeout())" then "quit 7"\n', status=7)
        self.assertEqual(result.stdout.count("\npiece\n"), len(result.tables))

    def test_a_minimization_ends(self):
        """It cannot converge, as its atoms may hardly move."""
        script = MELT + "run 20\nmin_modify dmax 1e-9\ndump 1 all xyz 1000000000 d\n"
        script += f"timer timeout 1 every 13\nminimize 0 0 {FOREVER} {FOREVER}\n"
        result = harness.run(script, "--json", "out.json", ranks=RANKS)
        self.assertIn("Stopping criterion = walltime limit reached\n", result.stdout)
        run = result.json()["runs"][1]
        self.assertEqual((run["timed_out"], run["steps"] % 13), (True, 0))
        self.assertIn(f"Timestep: {20 + run['steps']}\n", result.text("d"))
