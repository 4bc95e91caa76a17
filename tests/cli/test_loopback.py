"""Ranks with a channel in the stream run ahead of the device, and one rank can send to itself.

Without a GPU, the simt target runs ahead with MPI's messages as a GPU does with NCCL's.
"""

import functools

from test_balance import CORNER
from test_run_ahead import AHEAD, LANGEVIN, LIQUID, NPT, NVE, NVT

import harness
import systems

ENSEMBLES = [NVE, NVT, NPT, NVE + LANGEVIN, NVE + "neigh_modify every 7 check no\n"]
SCRIPT = "".join(f"{LIQUID}{fixes}thermo 7\nrun 30\nclear\n" for fixes in ENSEMBLES)
SCRIPT += systems.eam_melt((4, 4, 4)) + "run 20\nclear\n"
# Some ranks have no atoms, and so launch no kernel that would show them the gate.
SCRIPT += CORNER + "unfix 1\nfix 1 all nve\nbalance 100 rcb\nrun 30\n"


@functools.cache
def run(*args, ranks=1):
    options = ("--reproducible", "--json", "out.json")
    return harness.run(SCRIPT, *options, *args, ranks=ranks, files=systems.EAM_FILES)


class SameBits(harness.TestCase):
    def assert_same(self, result):
        self.assertEqual((len(result.digests), result.digests), (7, run().digests))
        self.assertEqual(harness.thermo_tables(result.stdout), harness.thermo_tables(run().stdout))

    def assert_looped_back(self, channel, *args):
        result = run("--loopback", *args)
        self.assert_same(result)
        self.assertEqual(result.json()["settings"]["halo"], channel)
        first, plain = result.json()["runs"][0], run().json()["runs"][0]
        self.assertEqual(plain["traffic"]["bytes"], 0)
        # Its 256 atoms have over 1000 images within reach, of 32 bytes each.
        self.assertGreater(first["traffic"]["bytes"], 30 * 1000 * 32)
        return result


class Messages(SameBits):
    def test_loopback(self):
        harness.need_mpi()
        self.assert_looped_back("messages", "--halo", "messages", *AHEAD)
        self.assert_looped_back("window", "--halo", "window", "--backend", "serial")

    def test_ranks_run_ahead_together(self):
        self.assert_same(run(*AHEAD, ranks=3))
        self.assert_same(run(*AHEAD, "--loopback", ranks=2))

    def test_nccl_needs_gpus(self):
        result = harness.run(SCRIPT, "--halo", "nccl", "--backend", "serial", status=2)
        self.assert_error(result, "the halo channel 'nccl' ")


class Nccl(SameBits):
    def setUp(self):
        harness.need_hardware(harness.ON_GPU, "a GPU")
        if "not built in" in harness.run("units lj", "--halo", "nccl", status=None).stderr:
            self.skipTest("this build has no NCCL")

    def test_auto_takes_it(self):
        self.assert_looped_back("nccl")

    def test_overlap_with_the_interior(self):
        """It takes this many atoms for the messages to get a stream of their own."""
        script = systems.lj_melt((64, 64, 64)) + "neigh_modify every 1 check yes\nrun 25\n"
        plain, looped = (
            harness.run(script, "--reproducible", *more) for more in ([], ["--loopback"])
        )
        self.assertEqual((len(looped.digests), looped.digests), (1, plain.digests))

    def test_auto_says_why_it_passes_it_over(self):
        result = harness.run(LIQUID + "run 0\n", "-d", "0", ranks=2)
        self.assertIn("Halo channel: messages\n", result.stdout)
        self.assertIn(
            "Passed over: the halo channel 'nccl' needs a GPU for each rank\n", result.stdout
        )

    def test_a_shared_gpu_is_one_error(self):
        result = harness.run(LIQUID, "-d", "0", "--halo", "nccl", ranks=2, status=2)
        self.assert_error(result, "the halo channel 'nccl' cannot start")

    def test_two_ranks_on_one_gpu(self):
        """NCCL allows that if it takes them for two hosts, which talk through local sockets."""
        wrapper = ["sh", "-c", 'NCCL_HOSTID=$$ NCCL_SOCKET_IFNAME=lo exec "$@"', "sh"]
        options = ("-in", "in.test", "--reproducible", "--halo", "nccl", "-d", "0")
        command = [*harness.launcher(2), *wrapper, *harness.minimd_command(*options)]
        folder = harness.make_folder({"in.test": SCRIPT, **systems.EAM_FILES})
        self.assert_same(harness.execute(command, folder=folder))
