"""The batch script of `tables.py slurm`."""

from __future__ import annotations

import math
import shlex
from collections.abc import Sequence

import timing
from tables_plan import Plan

# The time limit allows for a machine that is so many times slower than the estimate's.
SLOWDOWN = 4
SPARE_MINUTES = 5

CHOOSE_MPI_PLUGIN = """\
# Open MPI cannot start under srun without an MPI plugin, and Slurm's own default is to have none.
if scontrol show config | grep -Eq '^MpiDefault *= *(none|\\(null\\))' &&
    {minimd} --version | grep -q 'Open MPI'; then
    export SLURM_MPI_TYPE="${{SLURM_MPI_TYPE:-pmix}}"
fi
"""


def minutes(plan: Plan) -> int:
    seconds = [SLOWDOWN * plan.seconds(run) for run in plan.runs()]
    total = sum(seconds)
    if plan.options.time_limit:  # A run that starts just before that limit must be able to end.
        total = min(total, plan.options.time_limit + max(seconds))
    return math.ceil(total / 60) + SPARE_MINUTES


def launcher(plan: Plan) -> str:
    """Without --nodes, srun would spread even a small step over all the job's nodes. Without
    --threads-per-core, it would count a core's hardware threads as CPUs."""
    words = "srun --nodes={nodes} --ntasks={ranks} --threads-per-core=1 --kill-on-bad-exit"
    if plan.on_gpu:
        # Each rank sees all its node's GPUs and takes one. Their driver has threads of its own,
        # which one core would hold up.
        return f"{words} --gpus-per-node={plan.node_units} --cpu-bind=none"
    binding = "none" if plan.options.no_bind else "cores"
    return f"{words} --cpus-per-task={{threads}} --cpu-bind={binding}"


def batch_script(plan: Plan, arguments: Sequence[str]) -> str:
    """Runs `tables.py measure` with these arguments. What would default to a property of the
    machine is written out, since the job runs on another machine than the one that plans it."""
    options = plan.options
    resources = [
        "--job-name=minimd-tables",
        f"--time={minutes(plan)}",
        f"--nodes={options.nodes}",
        f"--ntasks-per-node={plan.node_units}",
        "--threads-per-core=1",
        *([f"--gpus-per-node={plan.node_units}"] if plan.on_gpu else []),
        "--exclusive",
        "--mem=0",  # All of it: an exclusive job would still get only the default share.
    ]
    command = ["python3", str(timing.ROOT / "scripts" / "tables.py"), "measure"]
    command += ["--launcher", launcher(plan), "--cores", str(options.cores)]
    command += ["--output", str(options.output), *arguments]
    return (
        "#!/bin/sh\n"
        + "".join(f"#SBATCH {resource}\n" for resource in resources)
        + CHOOSE_MPI_PLUGIN.format(minimd=shlex.quote(str(options.minimd.resolve())))
        + f"# {len(plan.runs())} runs. Afterwards, `tables.py render` makes the tables.\n"
        + f"{shlex.join(command)}\n"
    )
