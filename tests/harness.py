"""Runs minimd and LAMMPS for the tests in tests/cli, and reads what they print.

    python3 tests/harness.py [-v] [-k PATTERN] tests/cli/test_melt.py ...

runs test files. The environment may set:

    MINIMD_BUILD          the build folder; by default the one whose binary is the newest
    MINIMD_TEST_ARGS      further arguments for every run, such as "--backend cuda"
    MINIMD_REFERENCE_DIR  published reference data
    MINIMD_FUZZ_CASES     how many cases each fuzz test tries
    MINIMD_NO_SKIPS       if 1, a test may be skipped only for missing hardware
"""

from __future__ import annotations

import functools
import importlib.util
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
INPUTS = ROOT / "inputs"
SKIPPED = 77
NO_HARDWARE = "missing hardware: "

Row = dict[str, float]
Files = Mapping[str, "str | bytes"]


def _find_build() -> Path:
    if "MINIMD_BUILD" in os.environ:
        return Path(os.environ["MINIMD_BUILD"]).resolve()
    binaries = sorted(ROOT.glob("build/*/minimd"), key=lambda path: path.stat().st_mtime)
    if not binaries:
        sys.exit("There is nothing to test: run make first.")
    return binaries[-1].parent


BUILD = _find_build()
MINIMD = BUILD / "minimd"
_SETTINGS: dict[str, str] = json.loads((BUILD / "settings.json").read_text())
# MPI libraries keep memory until the process ends, so only lone processes are checked for leaks.
MPIRUN = shlex.split(
    _SETTINGS["mpirun"] and "env LSAN_OPTIONS=detect_leaks=0 " + _SETTINGS["mpirun"]
)
TARGETS = _SETTINGS["targets"].split()
HAS_ZLIB = _SETTINGS["zlib"] == "1"
GPU_BACKENDS = {"cuda", "hip", "sycl"}
GPU_BACKEND = next((target for target in TARGETS if target in GPU_BACKENDS), None)
EXTRA_ARGS = shlex.split(os.environ.get("MINIMD_TEST_ARGS", ""))
ON_GPU = not GPU_BACKENDS.isdisjoint(EXTRA_ARGS)
_SCRATCH = tempfile.TemporaryDirectory(prefix="minimd-test-")

ENVIRONMENT = {
    # Open MPI: allow root and more ranks than cores, and do not probe for networks or GPUs.
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "^openib,ofi,tcp,uct,usnic",
    "OMPI_MCA_osc": "^ucx",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_ess_singleton_isolated": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "HWLOC_COMPONENTS": "-gl,-opencl,-cuda,-nvml,-pci",
    "OMP_WAIT_POLICY": "passive",
    # A sanitizer's finding must not pass for one of minimd's own exit statuses.
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
}


@dataclass
class Result:
    """A finished process. `folder` is where it ran, and lasts as long as the test file does."""

    command: list[str]
    status: int
    stdout: str
    stderr: str
    folder: Path

    @functools.cached_property
    def tables(self) -> list[list[Row]]:
        """The thermo rows of each run, by column name, in either dialect."""
        return thermo_tables(self.stdout)

    @property
    def thermo(self) -> list[Row]:
        """The rows of all runs."""
        return [row for table in self.tables for row in table]

    @property
    def digests(self) -> list[str]:
        return re.findall(r"State digest: ([0-9a-f]{16})", self.stdout)

    @property
    def errors(self) -> list[str]:
        return [line for line in self.stderr.splitlines() if line.startswith("ERROR")]

    def text(self, name: str) -> str:
        return (self.folder / name).read_text()

    def json(self, name: str = "out.json") -> Any:
        return json.loads(self.text(name))

    def __str__(self) -> str:
        return (
            f"{shlex.join(self.command)}\nended with status {self.status}\n"
            f"{self.stdout[-3000:]}{self.stderr[-3000:]}"
        )


def thermo_tables(log: str) -> list[list[Row]]:
    tables: list[list[Row]] = []
    names: list[str] = []
    for line in log.splitlines():
        words = line.removeprefix("# ").split()
        if words[:1] == ["Step"] or line.startswith("# Timestep T "):
            names = words
            tables.append([])
        elif line.startswith(("Loop time", "# Performance Summary")):
            names = []
        elif names and len(words) == len(names):
            try:
                tables[-1].append({name: float(word) for name, word in zip(names, words)})
            except ValueError:
                continue  # a warning between the rows
    return tables


def make_folder(files: Files | None = None, folder: Path | None = None) -> Path:
    """Writes files, byte for byte, into a folder: by default a new one."""
    folder = folder or Path(tempfile.mkdtemp(dir=_SCRATCH.name))
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def launcher(ranks: int) -> list[str]:
    """What goes in front of a program of this build. Skips the test if that needs absent MPI."""
    if ranks > 1:
        need_mpi()
    return ([*MPIRUN, "-np", str(ranks)] if ranks > 1 else []) + shlex.split(_SETTINGS["emulator"])


def environment(changes: Mapping[str, str] | None = None) -> dict[str, str]:
    # Jobs that start at once would race to create and remove Open MPI's session folder.
    session = {"OMPI_MCA_orte_tmpdir_base": str(make_folder())}
    return {**ENVIRONMENT, **session, **os.environ, **(changes or {})}


def execute(
    command: Sequence[object],
    *,
    folder: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: str | bytes = b"",
    status: int | None = 0,
    timeout: float = 300,
) -> Result:
    """Runs any command. Fails the test on a hang, or on a status other than a given `status`."""
    words = [str(word) for word in command]
    folder = folder or make_folder()
    pipe = subprocess.PIPE
    with subprocess.Popen(
        words, cwd=folder, env=environment(env), stdin=pipe, stdout=pipe, stderr=pipe
    ) as process:
        try:
            outputs = process.communicate(
                stdin.encode() if isinstance(stdin, str) else stdin, timeout
            )
        except subprocess.TimeoutExpired:
            process.terminate()  # which lets mpirun end its ranks
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
            raise AssertionError(f"{shlex.join(words)} ran for over {timeout} s") from None
    stdout, stderr = (output.decode(errors="replace") for output in outputs)
    result = Result(words, process.returncode, stdout, stderr, folder)
    if status is not None and result.status != status:
        raise AssertionError(f"expected status {status}: {result}")
    return result


def minimd_command(
    *args: object, ranks: int = 1, threads: int | None = 1, program: Path = MINIMD
) -> list[str]:
    """MINIMD_TEST_ARGS is left out if `args` choose a back end or an instruction set."""
    words = [str(arg) for arg in args]
    extra = [] if {"--backend", "--isa"} & set(words) else EXTRA_ARGS
    thread_args = [] if threads is None else ["-t", str(threads)]
    return [*launcher(ranks), str(program), *extra, *thread_args, *words]


def _with_script(script: str | bytes | None, files: Files | None, folder: Path | None) -> Path:
    return make_folder({**(files or {}), **({} if script is None else {"in.test": script})}, folder)


def run(
    script: str | bytes | None,
    *args: object,
    ranks: int = 1,
    threads: int | None = 1,
    files: Files | None = None,
    folder: Path | None = None,
    program: Path = MINIMD,
    **options: Any,
) -> Result:
    """Runs minimd on the text of an input, saved as in.test beside `files`, or on None.

    `options` are those of execute: env, stdin, status and timeout.
    """
    input_args = [] if script is None else ["-in", "in.test"]
    command = minimd_command(*input_args, *args, ranks=ranks, threads=threads, program=program)
    return execute(command, folder=_with_script(script, files, folder), **options)


def run_lmp(
    script: str | bytes,
    *args: object,
    files: Files | None = None,
    folder: Path | None = None,
    **options: Any,
) -> Result:
    """Runs LAMMPS on one rank in the same way, or skips the test."""
    need_program("lmp")
    command = ["lmp", "-in", "in.test", "-log", "none", "-nocite", *args]
    return execute(command, folder=_with_script(script, files, folder), **options)


def need_mpi() -> None:
    if not MPIRUN:
        raise unittest.SkipTest("built without MPI")


def need_zlib() -> None:
    if not HAS_ZLIB:
        raise unittest.SkipTest("built without zlib")


def need_program(name: str) -> None:
    if not shutil.which(name):
        raise unittest.SkipTest(f"{name} is not installed")


def need_module(name: str) -> None:
    if not importlib.util.find_spec(name):
        raise unittest.SkipTest(f"the Python package {name} is not installed")


def need_file(path: str | Path) -> Path:
    if not Path(path).exists():
        raise unittest.SkipTest(f"{path} is not installed")
    return Path(path)


def reference_dir() -> Path:
    if not os.environ.get("MINIMD_REFERENCE_DIR"):
        raise unittest.SkipTest("MINIMD_REFERENCE_DIR is not set")
    return ROOT / os.environ["MINIMD_REFERENCE_DIR"]


def fuzz_cases(default: int) -> int:
    return int(os.environ.get("MINIMD_FUZZ_CASES", default))


def _accepts(*args: str, refusal: str) -> bool:
    """Whether minimd runs with these options. Any failure but that refusal fails the test."""
    result = run("units lj\n", *args, status=None)
    assert result.status == 0 or (result.status == 2 and refusal in result.stderr), result
    return result.status == 0


@functools.cache
def instruction_sets() -> list[str]:
    """Those that the binary holds and this CPU has. There is at least one."""
    found = [isa for isa in TARGETS if isa != GPU_BACKEND and _accepts("--isa", isa, refusal=isa)]
    assert found, f"none of {TARGETS} runs on this CPU"
    return found


@functools.cache
def has_gpu() -> bool:
    """A GPU that is there but cannot be used fails the test."""
    return GPU_BACKEND is not None and _accepts("--backend", GPU_BACKEND, refusal="No GPU")


def need_gpu() -> str:
    """The GPU back end's name, or skips the test."""
    need_hardware(has_gpu(), "a GPU")
    return str(GPU_BACKEND)


def need_hardware(present: bool, what: str) -> None:
    """Skips the test in the only way that MINIMD_NO_SKIPS allows."""
    if not present:
        raise unittest.SkipTest(NO_HARDWARE + what)


class TestCase(unittest.TestCase):
    def assert_close(
        self, actual: float, expected: float, tolerance: float, what: str = ""
    ) -> None:
        """The tolerance is relative for values above 1 and absolute below. A NaN or inf fails."""
        if not abs(actual - expected) <= tolerance * max(1.0, abs(expected)) < math.inf:
            self.fail(f"{what}: {actual!r} is not {expected!r} within {tolerance}")

    def assert_thermo(
        self, actual: Sequence[Row], expected: Sequence[Row], tolerance: float
    ) -> None:
        """Compares every column of `expected` but wall-clock times. Only miniMD's Time is one."""
        self.assertTrue(expected, "there are no rows to compare with")
        self.assertEqual(len(actual), len(expected), "the number of thermo rows")
        for index, (row, expected_row) in enumerate(zip(actual, expected)):
            names = expected_row.keys() - ({"CPU", "Time"} if "Timestep" in row else {"CPU"})
            self.assertTrue(names, "there are no columns to compare")
            for name in names:
                self.assert_close(row[name], expected_row[name], tolerance, f"{name}, row {index}")

    def assert_same_text(self, actual: str, expected: str) -> None:
        """The same lines, blanks and words, except that numbers may differ by 1e-9."""
        lines, expected_lines = actual.split("\n"), expected.split("\n")
        self.assertEqual(len(lines), len(expected_lines))
        for line, expected_line in zip(lines, expected_lines):
            self.assertEqual(line.count(" "), expected_line.count(" "), expected_line)
            for word, expected_word in zip(line.split(), expected_line.split()):
                if word != expected_word:
                    self.assert_close(float(word), float(expected_word), 1e-9, expected_line)

    def assert_error(self, result: Result, *parts: str) -> None:
        """Exactly one error was printed, and it holds each of the parts."""
        self.assertEqual(len(result.errors), 1, result)
        for part in parts:
            self.assertIn(part, result.errors[0])


def status_of(result: unittest.TestResult) -> int:
    """Passing takes every test and subtest, except that some may lack their hardware."""
    if not result.wasSuccessful() or not (result.testsRun or result.skipped):
        return 1
    for test, reason in result.skipped:
        print(f"skipped {test}: {reason}")
    if not all(reason.startswith(NO_HARDWARE) for _, reason in result.skipped):
        return 1 if os.environ.get("MINIMD_NO_SKIPS") == "1" else SKIPPED
    incomplete = {getattr(test, "test_case", test).id() for test, _ in result.skipped}
    return SKIPPED if len(incomplete) >= result.testsRun else 0


def main() -> int:
    """Runs test files, and returns 0, 1 or SKIPPED."""
    sys.modules["harness"] = sys.modules[__name__]
    sys.path.insert(0, str(ROOT / "tests" / "cli"))
    if not MINIMD.exists():
        sys.exit(f"There is nothing to test: {MINIMD} has not been built.")
    if ON_GPU and not has_gpu():
        print(f"skipped: {NO_HARDWARE}a GPU")
        return SKIPPED
    names = [Path(arg).stem if arg.endswith(".py") else arg for arg in sys.argv[1:]]
    return status_of(unittest.main(module=None, argv=["harness", *names], exit=False).result)


if __name__ == "__main__":
    sys.exit(main())
