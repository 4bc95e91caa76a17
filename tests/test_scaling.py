"""What the busiest rank sends must not grow with the job. It needs SimGrid and a build of its own,
so `.ci/run scaling` runs it and `make test` does not.

    python3 tests/test_scaling.py
"""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parent.parent / "scripts" / "scaling.py"
# These send atoms to any rank, in as many stages as the logarithm of the number of ranks.
ROUTED = {"A sorted dump", "write_restart", "write_data", "read_restart", "read_data"}


class WeakScaling(unittest.TestCase):
    """From 27 ranks to 125, a count that follows the ranks grows 4.6 times."""

    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder) / "results.json"
            options = ["--ranks", "27", "125", "--cells", "5", "--timeout", "300"]
            subprocess.run([sys.executable, SCRIPT, *options, "--json", results], check=True)
            cls.small, cls.large = (r["phases"] for r in json.loads(results.read_text())["runs"])

    def check_growth(self, count, limits):
        """A phase that `limits` does not name may grow by 2%, as atoms do not move alike."""
        for phase in self.small:
            with self.subTest(phase):
                limit = limits.get(phase, 1.02) * self.small[phase][count]
                self.assertLessEqual(self.large[phase][count], limit)

    def test_the_halo_is_counted(self):
        self.assertGreaterEqual(self.small["20 steps"]["messages"], 20 * 26)

    def test_messages(self):
        self.check_growth("messages", dict.fromkeys(ROUTED, 1.5))

    def test_bytes_in_messages(self):
        self.check_growth("message_bytes", dict.fromkeys(ROUTED, 3))

    def test_collectives(self):
        self.check_growth("collectives", {})

    def test_bytes_in_collectives(self):
        """Numbering a lattice's atoms sums a count for each of its rows."""
        self.check_growth("collective_bytes", {"create_atoms": (5 / 3) ** 2})


if __name__ == "__main__":
    unittest.main()
