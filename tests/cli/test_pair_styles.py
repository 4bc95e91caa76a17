"""The two-body styles besides lj/cut and morse, tables, and hybrids of all styles."""

import cases
from pair_cases import POTENTIALS, lines, metal, named, system

import harness

SMOOTH = "pair_style lj/smooth/linear 2.5; pair_coeff 1 1 1 1; pair_coeff 2 2 0.5 0.9 2.2"
ZBL = "pair_style zbl 2.0 4.0; pair_coeff 1 1 29 29; pair_coeff 2 2 6 6"
FORMULAS = [
    system(SMOOTH),
    system(SMOOTH.replace("smooth/linear", "sf") + "; pair_modify mix arithmetic shift yes"),
    system("pair_style soft 1.6; pair_coeff * * 20", types=1),
    system("pair_style soft 1.6; pair_coeff 1*2 1*2 20; pair_coeff 3 3 5 2.1", types=3),
    metal(ZBL),
    metal(ZBL + "; pair_coeff 1 2 14 74", units="real"),
    system("pair_style zero 3; pair_coeff * *"),
    system("pair_style zero 3 nocoeff; pair_coeff * * 1 2 3"),
    system(SMOOTH + "; pair_style none; atom_modify sort 0 0"),
]

# Three tables of different ranges, which each program writes for itself.
WRITE = (
    "shell rm -f t; pair_style morse 3; pair_coeff * * 1 4 1.1; pair_coeff 2 2 0.5 3 1.2; "
    "pair_write 1 1 40 r 0.5 2.5 t ONE; pair_write 2 2 60 rsq 0.6 2.8 t TWO; "
)
TWO_TABLES = "pair_coeff * * t ONE; pair_coeff 2 2 t TWO 2.4"
HELIUM = f"pair_coeff 1 * {POTENTIALS}/He_He_JW2013.table HeHe"
TUNGSTEN = f"pair_coeff 2 2 {POTENTIALS}/W_He_JW2013.table WHe"
TABLES = [
    system(WRITE + "pair_style table lookup 500; " + TWO_TABLES),
    system(WRITE + "pair_style table linear 60; pair_coeff * * t TWO"),
    system(WRITE + "pair_style table linear 1000; " + TWO_TABLES),
    system(WRITE + "pair_style table spline 30; " + TWO_TABLES),
    system("pair_style table spline 20; pair_coeff * * slopes S; pair_coeff 1 2 slopes S 2"),
    metal(f"pair_style table linear 10000; {HELIUM}; {TUNGSTEN}"),
    metal(f"pair_style table spline 2000; {HELIUM}; {TUNGSTEN}", units="real"),
]
ROWS = "".join(f"{n} {n / 4} {(4 / n) ** 4} {4 * (4 / n) ** 5}\n" for n in range(2, 11))
FILES = {"slopes": "# A repulsion\n\nS\nN 9 FPRIME -1000 -0.1\n\n" + ROWS}

COPPER, NICKEL = f"{POTENTIALS}/Cu_u3.eam", f"{POTENTIALS}/Ni_u3.eam"
ALLOY = f"{POTENTIALS}/NiAlH_jea.eam.alloy"
HYBRIDS = [
    system(
        "pair_style hybrid lj/cut 2.5 morse 2 soft 1.5; pair_coeff * * lj/cut 1 1; "
        "pair_coeff 1 2 morse 1 3 1.1; pair_coeff 2 3 none; pair_coeff 3 3 soft 9; "
        "pair_modify pair lj/cut shift yes",
        types=3,
    ),
    system(
        "pair_style hybrid lj/cut 2.5 lj/cut 2; pair_coeff 1 1 lj/cut 1 1 1; "
        "pair_coeff 2 2 lj/cut 1 0.5 0.9; pair_coeff * 3 lj/cut 2 0.3 1; pair_modify tail yes",
        types=3,
    ),
    system(
        WRITE + "pair_style hybrid/overlay table linear 900 lj/cut 2.2; "
        "pair_coeff * * lj/cut 1 0.9; pair_coeff 1 2 table t ONE"
    ),
    metal(
        f"pair_style hybrid eam lj/cut 6; pair_coeff 1 1 eam {COPPER}; "
        f"pair_coeff 2 2 eam {NICKEL}; pair_coeff * 3 lj/cut 0.1 2.3",
        types=3,
    ),
    metal(
        "pair_style hybrid/overlay eam/alloy zbl 1.5 2.6; "
        f"pair_coeff * * eam/alloy {ALLOY} Ni Al NULL; "
        "pair_coeff 1 1 zbl 28 28; pair_coeff * 3 zbl 2 2",
        types=3,
    ),
    metal(f"pair_style hybrid eam; pair_coeff * * eam {COPPER}; pair_coeff 1 2 none"),
    metal(
        f"pair_style hybrid tersoff/zbl lj/cut 5; pair_coeff * * tersoff/zbl {POTENTIALS}/"
        "SiC.tersoff.zbl NULL Si; pair_coeff 1 * lj/cut 0.1 2",
        lattice="fcc 3.9",
    ),
    metal(
        f"pair_style hybrid sw tersoff morse 4; pair_coeff * * sw {POTENTIALS}/Si.sw Si NULL; "
        f"pair_coeff * * tersoff {POTENTIALS}/Si.tersoff NULL Si; pair_coeff 1 2 morse 1 2 2.3",
        lattice="fcc 3.9",
    ),
]


class Styles(cases.TestCase):
    def test_formulas(self):
        self.assert_like_lammps(named(FORMULAS))

    def test_tables(self):
        harness.need_file(POTENTIALS)
        self.assert_like_lammps(named(TABLES), files=FILES)

    def test_hybrids(self):
        harness.need_file(POTENTIALS)
        self.assert_like_lammps(named(HYBRIDS))

    def test_one_digest(self):
        harness.need_file(POTENTIALS)
        self.assert_one_digest(named(FORMULAS[:5] + TABLES[:4] + HYBRIDS))

    def test_mixed_precision_and_portable_kernels(self):
        for scripts, option, tolerance in (
            (FORMULAS[:5] + TABLES[2:4] + HYBRIDS[:3], "--precision=mixed", 3e-5),
            (FORMULAS, "--kernels=portable", 1e-10),
        ):
            self.assert_like_default(named(scripts), option, tolerance)

    def test_forces_between_groups(self):
        then = "group a type 1; group b type 2; compute g a group/group b"
        scripts = [
            text.replace("\nthermo_style", f"\n{lines(then)}thermo_style")
            for text in (TABLES[3], *HYBRIDS[:3])
        ]
        self.assert_like_lammps(named(text.replace("fmax", "c_g c_g[1]") for text in scripts))

    def test_written_tables_are_those_of_lammps(self):
        write = "pair_write 1 2 30 r 1.1 3.9 t A\npair_write 2 2 30 rsq 1.3 3.3 t B\n"
        script = "clear\n".join(text + write for text in (FORMULAS[0], system(ZBL), HYBRIDS[0]))
        ours, theirs = (
            [line.split() for line in run(script).text("t").splitlines() if line[:1].isdigit()]
            for run in (harness.run, harness.run_lmp)
        )
        self.assertEqual((len(ours), len(theirs)), (180, 180))
        for row, expected in zip(ours, theirs):
            for value, other in zip(row, expected):
                self.assertAlmostEqual(
                    float(value), float(other), delta=1e-11 * (1 + abs(float(other)))
                )

    def test_restart_and_data_files_keep_the_coefficients(self):
        for script, style in ((FORMULAS[0], "lj/sf 2.5"), (FORMULAS[4], "zbl 2 4")):
            first = harness.run(script + "write_restart r\nwrite_data d pair ij\n")
            units, last = script.splitlines()[0], script[script.index("thermo_style") :]
            for start in ("read_restart r\n", f"{units}\npair_style {style}\nread_data d\n"):
                second = harness.run(start + last, folder=first.folder)
                self.assert_close(second.thermo[0]["PotEng"], first.thermo[-1]["PotEng"], 1e-12)

    def test_atoms_may_coincide_under_soft(self):
        twins = "create_atoms 1 single 0.3 0.3 0.3; create_atoms 1 single 0.3 0.3 0.3"
        script = f"region box block 0 9 0 9 0 9; create_box 1 box; {twins}; mass 1 1; "
        script += "pair_style soft 1; pair_coeff * * 7; thermo_style custom step pe fmax; run 0"
        self.assert_thermo(harness.run(lines(script)).thermo, [{"PotEng": 7, "Fmax": 0}], 1e-15)


class BadInput(cases.TestCase):
    def test_each_fault_is_named(self):
        table, text = "pair_style table linear 50; pair_coeff * * bad ", FILES["slopes"]
        hybrid = "pair_style hybrid lj/cut 2 morse 2; pair_coeff 1 1 lj/cut 1 1; "
        for pairs, file, part in (
            (table + "S", text[: text.index("9 2.25")], "bad:12: the file ends after 7 of"),
            (table + "S", text[: text.rindex(" ")], "bad:14: the force is missing"),
            (table + "S", text.replace("5 1.25", "5 0.25"), "bad:9: the distances must"),
            (table + "S", text.replace("N 9", "N 1e9"), "bad:4: N"),
            (table + "T", text, "bad has no table with the keyword 'T'"),
            (table + "S 2.6", text, "2.6 is not within the table S of bad"),
            (table.replace("* *", "1 *") + "S", text, "types 2 and 2 have no table"),
            (table + "S", "# UNITS: metal\n" + text, "bad is in metal units"),
            (SMOOTH + "; pair_write 1 1 9 r 1 2 bad S", "# UNITS: real\n", "bad is in real units"),
            ("pair_style table bitmap 10", "", "'bitmap' is not supported"),
            ("pair_style zbl 3 2; pair_coeff * * 1 1", "", "inner cutoff"),
            ("pair_style zbl 1 2; pair_coeff * * 1 2", "", "same atomic number"),
            (hybrid + "pair_coeff 2 2 morse 1 1 1", "", "types 1 and 2 have no pair style"),
            (hybrid + "pair_coeff 2 2 lj/cut 1 1", "", "uses the hybrid's style morse"),
            (hybrid + "pair_coeff 2 2 soft 1", "", "'soft' is not one of the hybrid's"),
            ("pair_style hybrid lj/cut 2 coul/cut 2", "", "'coul/cut' within a hybrid"),
        ):
            with self.subTest(pairs, part=part):
                self.assert_error(harness.run(system(pairs), files={"bad": file}, status=2), part)

    def test_a_pair_below_the_start_of_its_table(self):
        pair = (
            "create_atoms 1 single 4 1 1; create_atoms 2 single 5.0 1 1; velocity all set 0 0 0; "
        )
        script = "region box block 0 9 0 9 0 9; create_box 2 box; mass * 1; " + pair
        script += "set atom 2 vx -30; pair_style table linear 50; pair_coeff * * slopes S; "
        script += "fix 1 all nve; run 50"
        for ranks in (1, 2):
            result = harness.run(lines(script), files=FILES, status=1, ranks=ranks)
            self.assert_error(result, "step 4: atom 1 is nearer to another than 0.5", "S of slopes")
        early = lines(script.replace("run 50", "set atom 2 x 4.2; write_dump all custom d fx"))
        self.assert_error(harness.run(early, files=FILES, status=1), "step 0: atom 1 is nearer")
