"""The miniMD dialect against the published outputs of Mantevo's miniMD.

MINIMD_FULL_REFERENCE=1 runs every case to step 1000. By default only the smallest go that far.
"""

from __future__ import annotations

import math
import os

import harness

POTENTIALS = os.environ.get("LAMMPS_POTENTIALS", "/usr/share/lammps/potentials")
FULL = os.environ.get("MINIMD_FULL_REFERENCE", "0") != "0"
# Cells a side, and the steps that fit into a quick test.
CASES = {"4k": (10, 1000), "32k": (20, 100), "256k": (40, 0)}


class Reference(harness.TestCase):
    def compare(self, row: harness.Row, expected: harness.Row) -> None:
        step = expected["Timestep"]
        self.assertEqual(row["Timestep"], step)
        for name in "TUP":
            size = abs(expected[name])
            last_place = 10.0 ** (math.floor(math.log10(size)) - 6)
            allowed = 1.001 * last_place if step <= 500 else 1e-5 * size
            self.assertAlmostEqual(row[name], expected[name], delta=allowed, msg=f"{name} {step}")

    def check(self, force: str) -> None:
        script = (harness.INPUTS / f"in.{force}.miniMD").read_text()
        for name, (cells, quick_steps) in CASES.items():
            with self.subTest(name):
                published = (harness.reference_dir() / "minimd" / f"{name}.{force}").read_text()
                steps = 1000 if FULL else quick_steps
                env = {"LAMMPS_POTENTIALS": POTENTIALS}
                result = harness.run(script, "-s", cells, "-n", steps, env=env, timeout=3000)
                for line in published.splitlines():
                    if any(key in line for key in ("Atoms:", "size:", "Density:", "cutoff:")):
                        self.assertIn(line + "\n", result.stdout)
                self.assertEqual(len(result.thermo), steps // 100 + 1)
                rows = harness.thermo_tables(published)[0]
                self.assertGreaterEqual(len(rows), len(result.thermo))
                for row, expected in zip(result.thermo, rows):
                    self.compare(row, expected)

    def test_lennard_jones(self) -> None:
        self.check("lj")

    def test_eam(self) -> None:
        harness.need_file(f"{POTENTIALS}/Cu_u6.eam")
        self.check("eam")
