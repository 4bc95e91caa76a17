"""The styles sw, tersoff and tersoff/zbl."""

import re

import cases
from pair_cases import POTENTIALS, covalent, lines, metal, named

import harness

SILICON = covalent("sw", "Si.sw", "Si")
FILES = [
    SILICON,
    covalent(
        "sw", "Si.sw", "Si Si", 4.6, cells="1 1 2"
    ),  # 16 bonds, and atoms see their own images
    covalent("sw", "CdTe.sw", "Cd Te", 6.48, units="real"),
    covalent("sw", "GaN.sw", "Ga N", 4.5),
    covalent("tersoff", "Si.tersoff", "Si"),
    covalent("tersoff", "Si.tersoff", "Si", 4.7, units="real"),
    covalent("tersoff/zbl", "SiC.tersoff.zbl", "Si C", 4.3),
    covalent("tersoff/zbl", "SiC.tersoff.zbl", "Si", 3.9, units="real"),
    covalent("tersoff", "Ge.tersoff", "Ge", 6.4),
    covalent("tersoff", "BNC.tersoff", "B N C", 3.6),
    covalent("tersoff", "GaN.tersoff", "Ga N", 4.5),
    covalent("tersoff", "SiC.tersoff", "Si C", 4.3),
    covalent("tersoff", "SiC_1990.tersoff", "C Si", 4.3),
    covalent("tersoff", "SiC_Erhart-Albe.tersoff", "Si C", 4.3),
    covalent("tersoff", "SiCGe.tersoff", "Si(D) Ge", 5.5),
    covalent("tersoff", "SiCGe.tersoff", "Si(B)"),
    covalent("tersoff", "SiO.tersoff", "Si O", 4.4),
]
# In these, values that two entries must share differ by up to 6e-5. LAMMPS then takes one or
# the other, by the atoms' order, and minimd their mean.
ROUNDED = [
    covalent("sw", "CdTeZnSeHgS0.sw", "Cd Zn Hg Te Se S", 6.1),
    covalent("tersoff", "SiC_1989.tersoff", "Si C", 4.3),
    covalent("tersoff", "SiC_1994.tersoff", "Si C", 4.3),
]
OWN = "X X X 2.1 2.1 1.8 21 {gamma} -0.3 7 0.6\n {powers}\n"
OWN_FILES = {
    "a": OWN.format(gamma=1.2, powers="4.5 0.5 0.005"),
    "b": OWN.format(gamma=0.8, powers="4 0 0.3"),
}


def with_file(name, style="sw", elements="X X"):
    return metal(
        f"pair_style {style}; pair_coeff * * {name} {elements}",
        lattice="diamond 5.2",
        cells="2 2 2",
    )


def with_commands(script, commands, columns=""):
    script = script.replace("thermo_style", lines(commands) + "thermo_style")
    return script.replace("fnorm", "fnorm " + columns)


def atom_rows(result):
    return [
        [float(word) for word in line.split()]
        for line in result.text("d").split("ITEM: ATOMS")[-1].splitlines()[1:]
    ]


class ThreeBody(cases.TestCase):
    def setUp(self):
        harness.need_file(POTENTIALS)

    def test_every_file_of_lammps(self):
        self.assert_like_lammps(named(FILES))
        self.assert_like_lammps(named(ROUNDED), 1e-4)

    def test_other_powers_and_tolerances(self):
        self.assert_like_lammps(named(map(with_file, OWN_FILES)), files=OWN_FILES)

    def test_with_other_fixes(self):
        commands = [
            "fix 1 all nve; fix 2 all deform 1 x erate 0.1",
            "unfix 1; fix 1 all nvt temp 900 900 0.1",
            "unfix 1; fix 1 all npt temp 900 900 0.1 aniso 0 0 1",
            "change_box all boundary s p s",
            "group a type 1; neigh_modify exclude group a a",
        ]
        self.assert_like_lammps({text: with_commands(FILES[3], text) for text in commands})

    def test_each_atom_gets_the_share_that_lammps_gives_it(self):
        computes = "compute e all pe/atom; compute s all stress/atom NULL virial; "
        dump = "dump 1 all custom 20 d id fx fy fz c_e c_s[*]; "
        dump += "dump_modify 1 sort id format float %.17g"
        for n in (0, 1, 3, 5, 6):
            script = with_commands(FILES[n], computes + dump)
            expected = atom_rows(harness.run_lmp(script))
            rows = atom_rows(harness.run(script, ranks=1 + n % 3))
            self.assertEqual(len(rows), len(expected))
            for c, (ours, theirs) in enumerate(zip(zip(*rows), zip(*expected))):
                error = max(abs(a - b) for a, b in zip(ours, theirs))
                self.assertLess(error, 1e-9 * max(map(abs, theirs)), (n, c))

    def test_a_compute_that_follows_the_run(self):
        after = "compute e all pe/atom\nwrite_dump all custom d id c_e modify sort id\n"
        late = harness.run(SILICON + after)
        early = harness.run(with_commands(SILICON, "compute early all pe/atom") + after)
        self.assertEqual(late.text("d"), early.text("d"))

    def test_the_force_is_the_gradient_of_the_energy(self):
        shift = "displace_atoms one move {} 0 0 units box\nrun 0\n"
        probe = "group one id 5\nvariable f equal fcm(one,x)\nthermo_style custom step pe v_f\n"
        probe += (
            "thermo_modify format float %.17g\nrun 0\n" + shift.format(1e-5) + shift.format(-2e-5)
        )
        for script in (FILES[1], FILES[7], *ROUNDED):
            here, ahead, behind = harness.run(script + probe).thermo[-3:]
            self.assert_close((behind["PotEng"] - ahead["PotEng"]) / 2e-5, here["v_f"], 1e-6)

    def test_one_digest(self):
        self.assert_one_digest(named(FILES[:7]))

    def test_mixed_precision(self):
        self.assert_like_default(named(FILES[:7]), "--precision=mixed", 1e-4)

    def test_the_benchmark(self):
        """Stillinger and Weber chose their parameters to give an atom of the crystal -2 epsilon."""
        result = harness.run(None, "-in", harness.INPUTS / "in.sw", "-var", "s", 3)
        self.assert_close(result.thermo[0]["E_pair"], -2 * 2.1682 * 216, 1e-7)

    def test_each_fault_is_named(self):
        good = OWN_FILES["a"]
        two = "".join(good.replace("X X X", " ".join(f"{n:03b}")) for n in range(8))
        for style, elements, text, part in (
            ("sw", "X X", good[:-8], "f:2: the file ends within an entry, before its tol"),
            ("sw", "X X", good + good, "f:4: line 1 has an entry for the same"),
            ("sw", "X X", good.replace("21", "-21"), "f:1: lambda must not be negative"),
            ("sw", "X X", good.replace("1.8", "1,8"), "f:1: a "),
            ("sw", "X Y", good, "f has no element 'Y'"),
            ("sw", "X NULL", good, "needs pair_style hybrid"),
            ("sw", "0 1", two.replace("1 0 1", "1 0 2"), "f has no entry for 1 0 1"),
            (
                "sw",
                "0 1",
                two.replace("1 0 0 2.1", "1 0 0 2.2"),
                "lines 7 and 9 must have the same epsilon",
            ),
            ("tersoff", "X X", good, "f:2: the file ends within an entry"),
            ("tersoff", "X X", "X X X" + " 2" * 14, "f:1: m must be 1 or 3"),
            ("tersoff", "X X", "X X X" + " 1" * 18, "meant for another pair style"),
        ):
            with self.subTest(part):
                result = harness.run(with_file("f", style, elements), files={"f": text}, status=2)
                self.assert_error(result, part)
        between = with_commands(SILICON, "compute g all group/group all", "c_g")
        self.assert_error(harness.run(between, status=2), "sw cannot be divided among pairs")

    def test_too_many_bonds(self):
        result = harness.run(re.sub("diamond 5.43", "diamond 3.1", SILICON), status=1, ranks=2)
        self.assert_error(result, "step 0: atom 1 has more than 47 neighbors")
