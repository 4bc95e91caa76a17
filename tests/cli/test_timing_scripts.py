"""benchmark.py and gpu_check.py, at sizes too small to mean anything.

Labels: host
"""

import os
import shutil
import sys

import library  # noqa: F401 (it lets the scripts find the package)

import harness

SCRIPTS = harness.ROOT / "scripts"
MINIMD = ["--minimd", harness.MINIMD]
TINY = [*MINIMD, "--steps", 20, "--size", 4, "--repeats", 1]


def script(name: str, *args: object, status: int = 0) -> harness.Result:
    return harness.execute([sys.executable, SCRIPTS / name, *args], status=status)


def table_rows(text: str) -> list[list[str]]:
    lines = [line for line in text.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


class Benchmark(harness.TestCase):
    def test_all_cases(self) -> None:
        cases = ["lj", "isa", "mixed", "eam", "ref", "large", "mixture", "reproducible", "nvt"]
        options = ["--large-steps", 2, "--gmx", "no-such-gmx", "--json", "out.json"]
        result = script("benchmark.py", *cases, "langevin", "morse", *TINY, *options)
        rows = {row[0]: row for row in table_rows(result.stdout)}
        self.assertLessEqual(set(cases), rows.keys())
        self.assertEqual(rows["mixed"][5:], ["skipped", "-", "-"])
        for case in ("eam", "morse"):
            self.assertEqual(rows[case][5] != "skipped", bool(shutil.which("lmp")))
        runs = result.json()["runs"]
        ratio = runs["minimd"][0]["seconds"] / runs["minimd, nvt"][0]["seconds"]
        self.assert_close(float(rows["nvt"][7]), ratio, 0.006)
        self.assertIn("Peak host memory at 6,912 atoms", result.stdout)

    def test_workloads(self) -> None:
        """The script fails if minimd's energies are not LAMMPS's."""
        harness.need_program("lmp")
        harness.need_file("/usr/share/lammps/potentials")
        options = ["--sizes", 3, "--workload-steps", 10, "--json", "out.json"]
        result = script("benchmark.py", "workloads", *TINY, *options)
        runs = result.json()["runs"]
        rows = table_rows(result.stdout)[2:]
        self.assertEqual(len(rows), 38)
        for name, ours, theirs, _ in rows:
            for program, shown in [("minimd", ours), ("lmp", theirs)][: 1 + (name != "vacuum")]:
                (run,) = runs[f"{program}, {name}, size 3"]
                self.assertEqual(list(run["energies"])[-1], "210")
                self.assertEqual(shown, f"{1e5 * run['seconds']:,.1f}")

    def test_analyses_and_interfaces(self) -> None:
        """The script fails if the calculators or the partitions disagree."""
        harness.need_module("ase")
        harness.need_file("/usr/share/lammps/potentials")
        options = ["--sizes", 3, "--calls", 2, "--partitions", 3]
        result = script("benchmark.py", "analyses", "python", "ase", "partitions", *TINY, *options)
        self.assertNotIn("Skipping", result.stderr)
        for row in ("python +. minimd from Python", "lammpsrun with minimd", "3", "centro/atom"):
            self.assertRegex(result.stdout, rf"(?m)^\| +{row} +\| +\d")

    def test_partitions_under_options_that_have_no_digest(self) -> None:
        for args in ("--precision mixed", "--kernels portable"):
            options = ["--sizes", 3, "--partitions", 3, f"--args={args}"]
            result = script("benchmark.py", "partitions", *TINY, *options)
            self.assertRegex(result.stdout, r"(?m)^\| +3 +\| +\d")

    def test_splits(self) -> None:
        harness.need_mpi()
        cpus = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
        program = [sys.executable, harness.ROOT / "scripts" / "benchmark.py", "splits", *TINY]
        result = harness.execute(["taskset", "-c", cpus, *program, "--json", "out.json"])
        runs = result.json()["runs"]
        seconds = [repeats[0]["seconds"] for label, repeats in runs.items() if label != "minimd"]
        self.assertIn(f"against the best: {min(seconds) / max(seconds):.2f}", result.stdout)

    def test_gromacs(self) -> None:
        harness.need_program("gmx")
        result = script("benchmark.py", "mixed", *TINY)
        self.assertGreater(float(table_rows(result.stdout)[-1][5]), 0)


class GpuCheck(harness.TestCase):
    def test_cases_and_sweep_run_on_a_host(self) -> None:
        """With a stand-in for the sanitizer, which objects to one case."""
        text = '#!/bin/sh\nshift 4\ncase "$*" in *native*) echo Invalid read; exit 9;; esac\n"$@"\n'
        sanitizer = harness.make_folder({"sanitizer": text}) / "sanitizer"
        sanitizer.chmod(0o755)
        options = ["--backend", "serial", "--sizes", 4, "--steps", 20, "--sanitizer", sanitizer]
        result = script("gpu_check.py", "memcheck", "sweep", *MINIMD, *options, status=1)
        self.assertEqual(result.stdout.count("FAILED with"), 1, result)
        self.assertIn("memcheck, native: FAILED with status 9: Invalid read", result.stdout)
        self.assertIn("memcheck FAILED, sweep passed", result.stdout)
