"""The harness itself: what it reports as passed, skipped and failed.

Labels: host
"""

import math
import sys

import harness

HARNESS = [sys.executable, harness.ROOT / "tests" / "harness.py"]
NO_PROGRAM = "harness.need_program('no-such-program')"
NO_HARDWARE = "harness.need_hardware(False, 'a quantum computer')"


def statuses(*bodies):
    """The exit status for a file of such tests: by default, and under MINIMD_NO_SKIPS."""
    tests = "".join(f"    def test_{k}(self):\n        {body}\n" for k, body in enumerate(bodies))
    text = f"import harness\nclass Sample(harness.TestCase):\n    pass\n{tests}"
    folder = harness.make_folder({"test_sample.py": text})
    env = {"PYTHONPATH": str(folder), "MINIMD_BUILD": str(harness.BUILD)}
    command = [*HARNESS, "test_sample.py"]
    return [
        harness.execute(command, env={**env, "MINIMD_NO_SKIPS": strict}, status=None).status
        for strict in "01"
    ]


class Statuses(harness.TestCase):
    def test_missing_software_is_never_a_pass(self):
        self.assertEqual(statuses(f"with self.subTest(): {NO_PROGRAM}"), [harness.SKIPPED, 1])
        self.assertEqual(statuses("pass", NO_PROGRAM), [harness.SKIPPED, 1])

    def test_missing_hardware_is_never_a_failure(self):
        self.assertEqual(statuses("pass", NO_HARDWARE), [0, 0])
        self.assertEqual(statuses(f"with self.subTest(): {NO_HARDWARE}"), [harness.SKIPPED] * 2)

    def test_a_file_without_tests_fails(self):
        self.assertEqual(statuses(), [1, 1])

    def test_nothing_passes_without_a_binary(self):
        build = harness.make_folder(
            {"settings.json": (harness.BUILD / "settings.json").read_text()}
        )
        env = {"MINIMD_BUILD": str(build), "MINIMD_REFERENCE_DIR": ""}
        result = harness.execute([*HARNESS, "test_minimd_reference.py"], env=env, status=1)
        self.assertIn("nothing to test", result.stderr)


class Comparisons(harness.TestCase):
    def test_values_that_are_not_finite_fail(self):
        for actual, expected in ((1, math.inf), (math.inf, 1), (math.nan, 1), (1, math.nan)):
            self.assertRaises(AssertionError, self.assert_close, actual, expected, 1e-9)

    def test_thermo_needs_something_to_compare(self):
        self.assertRaises(AssertionError, self.assert_thermo, [], [], 0)
        self.assertRaises(AssertionError, self.assert_thermo, [{"CPU": 1}], [{"CPU": 2}], 0)

    def test_simulated_time_is_compared(self):
        self.assertRaises(
            AssertionError,
            self.assert_thermo,
            [{"Step": 1, "Time": 1}],
            [{"Step": 1, "Time": 2}],
            0,
        )
