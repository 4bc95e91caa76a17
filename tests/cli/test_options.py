"""The command line: the help, refusals, and the choice of back end and threads.

Labels: quick host
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

import harness
import systems

EMPTY = "units lj\n"
MELT = systems.lj_melt((4, 4, 6)) + "run 20\n"
UNSET = {"OMP_NUM_THREADS": ""}


def usable_cores() -> int:
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    paths = [Path(siblings.format(cpu)) for cpu in os.sched_getaffinity(0)]
    return len({path.read_text() if path.exists() else path for path in paths})


def cpu_quotas() -> Iterator[float]:
    """Those of this process's cgroups and their parents, at the usual mount points."""
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        for group in (Path(path), *Path(path).parents):
            folder = Path(f"/sys/fs/cgroup/{controllers}{group}")
            files = [folder / name for name in ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
            words = [word for file in files if file.exists() for word in file.read_text().split()]
            if words and words[0].isdigit():
                yield int(words[0]) / int(words[1])


def fair_share(ranks: int) -> int:
    return max(1, int(min([usable_cores(), *cpu_quotas()]) / ranks))


def run_parts(*parts: list[str], status: int = 0) -> harness.Result:
    """Runs an MPMD job of one rank for each command line."""
    harness.need_mpi()
    command = list(harness.MPIRUN)
    for part in parts:
        command += ["-np", "1", *harness.launcher(1), str(harness.MINIMD), *part, ":"]
    folder = harness.make_folder({"in.melt": MELT})
    return harness.execute(command[:-1], folder=folder, status=status)


class Information(harness.TestCase):
    def test_the_manual_lists_the_options_of_the_help(self) -> None:
        help_text = harness.run(None, "--help").stdout.split("\nKernels:")[0]
        in_help = [line.split("  ")[0] for line in re.findall(r"(?m)^  (-.*)", help_text)]
        page = re.sub(r"\\f[BIR]|\\", "", (harness.ROOT / "docs/minimd.1").read_text())
        in_page = re.findall(r"(?m)^\.T[PQ]\n(-.*)", page)
        self.assertGreater(len(in_help), 40)
        self.assertEqual(len(in_page), len(in_help))
        guide = (harness.ROOT / "docs/running.md").read_text()
        for entry, line in zip(in_page, in_help):
            self.assertEqual(entry, line)
            self.assertRegex(guide, f"`{line.split()[0].rstrip(',')}[` ]")

    def test_version_and_devices_are_printed_once(self) -> None:
        ranks = 2 if harness.MPIRUN else 1
        text = harness.run(None, "--version", "--list-devices", ranks=ranks).stdout
        self.assertEqual(len(re.findall(r"(?m)^minimd \d+\.\d+", text)), 1)
        self.assertRegex(text, r"Compiler: \S")
        self.assertRegex(text, r"Back ends: serial")
        listed = re.findall(r"Instruction sets: (.*)", text)[0].split()
        self.assertCountEqual(listed, harness.instruction_sets())


class Refusals(harness.TestCase):
    def test_bad_options(self) -> None:
        cases = {
            "--backed serial": ["'--backed'", "--backend"],
            "-json out.json": ["--json"],
            "--backend opnmp": ["--backend", "openmp"],
            "--kernels tunde": ["tuned"],
            "--precision single": ["mixed"],
            "in.lj": ["'in.lj'", "-in"],
            "-t": ["-t", "missing"],
            "-t 0": ["-t"],
            "-t 2x": ["2x"],
            "--json --verify": ["--json", "missing"],
            "-var s": ["'s'", "missing"],
            "-var s -log none": ["'s'", "missing"],
            "--weight -1": ["--weight"],
            "--weight 0,5": ["0,5"],
            "--verify=yes": ["takes no value"],
            "--verify": ["-in", "--verify"],
            "-n 10": ["-n", "miniMD dialect"],
            "-k on x 1": ["-k", "'x'"],
            "-sf cuda": ["-sf", "'cuda'"],
            "--reproducible --precision mixed": ["--reproducible", "mixed"],
            "--reproducible --kernels portable": ["--reproducible", "portable"],
            "--kernels ref -t 2": ["ref", "thread"],
            "--backend serial -d 0": ["GPU", "serial"],
            "-d 999": ["GPU"],
            "-k on g 999": ["GPU"],
            "-pk gpu 999": ["GPU"],
            "--json in.test": ["in.test", "overwritten"],
            "-log ./in.test": ["in.test", "overwritten"],
            "-in absent": ["absent"],
        }
        for arguments, parts in cases.items():
            with self.subTest(arguments):
                result = harness.run(EMPTY, *arguments.split(), status=2)
                self.assert_error(result, *parts)
                self.assertEqual(result.text("in.test"), EMPTY)

    def test_a_back_end_that_is_not_built_in(self) -> None:
        missing = "cuda" if harness.GPU_BACKEND == "hip" else "hip"
        self.assert_error(harness.run(EMPTY, "--backend", missing, status=2), missing)

    def test_one_error_from_many_ranks(self) -> None:
        self.assert_error(harness.run(EMPTY, "--frobnicate", ranks=3, status=2), "--frobnicate")


class Input(harness.TestCase):
    def test_piped_then_default_then_none(self) -> None:
        default = {"in.lj.miniMD": (harness.INPUTS / "in.lj.miniMD").read_text()}
        self.assertIn("\npiped\n", harness.run(None, stdin="print piped", files=default).stdout)
        result = harness.run(None, "-s", 2, "-n", 0, files=default)
        self.assertIn("# Inputfile: in.lj.miniMD\n", result.stdout)
        self.assert_error(harness.run(None, status=2), "no input", "-in")
        for nothing in (" \r\n", "# a title\n\n  # run 10"):
            self.assert_error(harness.run(nothing, status=2), "in.test", "empty")
        twice = harness.run("units lj", "-log", "out", "--json", "out", status=2)
        self.assert_error(twice, "out is named for two outputs")

    def test_variables_take_negative_numbers_and_lists(self) -> None:
        script = 'label top\nprint "got $a $b"\nnext a\njump SELF top\n'
        result = harness.run(script, "-var", "a", -1, -2.5, "x", "-v", "b", "-y", "-nocite")
        self.assertEqual(re.findall("got (.*)", result.stdout), ["-1 -y", "-2.5 -y", "x -y"])

    def test_options_of_the_other_programs_change_nothing(self) -> None:
        foreign = (
            "-k on t 1 -sf kk -pk kokkos newton on neigh half -nocite -dm -ng 2 --skip_gpu 0 -b 4 "
            "--sort -1 --teams 1 --team_neigh 0 -sse 0 --check_exchange --safe_exchange "
            "--half_neigh 1 -gn 0 --precision=double"
        )
        result = harness.run(MELT, *foreign.split())
        self.assertEqual(result.thermo, harness.run(MELT).thermo)
        self.assertIn("Kernels: tuned; lists: full\n", result.stdout)
        self.assertRegex(
            result.stdout, "without effect: --half_neigh -gn .*-pk -sf -nocite -dm -b "
        )


class Machine(harness.TestCase):
    def assert_threads(self, threads: int, arguments: str, variable: str, ranks: int = 1) -> None:
        options = ["--isa", harness.instruction_sets()[0], *arguments.split()]
        env = {"OMP_NUM_THREADS": variable}
        text = harness.run(EMPTY, *options, threads=None, ranks=ranks, env=env).stdout
        self.assertIn(f"Ranks x threads: {ranks} x {threads}\n", text)
        self.assertIn(f"\n  using {threads} OpenMP thread(s) per MPI task\n", text)

    def test_thread_counts(self) -> None:
        self.assert_threads(3, "", "3,2")
        self.assert_threads(2, "-t 2", "3")
        self.assert_threads(2, "-k on t 2", "3")
        self.assert_threads(2, "-pk omp 2", "3")
        self.assert_threads(3, "-pk omp 0", "3")
        self.assert_threads(1, "--backend serial -t 2", "3")
        self.assert_threads(1, "--kernels ref", "3")
        self.assert_threads(fair_share(1), "", "")
        self.assert_threads(fair_share(2), "", "", ranks=2)

    def test_places_do_not_shrink_the_share(self) -> None:
        env = {**UNSET, "OMP_PROC_BIND": "true"}
        text = harness.run(EMPTY, "--backend", "openmp", threads=None, env=env).stdout
        self.assertIn(f"Ranks x threads: 1 x {fair_share(1)}\n", text)
        self.assertNotIn("--bind-to none", text)

    def test_threads_that_fill_the_cores_are_pinned(self) -> None:
        harness.need_hardware(usable_cores() >= 2, "two cores")
        threads = usable_cores()
        self.assertIn("pinned to one", harness.run(EMPTY, threads=threads).stdout)
        result = harness.run(EMPTY, threads=threads, env={"OMP_PROC_BIND": "false"})
        self.assertIn("not pinned", result.stdout)

    def test_threads_on_one_core_are_reported(self) -> None:
        harness.need_program("taskset")
        command = harness.minimd_command("--backend", "openmp", threads=2)
        pinned = ["taskset", "-c", min(os.sched_getaffinity(0)), *command]
        text = harness.execute(pinned, stdin=EMPTY).stdout
        self.assertRegex(text, r"Binding: 1 core .* 2 threads.*--bind-to none")

    def test_the_automatic_back_end_and_its_reason(self) -> None:
        def chosen(threads: int | None, ranks: int) -> str:
            text = harness.run(EMPTY, "--backend", "auto", threads=threads, ranks=ranks).stdout
            return str(re.findall("Back end: (.*)", text)[0])

        self.assertRegex(chosen(1, 1), r"openmp \((-t is given|no GPU back end)")
        if not harness.has_gpu():
            self.assertRegex(chosen(None, 1), r"openmp \(no GPU")
            return
        gpus = len(re.findall(r"(?m)^GPU \d", harness.run(None, "--list-devices").stdout))
        self.assertRegex(chosen(None, 1), f"^{harness.GPU_BACKEND} ")
        self.assertRegex(chosen(None, gpus + 1), f"^openmp .*mpirun -np {gpus},")


class Hybrid(harness.TestCase):
    def test_ranks_may_differ_in_where_they_run(self) -> None:
        first = harness.need_gpu() if harness.has_gpu() else "serial"
        result = run_parts(
            ["-in", "in.melt", "--backend", first, "--weight", "2", "--json", "out.json"],
            ["-in", "in.melt", "--backend", "pthreads", "-t", "2"],
        )
        groups = result.json()["machine"]["groups"]
        found = [(g["ranks"], g["backend"], g["threads"], g["weight"]) for g in groups]
        self.assertEqual(found, [(1, first, 1, 2), (1, "pthreads", 2, 0)])
        self.assertEqual(re.findall(r"Back end: (\w+)", result.stdout), [first, "pthreads"])
        self.assert_thermo(result.thermo, harness.run(MELT).thermo, 1e-10)

    def test_other_options_must_agree(self) -> None:
        common = ["-in", "in.melt", "-t", "1"]
        for extra in ("--reproducible", "-var s 3", "--json out.json"):
            with self.subTest(extra):
                result = run_parts(common, common + extra.split(), status=2)
                self.assert_error(result, extra.split()[0], "same on every rank")
