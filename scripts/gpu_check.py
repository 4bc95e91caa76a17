#!/usr/bin/env python3
"""Checks minimd on a GPU.

  tests      make test-gpu
  memcheck   compute-sanitizer's check of memory accesses, on small cases
  racecheck  its check of shared memory, on the same cases
  sweep      the melt's rate at each size: in double, in mixed precision and with `check yes`

See docs/tables.md.
"""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import timing
from timing import Failure, Json, positive

PARTS = ("tests", "memcheck", "racecheck", "sweep")
CHECKED = "neigh_modify delay 0 every 1 check yes"


def sanitizer_cases() -> dict[str, tuple[str, int, list[str]]]:
    """A script, its cells a side, and minimd's options. Each run has a rebuild."""
    melt = timing.melt()
    mixture = timing.mixture()
    droplet = timing.melt(create_atoms="region drop sphere 6 6 6 4\ncreate_atoms 1 region drop")
    npt = "fix 1 all npt temp 1 1 0.5 iso 1 1 5\nfix 2 all ave/time 1 2 2 c_thermo_press[4]"
    minimize = "fix 1 all nve\nrun 20\nminimize 0 0 10 100"
    return {
        "melt": (melt, 8, []),
        "mixed, two types": (mixture, 8, ["--precision", "mixed"]),
        "reproducible, check yes": (timing.melt(neigh_modify=CHECKED), 6, ["--reproducible"]),
        "box within the cutoff": (melt, 1, []),
        "droplet": (droplet, 16, []),
        "long cutoff": (timing.melt(pair_coeff="pair_coeff 1 1 1.0 1.0 6.0"), 6, []),
        "nvt": (timing.melt(fix="fix 1 all nvt temp 1.0 1.0 0.5"), 6, []),
        "npt, with samples": (timing.melt(fix=npt, neigh_modify=CHECKED), 6, []),
        "minimize": (timing.melt(fix=minimize), 6, []),
        "eam": (timing.copper(timing.OWN_POTENTIAL), 6, []),
        "portable, half list": (melt, 6, ["--kernels", "portable", "--half_neigh", "1"]),
        "native": (melt, 6, ["--kernels", "native"]),
    }


def run_tests(options: argparse.Namespace) -> bool:
    command = ["make", "-C", str(timing.ROOT), "test-gpu", *shlex.split(options.make_args)]
    return subprocess.run(command).returncode == 0


def sanitize(tool: str, launcher: timing.Launcher, options: argparse.Namespace) -> bool:
    sanitizer = shutil.which(options.sanitizer)
    if not sanitizer:
        raise Failure(f"{options.sanitizer} is not installed")
    wrapper = [os.path.abspath(sanitizer), "--tool", tool, "--error-exitcode", "9"]
    passed = True
    for name, (script, size, arguments) in sanitizer_cases().items():
        arguments = ["--backend", options.backend, *arguments]
        try:
            timing.run_minimd(launcher, script, size, 22, arguments, wrapper=wrapper)
            print(f"{tool}, {name}: clean", flush=True)
        except Failure as failure:
            print(f"{tool}, {name}: FAILED with {failure}", flush=True)
            passed = False
    return passed


def sweep(launcher: timing.Launcher, options: argparse.Namespace) -> bool:
    modes = {
        "double": (timing.melt(), [], 1e-7),
        "mixed": (timing.melt(), ["--precision", "mixed"], 1e-4),
        # More rebuilds miss fewer pairs, which shows in the energy at step 100.
        "check yes": (timing.melt(neigh_modify=CHECKED), [], 1e-4),
    }
    progress = timing.Progress(len(options.sizes) * len(modes))
    samples: list[Json] = []
    rows = []
    for size in options.sizes:
        rows.append([f"{4 * size**3:,}"])
        for mode, (script, arguments, tolerance) in modes.items():
            arguments = ["--backend", options.backend, *arguments]
            try:
                sample = timing.run_minimd(launcher, script, size, options.steps, arguments)
                timing.check_known_energies(sample, "melt", size, tolerance)
                rows[-1].append(f"{timing.rate(sample) / 1000:.3f}")
            except Failure as failure:
                sample = {"error": str(failure)}
                rows[-1].append("FAILED")
            samples.append({**sample, "size": size, "mode": mode})
            progress.report(f"{rows[-1][0]} atoms, {mode}", sample)
            if options.json:
                timing.save(options.json, {"host": timing.describe_host(), "runs": samples})
    print(f"Billion atom-steps/s over {options.steps} steps\n")
    print(timing.markdown_table(["Atoms", *modes], rows, left=0), flush=True)
    return not any("error" in sample for sample in samples)


def parse_options() -> argparse.Namespace:
    style = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=style)
    add = parser.add_argument
    sizes = [10, 14, 20, 28, 40, 56, 80, 112, 160]
    add("parts", nargs="*", default=PARTS, help="default: all four")
    add("--backend", default="cuda", help="default: cuda")
    add("--sizes", type=positive, nargs="+", default=sizes, help="cells a side (10 to 160)")
    add("--steps", type=positive, default=1000, help="of the sweep (default: 1000)")
    add("--json", type=Path, help="keep the sweep's figures in this file")
    add("--sanitizer", default="compute-sanitizer", help="where it is, if not on the PATH")
    add("--make-args", default="", help="the variables that minimd was built with")
    timing.Launcher.add_options(parser)
    options = parser.parse_args()
    for part in set(options.parts) - set(PARTS):
        parser.error(f"there is no part {part!r}; choose from {' '.join(PARTS)}")
    return options


def main() -> bool:
    options = parse_options()
    launcher = timing.Launcher.from_options(options)
    timing.run_minimd(launcher, timing.melt(), 2, 1, ["--backend", options.backend])  # is it there?
    passed = {}
    for part in options.parts:
        if part == "tests":
            passed[part] = run_tests(options)
        elif part == "sweep":
            passed[part] = sweep(launcher, options)
        else:
            passed[part] = sanitize(part, launcher, options)
    print(", ".join(f"{part} {'passed' if ok else 'FAILED'}" for part, ok in passed.items()))
    return all(passed.values())


if __name__ == "__main__":
    timing.main(main)
