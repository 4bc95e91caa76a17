"""The account of a run's communication, against what MPI's profiling interface sees."""

import collections
import functools
import socket

from test_communication import compile_with_mpi

import harness
import systems

MELT = systems.lj_melt((8, 4, 4))
DELAY = 0.005
PHASES = {"force", "neigh", "comm", "modify", "output", "other"}


@functools.cache
def library():
    source = harness.ROOT / "tests/cli/mpi_tally.c"
    return compile_with_mpi("-shared", "-fPIC", source, "-o", "tally.so") / "tally.so"


def run_tallied(script, ranks, delayed=""):
    """A job, its last run's report, and what the library counted on all its ranks together."""
    wrapper = ["env", f"LD_PRELOAD={library()}", f"DELAYED_RANKS={delayed}"]
    wrapper += ["ASAN_OPTIONS=exitcode=99:verify_asan_link_order=0"]
    program = harness.minimd_command("-in", "in.test", "--json", "out.json", "--halo", "messages")
    folder = harness.make_folder({"in.test": script, **systems.EAM_FILES})
    result = harness.execute([*harness.launcher(ranks), *wrapper, *program], folder=folder)
    counts = collections.Counter()
    for rank in range(ranks):
        counts.update(result.json(f"tally.{rank}"))
    return result, result.json()["runs"][-1], counts


class Traffic(harness.TestCase):
    def test_it_is_what_mpi_was_asked_to_do(self):
        """Two jobs that differ only in their steps do the same outside their loops."""
        script = systems.eam_melt((8, 4, 4)) + "thermo 10\nrun 3\n"
        _, short, seen_in_short = run_tallied(script + "run 0\n", 3)
        result, long, seen_in_long = run_tallied(script + "run 40\n", 3)
        self.assertGreater(long["builds"], 0)
        self.assertEqual((short["traffic"]["messages"], short["traffic"]["bytes"]), (0, 0))
        for key in ("messages", "bytes", "collectives"):
            more = long["traffic"][key] - short["traffic"][key]
            self.assertEqual(more, seen_in_long[key] - seen_in_short[key], key)
            self.assertGreater(more, 0)
        line = "(channel: messages) = {messages} messages, {bytes} bytes, {collectives} collectives"
        self.assertIn("\nTraffic " + line.format(**long["traffic"]), result.stdout)

    def test_one_rank_has_none(self):
        run = harness.run(MELT + "run 30\n", "--json", "out.json").json()["runs"][0]
        self.assertEqual(run["traffic"], {"messages": 0, "bytes": 0, "collectives": 0})
        here = {"rank": 0, "host": socket.gethostname()}
        self.assertEqual(run["slowest"], dict.fromkeys(PHASES, here))


class Waiting(harness.TestCase):
    def test_a_slow_reduction_counts_as_comm(self):
        """The reductions are those of the displacement check and of the rebuilds."""
        script = MELT + "neigh_modify every 1 check yes\n"
        _, _, without_steps = run_tallied(script + "run 0\n", 2)
        _, run, with_steps = run_tallied(script + "run 40\n", 2, delayed="01")
        reductions = (with_steps["reductions"] - without_steps["reductions"]) / 2
        self.assertGreater(reductions, run["builds"])
        self.assertGreaterEqual(run["per_rank"]["comm"][0], reductions * DELAY)

    def test_sync_tells_the_slow_rank_from_the_one_that_waits_for_it(self):
        """Each step has a rebuild, which ends with a reduction just before the forces."""
        script = MELT + "neigh_modify every 1\ntimer sync\nrun 150\n"
        result, run, _ = run_tallied(script, 2, delayed="1")
        self.assertEqual(run["slowest"].keys(), PHASES | {"sync"})
        self.assertEqual(run["slowest"]["comm"], {"rank": 1, "host": 'the "slow" one\\'})
        self.assertEqual(run["slowest"]["sync"], {"rank": 0, "host": socket.gethostname()})
        self.assertGreater(run["per_rank"]["sync"][2], 150 * DELAY / 2)
        self.assertIn('\nSlowest in Comm = rank 1 on the "slow" one\\\n', result.stdout)
        total = run["seconds"].pop("total")
        self.assert_close(sum(run["seconds"].values()), total, 1e-12)
