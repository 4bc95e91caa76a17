"""Frames that are written while the run goes on: they are right, whole, and report their failures.

A run on one thread writes in the background wherever the machine has a second core.

Labels: quick
"""

import re
import signal

from test_dump import ATOMS, SYSTEM, frames
from test_interrupt import FOREVER, started

import harness
import systems

# With OMP_PROC_BIND, the main thread writes each frame before it goes on.
IN_FOREGROUND = {"OMP_PROC_BIND": "true"}
DUMP = "dump 1 all custom 5 d id x\n"


def steps(text):
    return [int(step) for step in re.findall(r"TIMESTEP\n(\d+)", text)]


def run_with_size_limit(script, limit, *args):
    """The run can write no file of more than `limit` bytes."""
    command = ["prlimit", f"--fsize={limit}", *harness.minimd_command("-in", "in.test", *args)]
    return harness.execute(command, folder=harness.make_folder({"in.test": script}), status=1)


class Whole(harness.TestCase):
    def assert_whole(self, text, expected_steps):
        self.assertEqual(steps(text), list(expected_steps))
        self.assertEqual({len(frame) for frame in frames(text)}, {ATOMS})
        self.assertTrue(text.endswith("\n"))

    def test_large_frames_show_their_own_step(self):
        # 42,592 atoms make two batches, and 26 values for each make two pieces of a snapshot.
        columns = "type element mass x y z xs ys zs xu yu zu xsu ysu zsu ix iy iz vx vy vz fx fy fz"
        script = systems.lj_melt((22, 22, 22)) + (
            f"dump 1 all custom 1 wide {columns} id id\ndump 2 all xyz 1 sorted.*\n"
            "dump 3 all custom 1 narrow vx id\nrun 2\n"
        )
        result, expected = harness.run(script), harness.run(script, env=IN_FOREGROUND)
        for name in ("wide", "narrow", "sorted.0", "sorted.1", "sorted.2"):
            self.assertTrue(result.text(name) == expected.text(name), name)
        wide, narrow = (
            [line.split() for line in result.text(name).splitlines()[-42592:]]
            for name in ("wide", "narrow")
        )
        self.assertTrue([[row[18], row[-1]] for row in wide] == narrow)
        by_id = [row[3:6] for row in sorted(wide, key=lambda row: int(row[-1]))]
        self.assertTrue(
            by_id == [row.split()[1:] for row in result.text("sorted.2").splitlines()[2:]]
        )

    def test_a_blow_up_keeps_the_frames_before_it(self):
        script = SYSTEM + "dump 1 all custom 1 d id x\nrun 3\ntimestep 1000\nthermo 5\nrun 99\n"
        result = harness.run(script, status=1)
        self.assert_error(result, "step 5")
        self.assert_whole(result.text("d"), range(6))

    def test_a_signal_keeps_every_frame(self):
        folder = harness.make_folder()
        with started(SYSTEM + DUMP + FOREVER, folder) as process:
            process.send_signal(signal.SIGTERM)
            _, stderr = process.communicate()
        last = int(re.findall(r"step (\d+): stopped by SIGTERM", stderr)[0])
        self.assert_whole((folder / "d").read_text(), range(0, last + 1, 5))


class FailedWrites(harness.TestCase):
    @classmethod
    def setUpClass(cls):
        harness.need_program("prlimit")
        cls.two_frames = harness.run(SYSTEM + DUMP + "run 5\n").text("d")
        cls.limit = len(cls.two_frames) + 1000

    def test_the_error_names_the_frame_and_ends_the_run(self):
        for rest in (
            FOREVER,
            "run 10\n",  # in the run's last frame
            "variable next equal 5*(step<5)+10*(step==5)+1e12*(step>5)\n"
            "dump_modify 1 every v_next first yes\n" + FOREVER,  # with no later frame
        ):
            with self.subTest(rest):
                result = run_with_size_limit(SYSTEM + DUMP + rest, self.limit)
                self.assert_error(result, "the frame of step 10: cannot write 'd'", "too large")
                self.assertEqual(result.text("d"), self.two_frames)
                self.assertNotIn("Loop time", result.stdout)

    def test_in_a_minimization(self):
        script = SYSTEM + "run 50\n" + DUMP + "minimize 0 0 10 1000\n"
        result = run_with_size_limit(script, self.limit)
        self.assert_error(result, "the frame of step 60: cannot write 'd'")
        self.assertEqual(steps(result.text("d")), [50, 55])

    def test_it_is_reported_rather_than_a_later_blow_up(self):
        script = SYSTEM + DUMP + "run 9\ntimestep 1000\nthermo 1\nrun 99\n"
        self.assert_error(run_with_size_limit(script, self.limit), "the frame of step 10:")

    def test_a_file_for_each_frame(self):
        script = SYSTEM + "dump 1 all atom 5 d.*\ndump_modify 1 delay 5\n" + FOREVER
        result = run_with_size_limit(script, 1000)
        self.assert_error(result, "the frame of step 5: cannot write 'd.5'")
        self.assertEqual([path.read_text() for path in result.folder.glob("d.*")], [""])

    def test_no_restart_file_follows_a_lost_frame(self):
        harness.need_file("/dev/full")
        script = "dump 1 all atom 5 /dev/full\ndump_modify 1 delay 10\nrestart 5 r.*\n"
        for ranks in (1, 2):
            result = harness.run(SYSTEM + script + FOREVER, ranks=ranks, status=1)
            self.assert_error(result, "the frame of step 10: cannot write '/dev/full'")
            self.assertEqual([path.name for path in result.folder.glob("r.*")], ["r.5"])
