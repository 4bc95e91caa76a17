"""What a job needs from MPI, and from its launcher.

Labels: quick
"""

import harness
import systems

SCRIPT = (
    systems.lj_melt((8, 4, 4))
    + "dump 1 all xyz 20 d\nrun 40\nwrite_restart r\nclear\nread_restart r\nrun 0\n"
)


class Messages(harness.TestCase):
    def test_nothing_relies_on_buffering(self) -> None:
        switches = {"MINIMD_SYNCHRONOUS_SENDS": "1", "MINIMD_STAGE_MESSAGES": "1"}
        alone = harness.run(SCRIPT, "--reproducible")
        # Halos that pass a whole subdomain, and peers on both sides that are one rank.
        for grid, ranks in (("6 1 1", 6), ("2 2 1", 4)):
            script = f"processors {grid}\n{SCRIPT}"
            result = harness.run(script, "--reproducible", ranks=ranks, env=switches)
            self.assertEqual((len(result.digests), result.digests), (2, alone.digests))
            self.assertEqual(result.text("d"), alone.text("d"))

    def test_ranks_that_cannot_reach_each_other(self) -> None:
        """As under a launcher that starts a build without MPI, or with another MPI."""
        for rank, status in ((0, 2), (3, 0)):
            launched = {"PALS_RANKID": str(rank), "PALS_LOCAL_SIZE": "4"}
            launched["LSAN_OPTIONS"] = "detect_leaks=0"  # this starts MPI, which keeps memory
            result = harness.run(SCRIPT, env=launched, status=status)
            self.assertEqual(result.stdout, "")
            self.assertEqual(
                ["one of 4 ranks" in line for line in result.errors], [True] * (rank == 0)
            )
