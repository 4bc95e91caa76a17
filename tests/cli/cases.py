"""Runs many small cases as one script, with `clear` between them, since starting takes long."""

from __future__ import annotations

from collections.abc import Sequence

import harness

MARK = "=== next case"
PRESSURES = ("Press", "Pxx", "Pyy", "Pzz", "Pxy", "Pxz", "Pyz")
LOOKS = "\nvariable looks equal xcm(all,x)\nfix looks all ave/time 1 1 1 v_looks\n"


def _joined(scripts: Sequence[str]) -> str:
    return "".join(f'clear\nprint "{MARK}"\n{script}' for script in scripts)


def _rows_of_cases(result: harness.Result) -> list[list[harness.Row]]:
    parts = result.stdout.split(f"\n{MARK}\n")[1:]
    return [[row for table in harness.thermo_tables(part) for row in table] for part in parts]


class TestCase(harness.TestCase):
    """`cases` has the script of each case by its name."""

    def assert_like_lammps(
        self, cases: dict[str, str], tolerance: float = 1e-9, files: harness.Files | None = None
    ) -> None:
        script = _joined(list(cases.values()))
        expected = _rows_of_cases(harness.run_lmp(script, files=files))
        self.assertEqual(len(expected), len(cases))
        for ranks, threads in ((1, 2), (3, 1)):
            actual = _rows_of_cases(harness.run(script, ranks=ranks, threads=threads, files=files))
            for n, name in enumerate(cases):
                with self.subTest(name, ranks=ranks):
                    self.assert_thermo(actual[n], expected[n], tolerance)

    def assert_like_default(self, cases: dict[str, str], option: str, tolerance: float) -> None:
        """The pressure's small components are judged against its large ones."""
        script = _joined(list(cases.values()))
        results = (_rows_of_cases(harness.run(script, *args)) for args in (option.split("="), []))
        for name, rows, expected in zip(cases, *results, strict=True):
            for row, usual in zip(rows, expected, strict=True):
                for column, value in usual.items():
                    size = max(abs(value), abs(usual["Pxx"]) if column in PRESSURES else 1)
                    self.assertAlmostEqual(
                        row[column], value, None, (name, column), tolerance * size
                    )

    def assert_one_digest(self, cases: dict[str, str]) -> None:
        """The first run takes each step by itself. The others fuse them and run ahead."""
        script = _joined(list(cases.values()))
        stepwise = _joined([text.replace("\nrun ", LOOKS + "run ", 1) for text in cases.values()])
        expected = harness.run(stepwise, "--reproducible")
        self.assertGreaterEqual(len(expected.digests), len(cases))
        for ranks, threads in ((1, 2), (3, 1)):
            result = harness.run(script, "--reproducible", ranks=ranks, threads=threads)
            for name, rows, expected_rows in zip(
                cases, _rows_of_cases(result), _rows_of_cases(expected)
            ):
                with self.subTest(name, ranks=ranks):
                    self.assert_thermo(rows, expected_rows, 0)
            self.assertEqual(result.digests, expected.digests)
