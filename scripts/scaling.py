#!/usr/bin/env python3
"""Runs minimd on a simulated cluster, and counts what its busiest rank sends as the cluster grows.

The program is the real one, built against SimGrid's SMPI, which runs all ranks in one process and
simulates the network between them. The counts come from SMPI's trace. See docs/scaling.md.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import resource
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import timing
from timing import Failure, positive

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = "build/smpi/minimd"
STEPS = 20
LOOP = f"{STEPS} steps"

# The job, phase by phase. Starting MPI and reading the script come before the first.
PHASES = {
    "create_atoms": """
        lattice fcc 0.8442
        {regions}
        create_box 1 box
        create_atoms 1 region filled""",
    "velocity": """
        mass 1 1
        velocity all create 1.44 87287 loop geom""",
    "run 0, with its summary": """
        pair_style lj/cut 2.5
        pair_coeff 1 1 1 1
        neigh_modify every 1 delay 0 check yes
        fix 1 all nvt temp 1 1 0.5
        thermo 10
        run 0""",
    LOOP: f"run {STEPS} pre no post no",
    "A sorted dump": "write_dump all custom dump id x y z modify sort id",
    "write_restart": "write_restart restart",
    "write_data": "write_data data nocoeff",
    "read_restart": "clear\nread_restart restart",
    "read_data": "clear\nread_data data",
}
START = "Starting"

# Using an environment variable makes minimd broadcast its text. One of FIRST_MARK + k bytes so
# marks the start of phase k in every rank's trace.
FIRST_MARK = 7001

SIMULATOR_SETTINGS = {
    # Only the network takes time. The ranks share one core and its caches, so the time that their
    # computation takes here says nothing about a cluster.
    "smpi/simulate-computation": "no",
    "smpi/wtime": "0",
    # A message takes the latency of its route, and then a fair share of its links' bandwidth.
    "network/model": "CM02",
    "network/crosstraffic": "0",
    "network/TCP-gamma": "0",
    "surf/precision": "1e-7",
    # Every send waits for its receive. SimGrid keeps the others in a list, which is too slow.
    "smpi/send-is-detached-thresh": "0",
    # Trees, as in a real MPI.
    "smpi/allreduce": "rdb",
    "smpi/allgather": "bruck",
    "smpi/barrier": "ompi_bruck",
    "smpi/bcast": "binomial_tree",
}


@dataclass
class Counts:
    messages: int = 0
    message_bytes: int = 0
    collectives: int = 0
    collective_bytes: int = 0

    def add(self, call: str, arguments: Sequence[str]) -> None:
        """Counts one line of a trace. minimd sends and broadcasts bytes, and reduces 8-byte
        numbers. The only MPI_Allgather is the one that stands in for a prefix sum."""
        item_bytes = {"allreduce": 8, "allgather": 8, "bcast": 1}
        if call == "isend":
            self.messages += 1
            self.message_bytes += int(arguments[2])
        elif call in item_bytes or call == "barrier":
            self.collectives += 1
            self.collective_bytes += item_bytes[call] * int(arguments[0]) if arguments else 0
        elif call not in ("init", "finalize", "compute", "irecv", "wait"):
            raise Failure(f"the trace has a call that this script cannot count: {call}")


@dataclass
class Outcome:
    ranks: int
    atoms: int
    most_atoms: int  # on one rank
    rebuilds: int
    network_seconds: float  # for each step
    phases: dict[str, Counts]  # each count is the largest of any rank


def build() -> None:
    if not shutil.which("smpicc"):
        raise Failure("smpicc was not found: install SimGrid (Debian's libsimgrid-dev)")
    wraps = "".join(f",--wrap=MPI_{call}" for call in ("Exscan", "Waitall", "Testall"))
    settings = {
        "BUILD": Path(PROGRAM).parent,
        "MPICC": "smpicc",
        "CUDA": 0,
        "TARGETS": "scalar",
        "CFLAGS": "-O1",
        "EXTRA_CPPFLAGS": "-DSMPI_NO_OVERRIDE_MALLOC",
        "LDLIBS": f"scripts/smpi_calls.c -Wl{wraps}",
    }
    command = ["make", *(f"{name}={value}" for name, value in settings.items()), PROGRAM]
    timing.execute(command, ROOT, os.environ, timeout=3600)


def platform(ranks: int, options: argparse.Namespace) -> str:
    """Each rank has a host, with a link of its own to one switch. A route takes two links."""
    return f"""<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="cluster" prefix="host" suffix="" radical="0-{ranks - 1}" speed="1Gf"
    bw="{options.bandwidth}GBps" lat="{options.latency / 2}us" sharing_policy="SPLITDUPLEX"/>
</platform>
"""


def regions(ranks: int, options: argparse.Namespace) -> str:
    """A cube of liquid that fills the box, or a droplet of that volume, off the box's center."""
    side = round(options.cells * ranks ** (1 / 3))
    if not options.droplet:
        return "\n".join(f"region {name} block{f' 0 {side}' * 3}" for name in ("box", "filled"))
    radius = side * (0.75 / math.pi) ** (1 / 3)
    box = f"region box block{f' 0 {2 * side}' * 3}"
    return f"{box}\nregion filled sphere{f' {0.7 * side}' * 3} {radius}"


def script(ranks: int, options: argparse.Namespace) -> str:
    text = "".join(
        f'variable mark{k} getenv MARK{k}\nprint "${{mark{k}}}" screen no\n{commands}\n'
        for k, commands in enumerate(PHASES.values())
    )
    return text.replace("{regions}", regions(ranks, options))


def count_phases(trace: Path) -> list[Counts]:
    """One rank's counts for START and for each of PHASES."""
    calls = [line.split()[1:] for line in trace.read_text().splitlines()]
    # minimd also reads the marks when it checks the script, so the last of each is the one.
    broadcasts = {int(call[1]): place for place, call in enumerate(calls) if call[0] == "bcast"}
    marks = [broadcasts[FIRST_MARK + k] for k in range(len(PHASES))]
    phases = []
    # A mark is two broadcasts: the text's length, and the text.
    for after, before in zip([-1, *marks], [*(mark - 1 for mark in marks), len(calls)]):
        phases.append(Counts())
        for call, *arguments in calls[after + 1 : before]:
            if call != "bcast" or int(arguments[0]) - FIRST_MARK not in range(len(PHASES)):
                phases[-1].add(call, arguments)
    return phases


def largest(counts: Sequence[Counts]) -> Counts:
    return Counts(*map(max, zip(*(asdict(rank).values() for rank in counts))))


def simulate(ranks: int, options: argparse.Namespace, folder: Path) -> Outcome:
    (folder / "platform.xml").write_text(platform(ranks, options))
    (folder / "in.scaling").write_text(script(ranks, options))
    marks = {f"MARK{k}": "x" * (FIRST_MARK + k) for k in range(len(PHASES))}
    command = [
        *("smpirun", "-np", str(ranks), "-platform", "platform.xml"),
        *("-no-privatize", "-trace-ti", "-trace-file", "traces", "--log=root.thresh:warning"),
        *("-wrapper", f"timeout {options.timeout}"),  # as smpirun does not pass a signal on
        *(f"--cfg={name}:{value}" for name, value in SIMULATOR_SETTINGS.items()),
        *(str(ROOT / PROGRAM), "-in", "in.scaling", "--backend", "serial", "--json", "out.json"),
    ]
    environment = {**os.environ, **marks, "MINIMD_FORCE_MPI": "1"}
    timing.execute(command, folder, environment, options.timeout + 60)

    traces = [count_phases(folder / name) for name in (folder / "traces").read_text().split()]
    run = json.loads((folder / "out.json").read_text())["runs"][-1]
    return Outcome(
        ranks=ranks,
        atoms=run["atoms"],
        most_atoms=round(run["per_rank"]["owned"][2]),
        rebuilds=run["builds"],
        network_seconds=run["seconds"]["total"] / STEPS,
        phases=dict(zip([START, *PHASES], map(largest, zip(*traces)))),
    )


def step_table(outcomes: Sequence[Outcome], rate: float) -> str:
    header = ["Ranks", "Atoms", "Most on a rank", "Rebuilds", "Messages", "kB", "Collectives"]
    rows = []
    for outcome in outcomes:
        loop = outcome.phases[LOOP]
        seconds = outcome.most_atoms / rate + outcome.network_seconds
        counts = (outcome.ranks, outcome.atoms, outcome.most_atoms, outcome.rebuilds)
        per_step = (loop.messages, loop.message_bytes / 1e3, loop.collectives)
        rows.append(
            [
                *(f"{count:,}" for count in counts),
                *(f"{count / STEPS:,.1f}" for count in per_step),
                *(f"{time * 1e6:,.0f}" for time in (outcome.network_seconds, seconds)),
                f"{outcome.atoms / outcome.ranks / rate / seconds:.0%}",
            ]
        )
    return timing.markdown_table([*header, "Network µs", "Step µs", "Efficiency"], rows, left=0)


def phase_table(outcomes: Sequence[Outcome]) -> str:
    def cell(counts: Counts) -> str:
        messages = f"{counts.messages:,} ({counts.message_bytes / 1e3:,.0f})"
        return f"{messages}; {counts.collectives:,} ({counts.collective_bytes / 1e3:,.1f})"

    header = ["Phase", *(f"{outcome.ranks:,} ranks" for outcome in outcomes)]
    rows = [[name, *(cell(o.phases[name]) for o in outcomes)] for name in (START, *PHASES)]
    return timing.markdown_table(header, rows)


def above_zero(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return float(text)


def parse_options() -> argparse.Namespace:
    style = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=style)

    def add(name: str, meaning: str, **settings: Any) -> None:
        parser.add_argument(name, help=f"{meaning} (default: %(default)s)", **settings)

    add("--ranks", "the sizes of the cluster", type=positive, nargs="+", default=[27, 216, 1000])
    add("--cells", "fcc cells along the edge of a rank's share", type=positive, default=8)
    add("--droplet", "a droplet in a box twice as wide, which needs balancing", action="store_true")
    add("--latency", "between two ranks, in microseconds", type=above_zero, default=2)
    add("--bandwidth", "of each rank, each way, in GB/s", type=above_zero, default=12.5)
    add("--rate", "of one rank, in million atom-steps/s", type=above_zero, default=23)
    add("--timeout", "for one simulation, in seconds", type=positive, default=3600)
    add("--json", "a file for the results", type=Path)
    return parser.parse_args()


def main() -> bool:
    options = parse_options()
    build()
    # One process holds the open files of all ranks.
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    outcomes = []
    for ranks in options.ranks:
        print(f"Simulating {ranks:,} ranks.", file=sys.stderr, flush=True)
        with tempfile.TemporaryDirectory(prefix="minimd-scaling-") as folder:
            outcomes.append(simulate(ranks, options, Path(folder)))
    print(
        f"Simulated, with an assumed latency of {options.latency:g} µs, and {options.bandwidth:g} "
        f"GB/s and {options.rate:g} million atom-steps/s for each rank.\n\n"
        f"The most of any rank, for each step:\n\n{step_table(outcomes, options.rate * 1e6)}\n"
        "The most of any rank in each phase, as messages (kB); collectives (kB):\n\n"
        f"{phase_table(outcomes)}",
        end="",
    )
    if options.json:
        timing.save(options.json, {"runs": [asdict(outcome) for outcome in outcomes]})
    return True


if __name__ == "__main__":
    timing.main(main)
