"""Pair styles and their files, beside LAMMPS.

Labels: quick
"""

import sys

import eam_tables
import harness
import systems

POTENTIALS = "/usr/share/lammps/potentials"
THERMO = "thermo_style custom step temp pe etail press pxx pxy\n" + systems.DIGITS
FILES = {
    "a.eam": eam_tables.funcfl(0),
    "b.eam": eam_tables.funcfl(1, count=211, cutoff=4.5, rho_max=55),
    "c.eam": eam_tables.funcfl(2, count=400, cutoff=5.2, rho_max=30),
    "short.eam": eam_tables.funcfl(0, rho_max=10),
    "abc.eam.alloy": eam_tables.setfl(False),
    "abc.eam.fs": eam_tables.setfl(True),
    "five.eam.fs": eam_tables.symmetric(5),
}


def mixture(units: str, lattice: str, potential: str, temperature: float) -> str:
    """Three types, placed by their ids."""
    return f"""clear
units {units}
lattice {lattice}
region box block 0 3 0 4 0 4
create_box 3 box
create_atoms 1 box
set atom 30*100 type 2
set atom 150*171 type 3
{potential}
velocity all create {temperature} 4928 loop geom
neigh_modify delay 0
fix 1 all nve
{THERMO}run 20
"""


def metal(style: str, *coefficients: str, units: str = "metal", lattice: str = "fcc 3.6") -> str:
    lines = [f"pair_style {style}", *(f"pair_coeff {words}" for words in coefficients)]
    return mixture(units, lattice, "\n".join(lines), 2000)


def liquid(*lines: str) -> str:
    start = "mass * 1\nmass 2 1.7\npair_style lj/cut 2.5\npair_coeff * * 1 1\n"
    return mixture("lj", "fcc 0.8", start + "\n".join(lines), 1.5)


UNLIKE = (
    "pair_style eam\npair_style lj/cut 2.5\n"  # a change of style forgets the coefficients
    "pair_coeff 1 1 1 1\npair_coeff 2 2 0.5 0.88 2.2\npair_coeff 3 3 1.3 1.1 3.0"
)


class AgainstLammps(harness.TestCase):
    def assert_agrees(self, scripts: list[str], ranks: int = 1) -> harness.Result:
        env = {"LAMMPS_POTENTIALS": POTENTIALS}
        theirs = harness.run_lmp("".join(scripts), files=FILES, env=env)
        ours = harness.run("".join(scripts), files=FILES, env=env, ranks=ranks)
        self.assertEqual(len(theirs.tables), len(scripts))
        self.assertEqual(len(ours.tables), len(scripts))
        for script, our, their in zip(scripts, ours.tables, theirs.tables):
            with self.subTest(script):
                # A shear stress is a small difference of terms as large as the pressure.
                scale = max(1.0, abs(their[0]["Press"]))
                for row in our + their:
                    row["Pxy"] /= scale
                self.assert_thermo(our, their, 1e-9)
        return ours

    def test_lennard_jones_mixtures(self) -> None:
        rules = ("geometric", "arithmetic shift yes", "sixthpower tail yes")
        self.assert_agrees(
            [liquid(UNLIKE, f"pair_modify mix {rule}") for rule in rules]
            + [
                liquid("pair_coeff *2 2* 1.5 0.8 2.0", "pair_modify tail yes"),
                liquid(
                    "pair_coeff 1 3 0.3 1.05 1.12", "pair_coeff 2 3 0 1", "pair_modify shift yes"
                ),
                liquid(UNLIKE, "pair_modify shift yes", "pair_style lj/cut 2.8"),
                liquid(UNLIKE, "pair_coeff 1 2 1.5 0.8", "pair_coeff 1 1 0.7 1.02"),
            ]
        )

    def test_each_format(self) -> None:
        scripts = [
            metal("eam", "* * a.eam"),
            metal("eam", "1 1 a.eam", "2 2 b.eam", "3 3 c.eam"),
            metal("eam/opt", "* * c.eam", "1*2 * b.eam", "3 3 a.eam"),
            metal("eam", "* * b.eam", units="real"),
            metal("eam/alloy", "* * abc.eam.alloy Cc Aa Bb"),
            metal("eam/alloy", "* * abc.eam.alloy Bb Bb Bb"),
            metal("eam/fs", "* * abc.eam.fs Bb Cc Aa"),
            metal("eam/fs", "* * abc.eam.fs Cc Aa Cc", units="real"),
        ]
        for ranks in (1, 3):
            self.assertNotIn("WARNING", self.assert_agrees(scripts, ranks).stdout)

    def test_symmetric_densities_of_two_to_five_elements(self) -> None:
        scripts = []
        for names in ("E4 E1 E4 E1 E1", "E2 E0 E3 E0 E2", "E3 E1 E0 E4 E1", "E1 E4 E0 E3 E2"):
            script = metal("eam/fs", f"* * five.eam.fs {names}")
            more = "set atom 1*29 type 4\nset atom 110*140 type 5\nset atom 30"
            scripts.append(script.replace("box 3", "box 5").replace("set atom 30", more))
        self.assert_agrees(scripts)

    def test_density_beyond_the_table(self) -> None:
        result = self.assert_agrees([metal("eam", "* * short.eam")])
        self.assertEqual(result.stdout.count("WARNING"), 1)

    def test_published_files(self) -> None:
        harness.need_file(POTENTIALS)
        self.assert_agrees(
            [
                metal("eam", "* * Cu_u6.eam"),
                metal("eam", "1 1 Cu_u3.eam", "2 2 Ni_smf7.eam", "3 3 Au_u3.eam"),
                metal("eam/alloy", "* * NiAlH_jea.eam.alloy Ni Al Ni"),
                metal("eam/alloy", "* * Cu_mishin1.eam.alloy Cu Cu Cu"),
                metal("eam/fs", "* * CuZr_mm.eam.fs Zr Cu Zr"),  # its densities are symmetric
                metal("eam/fs", "* * FeP_mm.eam.fs Fe Fe P", lattice="bcc 2.86"),
            ]
        )

    def test_our_benchmark(self) -> None:
        script = (
            (harness.INPUTS / "in.eam").read_text().replace("\nrun ", f"\n{systems.DIGITS}run ")
        )
        files = {"Cu_smatb.eam": (harness.INPUTS / "Cu_smatb.eam").read_text()}
        expected = harness.run_lmp(script, "-var", "s", 4, files=files).thermo
        self.assert_thermo(harness.run(script, "-var", "s", 4, files=files).thermo, expected, 1e-8)


class Files(harness.TestCase):
    def test_our_table_is_what_its_script_makes(self) -> None:
        made = harness.execute([sys.executable, harness.ROOT / "scripts" / "make_copper_table.py"])
        kept = (harness.INPUTS / "Cu_smatb.eam").read_text()
        self.assertEqual(made.stdout.splitlines()[:3], kept.splitlines()[:3])
        for new, old in zip(made.stdout.split()[-1500:], kept.split()[-1500:]):
            self.assert_close(float(new), float(old), 2e-9)

    def test_tables_as_people_save_them(self) -> None:
        lines = FILES["a.eam"].splitlines()
        head, body = "\n".join(lines[:3]) + "\n", "\n".join(lines[3:]) + "\n"
        spare = [line + " 9.9" * (len(line.split()) < 7) for line in lines[3:]]
        files = {
            "clean": head + body,
            "windows": "\ufeff" + (head + body).rstrip().replace("\n", "\r\n").replace(" ", "\t"),
            "fortran": head + body.replace("e", "D").replace("-", "\u2212"),
            "one_line_each": head + body.replace(" ", " # \u00e5\n\n") + "0.0\nThe end\n",
            "spare_values": head + "\n".join(spare),
        }
        result = harness.run("".join(metal("eam", f"* * {name}") for name in files), files=files)
        self.assertEqual(len(result.tables), len(files))
        for table in result.tables[1:]:
            self.assert_thermo(table, result.tables[0], 0)

    def test_search_order(self) -> None:
        places = ["", "job/", "second/"]
        for first in range(len(places)):
            files = {f"{places[i]}x.eam": eam_tables.funcfl(i) for i in range(first, len(places))}
            files["job/in"] = metal("eam", "* * x.eam") + 'print "mass $(mass(all)/atoms)"\n'
            env = {"LAMMPS_POTENTIALS": "first:second"}
            result = harness.run(None, "-in", "job/in", files=files, env=env)
            self.assertIn(f"mass {60 + 9 * first}\n", result.stdout)

    def test_bad_files_are_named(self) -> None:
        table = FILES["a.eam"]
        files = {
            **FILES,
            "empty": "",
            "half": "".join(table.splitlines(keepends=True)[:60]),
            "comma": table.replace("60 3.6", "60,5 3.6"),
            "nan": table.replace("0.000000000000e+00", "nan", 1),
            "huge": table.replace("\n300 ", "\n2000000000 "),
            "double": table + table,
        }
        faults = [
            (metal("eam", "* * absent"), "cannot find the potential file 'absent'"),
            (metal("eam", "* * empty"), "empty:1: the file ends before"),
            (metal("eam", "* * half"), "half:60: the file ends after 98 of the 300 values of Z(r)"),
            (metal("eam", "* * comma"), "comma:2: the mass must be a number"),
            (metal("eam", "* * nan"), "nan:4: F(rho) must be a number"),
            (metal("eam", "* * huge"), "huge:3: Nrho must be at most"),
            (metal("eam", "* * double"), "more tables than its header"),
            (metal("eam", "* * a.eam", units="lj"), "a.eam is in metal units"),
            (metal("eam", "1 2 a.eam"), "pairs I I only"),
            (metal("eam", "* * abc.eam.alloy"), "meant for pair_style eam/alloy?"),
            (metal("eam/alloy", "* * abc.eam.fs Aa Aa Aa"), "meant for pair_style eam/fs?"),
            (metal("eam/alloy", "* * abc.eam.alloy Aa"), "3, not 1"),
            (metal("eam/alloy", "1 1 abc.eam.alloy Aa Aa Aa"), "* *"),
            (metal("eam/fs", "* * abc.eam.fs Aa Cu Aa"), "no element 'Cu'; choose Aa, Bb or Cc"),
            (metal("eam/fs", "* * abc.eam.fs Aa NULL Aa"), "(NULL) needs pair_style hybrid"),
        ]
        folder = harness.make_folder(files)
        for script, part in faults:
            with self.subTest(part):
                result = harness.run(script, folder=folder, status=2)
                self.assert_error(result, "in.test:10: pair_coeff: ", part)
        self.assert_error(harness.run(faults[0][0], ranks=3, status=2), faults[0][1])

    def test_types_may_come_in_either_order(self) -> None:
        script = "".join(liquid(f"pair_coeff {pair} 0.3 1.05") for pair in ("1 3", "3 1", "1 2"))
        ordered, swapped, other = harness.run(script).tables
        self.assertEqual(swapped, ordered)
        self.assertNotEqual(other, ordered)

    def test_a_type_without_a_file_stops_the_run(self) -> None:
        script = metal("eam", "1*2 1*2 a.eam").replace("velocity", "mass 3 1\nvelocity")
        self.assert_error(harness.run(script, files=FILES, status=2), "run: ")
