"""Groups: the command, and the formulas, computes, dumps and restart files that honour them."""

import cases
from mixture import MIXTURE, columns
from setup_support import lines

import harness

REGIONS = "region left block 0 1.7 INF INF INF INF; region ball sphere 2 2 2.5 1.6"
START = MIXTURE + lines(f"{REGIONS}; group left region left; group heavy type 2; fix 1 all nve")
DEFINITIONS = [
    "region ball",
    "type 1",
    "type 1:2",
    "type != 1",
    "id 3 9 200:210 17:100:7 9999",
    *(f"id {sign} 40" for sign in ("<", "<=", ">", ">=", "==", "!=")),
    "id <> 40 77",
    "union left heavy",
    "union all",
    "union {0} heavy",
    "intersect left heavy all",
    "subtract left heavy",
    "subtract all left heavy",
    "empty",
    "type 2; group {0} id 1:30",
    "type 2; group {0} clear; group {0} id 5",
    "type 1; group {0} delete; group {0} id 6",
]
SAVED = harness.ROOT / "tests/data/version1-groups.restart"


def dumped_ids(result, name):
    rows = result.text(name).splitlines()
    return int(rows[3]), [int(row) for row in rows[9:]]


def formulas(texts):
    """Variables for these formulas, and a thermo style that shows them."""
    variables = "".join(f"variable f{n} equal {text}\n" for n, text in enumerate(texts))
    return variables + columns(" ".join(f"v_f{n}" for n in range(len(texts))), 10)


class Groups(cases.TestCase):
    def test_each_style_takes_the_atoms_that_lammps_takes(self):
        names = [f"g{n}" for n in range(len(DEFINITIONS))]
        script = START + "".join(
            lines(f"group {name} {text.format(name)}") for name, text in zip(names, DEFINITIONS)
        )
        script += "run 40\n"  # so that the atoms are sorted, and some migrate
        script += "".join(f"write_dump {name} custom {name} id modify sort id\n" for name in names)
        expected = harness.run_lmp(script)
        for ranks in (1, 3):
            result = harness.run(script, ranks=ranks)
            for name, text in zip(names, DEFINITIONS):
                with self.subTest(text, ranks=ranks):
                    self.assertEqual(dumped_ids(result, name), dumped_ids(expected, name))

    def test_formulas(self):
        calls = [
            "count({})",
            "mass({})",
            "xcm({0},y)",
            "vcm({0},z)",
            "fcm({0},x)",
            "bound({0},zmax)",
        ]
        texts = [call.format(group) for call in calls for group in ("left", "all", "nobody")]
        texts += [text.replace(")", ",ball)") for text in texts] + ["bound(heavy,xmin)"]
        schedule = "group nobody empty\nneigh_modify every 5 delay 0 check no\n"
        self.assert_like_lammps({"formulas": START + schedule + formulas(texts) + "run 30\n"})

    def test_computes_and_fix_momentum(self):
        computes = "compute t left temp; compute k heavy ke; compute c left com"
        computes += "; compute m heavy msd com yes; compute n left msd"
        fixes = "fix 2 left momentum 7 linear 1 0 1 angular rescale"
        fixes += "; fix 3 left ave/time 2 5 10 c_t"
        computes += "; compute g left rdf 5 * * 1 2; fix 4 all ave/time 10 1 10 c_g[*] mode vector"
        values = (
            "c_t c_t[1] c_t[5] c_k c_c[1] c_c[3] c_m[4] c_n[2] f_3 f_4[3][2] f_4[4][4] f_4[5][5]"
        )
        shown = columns(f"temp {values}", 10)
        script = START + lines(f"{computes}; {fixes}") + shown + "run 30\n"
        self.assert_like_lammps({"computes": script})

    def test_a_dump_has_the_same_bytes_on_any_ranks(self):
        script = START + "dump 1 heavy custom 10 d id type x fx\ndump 2 left xyz 10 e\nrun 20\n"
        one, three = (harness.run(script, "--reproducible", ranks=ranks) for ranks in (1, 3))
        self.assertTrue(one.text("d") + one.text("e") == three.text("d") + three.text("e"))
        rows = [row.split() for row in one.text("d").splitlines()]
        self.assertEqual(
            [row[1] for row in rows if len(row) == 4 and row[0].isdigit()], ["2"] * 240
        )
        self.assertEqual(
            one.digests, harness.run(MIXTURE + "fix 1 all nve\nrun 20\n", "--reproducible").digests
        )

    def test_msd_goes_on_after_atoms_are_deleted(self):
        script = START + "compute m all msd\n" + columns("atoms c_m[4]", 10)
        self.assert_like_lammps({"msd": script + "run 10\ndelete_atoms group heavy\nrun 10\n"})

    def test_they_survive_a_restart(self):
        """A bit between two others is free, and atoms were made after the groups."""
        changes = "group last id 7:300:3; group heavy delete; create_atoms 1 single 0.25 0.25 0.25"
        shown = formulas(["count(left)", "xcm(left,x)", "count(last)", "vcm(last,y)"]) + "run 0\n"
        first = harness.run(
            START + "run 20\n" + lines(changes) + shown + "write_restart r\n", ranks=2
        )
        second = harness.run("read_restart r\n" + shown, folder=first.folder, ranks=3)
        self.assert_thermo(second.thermo, first.tables[-1], 1e-12)
        self.assertNotIn("WARNING", second.stdout)
        gone = harness.run("read_restart r\nprint $(count(heavy))\n", folder=first.folder, status=2)
        self.assert_error(gone, "no group 'heavy'")

    def test_a_released_file_opens(self):
        """The file is never written again. Its groups are `id 1 3` and `id 2:4`."""
        script = 'read_restart r\nprint "sizes $(count(odd)) $(count(later)) $(xcm(odd,x))"\n'
        result = harness.run(script, files={"r": SAVED.read_bytes()})
        self.assertIn("\nsizes 2 3 0.5\n", result.stdout)

    def test_faults(self):
        many = "; ".join(f"group g{n} empty" for n in range(30))
        for commands, fault in {
            many: "at most 32 groups",
            "group g union left nobody": "no group 'nobody'",
            "group g region nowhere": "no region 'nowhere'",
            "group g subtract left": "second group",
            "group g id 9:3": "end of a range",
            "group g id 1:9:0": "stride",
            "group g dynamic all": "not supported",
            'group "a b" empty': "one word",
            "group all clear": "cannot lose",
            "group nobody delete": "no group 'nobody'",
            "compute c left temp; group left delete": "in use by compute c",
            "dump d left atom 1 d; group left delete": "in use by dump d",
            "fix f left momentum 1 angular; group left delete": "in use by fix f",
            "dump d nobody atom 1 d": "no group 'nobody'",
            "group g empty; velocity g create 1 1": "no atoms",
            "print $(xcm(left))": "x, y or z",
            "print $(count(left,nowhere))": "no region 'nowhere'",
            "print $(fcm(left,x))": "run 0",
            "compute r left pe": "other than 'all' ('left') is not supported",
        }.items():
            with self.subTest(commands):
                self.assert_error(harness.run(START + lines(commands), status=2), fault)
