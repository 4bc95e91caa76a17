"""Restart files keep what computes hold for each atom.

Labels: quick
"""

import struct

import restart_format
from mixture import ATOMS, MIXTURE, columns

import harness

SAVED = (harness.ROOT / "tests" / "data" / "version1-fields.restart").read_bytes()
NVE = "fix 1 all nve\nneigh_modify delay 0\n"
FIRST, SECOND = "compute a all msd\n", "compute b all msd com yes\n"
COLUMNS = columns("c_a[1] c_a[4] c_b[4]", 20)
WRITE = (
    f"{MIXTURE}{NVE}velocity all set 2 0 0 sum yes units box\n{FIRST}run 40\n{SECOND}{COLUMNS}"
    "run 40\nwrite_restart r\nrun 40\n"
)
RESUME = f"read_restart r\n{NVE}{SECOND}{FIRST}{COLUMNS}run 40\n"


class Msd(harness.TestCase):
    def test_it_goes_on_as_in_lammps(self) -> None:
        script = f"{WRITE}clear\n{RESUME}"
        self.assert_thermo(harness.run(script).thermo, harness.run_lmp(script).thermo, 1e-9)

    def test_it_goes_on_exactly_on_other_ranks(self) -> None:
        whole = harness.run(WRITE, "--reproducible", ranks=2)
        # A file that is only read and written again loses nothing.
        script = "read_restart r\nwrite_restart r\nclear\n" + RESUME
        resumed = harness.run(script, "--reproducible", ranks=3, folder=whole.folder)
        self.assertEqual(resumed.tables, whole.tables[-1:])
        self.assertNotIn("dropped", resumed.stdout)
        sections = restart_format.parse((whole.folder / "r").read_bytes())
        self.assertEqual(len(sections["values"]), 2 * 3 * 8 * ATOMS)

    def test_another_id_or_other_atoms_start_afresh(self) -> None:
        for lines, cause in [
            ("compute c all msd\n", "nothing has that ID"),
            ("replicate 2 1 1\ncompute m all msd\n", "number of atoms"),
        ]:
            name = lines.split()[-3]
            script = f"read_restart r\n{lines}{columns(f'c_{name}[4]', 0)}run 0\n"
            result = harness.run(script, files={"r": SAVED})
            self.assertLess(result.thermo[0][f"c_{name}[4]"], 1e-25)
            self.assertRegex(result.stdout, rf"WARNING: .*compute m \(msd\) is dropped.*{cause}")

    def test_a_released_file_opens(self) -> None:
        """tests/data/version1-fields.restart is never written again."""
        script = f"read_restart r\ncompute m all msd\n{columns('c_m[4]', 0)}run 0\n"
        row = harness.run(script, files={"r": SAVED}).thermo[0]
        self.assert_close(row["c_m[4]"], 0.0240304915220246, 1e-12)  # as LAMMPS has it at that step

    def test_damaged_values(self) -> None:
        good = restart_format.parse(SAVED)
        without = {tag: payload for tag, payload in good.items() if tag != "values"}
        for sections in [
            without,
            {**good, "values": good["values"][8:]},
            {**good, "values": good["values"][8:] + struct.pack("<d", float("nan"))},
        ]:
            files = {"r": restart_format.build(sections)}
            result = harness.run("read_restart r\n", files=files, ranks=2, status=2)
            self.assert_error(result, "damaged", "values")
