"""The scripts that time minimd, at sizes too small to mean anything.

Labels: host
"""

import csv
import os
import shlex
import shutil
import sys
from pathlib import Path

import harness

SCRIPTS = harness.ROOT / "scripts"
MINIMD = ["--minimd", harness.MINIMD]
TINY = [*MINIMD, "--steps", 20, "--size", 4, "--repeats", 1]


def script(name: str, *args: object, status: int = 0) -> harness.Result:
    return harness.execute([sys.executable, SCRIPTS / name, *args], status=status)


def table_rows(text: str) -> list[list[str]]:
    lines = [line for line in text.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]


def wrapped_minimd(extra: str) -> Path:
    """A minimd that gets further options when it is to run the portable kernels."""
    text = f"""#!/bin/sh
case "$*" in *portable*) set -- "$@" {extra};; esac
exec {shlex.quote(str(harness.MINIMD))} "$@"
"""
    path = harness.make_folder({"minimd": text}) / "minimd"
    path.chmod(0o755)
    return path


class Tables(harness.TestCase):
    def test_measures_and_renders(self) -> None:
        harness.need_mpi()
        harness.need_module("matplotlib")
        harness.need_hardware(len(os.sched_getaffinity(0)) >= 2, "two CPUs")
        options = ["--cores", 2, "--mpirun", shlex.join(harness.MPIRUN), "--output", "all.json"]
        options += ["--scaling-steps", 20, "--weak-size", 4, "--sizes", 4, 5]
        options += ["--pair-steps", 30, "--pairs", 1]
        measured = script("tables.py", "measure", *TINY, *options, "--commit", "abc123")
        self.assertEqual([path.name for path in measured.folder.iterdir()], ["all.json"])
        runs = measured.json("all.json")["runs"]
        self.assertIn(f"{len(runs)} runs are planned", measured.stderr)

        rendered = script("tables.py", "render", measured.folder / "all.json", "out")
        page = rendered.text("out/README.md")
        self.assertIn("- Commit: abc123", page)
        splits = [row for row in table_rows(page) if row[1] in ("2x1", "1x2")]
        expected = [(v, s) for v in ("native", "portable", "tuned") for s in ("2x1", "1x2")]
        self.assertEqual([(row[0], row[1]) for row in splits], [("ref", "2x1"), *expected])
        for row in splits:
            self.assert_close(sum(map(float, row[3:7])), float(row[2]), 3e-4)
        self.assertEqual(sum(row[1] in ("full", "half") for row in table_rows(page)), 2)
        rows = list(csv.DictReader(rendered.text("out/tables.csv").splitlines()))
        self.assertEqual(len(rows), len(runs))
        for plot in ("splits", "strong", "weak", "size"):
            self.assertIn(f"({plot}.png)", page)
            self.assertEqual((rendered.folder / f"out/{plot}.png").read_bytes()[1:4], b"PNG")

    def test_reports_wrong_energies_and_goes_on(self) -> None:
        slower = harness.INPUTS.joinpath("in.lj").read_text().replace("0.005", "0.00501")
        other = harness.make_folder({"in.other": slower}) / "in.other"
        options = ["--minimd", wrapped_minimd(f"-in {other}"), "--studies", "splits", "--cores", 1]
        result = script("tables.py", "run", *TINY, *options, "--output", "t/m.json", status=1)
        errors = {run["variant"]: run.get("error") for run in result.json("t/m.json")["runs"]}
        self.assertIn("energy at step 20", errors.pop("portable"))
        self.assertEqual(errors, {"ref": None, "native": None, "tuned": None})
        self.assertIn("**Failed**: portable", result.text("t/README.md"))

    def test_slurm_script(self) -> None:
        text = script(
            "tables.py", "slurm", "--nodes", 2, "--cores", 4, "--studies", "splits"
        ).stdout
        self.assertIn("#SBATCH --nodes=2\n", text)
        command = shlex.split(text.splitlines()[-1])
        self.assertIn("srun --ntasks={ranks}", command[command.index("--launcher") + 1])
        plan = harness.execute([sys.executable, *command[1:], "--dry-run"]).stdout
        tuned = {line.split(", ")[1] for line in plan.splitlines() if line.startswith("tuned")}
        self.assertEqual(tuned, {"8x1", "4x2", "2x4"})

    def test_refuses_other_files(self) -> None:
        for content in ('{"runs": []}', '{"format": "minimd ta', "[]"):
            path = harness.make_folder({"a.json": content}) / "a.json"
            self.assert_error(script("tables.py", "render", path, status=2), "a.json")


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
        self.assertEqual(len(rows), 21)
        for name, ours, theirs, _ in rows:
            for program, shown in [("minimd", ours), ("lmp", theirs)][: 1 + (name != "vacuum")]:
                (run,) = runs[f"{program}, {name}, size 3"]
                self.assertEqual(list(run["energies"])[-1], "210")
                self.assertEqual(shown, f"{1e5 * run['seconds']:,.1f}")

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
