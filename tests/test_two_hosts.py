"""Jobs across two hosts. They need root, so `.ci/run two_hosts` runs them and `make test` does not.

MINIMD_BUILD=build/NAME python3 tests/harness.py tests/test_two_hosts.py
"""

import contextlib
import os
import select
import signal
import subprocess
import time
import unittest

import harness
import hosts
import systems

MELT = systems.lj_melt((8, 6, 5))
METAL = systems.eam_melt((7, 5, 4))
RESUME = "read_restart {}\nneigh_modify delay 0 every 20 check no\n" + systems.DIGITS
THERMOSTAT = "fix 1 all nvt temp 1.0 1.0 0.5\n"
PATIENCE = 120  # seconds, for what should take one or two

# Each rank notes its process id and its host, and then becomes minimd.
NOTE_RANK = ["sh", "-c", 'echo $$ $(hostname) > rank.$OMPI_COMM_WORLD_RANK && exec "$@"', "sh"]


def setUpModule():
    global CLUSTER
    stack = contextlib.ExitStack()
    unittest.addModuleCleanup(stack.close)
    CLUSTER = stack.enter_context(hosts.two_hosts())


def job(script, *args, split=(2, 2), files=None):
    """The command that runs a script with so many ranks on each host, and the folder for it."""
    minimd = harness.minimd_command("-in", "in.test", "--reproducible", *args)
    folder = harness.make_folder({"in.test": script, **systems.EAM_FILES, **(files or {})})
    return [*CLUSTER.mpirun(*split), *NOTE_RANK, *minimd], folder


def noted_ranks(folder):
    """The process id and the host of each rank."""
    notes = (path.read_text().split() for path in sorted(folder.glob("rank.*")))
    return [(int(process), host) for process, host in notes]


def run_across(script, *args, split=(2, 2), files=None, status=0):
    command, folder = job(script, *args, split=split, files=files)
    result = harness.execute(command, folder=folder, status=status, timeout=PATIENCE)
    places = [host for _, host in noted_ranks(folder)]
    assert places == ["first"] * split[0] + ["second"] * split[1], places
    return result


def run_alone(script, files=None):
    return harness.run(script, "--reproducible", files={**systems.EAM_FILES, **(files or {})})


def content(result, name):
    return (result.folder / name).read_bytes()


class Results(harness.TestCase):
    def assert_same_runs(self, result, expected):
        self.assertTrue(expected.digests)
        self.assertEqual(result.digests, expected.digests)
        self.assertEqual(result.thermo, expected.thermo)

    def test_digests_are_those_of_one_rank(self):
        script = f"{MELT}run 60\nclear\n{METAL}run 40\n"
        alone = run_alone(script)
        for halo in ("messages", "window"):
            for split in ((2, 2), (1, 2)):
                with self.subTest(halo=halo, split=split):
                    result = run_across(script, "--halo", halo, split=split)
                    self.assertIn(f"Halo channel: {halo}\n", result.stdout)
                    self.assert_same_runs(result, alone)

    def test_halos_cross_the_link(self):
        """With one rank on each host, every ghost's position must, whichever the channel."""
        script = MELT + "neigh_modify every 1000\nrun 100\n"
        for halo in ("messages", "window"):
            with self.subTest(halo):
                before = CLUSTER.second.bytes_received()
                result = run_across(script, "--halo", halo, "--json", "out.json", split=(1, 1))
                ghosts = result.json()["runs"][0]["per_rank"]["ghosts"][0]
                self.assertGreater(ghosts, 300)
                self.assertGreater(CLUSTER.second.bytes_received() - before, 100 * ghosts * 24)

    def test_dumps_and_data_files(self):
        script = MELT + "dump 1 all custom 20 sorted id x y z vx\ndump_modify 1 sort id\n"
        script += "dump 2 all atom 20 unsorted\ndump 3 all xyz 20 xyz\nrun 40\nwrite_data data\n"
        script += "clear\npair_style lj/cut 2.5\nread_data data\nfix 1 all nve\nrun 20\n"
        alone, result = run_alone(script), run_across(script)
        self.assert_same_runs(result, alone)
        for name in ("sorted", "xyz", "data"):
            self.assertEqual(result.text(name), alone.text(name), name)
        lines = [sorted(run.text("unsorted").splitlines()) for run in (result, alone)]
        self.assertEqual(*lines)

    def test_restarts_pass_between_two_hosts_and_one(self):
        start = f"{MELT}unfix 1\n{THERMOSTAT}run 40\nwrite_restart saved\nrun 40\n"
        resume = f"{RESUME.format('saved')}{THERMOSTAT}run 40\n"
        expected = run_alone(start)
        written_across = content(run_across(start), "saved")
        self.assertEqual(written_across, content(expected, "saved"))
        read_alone = run_alone(resume, {"saved": written_across})
        read_across = run_across(resume, files={"saved": content(expected, "saved")})
        self.assertEqual(read_alone.digests, expected.digests[1:])
        self.assert_same_runs(read_across, read_alone)


class Failures(harness.TestCase):
    def test_bad_input_is_one_error(self):
        self.assert_error(run_across("read_restart absent\n", status=2), "absent")

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the job got no further")
            time.sleep(0.01)

    def kill_while_saving(self, rank, folder):
        """Pauses the rank again and again, until that catches the job in the middle of a file."""

        def is_caught():
            signal.pidfd_send_signal(rank, signal.SIGSTOP)
            time.sleep(0.05)  # for the others to come to wait for it
            caught = any(folder.glob("*.partial"))
            signal.pidfd_send_signal(rank, signal.SIGKILL if caught else signal.SIGCONT)
            return caught

        self.wait_until(is_caught)

    def run_and_kill(self, script, victim):
        """Returns the job's folder, once the job has failed and all of its ranks have ended."""
        command, folder = job(script)
        with contextlib.ExitStack() as stack:
            log = stack.enter_context(open(folder / "log", "w"))
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            mpirun = subprocess.Popen(command, cwd=folder, env=harness.environment(), **streams)
            stack.enter_context(mpirun)
            stack.callback(mpirun.terminate)
            self.wait_until(lambda: (folder / "b").exists() or mpirun.poll() is not None)
            self.assertIsNone(mpirun.poll(), (folder / "log").read_text())
            ranks = [os.pidfd_open(process) for process, _ in noted_ranks(folder)]
            for rank in ranks:
                stack.callback(os.close, rank)
            self.kill_while_saving(ranks[victim], folder)
            self.assertGreater(mpirun.wait(PATIENCE), 0)
            # A process's descriptor becomes readable when the process ends.
            self.wait_until(lambda: len(select.select(ranks, [], [], 0)[0]) == len(ranks))
        return folder

    def test_a_killed_rank_ends_the_job_and_leaves_the_restart_files_whole(self):
        """Rank 0 names and renames the files, and rank 3 is on the other host."""
        for victim in (0, 3):
            with self.subTest(victim=victim):
                folder = self.run_and_kill(MELT + "restart 1 a b\nrun 1000000000\n", victim)
                saved = {name: (folder / name).read_bytes() for name in "ab"}
                reading = "".join(f"clear\n{RESUME.format(name)}run 0\n" for name in saved)
                steps = [int(row["Step"]) for row in run_alone(reading, saved).thermo]
                self.assertEqual(abs(steps[0] - steps[1]), 1)
                expected = run_alone(f"{MELT}restart 1 a b\nrun {max(steps)}\n")
                self.assertEqual(saved, {name: content(expected, name) for name in saved})
