"""What a long run does meanwhile: it heeds signals, and shows its progress on a terminal."""

from __future__ import annotations

import contextlib
import os
import pty
import re
import signal
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

import harness
import systems

MELT = systems.lj_melt((4, 4, 4))
FOREVER = "run 1000000000\nprint 'went on'\n"


@contextlib.contextmanager
def started(
    script: str, folder: Path, *args: str, ranks: int = 1, stderr: int = subprocess.PIPE
) -> Iterator[subprocess.Popen[str]]:
    """Yields once the first thermo header, or the line "ready", is printed."""
    (folder / "in.test").write_text(script)
    command = harness.minimd_command("-in", "in.test", *args, ranks=ranks)
    with subprocess.Popen(
        command,
        cwd=folder,
        env=harness.environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        try:
            assert process.stdout
            assert any(line.startswith(("Step ", "ready")) for line in process.stdout)
            yield process
        finally:
            watchdog.cancel()
            process.terminate()


def last_rank(process: subprocess.Popen[str]) -> int:
    """The process id of the launcher's youngest child, or of a process that is itself the rank."""
    children = Path(f"/proc/{process.pid}/task").glob("*/children")
    found = [int(word) for path in children for word in path.read_text().split()]
    ranks = [pid for pid in found if Path(f"/proc/{pid}/exe").resolve() == harness.MINIMD]
    return max(ranks, default=process.pid)


class Signals(harness.TestCase):
    def check_stop(self, number: signal.Signals, ranks: int) -> None:
        folder = harness.make_folder()
        script = MELT + "restart 500000000 saved.*\n" + FOREVER
        with started(script, folder, "--reproducible", ranks=ranks) as process:
            os.kill(last_rank(process), number)
            stdout, stderr = process.communicate()
        result = harness.Result([], process.returncode, stdout, stderr, folder)
        self.assertEqual(result.status, 1, result)
        step = re.findall(r"for (\d+) steps", stdout)[0]
        self.assert_error(result, f"step {step}: stopped by {number.name}")
        self.assertNotIn("went on", stdout)
        resumed = f"read_restart saved.{step}\nrun 0\n"
        digests = harness.run(resumed, "--reproducible", folder=folder).digests
        self.assertEqual((len(digests), digests), (1, result.digests))

    def test_sigterm_leaves_a_restart(self) -> None:
        self.check_stop(signal.SIGTERM, 1)

    def test_sigint_does_too(self) -> None:
        self.check_stop(signal.SIGINT, 1)
        self.check_stop(signal.SIGINT, 2)

    def test_a_second_sigint_ends_a_job_that_is_stuck(self) -> None:
        folder = harness.make_folder()
        os.mkfifo(folder / "pipe")
        sent = 0
        # Opening the pipe returns once the job waits for its text.
        with started("print ready\ninclude pipe\n", folder) as process, open(folder / "pipe", "w"):
            while process.poll() is None:
                process.send_signal(signal.SIGINT)
                sent += 1
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(0.3)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertGreater(sent, 1)

    def test_sigusr1_to_one_rank_of_two(self) -> None:
        self.check_stop(signal.SIGUSR1, 2)

    def test_a_script_that_loops_without_a_run(self) -> None:
        with started("print ready\nlabel top\njump SELF top\n", harness.make_folder()) as process:
            process.terminate()
            self.assertIn("stopped by SIGTERM", process.communicate()[1])
        self.assertEqual(process.returncode, 1)


class Progress(harness.TestCase):
    def test_it_goes_to_the_terminal_and_not_into_the_log(self) -> None:
        folder = harness.make_folder()
        master, terminal = pty.openpty()
        with started(MELT + FOREVER, folder, "-log", "log", stderr=terminal) as process:
            os.close(terminal)
            shown = b""
            while b"left" not in shown:
                shown += os.read(master, 100)
            process.terminate()
            stdout = process.communicate()[0]
        os.close(master)
        self.assertRegex(shown.decode(), r"\rstep \d+ of 1000000000, 0%, \d+:\d\d:\d\d left")
        self.assertNotIn("left", stdout + (folder / "log").read_text())
