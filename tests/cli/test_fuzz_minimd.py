"""Damaged miniMD inputs and random command lines end cleanly: with success, or with one error.

Labels: quick host
"""

from __future__ import annotations

import random
import re

import test_fuzz_scripts

import harness

INPUT = (harness.INPUTS / "in.lj.miniMD").read_text()
# None of these names a file outside the folder of the run.
WORDS = (
    "0 1 2 3 -1 0.5 1e9 2147483648 99999999999999999999 nan 1,5 - -- = --json= --isa=scalar %s%n "
    "\u22121 on off t g omp gpu kokkos kk hybrid auto serial pthreads mixed ref none lj metal eam"
)
VALUES = [*WORDS.split(), ""]


class Fuzz(harness.TestCase):
    def assert_ends_cleanly(self, text: str | bytes, arguments: list[str]) -> None:
        with self.subTest(text=text, arguments=arguments):
            # Loopback starts MPI, which keeps memory until the process ends.
            env = {"LSAN_OPTIONS": "detect_leaks=0"} if "--loopback" in arguments else {}
            result = harness.run(text, *arguments, env=env, status=None, timeout=60)
            self.assertIn(result.status, (0, 1, 2), result)
            self.assertEqual(len(result.errors), min(result.status, 1), result)
            self.assertNotRegex(" ".join(map(str, result.thermo)), "nan|inf")

    def test_inputs(self) -> None:
        rng = random.Random(3)
        bare = "".join(line[:11].rstrip() + "\n" for line in INPUT.splitlines())
        for _ in range(harness.fuzz_cases(100)):
            text = test_fuzz_scripts.damage(rng, rng.choice([INPUT, bare, bare]))
            self.assert_ends_cleanly(text, ["-s", "2", "-n", "2"])

    def test_options(self) -> None:
        rng = random.Random(4)
        help_text = harness.run(None, "--help").stdout
        names = re.findall(r"(?m)(?:^  |, )(--?[a-z][\w-]*)", help_text)
        self.assertGreater(len(names), 60)
        # The last of an option counts, so no case can be large or long.
        small = ["-nx", "2", "-ny", "2", "-nz", "2", "-n", "2"]
        for _ in range(harness.fuzz_cases(100)):
            words = []
            for name in rng.sample(names, rng.choice([1, 1, 2, 3])):
                words += [name, *rng.choices(VALUES, k=rng.choice([0, 1, 1, 1, 2, 3]))]
            text, last = rng.choice([(INPUT, small), ("print hello\n", [])])
            self.assert_ends_cleanly(text, words + last)
