"""Which runs tables.py makes, and about how long they take."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import timing
from timing import Failure

VARIANTS = ("ref", "portable", "native", "tuned")
STUDIES = ("splits", "eam", "portability", "strong", "weak", "size", "loopback")

# Every run starts with so many steps that are not timed. In them the program first touches its
# memory and MPI makes its connections, which costs a short run a quarter of its rate.
WARM_UP_STEPS = 100

# Strong scaling starts where a core or a GPU holds no more atoms than this.
MOST_ATOMS = {"core": 500_000, "GPU": 8_000_000}

# Million atom-steps/s on one Xeon core and on one H100, rounded down. They serve only estimates.
RATES: dict[str, dict[str, float]] = {
    "core": {"ref": 2, "portable": 1.4, "native": 1.4, "tuned": 9},
    "GPU": {"portable": 1500, "native": 1500, "tuned": 5000},
}


@dataclass(frozen=True)
class Job:
    size: int
    ranks: int = 1
    threads: int = 1
    variant: str = "tuned"
    problem: str = "melt"
    half: bool | None = None  # None leaves the choice of lists to the variant and to --args
    loopback: str | None = None  # the channel through which a rank sends its own images

    @property
    def atoms(self) -> int:
        return 4 * self.size**3

    def arguments(self) -> list[str]:
        words = ["--kernels", self.variant]
        if self.half is not None:
            words += ["--half_neigh", str(int(self.half))]
        if self.loopback:
            words += ["--loopback", "--halo", self.loopback]
        return words

    def __str__(self) -> str:
        parts = [self.variant, f"{self.ranks}x{self.threads}", f"{self.atoms:,} atoms"]
        if self.problem != "melt":
            parts.append(self.problem)
        if self.half is not None:
            parts.append("half lists" if self.half else "full lists")
        if self.loopback:
            parts.append(f"loopback through {self.loopback}")
        return ", ".join(parts)


@dataclass(frozen=True)
class Run:
    """One repeat of a job, for all the studies that show it."""

    job: Job
    steps: int
    repeat: int
    studies: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.job}, {self.steps} steps"


def doublings(last: int) -> list[int]:
    """1, 2, 4, ... and `last`."""
    return [2**power for power in range((last - 1).bit_length())] + [last]


class Plan:
    """Each study is a method that yields its jobs. A unit is a core, or on a GPU back end a GPU."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.on_gpu = options.backend in timing.GPU_BACKENDS
        self.unit = "GPU" if self.on_gpu else "core"
        self.node_units: int = options.gpus if self.on_gpu else options.cores
        self.units: int = self.node_units * options.nodes
        if options.min_ranks and options.min_ranks > self.units:
            raise Failure(f"--min-ranks is more than the {self.units} {self.unit}s of the job")

    def variants(self, job: Job, *names: str) -> Iterator[Job]:
        """The job under each of these variants that was asked for and can run it."""
        for name in self.options.variants:
            if name == "ref" and (self.on_gpu or job.threads > 1):
                continue
            if name in names and (name, self.options.backend) != ("native", "pthreads"):
                yield replace(job, variant=name)

    def thread_counts(self) -> list[int]:
        if self.on_gpu or self.options.backend == "serial":
            return [1]
        return [count for count in range(1, self.node_units + 1) if self.node_units % count == 0]

    def table_sizes(self) -> list[int]:
        """The standard size does not fill a GPU, which would hide its kernels' differences."""
        return list(self.options.size or ([20, 80] if self.on_gpu else [20]))

    def unit_counts(self) -> list[int]:
        """The points of a scaling curve: parts of one node, and then whole nodes."""
        parts = range(1, self.node_units + 1) if self.on_gpu else doublings(self.node_units)
        counts = [*parts, *(self.node_units * nodes for nodes in doublings(self.options.nodes)[1:])]
        counts = [count for count in counts if count >= (self.options.min_ranks or 1)]
        return counts if len(counts) > 1 else []

    def filling_jobs(self) -> Iterator[Job]:
        """Each size of the tables at each ranks x threads that fills the machine."""
        for size in self.table_sizes():
            for threads in self.thread_counts():
                yield Job(size, self.units // threads, threads)

    def scaled(self, size: int, units: int) -> Iterator[Job]:
        """Each variant on ranks, and the tuned one on threads too."""
        names = self.options.scaling_variants
        yield from self.variants(Job(size, units), *names)
        if "tuned" in names and 1 < units <= self.thread_counts()[-1]:
            yield from self.variants(Job(size, 1, units), "tuned")

    def splits(self) -> Iterator[Job]:
        for job in self.filling_jobs():
            yield from self.variants(job, *VARIANTS)

    def eam(self) -> Iterator[Job]:
        for job in self.filling_jobs():
            yield from self.variants(replace(job, problem="eam"), "tuned")

    def portability(self) -> Iterator[Job]:
        """Short runs, next to each other: a shared machine drifts by more than they differ."""
        for job in self.filling_jobs():
            if job.threads == self.thread_counts()[-1]:
                for half in (False, True):
                    yield from self.variants(replace(job, half=half), "portable", "native")

    def strong(self) -> Iterator[Job]:
        size, counts = self.table_sizes()[-1], self.unit_counts()
        if counts and not self.options.min_ranks:
            fewest = min(Job(size).atoms / MOST_ATOMS[self.unit], counts[-2])
            counts = [count for count in counts if count >= fewest]
        for units in counts:
            yield from self.scaled(size, units)

    def weak(self) -> Iterator[Job]:
        base = self.options.weak_size or (40 if self.on_gpu else 12)
        for units in self.unit_counts():
            yield from self.scaled(round(base * math.pow(units, 1 / 3)), units)

    def size(self) -> Iterator[Job]:
        for size in self.options.sizes or (10, 20, 40, 80 if self.on_gpu else 60):
            yield from self.scaled(size, self.units)

    def loopback(self) -> Iterator[Job]:
        for size in self.options.loopback_sizes or ((40, 80) if self.on_gpu else (20,)):
            for channel in (None, "nccl" if self.on_gpu else "window", "messages"):
                yield from self.variants(Job(size, loopback=channel), "tuned")

    def effort(self, study: str) -> tuple[int, int]:
        """The timed steps and the repeats that a study asks for."""
        if study == "portability":
            return self.options.pair_steps, self.options.pairs
        if study in ("strong", "weak", "size"):
            return self.options.scaling_steps, self.options.scaling_repeats
        return self.options.steps, self.options.repeats

    def runs(self) -> list[Run]:
        """A job that is in several studies gets the most steps and repeats that any asks for, so
        that it has one figure wherever it is shown. Repeats lie far apart, so that a drift of the
        machine hits all jobs alike and a measurement that is cut off has some of everything."""
        usual = [study for study in STUDIES if self.on_gpu or study != "loopback"]
        studies_of: dict[Job, set[str]] = {}
        for study in self.options.studies or usual:
            for job in getattr(self, study)():
                studies_of.setdefault(job, set()).add(study)
        if not studies_of:
            raise Failure("these variants and studies leave nothing to run on this machine")
        runs = []
        for job, studies in studies_of.items():
            steps, repeats = map(max, zip(*map(self.effort, studies)))
            names = tuple(sorted(studies, key=STUDIES.index))
            runs += [Run(job, steps, repeat, names) for repeat in range(repeats)]
        return sorted(runs, key=lambda run: run.repeat)

    def nodes(self, job: Job) -> int:
        return math.ceil(job.ranks * job.threads / self.node_units)

    def seconds(self, run: Run) -> float:
        """An estimate of a run's wall time, with its launch, on the machines of results/."""
        job = run.job
        rate = 1e6 * RATES[self.unit][job.variant] * job.ranks * job.threads
        work = 4 if job.problem == "eam" else 1.5 if job.half else 1
        uses_channel = job.ranks > 1 or job.loopback
        step = work * job.atoms / rate + (1e-4 if uses_channel else 2e-5)
        launch = (1 if self.on_gpu else 0.1) + (0.4 + job.ranks / 100 if uses_channel else 0)
        return launch + (WARM_UP_STEPS + run.steps) * step
