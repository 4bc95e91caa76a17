"""Fixes in a minimisation, and fix box/relax."""

from cases import MARK
from mixture import columns
from test_minimize import FILES, LJ, METAL, criteria, statistic

import harness
from systems import DIGITS

SHIFTED = LJ + "pair_modify shift yes\n"
# A film with two free surfaces along z, and a sheet in two dimensions.
FILM = """
boundary p p {}
lattice fcc 1.05
region box block 0 3 0 3 -1 4
create_box 1 box
region film block INF INF INF INF 0 2.6
create_atoms 1 region film
mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
pair_modify shift yes
displace_atoms all random 0.02 0.02 0.02 7
region base block INF INF INF INF INF 0.25
region top block INF INF INF INF 2.25 INF
group base region base
group top region top
"""
HELD = FILM.format("f") + "fix hold base setforce 0 0 0\n"
SHEET = """
dimension 2
boundary p {} p
lattice hex 0.93
region box block 0 8 0 5 -0.25 0.25
create_box 1 box
create_atoms 1 box
mass 1 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
pair_modify shift yes
displace_atoms all random 0.02 0.02 0 7
fix flat all enforce2d
"""
MINIMIZE = "minimize 0 1e-8 3000 30000\n"


def forced(system: str, fix: str, outputs: str) -> str:
    counted = "" if "aveforce" in fix else "fix_modify f energy yes\n"
    return f"{system}fix f {fix}\n{counted}" + columns(f"pe {outputs}", 5000) + MINIMIZE


def relaxed(system: str, keywords: str, more: str = "") -> str:
    names = "pe pxx pyy lx ly xlo yhi f_r c_r_press" + ("" if "dimension" in system else " pzz")
    return f"{system}fix r {keywords} vmax 0.002\n{more}" + columns(names, 5000) + MINIMIZE


FORCES = {
    "addforce": forced(HELD, "top addforce 0.05 0 -0.3", "f_f f_f[3] f_hold[1] f_hold[3]"),
    "aveforce": forced(HELD, "top aveforce NULL NULL 0", "f_f[3]"),
    "spring": forced(FILM.format("s"), "all spring/self 5", "f_f"),
    "indent": forced(HELD, "all indent 10 sphere 1.5 1.5 4.2 2", "f_f f_f[3]"),
    "two energies": forced(
        FILM.format("m") + "fix w all wall/lj93 zlo -0.5 1 1 2.5\nfix_modify w energy yes\n",
        "top addforce 0 0 -0.5",
        "f_f f_w f_w[1]",
    ),
    "variable": forced(
        HELD + "variable z equal 4.3\n", "all wall/harmonic zhi v_z 20 1 0.8", "f_f f_f[1]"
    ),
    "flat": forced(SHEET.format("s"), "all spring/self 1 xy", "f_f"),
}
BOXES = {
    "iso": relaxed(SHIFTED, "all box/relax iso 2"),
    "metal": relaxed(METAL, "all box/relax aniso 1e4"),
    "unlike": relaxed(SHIFTED, "all box/relax x 1 y 2 z 0.5 fixedpoint 1 2 3"),
    "couple": relaxed(SHIFTED, "all box/relax x 1 y 1 z 2 couple xy"),
    "one axis": relaxed(SHIFTED, "all box/relax y 1").replace(
        "minimize", "thermo_style one\n" + DIGITS + "minimize"
    ),
    "hot": relaxed(SHIFTED + "velocity all create 1 1 loop geom\n", "all box/relax iso 0"),
    "film": relaxed(FILM.format("f"), "all box/relax x 0.5 y 0.5 couple xy"),
    "flat": relaxed(SHEET.format("p"), "all box/relax iso 1"),
    "flat unlike": relaxed(SHEET.format("p"), "all box/relax x 1 y 2"),
}


def joined(cases: dict[str, str]) -> str:
    return "".join(f'clear\nprint "{MARK}"\n{script}' for script in cases.values())


class Relax(harness.TestCase):
    def assert_same_minima(self, cases: dict[str, str]) -> None:
        """LAMMPS may stop a little short of the minimum, so that is compared less strictly."""
        expected = harness.run_lmp(joined(cases), files=FILES)
        runs = [(3, ()), (1, ())]
        if "simt" in harness.instruction_sets():
            runs.append((1, ("--backend", "serial", "--isa", "simt")))
        for ranks, options in runs:
            result = harness.run(joined(cases), *options, files=FILES, ranks=ranks)
            for n, name in enumerate(cases):
                with self.subTest(name, ranks=ranks, options=options):
                    self.assertEqual(criteria(result)[n], "force tolerance")
                    self.assert_thermo(result.tables[n][:1], expected.tables[n][:1], 1e-9)
                    last = {**expected.tables[n][-1], "Step": result.tables[n][-1]["Step"]}
                    self.assert_thermo(result.tables[n][-1:], [last], 1e-6)
                    for line in "next-to-last, final", "two-norm initial, final":
                        ours, theirs = (statistic(run, line)[n][0] for run in (result, expected))
                        self.assert_close(float(ours), float(theirs), 1e-7, line)

    def test_forces_lead_to_the_minima_of_lammps(self) -> None:
        self.assert_same_minima(FORCES)

    def test_boxes_relax_as_in_lammps(self) -> None:
        self.assert_same_minima(BOXES)

    def test_the_pressure_reaches_its_target(self) -> None:
        """In all these the energy does not match the forces."""
        hot = SHIFTED + "velocity all create 1 1\n"
        own = "compute t all temp/partial 1 1 0\ncompute p all pressure t\nthermo_modify press p\n"
        cases = {
            "nreset": relaxed(SHIFTED, "all box/relax x 1 y 3 nreset 20"),
            "tail": relaxed(LJ + "pair_modify tail yes\n", "all box/relax x 1 y 1"),
            "moving": relaxed(hot, "all box/relax x 1 y 1", "fix_modify r press thermo_press\n"),
            "thermometer": relaxed(hot, "all box/relax x 1 y 1").replace(
                "minimize", own + "fix_modify r press p\nfix_modify r temp thermo_temp\nminimize"
            ),
            "partial": relaxed(
                SHIFTED + "group a id < 200\n", "a box/relax x 1 y 1 dilate partial"
            ),
            "shrunk": relaxed(FILM.format("s"), "all box/relax x 1 y 1"),
        }
        result = harness.run(joined(cases), files=FILES, ranks=2)
        self.assertEqual(criteria(result), len(cases) * ["force tolerance"])
        for name, rows in zip(cases, result.tables):
            self.assert_close(rows[-1]["Pxx"], 1, 1e-8, name)
            self.assert_close(rows[-1]["Pyy"], 3 if name == "nreset" else 1, 1e-8, name)

    def test_a_force_without_an_energy_is_balanced(self) -> None:
        script = forced(HELD, "top aveforce NULL NULL -0.4", "f_hold[3]")
        script += "thermo_modify norm no\nrun 0\n"
        self.assert_close(harness.run(script).thermo[-1]["f_hold[3]"], -0.4 * 18, 1e-7)

    def test_no_iteration_strains_by_more_than_vmax(self) -> None:
        script = (
            SHIFTED + "fix r all box/relax aniso 5\n" + columns("lx", 1) + "minimize 0 0 9 99\n"
        )
        lengths = [row["Lx"] for row in harness.run(script, files=FILES).thermo]
        strains = [(a - b) / lengths[0] for a, b in zip(lengths, lengths[1:])]
        self.assert_close(max(strains), 1e-4, 1e-12)

    def test_only_the_atoms_that_dilate_follow_the_box(self) -> None:
        script = SHIFTED + "group a id 1:100\ngroup b id 101:256\nfix hold all setforce 0 0 0\n"
        script += "fix r a box/relax x 9 dilate partial fixedpoint 0 0 0 vmax 0.01\n"
        script += "variable a equal xcm(a,x)/lx\nvariable b equal xcm(b,x)\n"
        rows = harness.run(
            script + columns("lx v_a v_b", 9) + "minimize 0 0 2 9\n", files=FILES
        ).thermo
        self.assertLess(rows[-1]["Lx"], rows[0]["Lx"] - 0.01)
        self.assert_thermo(rows[-1:], [{"v_a": rows[0]["v_a"], "v_b": rows[0]["v_b"]}], 1e-12)

    def test_a_step_behind_a_wall_is_named(self) -> None:
        script = HELD + "fix w all wall/harmonic zhi 2.7 0.01 1 0.1\nfix f top addforce 0 0 50\n"
        results = [harness.run(script + MINIMIZE, status=1, ranks=ranks) for ranks in (1, 2)]
        if "simt" in harness.instruction_sets():
            results.append(harness.run(script + MINIMIZE, "--isa", "simt", status=1))
        for result in results:
            self.assert_error(result, "is on or behind a wall of fix w")
            self.assertEqual(result.errors, results[0].errors)

    def test_bad_input(self) -> None:
        for system, lines, message in (
            (HELD, "iso 0", "the pressure along z cannot be set"),
            (SHEET.format("p"), "z 0", "no pressure along z in two dimensions"),
            (HELD, "x 0 xy 0", "'xy' is not supported"),
            (HELD, "tri 0", "'tri' is not supported"),
            (HELD, "vmax 0.1", "a pressure is missing"),
            (HELD, "x 0 vmax 0", "vmax"),
            (HELD, "x 0 y 1 couple xy", "need the same settings"),
            (HELD, "x 0\nfix_modify r energy yes", "has no potential energy"),
            (HELD, "x 0\nfix s all box/relax y 0", "both relax the box"),
        ):
            with self.subTest(lines):
                result = harness.run(f"{system}fix r all box/relax {lines}\n{MINIMIZE}", status=2)
                self.assert_error(result, message)

    def test_the_examples_of_lammps(self) -> None:
        def example(name: str) -> str:
            return harness.need_file(f"/usr/share/lammps/examples/{name}").read_text()

        # From the fourth depth on, the crystal yields, in a way that rounding decides.
        script = example("indent/in.indent.min")
        ours, theirs = harness.run(script, ranks=2).tables, harness.run_lmp(script).tables
        for depth, (rows, expected) in enumerate(zip(ours, theirs)):
            tolerance = 2e-5 if depth < 3 else 0.1
            self.assert_close(rows[-1]["TotEng"], expected[-1]["TotEng"], tolerance)
        # These quench a liquid, which has many minima. LAMMPS must take ours for one of them.
        again = "dimension 2\nread_data end\npair_style lj/cut 2.5\npair_coeff 1 1 1 1\n"
        again += "pair_modify shift yes\n" + columns("pe pxx pyy", 1000)
        for name, more, tolerance in (
            ("in.min", "minimize 1e-6 0.001 1000 10000", 1e-3),
            ("in.min.box", "fix r all box/relax x 1 y 2\nminimize 0 1e-4 0 0", 1e-7),
        ):
            result = harness.run(example(f"min/{name}") + "write_data end nocoeff\n")
            last = result.thermo[-1]
            check = harness.run_lmp(f"{again}{more}\n", files={"end": result.text("end")})
            self.assert_close(
                last.get("E_pair") or last["PotEng"], check.thermo[-1]["PotEng"], tolerance
            )
        self.assertLess(float(statistic(check, "two-norm initial, final")[0][0]), 1e-4)
        self.assert_thermo([last], [{"Pxx": 1, "Pyy": 2}], 1e-6)
